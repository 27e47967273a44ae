"""The optional groups of inputs, and the harm that a bot witnesses."""

from math import exp, hypot

import pytest

from arena.bots.bot import Bot
from arena.bots.rule import Rule
from arena.bots.sensor_choice import Sensors
from staging import HIDDEN, TRUE_AIM, acting_rule, arm, at, fire_once, room, stage, wait

ME, ENEMY, SHOOTER = at(2000, 2000), at(2500, 2000), at(2500, 2400, -90)  # the last one faces the enemy


def lit(match, group):
    """The group's inputs that are not 0."""
    match.step(2)
    sensors = Sensors(groups=[group])
    found = zip(sensors.names, match.read_sensors(0, sensors), strict=True)
    return {name: value for name, value in found if abs(value) > 1e-9}


def test_standard_stands_for_the_sixty():
    assert Sensors(groups=["standard", "projectiles"]).names == [
        *Sensors().names,
        "incoming",
        "incoming_side",
    ]


@pytest.mark.parametrize(
    ("weapon", "rounds", "share"), [("rifle", 50, 0.25), ("shock", 25, 0.5), ("rocket", 99, 1)]
)
def test_the_weapon_in_hand(weapon, rounds, share):
    match = stage([ME], [HIDDEN])
    arm(match.agents[0], weapon, rounds)
    assert lit(match, "weapon") == {f"holding_{weapon}": 1, "ammo": share}


def test_the_closest_health_and_weapon_and_their_directions():
    items = [("pack", 2300, 2400), ("pack", 2000, 1400), ("armour", 2100, 2000), ("flak", 2000, 1200)]
    found = lit(stage([at(2000, 2000, 90, health=50)], [HIDDEN], room(items=items)), "items")
    health = {"health_item": exp(-0.5), "health_item_ahead": 0.8, "health_item_right": -0.6}
    assert found == pytest.approx(health | {"weapon_item": exp(-0.8), "weapon_item_ahead": -1})


def test_items_that_are_far_or_needless_or_known_to_be_gone_are_not_sensed():
    items = [("pack", 2200, 2000), ("flak", 2300, 2000), ("shock", 3001, 2000), ("keg", 2400, 2000)]
    match = stage([ME], [HIDDEN], room(items=items))
    arm(match.agents[0], "flak")
    match.agents[0].blackboard.empty_until[3] = 30
    assert lit(match, "items") == {}


@pytest.mark.parametrize("aside", [-110, 55])
def test_an_incoming_projectile_and_its_side(aside):
    match = stage([ME], [at(3000, 2000 + aside, 180)], rules=TRUE_AIM)
    fire_once(match, 1, "rocket")
    found, distance = lit(match, "projectiles"), hypot(match.world.projectiles[0].x - 2000, aside)
    assert found == pytest.approx({"incoming": exp(-distance / 1000), "incoming_side": aside / 220})


@pytest.mark.parametrize(
    ("team", "against", "walls"),
    [
        ([ME], [at(3000, 2230, 180)], []),
        ([ME], [at(3000, 2050, 0)], []),
        ([ME], [at(1000, 2050, 0)], []),
        ([ME], [at(3000, 2050, 180)], [(2200, 1500, 2250, 2500)]),
        ([ME, at(3000, 2050, 180)], [HIDDEN], []),
    ],
    ids=["wide", "going away", "from behind", "beyond a wall", "a teammate's"],
)
def test_other_projectiles_are_not_incoming(team, against, walls):
    match = stage(team, against, room(walls), TRUE_AIM)
    fire_once(match, 1, "rocket")
    assert (lit(match, "projectiles"), match.world.projectile_count) == ({}, 1)


@pytest.mark.parametrize(
    ("mate", "expected"),
    [
        (at(2400, 2000, 180), {"mate_ahead": 1, "in_line_of_fire": 1}),
        (at(2400, 2000, 0), {"mate_ahead": 1}),
        (at(2080, 1940, 180), {"mate_ahead": 0.8, "mate_to_right": -0.6, "in_line_of_fire": 0.4}),
        (at(2300, 2400, 180), {"mate_ahead": 0.6, "mate_to_right": 0.8}),
        (HIDDEN, {}),
    ],
)
def test_the_teammates_direction_and_line_of_fire(mate, expected):
    assert lit(stage([ME, mate], [at(50, 50)]), "teamwork") == pytest.approx(expected)


def harm(match):
    found = lit(match, "teamwork")
    return [round(found.get(name, 0), 9) for name in ("harm_by_me", "harm_by_mates", "mate_hitting")]


def after_both_hit(me=ME):
    match = stage([me, SHOOTER], [ENEMY], rules=TRUE_AIM)
    fire_once(match, 0, "rifle")
    fire_once(match, 1, "shock")
    return match


def test_harm_adds_up_and_a_teammates_hit_counts_for_two_seconds():
    match = after_both_hit()
    assert harm(match) == [0.07, 0.45, 1]
    wait(match, 2)
    fire_once(match, 0, "rifle")
    assert harm(match) == [0.14, 0.45, 0]


def test_a_teammates_hit_out_of_sight_is_called_out():
    match = after_both_hit(at(2000, 2000, 180))
    match.agents[0].face_x = 1
    assert (match.agents[2].health, harm(match)) == (55, [0, 0.45, 1])


@pytest.mark.parametrize("dying", [0, 2])
def test_harm_is_forgotten_when_either_dies(dying):
    match = after_both_hit()
    match.agents[dying].health = 0
    wait(match, 1.5)
    contact = match.agents[0].contacts[2]
    assert (contact.harm_by_me, contact.harm_by_mates, contact.mate_hit_at < 0) == (0, 0, True)


@pytest.mark.parametrize(
    "condition", ["enemy_harm_by_me == 30", "enemy_harm_by_mates == 45", "abs(mate_hit_enemy_ago - 1) < 0.01"]
)
def test_the_facts_about_harm(condition):
    tested = Bot("test", root=Rule(rule=[{"name": "yes", "when": condition, "do": "wait"}]))
    match = stage([at(2000, 2000, bot=tested), SHOOTER], [at(2900, 1500), ENEMY], rules=TRUE_AIM)
    match.step(2)
    assert acting_rule(match) != "yes"
    match.agents[0].contacts[3].harm_by_me = 30
    fire_once(match, 1, "shock")
    wait(match, 1)
    assert acting_rule(match) == "yes"
