"""The guide's formulas, run as they are written over terms that share no code with the engine."""

import math
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import shapely

from arena.bots.network import Network, Node
from arena.bots.sensor_choice import Sensors
from arena.bots.sensors import GROUPS
from arena.bots.terrain import walks_to_items
from arena.game_rules import SUPPLIES, WEAPONS, GameRules
from arena.sim.match import Match, Setup
from neuroevo.config.bots import load_bot
from neuroevo.exports.guide import write_guide
from neuroevo.exports.sensor_formulas import sensor_formulas
from neuroevo.levels.map_reader import load_map
from staging import WEAPON_NAMES, arm, shipped_map

HEALTH = "pack", "vial", "keg"


@pytest.mark.parametrize("group", GROUPS)
def test_no_sensor_group_is_left_out(group):
    sensors = Sensors(groups=[group])
    assert list(sensor_formulas(sensors)) == sensors.names


def terms_of(match, level, game):
    """As the guide words them, for the first agent."""
    me, now = match.agents[0], match.world.time
    heading, centre, walls = (
        math.atan2(me.face_y, me.face_x),
        shapely.Point(me.x, me.y),
        level.open_area.boundary,
    )

    def placed(thing):
        turn = math.remainder(math.atan2(thing.y - me.y, thing.x - me.x) - heading, math.tau)
        clear = not walls.intersects(shapely.LineString([centre, (thing.x, thing.y)]))
        return SimpleNamespace(
            distance=math.hypot(thing.x - me.x, thing.y - me.y),
            turn=turn,
            ahead=math.cos(turn),
            right=math.sin(turn),
            clear=clear,
            seen=clear and math.degrees(abs(turn)) <= game["field_of_view"] / 2,
        )

    def flying(shot):
        x, y = shot.x - me.x, shot.y - me.y
        closing, miss = x * shot.dx + y * shot.dy < 0, x * shot.dy - y * shot.dx
        return SimpleNamespace(**vars(placed(shot)), closing=closing, miss=miss)

    def wanted(kinds):
        walks = walks_to_items(me, me.blackboard)  # the tests of the terrain check these
        sites = [
            SimpleNamespace(**vars(placed(site)), walk=walks[index])
            for kind in kinds
            for index, site in enumerate(level.items)
            if site.kind == kind
            and now >= max(me.blackboard.empty_until[index], me.blackboard.shunned_until[index])
        ]
        return closest((each for each in reversed(sites) if each.walk <= 1000), lambda each: each.walk)

    def described(agent):
        where, memory = placed(agent), me.contacts[agent.index]
        distance, turn = where.distance, where.turn
        clear, seen = agent.alive and where.clear, agent.alive and where.seen
        marked = game["teammate_markers"] and agent.alive and agent.team == me.team
        off_aim = math.atan2(me.y - agent.y, me.x - agent.x) - math.atan2(agent.face_y, agent.face_x)
        return SimpleNamespace(
            team=agent.team,
            alive=agent.alive,
            distance=distance,
            distance_3d=math.hypot(distance, agent.z - me.z),
            angle=math.degrees(abs(turn)),
            aside=distance * abs(math.sin(turn)),
            ahead=where.ahead,
            right=where.right,
            on_right=turn >= 0,
            seen=seen,
            sensed=seen or marked or (clear and distance <= game["hearing"]),
            z=agent.z,
            speed=math.hypot(agent.vx, agent.vy),
            health=agent.health if agent.alive else 0,
            armour=agent.armour,
            fired_ago=now - agent.fired_at,
            hurt_ago=now - agent.hurt_at,
            dealt_ago=now - agent.dealt_at,
            touching_agent=bool(agent.touching),
            touching_wall=agent.touching_wall,
            weapon=WEAPON_NAMES[agent.weapon],
            ammo=agent.ammo[agent.weapon],
            ammo_most=WEAPONS[WEAPON_NAMES[agent.weapon]].ammo_most,
            faces_me=math.cos(off_aim) > 0,
            aim_miss=distance * abs(math.sin(off_aim)),
            seen_at=now if seen or marked else memory.seen_at,
            harm_by_me=memory.harm_by_me,
            harm_by_mates=memory.harm_by_mates,
            mate_hit_ago=now - memory.mate_hit_at,
        )

    def wall_distance(angle):
        way = heading + math.radians(angle)
        ray = shapely.LineString([centre, (centre.x + 1e4 * math.cos(way), centre.y + 1e4 * math.sin(way))])
        return centre.distance(ray.intersection(walls))

    def closest(agents, key=lambda each: each.distance):
        return min(agents, key=key, default=None)

    others, radius = [described(agent) for agent in match.agents[1:]], game["radius"]
    mates, enemies = ([each for each in others if (each.team == me.team) == same] for same in (True, False))
    struck = closest(
        [each for each in others if each.seen and each.ahead > 0 and each.aside <= radius],
        lambda each: each.distance * each.ahead - math.sqrt(radius**2 - each.aside**2),
    )
    mate, known = closest(each for each in mates if each.seen), mates[0] if mates[0].seen_at >= 0 else None
    shots = match.world.projectiles[: match.world.projectile_count]
    return {
        "exp": math.exp,
        "me": described(me),
        "enemies": enemies,
        "mates": mates,
        "enemy": closest(each for each in enemies if each.seen),
        "mate": mate,
        "known_mate": known if known and known.sensed else None,
        "shots": [flying(shot) for shot in shots if match.agents[shot.shooter].team != me.team],
        "wanted_health": wanted([kind for kind in HEALTH if me.health < SUPPLIES[kind].limit]),
        "wanted_weapon": wanted([kind for slot, kind in enumerate(WEAPON_NAMES) if not me.ammo[slot]]),
        "any_mate": closest(each for each in mates if each.alive),
        "crosshair_enemy": struck if struck and struck.team != me.team else None,
        "wall_distance": wall_distance,
        "pit_distance": centre.distance(level.pits),
    }


