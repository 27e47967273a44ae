"""The guide's formulas, run as they are written over terms that share no code with the engine."""

import math
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import shapely

from arena.brains.network import Network, Node
from arena.brains.sensor_choice import Sensors
from arena.brains.sensors import GROUPS
from arena.match import Match, Setup
from arena.rules import Rules
from neuroevo.bots import load_bot
from neuroevo.exporting.guide import write_guide
from neuroevo.exporting.sensor_formulas import sensor_formulas
from neuroevo.maps import load_map
from staging import shipped_map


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

    def described(agent):
        distance = math.hypot(agent.x - me.x, agent.y - me.y)
        turn = math.remainder(math.atan2(agent.y - me.y, agent.x - me.x) - heading, math.tau)
        clear = agent.alive and not walls.intersects(shapely.LineString([centre, (agent.x, agent.y)]))
        seen = clear and math.degrees(abs(turn)) <= game["field_of_view"] / 2
        marked = game["teammate_markers"] and agent.alive and agent.team == me.team
        return SimpleNamespace(
            team=agent.team,
            alive=agent.alive,
            distance=distance,
            distance_3d=math.hypot(distance, agent.z - me.z),
            angle=math.degrees(abs(turn)),
            aside=distance * abs(math.sin(turn)),
            ahead=distance * math.cos(turn),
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
        lambda each: each.ahead - math.sqrt(radius**2 - each.aside**2),
    )
    return {
        "exp": math.exp,
        "me": described(me),
        "enemies": enemies,
        "mates": mates,
        "enemy": closest(each for each in enemies if each.seen),
        "mate": closest(each for each in mates if each.seen),
        "any_mate": closest(each for each in mates if each.alive),
        "crosshair_enemy": struck if struck and struck.team != me.team else None,
        "wall_distance": wall_distance,
        "pit_distance": centre.distance(level.pits),
    }


@pytest.mark.parametrize(
    ("sensors", "markers"),
    [
        (Sensors(), False),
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
    bot = replace(hybrid, network=Network(sensors, True, nodes))
    guide = write_guide(bot, bot.network)
    game = guide["game"] | {"teammate_markers": markers}
    formulas = {name: compile(text, name, "eval") for name, text in guide["inputs"].items()}
    teams = (bot, native, load_bot("jude"), hybrid), (native, native, hybrid, native)
    match = Match(Setup(shipped_map("chasm"), *teams, Rules(teammate_markers=markers), seconds=150), 1)
    me, rows = match.agents[0], []
    while not match.over:
        respawning = any(not each.alive and each.respawn_at <= match.world.time for each in match.agents)
        me.armour = len(rows) % 150  # it seldom finds any
        terms = terms_of(match, level, game) if me.alive and not respawning else None
        match.step(2)
        if terms and me.mind.rule in bot.network_rules:
            rows.append({name: float(eval(formula, terms)) for name, formula in formulas.items()})
            read = dict(zip(sensors.names, me.mind.activity, strict=False))
            assert rows[-1] == pytest.approx(read, abs=1e-6)
    assert [name for name in formulas if not np.ptp([row[name] for row in rows])] == []
