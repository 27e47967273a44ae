"""No bot knows what it has not perceived."""

import math

import pytest

from arena.bots.bot import Bot
from neuroevo.config.bots import load_bot
from staging import FAR_AWAY, acting_rule, at, bot, place, room, stage, wait


@pytest.mark.parametrize(("skill", "width"), [(3, 133), (5, 180), (7, 203)])
def test_the_field_of_view_follows_skill(skill, width):
    angles = [math.radians(width / 2 + offset) for offset in (-1, 1)]
    others = [
        at(2000 + far * math.cos(angle), 2000 + far * math.sin(angle))
        for far, angle in zip((1200, 1500), angles, strict=True)
    ]
    match = stage([at(2000, 2000, bot=Bot("puppet", skill=skill))], others)
    match.step()
    assert [contact.sensed for contact in match.agents[0].contacts[1:3]] == [True, False]


def test_memory_keeps_where_and_when_an_agent_was_last_perceived():
    match = stage([at(1000, 1000)], [at(2000, 1000)], room(walls=[(1490, 1100, 1500, 3000)]))
    match.agents[1].command.move_y = 1
    wait(match, 3)
    contact = match.agents[0].contacts[1]
    assert not contact.sensed
    assert 1150 < contact.y <= 1200 < match.agents[1].y - 900
    assert contact.seen_at == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize("name", ["jude", "hybrid", "ethan", "native", "veteran"])
def test_a_bot_plays_the_same_wherever_unperceived_agents_are(name):
    items = [("shock", 500, 1500), ("pack", 1500, 500), ("armour", 1500, 1500), ("vial", 3900, 500)]
    cell = [
        (2500, 2500, 3500, 2520),
        (2500, 3480, 3500, 3500),
        (2500, 2500, 2520, 3500),
        (3480, 2500, 3500, 3500),
    ]
    level, ends = room(walls=cell, items=items), []
    for x in 2700, 3300:
        match = stage([at(500, 500, bot=load_bot(name)), at(x, 2800)], [at(6000 - x, 3200)], level)
        wait(match, 20)
        ends.append(place(match.agents[0]))
    assert ends[0] == ends[1] != (500, 500)


def test_a_bot_goes_for_an_item_until_it_sees_that_it_is_gone():
    level = room(walls=[(1400, 0, 1420, 1500)], items=[("pack", 2000, 1000)])
    match = stage([at(500, 1000, bot=bot("seek_health", "wait"), health=10)], [FAR_AWAY], level)
    match.world.item_back_at[0] = 500
    wait(match, 1)
    assert acting_rule(match) == "seek_health"
    wait(match, 4)
    assert acting_rule(match) == "wait"
    assert math.dist(place(match.agents[0]), (2000, 1000)) > 300


@pytest.mark.parametrize("markers", [False, True])
def test_markers_tell_a_follower_where_its_teammate_is(markers):
    level = room(walls=[(1400, 0, 1420, 1500)])
    match = stage(
        [at(500, 1000, bot=bot("follow")), at(2000, 1000)], [FAR_AWAY], level, {"teammate_markers": markers}
    )
    wait(match, 8)
    assert (math.dist(*map(place, match.agents[:2])) < 100) == markers
