"""The rules of co-op: units, waves, going down and getting up, and what a bot may know of them."""

import math
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import shapely

import neuroevo
from arena import NAMED_MODES, NOBODY, Bot, GameRules, Happening, Match, Rule, Setup, play
from arena.sim.modes import METRICS
from arena.sim.phases.life import spawn_at
from neuroevo.config.bots import load_bot
from staging import PUPPET, TRUE_AIM, at, bot, facts, fire_once, kill, move_of, place, room, spec_of, wait

BITER = {"health": 30, "run_speed": 200, "radius": 10, "loadout": [], "field_of_view": 360}
NEVER = {"units": {"biter": 1}, "pause": 3600}
REVIVE = {"seconds": 2, "reach": 100, "health": 40, "bleed_out": 10}


def coop(team, enemies=(), units=None, waves=(), walls=(), pits=(), enemy=PUPPET, **rules):
    """The `enemies` are places for the first agents of the horde, which are put on the field at once."""
    units = units or {"biter": BITER}
    waves = waves or [NEVER | {"units": dict.fromkeys(units, max(len(enemies) // len(units), 1))}]
    game = GameRules(units=units, wave=waves, revive=REVIVE, **rules)
    bots, level = tuple(each[0] for each in team), room(walls, pits, rules=rules)
    match = Match(Setup(level, bots, (enemy,) * len(units), game, 600, NAMED_MODES["coop"]), 0)
    for agent, (_, x, y, facing, fields) in zip(match.agents, [*team, *enemies], strict=False):
        spawn_at(match.world, agent, x, y)
        agent.face_x, agent.face_y = math.cos(math.radians(facing)), math.sin(math.radians(facing))
        for name, value in fields.items():
            setattr(agent, name, value)
    return match


def metric(match, name):
    return METRICS[name].mean(match.tallies)


def on_the_field(match):
    return [agent for agent in match.agents[len(match.setup.team) :] if agent.alive]


def test_a_unit_has_its_own_health_and_speed():
    match = coop([at(100, 100)], [at(1000, 1000)])
    match.agents[1].command.move_x = 1
    wait(match, 1)
    assert (match.agents[1].health, match.agents[1].vx) == (30, 200)


@pytest.mark.parametrize("physics", ["compiled", "pymunk"])
@pytest.mark.parametrize("radius", [10, 100])
def test_a_unit_has_its_own_size_to_a_body_and_the_usual_one_to_a_wall(radius, physics):
    units, wall = {"biter": BITER | {"radius": radius}}, (1300, 2500, 1400, 3500)
    match = coop([at(1300, 1000)], [at(1000, 1000), at(1000, 3000)], units, walls=[wall], physics=physics)
    player, one, other = match.agents
    one.command.move_x = other.command.move_x = 1
    wait(match, 2)
    assert math.dist(place(player), place(one)) == pytest.approx(25 + radius, abs=12)
    assert other.x == pytest.approx(1300 - 25, abs=1)


@pytest.mark.parametrize(("radius", "health"), [(10, 30), (39, 30), (41, 23)])
def test_its_size_decides_whether_a_shot_strikes(radius, health):
    match = coop([at(500, 1000)], [at(1000, 1040)], {"biter": BITER | {"radius": radius}}, **TRUE_AIM)
    fire_once(match, 0, "rifle")
    assert match.agents[1].health == health


@pytest.mark.parametrize(("gap", "health"), [(134, 88), (136, 100)])
def test_a_large_unit_strikes_from_its_own_edge(gap, health):
    brute = BITER | {"radius": 50, "melee": {"damage": 12}}
    match = coop([at(1000 + gap, 1000)], [at(1000, 1000)], {"brute": brute})
    match.agents[1].command.melee = True
    match.step()
    assert match.agents[0].health == health


def test_a_unit_perceives_only_as_far_as_its_senses_go():
    units = {"biter": BITER | {"sight": 500, "hearing": 700}}
    match = coop([at(1000, 1000)], [at(1499, 1000), at(1000, 1600), at(200, 1000)], units)
    match.step()
    known = [(bool(each.contacts[0].seen), bool(each.contacts[0].sensed)) for each in match.agents[1:]]
    assert known == [(True, True), (False, True), (False, False)]


def test_a_crowd_keeps_its_bodies_apart_and_out_of_the_walls():
    enemies = [at(1500 + 60 * (each % 8), 1500 + 60 * (each // 8)) for each in range(63)]
    units = {"biter": BITER | {"radius": 25, "melee": {"damage": 0}}}
    match = coop([at(26, 26)], enemies, units, enemy=load_bot("chaser"))
    wait(match, 25)
    spots = np.array([place(agent) for agent in match.agents])
    gaps = np.linalg.norm(spots[:, None] - spots, axis=2) + 1000 * np.eye(64)
    assert spots.min() > 24.9
    assert spots.max() < 700, "they should have crowded into its corner"
    assert np.median(gaps.min(axis=1)) > 0.75 * 50


@pytest.mark.parametrize("level", ["foundry", "chasm", "generated-3"])
def test_every_enemy_of_each_wave_enters_behind_a_wall(level):
    spec = spec_of(mode="coop", map=level, rules={"spawn_health": 10_000, "revive.health": 10_000})
    match, entered = Match(spec.setup((load_bot("medic"), load_bot("careful"))), 1), Counter()
    agents, floor = match.state["agents"][0, : len(match.agents)], spec.maps[0].open_area
    while not match.over:
        before, wave = agents["alive"].copy(), int(5 * metric(match, "cleared") or 0)
        match.step(0, then_look=True)
        for index in np.flatnonzero(agents["alive"][2:] & ~before[2:]) + 2:
            entered[wave, match.setup.seats[index].unit] += 1
            lines = [
                shapely.LineString([place(each), place(match.agents[index])]) for each in match.agents[:2]
            ]
            entered["in the open"] += any(floor.contains(line) for line in lines)
        match.step()
    assert entered.pop("in the open") <= 3, "of 99, only those that had to make room may be"
    assert entered == {
        (at, name): n for at, wave in enumerate(spec.rules.wave) for name, n in wave.units.items()
    }
    assert (metric(match, "won"), spec.mode.outcomes(match.tallies)[0]) == (1, 1)


def test_in_a_bare_room_an_enemy_enters_in_plain_sight_rather_than_beside_the_team():
    match = coop([at(150, 150, 45)], waves=[{"units": {"biter": 1}, "pause": 0}])
    wait(match, 0.2)
    assert place(match.agents[1]) == (3900, 3900)


def test_a_wave_that_is_too_large_enters_as_others_fall():
    units, wave = (
        {"biter": BITER, "runner": BITER},
        {"units": {"biter": 90, "runner": 30}, "pause": 0, "every": 0},
    )
    match, killed = coop([at(2000, 2000), at(2100, 2000)], units=units, waves=[wave]), Counter()
    wait(match, 0.2)
    assert len(on_the_field(match)) == 62
    while not match.over:
        for agent in on_the_field(match):
            agent.health, agent.killer = 0, 0
            killed[int(agent.kind.unit)] += 1
        match.step()
    assert (killed, metric(match, "cleared"), metric(match, "kills")) == ({1: 90, 2: 30}, 1, 120)


def test_a_teammate_that_stays_beside_one_that_is_down_gets_it_up_with_what_it_carried():
    match = coop([at(1000, 1000), at(1090, 1000)])
    match.agents[1].ammo[0] = 7
    kill(match, 1)
    wait(match, 1.9)
    told = facts(match)
    assert (told.mate_downed, told.downed_distance) == (1, 90)
    assert (told.revived_share, told.bleeds_out_in) == pytest.approx((0.975, 10), abs=0.06)
    assert not match.agents[1].alive
    wait(match, 0.1)
    player = match.agents[1]
    assert (player.alive, player.health, player.ammo[0], place(player)) == (True, 40, 7, (1090, 1000))
    assert (metric(match, "revives"), metric(match, "player_downs")) == (1, 1)


def test_a_revive_that_is_broken_off_starts_again():
    match = coop([at(1000, 1000), at(1090, 1000)])
    kill(match, 1)
    for x, seconds in (1000, 1.5), (900, 0.1), (1000, 1.5):
        match.agents[0].x = x
        wait(match, seconds)
    assert not match.agents[1].alive


def test_nobody_is_revived_through_a_wall():
    match = coop([at(1000, 1000), at(1090, 1000)], walls=[(1040, 500, 1050, 1500)])
    kill(match, 1)
    wait(match, 3)
    assert not match.agents[1].alive


def test_one_that_bleeds_out_is_back_beside_a_teammate_once_the_wave_is_cleared():
    match = coop([at(1000, 1000), at(3000, 1000)], waves=[{"units": {"biter": 1}, "pause": 0}, NEVER])
    kill(match, 1)
    wait(match, 10)
    match.agents[0].x = 2950
    wait(match, 3)
    assert (match.agents[1].alive, facts(match).mate_downed) == (False, 0)
    kill(match, 2)
    match.step()
    assert (match.agents[1].health, metric(match, "revives"), metric(match, "cleared")) == (100, 0, 0.5)
    assert math.dist(place(match.agents[1]), (2950, 1000)) < 100


def test_one_that_falls_into_a_pit_cannot_be_revived():
    match = coop([at(1000, 1000), at(1500, 1500)], pits=[(1400, 1400, 1600, 1600)])
    wait(match, 0.2)
    assert (match.agents[1].alive, facts(match).mate_downed) == (False, 0)


def test_the_team_loses_once_all_are_down():
    match = coop([at(1000, 1000), at(3000, 1000)])
    kill(match, 1)
    assert not match.over
    kill(match, 0)
    assert (match.over, match.setup.mode.outcomes(match.tallies)[0]) == (True, -1)
    assert (
        match.setup.mode.result(match.tallies, True)
        == "You were overrun after 0 s, with 0 of 1 waves cleared"
    )


def test_a_bot_knows_the_kind_of_an_enemy_and_whom_it_is_going_for():
    units = {"biter": BITER | {"melee": {"damage": 10, "interval": 0.5}}, "archer": {"radius": 30}}
    match = coop([at(1000, 1000), at(1300, 1400, -135)], [at(1300, 1000, 90), at(1900, 1000, 180)], units)
    match.agents[0].face_x, match.agents[0].face_y = math.cos(0.5), math.sin(0.5)
    match.step()
    told = facts(match)
    assert (told.enemy_unit, told.enemy_size, told.enemy_run_speed, told.enemy_armed) == (1, 10, 200, 0)
    assert (told.enemy_threat, told.enemy_health, told.enemy_on_mate) == (20, 30, 1)
    assert (told.enemies_on_me, told.enemies_on_mate, told.enemies_near) == (1, 1, 1)
    assert (told.wave_number, told.enemies_left, told.downed_distance, told.bleeds_out_in) == (1, 2, 1e6, 1e6)
    assert told.threat_to_mate == pytest.approx(
        20 * (1 - 305 / 400) + 7 / 0.16 * (1 - (math.hypot(600, 400) - 500) / 880)
    )
    # The biter reaches 95, and runs 400 in 2 s. The archer's rifle is best at 500, and it runs 880.
    assert told.threat_to_me == pytest.approx(20 * (1 - 205 / 400) + 7 / 0.16 * (1 - 400 / 880))


def test_it_knows_nothing_of_an_enemy_behind_a_wall():
    alone, shadowed = (
        coop([at(1000, 1000)], each, walls=[(1100, 0, 1150, 3000)]) for each in ([], [at(1200, 1000)])
    )
    for match in alone, shadowed:
        wait(match, 0.5)
    assert facts(alone) == facts(shadowed)


def test_revive_walks_round_a_wall_to_the_player():
    match = coop([at(1000, 1000, bot=bot("revive")), at(1400, 1000)], walls=[(1200, 500, 1250, 1500)])
    kill(match, 1)
    assert facts(match).downed_distance > 1000
    wait(match, 6)
    assert (match.agents[1].alive, metric(match, "revives")) == (True, 1)


@pytest.mark.parametrize(("action", "side"), [("protect(distance=200)", 1), ("fall_back(distance=200)", -1)])
def test_it_takes_its_station_on_the_right_side_of_the_player(action, side):
    rules = {"teammate_markers": True, "weapons": {"rifle": {"damage": 0}}}
    match = coop([at(2000, 2300, bot=bot(action)), at(2000, 2000)], [at(2450, 2000)], **rules)
    wait(match, 3)
    assert 120 < side * (match.agents[0].x - 2000) < 220


@pytest.mark.parametrize(("mate", "target"), [(0, 2), (1, 3)])
def test_it_picks_the_enemy_that_threatens_itself_or_its_player(mate, target):
    team = [at(1000, 1000, bot=bot(f"attack_threat(mate={mate})")), at(1800, 1100)]
    match = coop(team, [at(1300, 1000), at(1800, 900)])
    match.step()
    assert match.agents[0].command.target == target


def test_kiting_runs_from_a_crowd_but_not_into_a_corner():
    kiter = bot("kite(distance=500)")
    in_the_open = coop([at(2000, 2000, bot=kiter)], [at(2200, 1950), at(2200, 2050)])
    by_a_wall = coop([at(60, 300, bot=kiter)], [at(260, 250), at(260, 350)])
    for match in in_the_open, by_a_wall:
        match.step()
    assert move_of(in_the_open)[0] < -0.8
    assert move_of(by_a_wall)[1] > 0.8


def test_the_horde_finds_a_team_that_hides_and_does_not_hurt_its_own():
    spec = spec_of(mode="coop", map="foundry", rules={"friendly_fire": True})
    tallies = play(spec.setup((load_bot("idle"),) * 2), range(10))
    assert (spec.mode.outcomes(tallies) == -1).all()
    assert (tallies["seconds"] < 40).all()
    assert not tallies["agents"]["deaths"][:, 2:].any()


def test_a_quick_defeat_is_neither_quick_nor_lasting():
    options = {"partners": "idle", "maps": "foundry", "matches": 2, "seconds": 200, "workers": 1}
    found = neuroevo.compare("idle", "jude", mode="coop", metrics="seconds", **options).to_json()
    idle = found["bots"][0]
    assert (found["better"]["seconds"], idle["lost"], idle["metrics"]["seconds"]["mean"]) == ("min", 2, 200)
    quickest = {"mode": "coop", "partners": ["idle"], "seconds": 200, "objectives": ["minimize seconds"]}
    with neuroevo.Evaluator("guardian", settings=quickest, workers=1) as evaluator:
        assert evaluator.evaluate([evaluator.initial], matches=2).fitness.tolist() == [[-200]]


def test_the_difficulty_of_horde():
    """A player alone mostly loses, and one beside `medic` wins about half of the time."""
    spec, wins = spec_of(mode="coop", maps=["foundry", "generated-7"]), {"alone": [], "beside": []}
    for player in map(load_bot, ["careless", "casual", "careful"]):
        for name, team in ("alone", (player,)), ("beside", (load_bot("medic"), player)):
            wins[name] += [METRICS["won"].mean(play(spec.setup(team, level), range(15))) for level in (0, 1)]
    assert np.mean(wins["alone"]) < 0.35 < np.mean(wins["beside"]) < 0.7


def test_a_shot_of_the_horde_passes_through_its_own_kind():
    match = coop([at(1000, 1000)], [at(2000, 1000, 180), at(1500, 1000)], {"archer": {}}, **TRUE_AIM)
    fire_once(match, 1, "rifle")
    struck = [
        each.victim for each in match.world.events[: match.world.event_count] if each.what == Happening.DAMAGE
    ]
    assert struck == [0]
    assert match.agents[1].command.target == NOBODY


def test_the_second_physics_plays_it_too():
    spec = spec_of(mode="coop", seconds=15)
    setup = spec.setup((load_bot("medic"), load_bot("casual")))
    rigid = replace(setup, rules=setup.rules.model_copy(update={"physics": "pymunk"}))
    assert play(rigid, [0])["score"][0, 0] > 0


def test_no_unit_is_too_fast_to_stop_at_a_pit():
    rules = {"units.biter.run_speed": 1500, "wave": [{"units": {"biter": 30}}]}
    setup = spec_of(mode="coop", map="chasm", seconds=40, rules=rules).setup((load_bot("medic"),) * 2)
    tallies = play(setup, range(10))
    assert tallies["agents"]["kills"][:, :2].sum() == tallies["score"][:, 0].sum() > 50


def test_a_weapon_that_only_units_carry_stands_in_for_no_other():
    gun = {"damage": 9, "interval": 1, "aim_error": 1, "best_range": 300, "rating": 1}
    game = {"name": "own", "weapons": dict.fromkeys(["pistol", "spit", "rail"], gun)}
    assert "spit" in {GameRules(**game).stand_ins[name] for name in ("minigun", "shock", "flak", "rocket")}
    own = GameRules(**game, units={"toad": {"loadout": ["spit"]}}).stand_ins
    assert {own[name] for name in ("minigun", "shock", "flak", "rocket")} == {"rail"}


def test_a_tougher_boss_gets_a_longer_match():
    def seconds(health):
        return NAMED_MODES["coop"].seconds_in(
            GameRules(units={"boss": {"health": health}}, wave=[{"units": {"boss": 1}}])
        )

    assert seconds(8000) - seconds(4000) == 100


@pytest.mark.parametrize(("loadout", "held"), [(["rifle", "shock", "flak"], 2), (["rifle", "flak"], 0)])
def test_the_first_wield_that_can_act_chooses_the_weapon(loadout, held):
    rules = tuple(Rule(do=do) for do in ("wield(weapon=3)", "wield(weapon=1)", "wait"))
    match = Match(
        Setup(room(), (Bot("picky", root=Rule(rule=rules)),), (PUPPET,), GameRules(loadout=loadout)), 0
    )
    wait(match, 1)
    assert (match.agents[0].weapon, match.doing(0)) == (held, "wait")
