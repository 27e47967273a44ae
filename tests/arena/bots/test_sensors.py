"""Each of the 60 inputs, in a situation whose answer is worked out by hand."""

from math import cos, exp, hypot, radians, sin

import numpy as np
import pytest

from arena.bots.sensor_choice import Sensors
from arena.sim.match import Match, Setup
from neuroevo.config.bots import load_bot
from staging import FAR_AWAY, HIDDEN, TRUE_AIM, at, fire_once, room, shipped_map, stage, wait

STANDARD = Sensors()
ME = at(2000, 2000)


def beside_me(degrees, distance, **fields):
    return at(2000 + distance * cos(radians(degrees)), 2000 + distance * sin(radians(degrees)), **fields)


def readings(match, sensors=STANDARD):
    match.step()
    return dict(zip(sensors.names, match.read_sensors(0, sensors), strict=True))


def test_the_inputs_are_in_the_documented_order():
    assert len(set(STANDARD.names)) == 60
    landmarks = {
        0: "enemy_in_crosshair",
        1: "wall_0",
        12: "wall_330",
        13: "enemy_left_0_1.41",
        22: "enemy_right_90_180",
    }
    landmarks |= {
        23: "enemy_left",
        25: "mate_left_0_1.41",
        36: "mate_right",
        37: "enemy_3d",
        41: "enemy_firing",
    }
    landmarks |= {47: "armour", 54: "at_pit_edge", 55: "any_mate_3d", 59: "mate_health_mean"}
    assert {index: STANDARD.names[index] for index in landmarks} == landmarks


def test_alone_the_agent_senses_only_walls_and_itself():
    found = readings(stage([ME], [HIDDEN]))
    absent = dict.fromkeys(
        ["enemy_3d", "enemy_2d", "mate_3d", "mate_2d", "any_mate_3d", "any_mate_2d"], exp(-1)
    )
    active = {name: value for name, value in found.items() if value and not name.startswith("wall_")}
    assert active == pytest.approx(absent | {"health": 1, "on_ground": 1})


def test_wall_rays_turn_to_the_right():
    found = readings(stage([at(3500, 3900, 90)], [HIDDEN]))
    expected = {"wall_0": 100, "wall_60": 200, "wall_90": 3500, "wall_180": 3900, "wall_270": 500}
    assert {name: found[name] for name in expected} == pytest.approx(
        {n: exp(-d / 500) for n, d in expected.items()}
    )


@pytest.mark.parametrize(
    ("aside", "mate", "reading"), [(20, HIDDEN, True), (30, HIDDEN, False), (0, at(2300, 2000), False)]
)
def test_the_crosshair(aside, mate, reading):
    found = readings(stage([ME, mate], [at(2600, 2000 + aside)]))
    assert found["enemy_in_crosshair"] == pytest.approx(exp(-hypot(600, aside) / 1000) * reading)


@pytest.mark.parametrize("who", ["enemy", "mate"])
@pytest.mark.parametrize(("side", "sign"), [("left", -1), ("right", 1)])
@pytest.mark.parametrize(
    ("span", "angle"), [("0_1.41", 1.3), ("1.41_5.63", 1.5), ("5.63_45", 44), ("45_90", 46), ("90_180", 179)]
)
def test_each_slice_holds_the_nearness_of_its_closest(who, side, sign, span, angle):
    pair = [beside_me(sign * angle, 800), beside_me(sign * angle, 400)]
    found = readings(stage([ME], pair) if who == "enemy" else stage([ME, *pair], [HIDDEN]))
    expected = {f"{who}_{side}_{span}": exp(-0.4)} | ({f"{who}_{side}": exp(-0.4)} if angle < 90 else {})
    lit = {name: value for name, value in found.items() if value and ("_left" in name or "_right" in name)}
    assert lit == pytest.approx(expected)


def test_a_wall_hides_from_sight_and_hearing_but_a_teammates_distance_is_told():
    found = readings(stage([ME, at(2300, 2000)], [at(2300, 2100)], room(walls=[(2100, 1000, 2120, 3000)])))
    assert not any(value for name, value in found.items() if "_left" in name or "_right" in name)
    assert [found["enemy_2d"], found["mate_2d"], found["any_mate_2d"]] == pytest.approx(
        [exp(-1), exp(-1), exp(-0.3)]
    )


