"""The rules of capture the flag, and what bots are told of it."""

import math

import numpy as np
import pytest

from arena import METRICS, FlagState, Match, flag_of, play
from neuroevo.config.bots import load_bot
from staging import OUR_BASE, THEIR_BASE, at, facts, kill, place, put, spec_of, stage_flags, wait

US, MATE, ENEMY = range(3)
SCREEN = [(1990, 500, 2010, 3500)]  # a wall between the halves


@pytest.fixture
def match():
    return stage_flags([at(1000, 1000), at(1000, 3000)], [at(3000, 1000)], walls=SCREEN)


def state(match, team):
    flag = flag_of(match.world, team)
    return FlagState(flag.state).name, (flag.x, flag.y)


def metric(match, name):
    return METRICS[name].mean(match.tallies)


def score(match):
    return match.tallies["score"][0].tolist()


def test_their_flag_brought_to_our_base_is_a_capture_and_goes_home(match):
    put(match, US, *THEIR_BASE)
    assert (flag_of(match.world, 1).carrier, score(match)) == (US, [0, 0])
    put(match, US, *OUR_BASE)
    assert (state(match, 1), score(match)) == (("HOME", THEIR_BASE), [1, 0])
    assert [metric(match, name) for name in ("captures", "grabs", "own_grabs", "returns")] == [1, 1, 1, 0]


def test_a_capture_waits_for_our_own_flag(match):
    put(match, US, *THEIR_BASE)
    put(match, ENEMY, *OUR_BASE)
    put(match, ENEMY, 1500, 1500)
    put(match, US, *OUR_BASE)
    kill(match, ENEMY)
    assert (state(match, 0), score(match)) == (("DROPPED", (1500, 1500)), [0, 0])
    put(match, MATE, 1500, 1500)
    match.step()
    assert (score(match), metric(match, "returns")) == ([1, 0], 1)


def test_a_teammate_takes_up_a_dropped_flag(match):
    put(match, US, *THEIR_BASE)
    put(match, US, 2500, 2500)
    kill(match, US)
    put(match, MATE, 2500, 2540)
    assert flag_of(match.world, 1).carrier == MATE
    assert (metric(match, "grabs"), metric(match, "own_grabs")) == (2, 1)


def test_a_dropped_flag_goes_home_in_time(match):
    put(match, ENEMY, *OUR_BASE)
    put(match, ENEMY, 1500, 1500)
    kill(match, ENEMY)
    wait(match, 19.8)
    assert state(match, 0)[0] == "DROPPED"
    wait(match, 0.4)
    assert (state(match, 0), metric(match, "returns")) == (("HOME", OUR_BASE), 0)


def test_a_flag_that_falls_into_a_pit_goes_home_at_once():
    match = stage_flags([at(*THEIR_BASE)], [at(3000, 1000)], pits=[(1800, 1800, 2200, 2200)])
    match.step()
    put(match, US, 2000, 2000)
    assert (match.agents[US].alive, state(match, 1)) == (False, ("HOME", THEIR_BASE))


def test_a_flag_is_not_taken_through_a_wall():
    match = stage_flags(
        [at(3400, 2000)], [at(3000, 1000)], {"pickup_reach": 200}, walls=[(3440, 1800, 3450, 2200)]
    )
    match.step()
    assert state(match, 1)[0] == "HOME"


def test_a_death_scores_nothing_and_the_dead_come_back_late_at_their_own_end(match):
    kill(match, ENEMY)
    wait(match, 2.8)
    assert (match.agents[ENEMY].alive, facts(match).enemies_down, score(match)) == (False, 1, [0, 0])
    wait(match, 0.4)
    assert place(match.agents[ENEMY]) == (3900, 3900)


def test_at_half_time_all_starts_afresh_from_the_other_end():
    match = stage_flags([at(*THEIR_BASE, health=5)], [at(3000, 1000)], items=[("pack", 2000, 2000)])
    match.world.item_back_at[0] = 1000
    wait(match, 299.9)
    assert (facts(match).carrying, facts(match).seconds_left) == (1, pytest.approx(0.1))
    wait(match, 0.2)
    assert [state(match, team) for team in (0, 1)] == [("HOME", THEIR_BASE), ("HOME", OUR_BASE)]
    assert (place(match.agents[US]), match.agents[US].health) == ((3900, 3900), 100)
    assert (match.world.item_back_at[0], metric(match, "deaths")) == (0, 0)


def test_roles_are_forgotten_at_half_time():
    config = spec_of(mode="ctf")
    match = Match(config.setup((load_bot("filler"), load_bot("keeper"))), 0)
    wait(match, 59.7)
    match.agents[0].blackboard.mate_attacks = -1.0
    wait(match, 0.2)
    assert facts(match).mate_attacks < -0.9
    wait(match, 0.2)
    assert facts(match).mate_attacks == pytest.approx(0, abs=0.02)


@pytest.mark.parametrize("shortest", [0, 601])
def test_a_match_can_be_played_without_halves(shortest):
    match = stage_flags([at(1000, 1000)], [at(3000, 1000)], {"ctf": {"half_time_from": shortest}})
    wait(match, 301)
    assert state(match, 0) == ("HOME", OUR_BASE)


def test_a_bot_is_told_that_our_flag_is_taken_but_must_see_where_it_has_gone(match):
    put(match, ENEMY, *OUR_BASE)
    put(match, ENEMY, 3000, 2500)
    wait(match, 2)
    told = facts(match)
    assert (told.our_flag_taken, told.carrier_visible) == (1, 0)
    assert told.our_flag_known_ago == pytest.approx(2.1)
    assert told.our_flag_distance == pytest.approx(math.dist((1000, 1000), OUR_BASE))
    put(match, ENEMY, 1600, 1000)
    match.step(2)
    told = facts(match)
    assert (told.carrier_visible, told.our_flag_distance, told.our_flag_ahead) == (1, 600, 1)


def test_a_bot_is_shown_its_own_teams_carrier(match):
    put(match, MATE, *THEIR_BASE)
    put(match, MATE, 1000, 1600)
    told = facts(match)
    assert (told.mate_carrying, told.carrying) == (1, 0)
    assert told.their_flag_distance == math.dist(place(match.agents[0]), (1000, 1600))


def test_defending_is_time_in_its_own_half_without_their_flag(match):
    wait(match, 1)
    put(match, US, *THEIR_BASE)
    put(match, US, 1000, 1000)
    wait(match, 2.9)
    assert metric(match, "defending") == 0.25


def test_a_deathmatch_has_no_flags_to_know_or_count():
    setup = spec_of(seconds=5).setup((load_bot("filler"),) * 2)
    assert [METRICS[name].mean(play(setup, [0])) for name in ("captures", "defending")] == [None, None]


@pytest.mark.parametrize(("level", "team"), [("foundry", "filler,filler"), ("generated-22", "runner,keeper")])
def test_equal_teams_capture_and_win_alike_from_both_ends(level, team):
    config = spec_of(against=team, map=level, mode="ctf")
    tallies = play(config.setup(config.opponents), range(400))
    lead_of_first_end = np.sign(np.subtract(*tallies["score"].T)) * np.where(tallies["seed"] % 2, -1, 1)
    assert abs(lead_of_first_end.mean()) < 3 / math.sqrt(400)
    assert tallies["score"].any(axis=1).mean() > 0.8