@pytest.mark.parametrize(
    ("sensors", "markers"),
    [
        (Sensors(), False),
        (Sensors(groups=["body", "weapon", "items", "projectiles", "teamwork"]), False),
        (Sensors(groups=list(GROUPS)[::-1], rays=7, slice_edges=[0, 12.3456789, 100]), True),
    ],
)
def test_the_formulas_give_the_engines_inputs(sensors, markers):
    hybrid, native, level = load_bot("hybrid"), load_bot("native"), load_map("chasm")
    hurt = -1 - sensors.names.index("hurt")
    nodes = (  # it closes in, strafing and firing, and jumps when it is hurt
        *(Node(key, "identity", "sum", bias, 1.0, ()) for key, bias in enumerate([0.5, 0.8, 1.0])),
        Node(3, "identity", "sum", -0.5, 1.0, ((hurt, 1.0),)),
    )
    bot = replace(hybrid, network=Network(sensors, True, nodes), manners=False)
    guide = write_guide(bot, bot.network, GameRules())
    game = guide["game"] | {"teammate_markers": markers}
    formulas = {name: compile(text, name, "eval") for name, text in guide["inputs"].items()}
    teams = (bot, native, load_bot("jude"), hybrid), (native, native, hybrid, native)
    match = Match(Setup(shipped_map("chasm"), *teams, GameRules(teammate_markers=markers), seconds=150), 1)
    me, rows = match.agents[0], []
    while not match.over:
        respawning = any(not each.alive and each.respawn_at <= match.world.time for each in match.agents)
        me.armour = len(rows) % 150  # it seldom finds any
        if "weapon" in sensors.groups:  # nor every weapon
            me.ammo[:] = 0
            arm(me, WEAPON_NAMES[len(rows) // 20 % len(WEAPON_NAMES)], 1 + len(rows) % 60)
        if len(rows) % 50 == 0:  # nor do its teammates often jump
            for mate in match.agents[1:4]:
                mate.z = 20
        turn = math.atan2(me.face_y, me.face_x) + 1e-6  # or rounding picks the side of one that it faces
        me.face_x, me.face_y = math.cos(turn), math.sin(turn)
        terms = terms_of(match, level, game) if me.alive and not respawning else None
        match.step(2)
        if terms and me.blackboard.rule in bot.network_rules:
            rows.append({name: float(eval(formula, terms)) for name, formula in formulas.items()})
            read = dict(zip(sensors.names, me.blackboard.activity, strict=False))
            assert rows[-1] == pytest.approx(read, abs=1e-5)
    assert [name for name in formulas if not np.ptp([row[name] for row in rows])] == []