def test_height_counts_in_3d_and_distance_is_capped():
    match = stage([ME, beside_me(20, 100, z=60)], [beside_me(-20, 200, z=50), beside_me(30, 1500)])
    found, mate_now = readings(match), match.agents[1].z
    expected = {"enemy_2d": 200, "enemy_3d": hypot(200, 50), "mate_2d": 100, "mate_3d": hypot(100, 60)}
    expected |= {"any_mate_3d": hypot(100, mate_now), "enemy_right": 1500}
    assert {name: found[name] for name in expected} == pytest.approx(
        {n: exp(-d / 1000) for n, d in expected.items()}
    )
    assert readings(stage([ME], [beside_me(0, 1500)]))["enemy_2d"] == pytest.approx(exp(-1))


@pytest.mark.parametrize("who", ["enemy", "mate"])
@pytest.mark.parametrize(
    ("fields", "expected"),
    [({}, [0, 1, 0]), ({"vx": 300}, [0, 0, 0]), ({"z": 30}, [0, 0, 1]), ({"fired_at": -0.1}, [1, 1, 0])],
)
def test_what_the_closest_is_doing(who, fields, expected):
    other = beside_me(10, 500, **fields)
    found = readings(stage([ME], [other]) if who == "enemy" else stage([ME, other], [HIDDEN]))
    assert [found[f"{who}_{what}"] for what in ("firing", "still", "jumping")] == expected


def test_its_own_armour_health_and_footing():
    found = readings(stage([at(2000, 2000, armour=150, health=35, z=40)], [HIDDEN]))
    assert [found["armour"], found["health"], found["on_ground"]] == [1.5, 0.35, 0]


@pytest.mark.parametrize(("shooter", "name"), [(1, "hurt"), (0, "dealing_damage")])
def test_damage_is_felt_for_half_a_second(shooter, name):
    match = stage([ME], [at(2500, 2000, 180)], rules=TRUE_AIM)
    fire_once(match, shooter, "rifle")
    wait(match, 0.3)
    found = readings(match)
    assert (found[name], found["hurt"] + found["dealing_damage"]) == (1, 1)
    wait(match, 0.2)
    assert readings(match)[name] == 0


@pytest.mark.parametrize(
    ("other", "level", "name"),
    [
        (at(2060, 2000), {}, "bumping"),
        (HIDDEN, {"walls": [(2040, 0, 2100, 3000)]}, "touching_wall"),
        (HIDDEN, {"pits": [(2130, 0, 2300, 3000)]}, "at_pit_edge"),
    ],
)
def test_running_into_things(other, level, name):
    match = stage([ME], [other], room(**level))
    assert readings(match)[name] == 0
    match.agents[0].command.move_x = 1
    wait(match, 0.25)
    found = readings(match)
    assert [each for each in ("bumping", "touching_wall", "at_pit_edge") if found[each]] == [name]


def test_teammates_health():
    found = readings(
        stage([ME, at(100, 100, health=199), at(300, 100, health=20), at(500, 100, health=60)], [FAR_AWAY])
    )
    assert [found[f"mate_health_{each}"] for each in ("highest", "lowest", "mean")] == pytest.approx(
        [1, 20 / 199, 93 / 199]
    )


def test_a_choice_of_groups_rays_and_edges():
    sensors = Sensors(groups=["enemy_slices", "Walls"], rays=2, slice_edges=[0, 30, 60])
    found = readings(stage([at(1000, 2000)], [at(1300, 2300), at(700, 1900)]), sensors)
    expected = {
        "enemy_left_0_30": 0,
        "enemy_left_30_60": 0,
        "enemy_right_0_30": 0,
        "enemy_right_30_60": exp(-hypot(0.3, 0.3)),
    }
    assert found == pytest.approx(expected | {"wall_0": exp(-6), "wall_180": exp(-2)})


def test_every_input_varies_while_a_network_is_fighting():
    hybrid, native = load_bot("hybrid"), load_bot("native")
    match = Match(Setup(shipped_map("foundry"), (hybrid, native), (native, native), seconds=3600), 0)
    mind, inputs = match.agents[0].blackboard, []
    while not match.over:
        match.step(2)
        inputs.append(mind.activity[:60].copy())
    inputs = np.array(inputs)
    spans = np.ptp(inputs[inputs[:, 48] > 0], axis=0)  # leaves out the zeros of a new life
    assert [name for name, span in zip(STANDARD.names, spans, strict=True) if span == 0] == []
