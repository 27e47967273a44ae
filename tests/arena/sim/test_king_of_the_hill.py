import math

import pytest
import shapely

from arena.maps.bake import bake
from arena.maps.bases import walks
from arena.sim.match import Match, Setup, play
from arena.sim.modes import METRICS, NAMED_MODES
from arena.sim.modes.king_of_the_hill import POINTS_TO_WIN, RADIUS, SPAWN_GAP, _state_of
from neuroevo.config.bots import load_bot
from neuroevo.levels.map_reader import load_map
from staging import FAR_AWAY, PUPPET, at, bot, facts, kill, place, put, room, spec_of, stage, wait

HILL = NAMED_MODES["hill"]
X = Y = 2000  # in an empty room, it is in the middle
MAPS = "chasm", "courtyard", "foundry", "warren", "generated-1", "generated-7", "generated-30"


def staged(team, against, **settings):
    return stage(team, against, mode="hill", **settings)


def score(match):
    return match.tallies["score"][0].tolist()


def hill_of(match):
    (mark,) = HILL.marks(match.world)
    return mark


def test_a_team_alone_on_it_scores_a_point_a_second_however_many_they_are():
    match = staged([at(X + RADIUS - 1, Y), at(X, Y)], [at(X - RADIUS - 1, Y)])
    wait(match, 3.5)
    assert score(match) == [3, 0]
    assert hill_of(match)[:5] == ("hill", X, Y, RADIUS, 0)
    assert [METRICS[name].mean(match.tallies) for name in ("held", "on_hill", "contested")] == [1, 1, 0]


@pytest.mark.parametrize("tick_rate", [30, 60])
def test_parts_of_a_second_add_up(tick_rate):
    match = staged([FAR_AWAY], [at(X, Y)], rules={"tick_rate": tick_rate})
    wait(match, 0.6)
    put(match, 1, 100, 100)
    wait(match, 2)
    assert (score(match), hill_of(match).owner) == ([0, 0], -1)
    put(match, 1, X, Y)
    wait(match, 0.6)
    assert (score(match), hill_of(match).owner) == ([0, 1], 1)


def test_one_opponent_contests_it_until_it_dies():
    match = staged([at(X, Y), at(X, Y + 100)], [at(X + 100, Y)])
    wait(match, 3)
    assert score(match) == [0, 0]
    assert (hill_of(match).label, hill_of(match).owner) == ("hill (contested)", -1)
    assert METRICS["contested"].mean(match.tallies) == 1
    kill(match, 2)
    wait(match, 1.5)
    assert score(match) == [1, 0]


def test_a_kill_scores_nothing():
    match = staged([at(500, 500)], [FAR_AWAY])
    match.agents[1].health, match.agents[1].killer = 0, 0
    match.step()
    assert match.tallies["agents"]["kills"][0, 0] == 1
    assert score(match) == [0, 0]


def test_the_far_side_of_a_wall_is_no_part_of_it():
    match = staged(
        [at(X - 200, Y)], [at(X + 200, Y)], level=room(walls=[(X + 100, Y - 300, X + 120, Y + 300)])
    )
    centre = _state_of(match.world.mode_state).centre  # left alone, it would keep clear of the wall
    centre.x, centre.y = X, Y
    wait(match, 2)
    assert score(match) == [2, 0]


@pytest.mark.parametrize("team", [0, 1])
def test_it_ends_on_the_tick_of_the_winning_point(team):
    sides = [[at(X, Y)], [FAR_AWAY]]
    match = staged(sides[team], sides[1 - team])
    match.step(POINTS_TO_WIN * match.setup.rules.tick_rate - 1)
    assert not match.over
    match.step()
    assert match.over
    assert score(match)[team] == POINTS_TO_WIN
    assert HILL.outcomes(match.tallies)[0] == (-1 if team else 1)


@pytest.mark.parametrize("name", MAPS)
def test_it_is_on_the_floor_and_an_equal_walk_from_both_starts(name):
    level_map = load_map(name)
    level = bake(level_map, 25)
    match = Match(Setup(level, (PUPPET,), (PUPPET,), mode=HILL), 0)
    match.step(0, then_look=True)
    centre = hill_of(match)[1:3]
    assert level_map.roaming_area(25).contains(shapely.Point(centre))
    ours, theirs = walks(level, [place(agent) for agent in match.agents], [centre])[:, 0]
    assert ours == pytest.approx(theirs, rel=0.03)
    for _ in range(10):
        kill(match, 0)
        while not match.agents[0].alive:
            match.step()
        assert math.dist(place(match.agents[0]), centre) > SPAWN_GAP - 50


def test_patrol_leads_there_and_gives_way_within_its_distance():
    match = staged([at(1000, Y, bot=bot("patrol(within=400)", "wait"))], [FAR_AWAY])
    assert facts(match).waypoint_distance == 1000
    wait(match, 4)
    assert match.doing(0) == "wait"
    assert 300 < facts(match).waypoint_distance <= 400


def test_the_clock_ends_it_otherwise():
    tallies = play(spec_of(mode="hill", seconds=30).setup((load_bot("idle"),) * 2), [0])
    assert tallies["seconds"][0] == 30
    assert tallies["score"][0, 0] == 0 < tallies["score"][0, 1] < 30


def test_king_beats_native_at_it():
    tallies = play(spec_of(mode="hill", against="native,native").setup((load_bot("king"),) * 2), range(20))
    assert (HILL.outcomes(tallies) == 1).sum() >= 16
