"""What a person can do in a live match, and what they are told of it."""

import json

import shapely

from arena.maps.map import Map, Site
from neuroevo.live.person import Controls, Person
from neuroevo.live.snapshots import snapshot
from neuroevo.reports.replay.moments import Moments
from staging import FAR_AWAY, TRUE_AIM, WEAPON_NAMES, arm, at, fire_once, room, stage

WALL = 2400, 1000, 2450, 1900
ITEMS = ("pack", 2300, 2100), ("keg", 1500, 2000), ("vial", 2600, 1500)  # ahead, behind, beyond the wall


def seen_by_first(match):
    items = tuple(Site(*item) for item in ITEMS)
    told = snapshot(match, Moments(match), Map("", "", shapely.Polygon(), shapely.Polygon(), (), items), 0)
    return json.loads(json.dumps(told))


def test_a_snapshot_holds_only_what_the_agent_perceives():
    ahead, behind, far_behind, walled = at(2500, 2100), at(1400, 2100), at(300, 2000), at(2700, 1400)
    match = stage(
        [at(2000, 2000), at(100, 3900)], [ahead, behind, far_behind, walled], room([WALL], items=ITEMS)
    )
    match.step()
    told = seen_by_first(match)
    assert [(agent["index"], agent["health"]) for agent in told["agents"]] == [(0, 100), (2, None)]
    assert told["sounds"] == [{"index": 3, "x": 1400, "y": 2100}]
    assert told["items"] == [True, None, None]
    assert told["mates"] == [{"index": 1, "health": 100, "distance": 2687, "place": None, "down": None}]


def test_a_hit_from_behind_gives_a_direction_and_no_place():
    match = stage([at(2000, 2000)], [at(313, 2000)], room(items=ITEMS), TRUE_AIM)
    fire_once(match, 1, "shock")
    told = seen_by_first(match)
    assert (told["health"], abs(told["threat"]["angle"])) == (55, 3.141592653589793)
    assert "313" not in json.dumps(told)


def test_an_unseen_death_is_announced_without_its_place():
    match = stage([at(2000, 2000), at(100, 100)], [at(400, 100, health=1)], room(items=ITEMS), TRUE_AIM)
    fire_once(match, 1, "shock")
    (death,) = seen_by_first(match)["events"]
    assert (death["what"], death["victim"], death["x"]) == ("death", 2, None)


def play(match, person, ticks=1):
    for _ in range(ticks):
        person.give(person.next_input())
        match.step()


def test_a_click_between_two_ticks_fires_once_where_the_mouse_points():
    match = stage([at(2000, 2000)], [at(1500, 2000)], rules=TRUE_AIM)
    person = Person(match, 0)
    person.hold(Controls(aim=3.1416, fire=True))
    person.hold(Controls(aim=3.1416))
    play(match, person, 20)
    assert match.agents[1].health == 93


def test_a_new_weapon_is_taken_in_hand_and_an_empty_one_put_away():
    match = stage([at(2000, 2000)], [FAR_AWAY], room(items=[("flak", 2200, 2000)]))
    agent, person = match.agents[0], Person(match, 0)
    person.hold(Controls(move=(1, 0)))
    play(match, person, 30)
    assert WEAPON_NAMES[agent.weapon] == "flak"
    for chosen, held in ("rifle", "rifle"), ("rocket", "rifle"):
        person.choose(WEAPON_NAMES.index(chosen))
        play(match, person, 3)
        assert WEAPON_NAMES[agent.weapon] == held
    arm(agent, "shock", 1)
    person.hold(Controls(fire=True))
    play(match, person, 3)
    assert WEAPON_NAMES[agent.weapon] == "flak"
