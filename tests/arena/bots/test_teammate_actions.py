"""The actions and arguments that make a better teammate."""

import pytest

from arena.bots.bot import Bot
from arena.bots.observation import NOTHING
from arena.bots.rule import Rule
from staging import ABSENT, HIDDEN, acting_rule, at, bot, move_of, place, room, stage, wait

SITES = [("rifle_ammo", x, y) for x in (500, 3500) for y in (500, 2000, 3500)]


def decided(action, mates=(), enemies=(ABSENT,), level=None, **fields):
    match = stage([at(2000, 2000, bot=bot(action, "wait"), **fields), *mates], list(enemies), level)
    match.step()
    return match


@pytest.mark.parametrize(
    ("others", "target", "fires"), [([], 1, False), ([HIDDEN], 1, False), ([at(2900, 2100)], 2, True)]
)
def test_spare_leaves_the_closest_enemy_alone(others, target, fires):
    match = decided("spare", enemies=[at(2400, 2000), *others])
    command = match.agents[0].command
    assert (acting_rule(match), command.target, command.fire) == ("spare", target, fires)


def test_spare_on_the_attack_channel_holds_fire_while_another_rule_moves():
    tested = Bot("test", root=Rule(rule=[{"do": "spare", "channel": "attack"}, {"do": "charge"}]))
    match = stage([at(2000, 2000, bot=tested)], [at(2600, 2000)])
    wait(match, 1)
    assert (match.agents[0].x > 2300, match.agents[1].health) == (True, 100)


@pytest.mark.parametrize("action", ["spare", "seek_mate", "fetch_armour"])
def test_with_nothing_to_act_on_they_give_way(action):
    assert acting_rule(decided(action, level=room(items=SITES))) == "wait"


@pytest.mark.parametrize(
    ("action", "armour", "expected"),
    [("fetch_armour", 0, 50), ("fetch_armour(within=500)", 0, 0), ("fetch_armour", 150, 150)],
)
def test_fetch_armour(action, armour, expected):
    level = room(items=[("flak", 1800, 2000), ("armour", 2600, 2000)])
    match = decided(action, level=level, armour=armour)
    wait(match, 3)
    assert (match.agents[0].armour, match.agents[0].x > 2000) == (expected, expected > armour)


@pytest.mark.parametrize("corner", [(500, 500), (3500, 500), (500, 3500), (3500, 3500)])
def test_seek_mate_finds_a_teammate_that_it_has_never_seen(corner):
    """The corners are all equally far at first, and each is screened off."""
    screens = [(x, y, x + 1000, y + 50) for x in (0, 3000) for y in (900, 3050)]
    screens += [(x, y, x + 50, y + 700) for x in (950, 3000) for y in (250, 3050)]
    match = decided("seek_mate", [at(*corner)], level=room(screens, items=SITES))
    assert acting_rule(match) == "seek_mate"
    while match.world.time < 15 and not match.agents[0].contacts[1].seen:
        match.step(2)
    assert (match.agents[0].contacts[1].seen, acting_rule(match)) == (True, "wait")


def test_seek_mate_turns_to_a_teammate_that_it_hears():
    assert move_of(decided("seek_mate", [at(1500, 2000)], level=room(items=SITES))) == (-1, 0)


def test_seek_mate_guesses_anew_between_choices_if_its_guess_is_void():
    """As it is once a host has added an item."""
    match = decided("seek_mate", [HIDDEN], level=room(items=SITES))
    match.step(3)
    board = match.agents[0].blackboard
    board.guess = NOTHING
    match.step(2)
    assert not board.choosing
    assert (board.goal.x, board.goal.y) == SITES[board.guess][1:]
    assert board.guess != NOTHING


def test_seek_mate_needs_sites_to_guess_from():
    assert acting_rule(decided("seek_mate", [HIDDEN])) == "wait"


@pytest.mark.parametrize(("lead", "slope"), [(0, 0), (0.5, 0.25), (1, 0.5)])
def test_lead_heads_for_where_the_teammate_will_be(lead, slope):
    x, y = move_of(decided(f"follow(distance=200, lead={lead})", [at(2800, 2000, vy=400)]))
    assert y / x == pytest.approx(slope)


def test_lead_does_not_look_through_a_wall():
    level = room(walls=[(1000, 2200, 3500, 2250)])
    x, y = move_of(decided("follow(lead=3)", [at(2800, 2000, vy=400)], level=level))
    assert 0 < y / x < 200 / 800


@pytest.mark.parametrize(("lead", "speed", "pace"), [(0, 220, 0), (0.3, 220, 0.5), (0.3, -220, 0)])
def test_lead_keeps_pace_within_the_distance(lead, speed, pace):
    match = decided(f"follow(distance=300, lead={lead})", [at(2250, 2000, vx=speed)])
    assert move_of(match) == pytest.approx((pace, 0))


@pytest.mark.parametrize(
    ("aside", "facing", "off_line", "side"),
    [(100, 180, 20, -1), (100, 180, -20, 1), (100, 180, 0, 1), (100, 0, 20, 0), (0, 180, 20, 0)],
)
def test_aside_steps_out_of_the_line_of_fire_by_the_nearer_side(aside, facing, off_line, side):
    match = decided(f"follow(distance=300, aside={aside})", [at(2250, 2000 + off_line, facing)])
    wait(match, 2)
    _, y = place(match.agents[0])
    if off_line and side:
        assert side * (y - 2000 - off_line) > 0.9 * aside
    else:
        assert (abs(y - 2000) > 90) == bool(side)


@pytest.mark.parametrize(("closer", "distance"), [(0, 500), (0.5, 250)])
def test_skirmish_keeps_closer_by_a_share_of_the_weapons_range(closer, distance):
    match = decided(f"skirmish(still=0, jump_every=0, closer={closer})", enemies=[at(2900, 2000, health=1e6)])
    wait(match, 6)
    assert match.agents[0].contacts[1].distance == pytest.approx(distance, abs=80)


def test_spare_fires_at_the_closest_of_the_other_enemies():
    match = decided("spare", enemies=[at(2400, 2000), at(3200, 2100), at(2700, 1900), at(3000, 2200)])
    assert match.agents[0].command.target == 3


@pytest.mark.parametrize(
    ("item", "health", "detour", "fetched"),
    [
        (("pack", 2400, 2100), 50, 10, True),
        (("pack", 2400, 2100), 100, 10, False),
        (("pack", 1600, 2000), 50, 10, False),
        (("pack", 1600, 2000), 50, 40, True),
        (("flak", 1600, 2000), 100, 10, True),
    ],
)
def test_restock_weighs_the_gain_against_the_detour_from_the_way_to_the_teammate(
    item, health, detour, fetched
):
    """What lies 400 behind costs 900, and a pack gives 25 points."""
    match = decided(f"restock(detour={detour})", [at(2800, 2000)], level=room(items=[item]), health=health)
    assert acting_rule(match) == ("restock" if fetched else "wait")
