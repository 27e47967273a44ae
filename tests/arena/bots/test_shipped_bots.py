"""Each of Jude's rules from a staged situation, then what sets the other bots apart."""

import math

import numpy as np
import pytest

from neuroevo.config.bots import load_bot
from staging import ABSENT, HIDDEN, TRUE_AIM, acting_rule, arm, at, fire_once, place, room, stage, wait

JUDE = load_bot("jude")
HARMLESS = {"weapons": {name: {"damage": 0} for name in TRUE_AIM["weapons"]}}


def jude(**fields):
    return at(2000, 2000, bot=JUDE, **fields)


def first_move(match):
    match.step()
    command = match.agents[0].command
    return acting_rule(match), round(math.degrees(math.atan2(command.move_y, command.move_x)))


def test_jude_turns_on_an_unseen_attacker_even_when_weak_and_then_acts_on_what_it_sees():
    match = stage([jude(health=20)], [at(500, 2000)], room(items=[("pack", 3500, 2000)]), TRUE_AIM)
    fire_once(match, 1, "rifle")
    wait(match, 0.1)
    assert acting_rule(match) == "turn"
    wait(match, 0.4)
    assert match.agents[0].contacts[1].seen_at > 0
    assert acting_rule(match) == "heal"


def test_jude_does_not_turn_for_an_attacker_that_it_sees():
    match = stage([jude()], [at(2800, 2000, 180)], rules=TRUE_AIM)
    fire_once(match, 1, "rifle")
    wait(match, 0.1)
    assert match.agents[0].health < 100
    assert acting_rule(match) == "combat"


@pytest.mark.parametrize(("health", "expected"), [(19, ("heal", -90)), (20, ("follow", 0))])
def test_jude_fetches_the_nearest_health_under_20(health, expected):
    level = room(items=[("pack", 2000, 3000), ("pack", 2000, 1500)])
    assert first_move(stage([jude(health=health), at(2800, 2000)], [HIDDEN], level)) == expected


def test_jude_runs_straight_at_an_enemy_firing_though_it_sees_its_teammate():
    match = stage([jude(health=31), at(2300, 1700)], [at(2600, 2600)])
    assert first_move(match) == ("combat", 45)
    wait(match, 0.5)
    assert match.agents[0].ammo[0] < 100


@pytest.mark.parametrize("fields", [{"health": 30}, {"health": 90, "ammo": 0}])
def test_jude_fetches_health_when_it_cannot_fight(fields):
    match = stage([jude(**fields)], [at(2600, 2600)], room(items=[("pack", 2000, 1000)]))
    assert first_move(match) == ("heal", -90)
    assert not match.agents[0].command.fire


def vanish(match, other):
    """Let Jude see an agent once, then put that agent out of reach."""
    match.step()
    match.agents[other].x, match.agents[other].y = 3900, 3900


def closet():
    return room(walls=[(3800, 3800, 4000, 3810), (3800, 3800, 3810, 3930), (3700, 3860, 3710, 4000)])


@pytest.mark.parametrize(
    ("team", "against", "rule"), [([], [at(3000, 1500)], "chase"), ([at(3000, 1500)], [ABSENT], "follow")]
)
def test_jude_goes_to_where_it_last_saw_someone_and_then_moves_on(team, against, rule):
    match = stage([jude(), *team], against, closet(), HARMLESS)
    vanish(match, 1)
    wait(match, 0.2)
    while acting_rule(match) == rule:
        match.step()
    assert math.dist(place(match.agents[0]), (3000, 1500)) < 60
    assert acting_rule(match) == "collect"


@pytest.mark.parametrize(
    ("team", "against", "rule"), [([], [at(3000, 1500)], "chase"), ([at(3000, 1500)], [ABSENT], "follow")]
)
def test_lately_means_ten_seconds(team, against, rule):
    match = stage([jude(), *team], against, closet(), HARMLESS | {"run_speed": 10})
    vanish(match, 1)
    wait(match, 9.8)
    assert acting_rule(match) == rule
    wait(match, 0.4)
    assert acting_rule(match) == "collect"


def test_jude_leaves_a_lost_enemy_for_a_teammate_in_sight():
    match = stage([jude(), at(3000, 2300)], [at(3000, 1500)], closet(), HARMLESS)
    vanish(match, 2)
    wait(match, 0.2)
    assert acting_rule(match) == "follow"


