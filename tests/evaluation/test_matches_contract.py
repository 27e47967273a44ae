"""What training, comparing and plain matches count on, whatever their description."""

import pickle

import pytest

from arena.sim.match import play
from driving import driven
from neuroevo.config.bots import load_bot
from neuroevo.evaluation.matches import Matches
from neuroevo.search.plan import read_plans
from staging import spec_of

EXPERIMENTS = {
    "rivals": ["partners=[rusher, self]", "maps=[foundry, generated]", "rivals=[camper]"],
    "scenarios": ["scenario=[pillars, survival]"],
}


@pytest.fixture(params=[*EXPERIMENTS, "arguments"])
def example(request):
    if request.param == "arguments":
        return Matches([spec_of(seconds=10, maps=["foundry", "warren"], mode="ctf")]), range(26)
    return read_plans("quick", [*EXPERIMENTS[request.param], "seconds=10"])[0].training.matches, range(26)


def test_each_seed_gives_the_match_of_its_line_up_with_the_bot_as_the_companion(example):
    (matches, seeds), bot = example, load_bot("ethan")
    for seed, tally in zip(seeds, matches.play(bot, seeds).tallies, strict=True):
        setup = matches.setup(bot, matches.line_up(seed))
        assert (setup.team[0], play(setup, [seed])[0]) == (bot, tally)


def test_neither_rounds_nor_other_bots_nor_travel_change_a_result(example):
    (matches, seeds), bots, rounds = example, [load_bot("jude"), load_bot("ethan")], []
    driven(pickle.loads(pickle.dumps(matches)).evaluate(bots, seeds, rounds.append, 23, with_heat=True))
    for bot, (first, second) in zip(bots, zip(*rounds, strict=True), strict=True):
        alone = matches.play(bot, seeds, with_heat=True)
        assert [*first.tallies, *second.tallies] == list(alone.tallies)
        assert alone.heat
        for line_up, counts in alone.heat.items():
            assert (first.heat[line_up] + second.heat[line_up] == counts).all()
