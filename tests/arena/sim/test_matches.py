"""Whole matches: they are functions of their seeds, fair, and reward skill."""

from dataclasses import fields, replace

import numpy as np
import pytest
from scipy import stats

from arena.game_rules import GameRules
from arena.sim.averages import averages_in
from arena.sim.match import Match, Setup, play, player
from arena.sim.modes.capture_the_flag import CaptureTheFlag
from neuroevo.config.bots import load_bot
from neuroevo.storage.catalog import shipped
from staging import shipped_map


def setup(team, against="native", name="foundry", size=2, **more):
    return Setup(shipped_map(name), (load_bot(team),) * size, (load_bot(against),) * size, **more)


def net_scores(tallies):
    return tallies["score"][:, 0] - tallies["score"][:, 1]


def test_a_match_depends_on_its_seed_and_not_on_its_batch_or_its_steps():
    played = setup("hybrid", seconds=40)
    batch = play(played, range(20))
    stepped = Match(played, 17)
    while not stepped.over:
        stepped.step(7)
    assert batch[17] == play(played, [17])[0] == stepped.tallies[0]
    assert len({tally["agents"].tobytes() for tally in batch}) == 20


def test_a_match_does_not_depend_on_the_one_that_was_played_before():
    ethan, jude, native = map(load_bot, ["ethan", "jude", "native"])
    usual = Setup(shipped_map("foundry"), (ethan, jude), (native, native), seconds=30)
    changes = (
        {"team": (jude, ethan)},
        {"team": (replace(ethan, skill=1), jude)},
        {"team": (replace(ethan, weapon="shock"), jude)},
        {"team": (ethan,), "against": (jude, native, native)},
        {"seconds": 20},
        {"map": shipped_map("chasm")},
        {"rules": GameRules(run_speed=300)},
        {"mode": CaptureTheFlag()},
        {"averages": averages_in(["average(health)"])},
        {"delay": 0.3},
    )
    assert {field.name for field in fields(Setup)} == {"engine"}.union(*changes)
    for change in changes:
        for setup in usual, replace(usual, **change):
            assert play(setup, [1, 2]).tobytes() == player(setup)([1, 2]).tobytes(), change


def test_a_copy_of_the_world_is_a_save_point():
    match = Match(setup("ethan"), 3)
    match.step(500)
    whole = match.state.view("u1")
    saved = whole.copy()
    match.step(900)
    first = match.tallies
    whole[:] = saved
    match.step(900)
    assert match.tallies == first


def test_native_against_itself_is_even():
    net = net_scores(play(setup("native"), range(400)))
    assert stats.binomtest(int((net > 0).sum()), int((net != 0).sum())).pvalue > 0.01


def test_skill_wins():
    assert (net_scores(play(setup("native-7"), range(100))) > 0).mean() > 0.6
    assert (net_scores(play(setup("native-3"), range(100))) > 0).mean() < 0.4


def test_the_shipped_ethan_beats_natives():
    assert (net_scores(play(setup("ethan"), range(200))) > 0).mean() >= 0.75


@pytest.mark.parametrize("name", shipped("map"))
@pytest.mark.parametrize("team", ["jude", "ethan", "hybrid", "veteran", "camper", "backtracker"])
def test_nobody_gets_stuck(team, name):
    counts = play(setup(team, name=name), range(30))["agents"][:, :4]
    most = 0.01 if load_bot(team).manners else 0.02  # two that never make way can hold each other up
    assert (counts["ticks_stuck"].sum(axis=0) / counts["ticks_alive"].sum(axis=0)).max() < most


@pytest.mark.parametrize("team", ["jude", "ethan", "hybrid"])
def test_bots_stay_out_of_pits(team):
    counts = play(setup(team, name="chasm", rules=GameRules(weapons={"rocket": {"splash": 0}})), range(40))[
        "agents"
    ]
    assert counts["deaths"].sum() - counts["kills"].sum() <= 0.005 * counts["deaths"].sum()


@pytest.mark.parametrize("size", [1, 8])
def test_teams_of_one_to_eight_start_apart_and_all_take_part(size):
    match = Match(setup("native", size=size), 0)
    match.step()
    places = np.array([(agent.x, agent.y) for agent in match.agents])
    gaps = np.linalg.norm(places[:, None] - places, axis=2) + 1000 * np.eye(2 * size)
    assert gaps.min() > 45
    match.step(2400)
    assert (match.tallies["agents"]["damage_dealt"][0, : 2 * size] > 0).all()
