"""Where the two ends of a map are, for capture the flag."""

import math

import pytest
import shapely

from arena import CaptureTheFlag, Map, Match, Setup, Site, bake, ends_of
from arena.maps.bases import LONGEST_WALK, walks
from staging import PUPPET, room


def hall(length, spawns, items=(), bases=(), walls=()):
    ground = shapely.box(0, 0, length, 2000).difference(shapely.union_all([shapely.box(*w) for w in walls]))
    sites = tuple(Site("spawn", *each) for each in spawns), tuple(Site(*each) for each in items)
    marked = tuple(Site("base", *each) for each in bases)
    return bake(Map("hall", "", ground, shapely.Polygon(), *sites, bases=marked), 25)


def test_a_walk_goes_round_walls():
    (found,) = walks(room(walls=[(1990, 0, 2010, 3000)]), [(1000, 1000)], [(1500, 1000), (3000, 1000)])
    assert found.tolist() == [500, pytest.approx(2 * math.hypot(960, 2030) + 80, rel=0.01)]


def test_a_walk_may_have_more_bends_than_a_route_holds():
    baffles = [(x, 200 * (x // 200 % 2), x + 20, 1800 + 200 * (x // 200 % 2)) for x in range(200, 5000, 200)]
    level = hall(5200, [(100, 100), (5100, 100)], walls=baffles)
    assert 23 * 1600 < walks(level, [(100, 100)], [(5100, 100)])[0, 0] < 25 * 2000


@pytest.mark.parametrize("y", [200, 1800])
def test_placed_bases_are_far_apart_and_equally_near_the_items(y):
    spawns = [(200, y), (1900, 1000), (2100, 1000), (3800, 200), (3800, 1800)]
    ends = ends_of(hall(4000, spawns, [("rocket", 2000, y)]))
    assert [(end.base, end.spawns) for end in ends] == [((x, y), [(x, y)]) for x in (200, 3800)]


def test_on_a_long_map_they_leave_time_for_a_capture():
    one, other = ends_of(hall(21000, [(x, 1000) for x in range(500, 21000, 2500)]))
    assert math.dist(one.base, other.base) == LONGEST_WALK


def test_a_marked_base_has_the_spawns_that_are_nearer_on_foot():
    spawns = [(200, 200), (1200, 200), (3800, 200)]
    level = hall(4000, spawns, bases=[(2800, 200), (800, 200)], walls=[(990, 0, 1010, 1700)])
    assert [end.spawns for end in ends_of(level)] == [[spawns[0]], [spawns[2], spawns[1]]]


def test_a_spawn_just_halfway_is_nobodys():
    level = hall(4000, [(200, 200), (2000, 300), (3800, 200)], bases=[(500, 1000), (3500, 1000)])
    assert [end.spawns for end in ends_of(level)] == [[(200, 200)], [(3800, 200)]]


@pytest.mark.parametrize("seed", range(4))
def test_both_teams_start_each_half_at_their_nearest_spawns(seed):
    level = hall(4000, [(x, 1000) for x in (100, 1000, 3000, 3900)], bases=[(800, 1000), (3200, 1000)])
    match = Match(Setup(level, (PUPPET,), (PUPPET,), mode=CaptureTheFlag()), seed)
    for ticks in 1, 1200:
        match.step(ticks)
        assert sorted(agent.x for agent in match.agents) == [1000, 3000]


def test_a_marked_base_without_a_spawn_is_its_own():
    level = hall(4000, [(200, 200), (400, 200)], bases=[(300, 1000), (3800, 1000)])
    assert ends_of(level)[1].spawns == [(3800, 1000)]