@pytest.mark.parametrize(("name", "least", "most"), [("jude", 49, 55), ("hybrid", 150, 260)])
def test_the_distance_that_a_follower_keeps(name, least, most):
    match = stage([at(2000, 2000, bot=load_bot(name)), at(3000, 2000)], [at(3900, 3900)], closet())
    wait(match, 8)
    assert least < math.dist(*map(place, match.agents[:2])) < most
    assert (acting_rule(match), match.agents[0].vx) == ("follow", 0)


@pytest.mark.parametrize(
    ("kind", "distance", "taken"),
    [("shock", 290, True), ("armour", 290, True), ("shock", 320, False), ("vial", 200, False)],
)
def test_alone_jude_takes_weapons_and_armour_within_300(kind, distance, taken):
    match = stage([jude()], [HIDDEN], room(items=[(kind, 2000, 2000 - distance)]))
    match.agents[0].blackboard.tour_stop = 2  # the far spawn
    assert first_move(match) == ("collect", -90 if taken else 45)


def test_alone_jude_tours_every_item():
    items = [("vial", x, y) for x in (500, 2000, 3300) for y in (500, 3000)]
    match = stage([jude()], [ABSENT], room(items=items))
    wait(match, 90)
    assert all(match.world.item_back_at[:6] > 0)


@pytest.mark.parametrize("count", [2, 3])
def test_judes_do_not_stand_face_to_face(count):
    judes = [at(2000, 2000, bot=JUDE), at(2300, 2000, 180, bot=JUDE), at(2150, 2300, 270, bot=JUDE)][:count]
    match = stage(judes, [ABSENT])
    wait(match, 2.8)
    assert {acting_rule(match, agent) for agent in range(count)} == {"follow"}
    wait(match, 3.5)
    assert sorted(acting_rule(match, agent) for agent in range(count)) == ["collect"] + ["follow"] * (
        count - 1
    )
    assert math.dist(place(match.agents[0]), (2150, 2000)) > 500


@pytest.mark.parametrize(("facing", "ammo", "rule"), [(0, 5, "combat"), (90, 0, "arm"), (200, 5, "tour")])
def test_ethan_fights_or_fetches_a_weapon_that_it_sees_or_tours(facing, ammo, rule):
    match = stage(
        [at(2000, 2000, facing, bot=load_bot("ethan"), ammo=ammo and [ammo, *[0] * 8])],
        [at(3000, 2100)],
        room(items=[("shock", 2500, 3000)]),
    )
    assert first_move(match)[0] == rule


def test_hybrid_keeps_closer_to_a_running_teammate():
    match = stage([at(500, 2000, bot=load_bot("hybrid")), at(700, 2000)], [ABSENT])
    match.agents[1].command.move_x = 0.8
    wait(match, 6)
    assert acting_rule(match) == "keep_up"
    assert 100 < math.dist(*map(place, match.agents[:2])) < 220


def test_hybrid_stays_in_a_fight_at_low_health_and_arms_before_it_follows():
    hybrid, level = load_bot("hybrid"), room(items=[("pack", 2000, 2500), ("flak", 2000, 1450)])
    assert first_move(stage([at(2000, 2000, bot=hybrid, health=5)], [at(2500, 2000)], level))[0] == "combat"
    assert first_move(stage([at(2000, 2000, bot=hybrid), at(2800, 2000)], [HIDDEN], level)) == ("arm", -90)


@pytest.mark.parametrize(
    ("name", "weapon", "kept", "still"),
    [("native", "flak", 300, 0.2), ("native", "shock", 900, 0.2), ("veteran", "rifle", 500, 0)],
)
def test_a_skirmisher_keeps_its_weapons_range_and_only_native_pauses(name, weapon, kept, still):
    match = stage([at(1500, 2000, bot=load_bot(name), ammo=0)], [at(2000, 2000)], rules=HARMLESS)
    agent, ranges, pauses = match.agents[0], [], []
    arm(agent, weapon, 5000)
    for _ in range(3000):
        match.step(2)
        ranges.append(math.dist(place(agent), (2000, 2000)))
        pauses.append(agent.command.move_x == 0)
    assert np.mean(ranges) == pytest.approx(kept, abs=45)
    assert np.mean(pauses) == pytest.approx(still, abs=0.06)
    assert 15 < match.world.tally.agents[0].jumps < 40


@pytest.mark.parametrize(("name", "rule"), [("native", "combat"), ("veteran", "retreat")])
def test_only_the_veteran_retreats(name, rule):
    match = stage(
        [at(2000, 2000, bot=load_bot(name), health=20)], [at(2500, 2000)], room(items=[("pack", 1000, 2000)])
    )
    assert first_move(match)[0] == rule
    assert match.agents[0].command.fire
