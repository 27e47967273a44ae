import pytest

from staging import FAR_AWAY, TRUE_AIM, at, fire_once, room, stage, wait


def standing_on(kind, **fields):
    return stage([at(1000, 1000, **fields)], [FAR_AWAY], room(items=[(kind, 1020, 1000)]))


@pytest.mark.parametrize(
    ("kind", "field", "before", "after"),
    [
        ("pack", "health", 50, 75),
        ("pack", "health", 90, 100),
        ("pack", "health", 120, 120),
        ("vial", "health", 100, 105),
        ("keg", "health", 50, 150),
        ("keg", "health", 150, 199),
        ("armour", "armour", 0, 50),
        ("heavy_armour", "armour", 100, 150),
    ],
)
def test_what_supplies_give(kind, field, before, after):
    match = standing_on(kind, **{field: before})
    wait(match, 1)
    assert getattr(match.agents[0], field) == after


@pytest.mark.parametrize(
    ("kind", "seconds"),
    [("pack", 30), ("vial", 30), ("keg", 60), ("armour", 30), ("heavy_armour", 60), ("rifle_ammo", 30)],
)
def test_items_return(kind, seconds):
    match = standing_on(kind, health=1)
    agent = match.agents[0]
    match.step()
    once = agent.health + agent.armour + agent.ammo[0]
    wait(match, seconds - 0.1)
    assert agent.health + agent.armour + agent.ammo[0] == once > 101
    wait(match, 0.2)
    assert agent.health + agent.armour + agent.ammo[0] > once


def test_a_weapon_stays_for_others_and_refills_only_the_empty():
    match = stage([at(970, 1000), at(1030, 1000)], [FAR_AWAY], room(items=[("rocket", 1000, 1000)]))
    match.step()
    assert [agent.ammo[4] for agent in match.agents] == [12, 12, 0]
    match.agents[0].ammo[4], match.agents[1].ammo[4] = 3, 0
    match.step()
    assert [agent.ammo[4] for agent in match.agents] == [3, 12, 0]


def test_nothing_is_taken_through_a_wall():
    level = room(walls=[(1025, 900, 1026, 1100)], items=[("vial", 1052, 1000)])
    match = stage([at(1000, 1000)], [FAR_AWAY], level, {"pickup_reach": 100})
    match.step()
    assert match.agents[0].health == 100


def test_an_item_is_taken_in_passing():
    match = stage([at(200, 1040)], [FAR_AWAY], room(items=[("vial", 1500, 1000)]))
    match.agents[0].command.move_x = 1
    wait(match, 4)
    assert match.agents[0].health == 105


@pytest.mark.parametrize(
    ("kind", "health", "armour"), [("armour", 77.5, 27.5), ("heavy_armour", 88.75, 66.25)]
)
def test_armour_absorbs_its_share(kind, health, armour):
    match = stage([at(500, 1000)], [at(1000, 1000)], room(items=[(kind, 1000, 1000)]), TRUE_AIM)
    match.step()
    fire_once(match, 0, "shock")
    assert (match.agents[1].health, match.agents[1].armour) == (health, armour)
