"""What a match counts on, of every mode in `MODES`."""

import pickle
from dataclasses import replace

import pytest
import shapely

from arena.sim.match import Match, play
from arena.sim.modes import MODES
from arena.sim.modes.scenario import Scenario
from neuroevo.config.bots import load_bot
from neuroevo.reports.replay.recorder import record_match
from staging import spec_of


@pytest.fixture(params=MODES, ids=lambda mode: mode.__name__)
def config(request):
    """A mode is tried with its default settings, unless it is made here."""
    if request.param is Scenario:
        return spec_of(scenario="pillars", seconds=60)
    return replace(spec_of(seconds=60), mode=request.param())


@pytest.fixture
def setup(config):
    return config.setup((load_bot("captain"),) * 2)  # it fights, and goes for any flag


def test_everyone_starts_alive_on_the_floor(config, setup):
    match = Match(setup, 0)
    match.step(0, then_look=True)
    for agent in match.agents:
        assert agent.alive
        assert config.maps[0].floor.contains(shapely.Point(agent.x, agent.y))


def test_a_match_depends_on_its_seed_alone(setup):
    stepped = Match(pickle.loads(pickle.dumps(setup)), 5)
    while not stepped.over:
        stepped.step(7)
    batch = play(setup, range(6))
    assert batch[5] == stepped.tallies[0] != batch[4]


def test_it_ends_by_the_clock_at_the_latest(setup):
    assert play(replace(setup, seconds=1), [0])["seconds"] == 1
    assert (play(setup, range(6))["seconds"] <= setup.seconds).all()


def test_something_scores(setup):
    assert play(setup, range(6))["score"].any()


def test_it_can_be_recorded(config, setup):
    recording = record_match(setup, config.maps[0], 3)
    assert [points[-1] for points in recording.score] == play(setup, [3])["score"][0].tolist()
