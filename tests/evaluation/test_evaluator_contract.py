"""What training, comparing and plain matches count on, of every `Evaluator`."""

import pickle

import pytest
from neuroevo.evaluation.evaluator import Evaluator, Series

from arena.sim.match import Setup, play
from driving import driven
from neuroevo.config.bots import load_bot
from neuroevo.evaluation.comparison import Design, read_design
from neuroevo.evaluation.round_robin import Duel
from neuroevo.evaluation.training import Training
from neuroevo.search.plan import read_plans
from neuroevo.seeds import SeedSplit
from staging import shipped_map, spec_of


def training():
    changes = ["partners=[rusher, self]", "maps=[foundry, generated]", "rivals=[camper]", "seconds=10"]
    evaluator = read_plans("quick", changes)[0].evaluator
    return evaluator, evaluator.seeds(SeedSplit.TRAINING, 26)


def design():
    named = {"partners": ["rusher", "camper"], "maps": ["foundry", "warren"], "metrics": []}
    evaluator = read_design(["jude", "ethan"], MatchOptions(seconds=10), matches=26, seed=0, **named)
    return evaluator, evaluator.schedule["seed"].tolist()


def series():
    native = load_bot("native")
    return Series(Setup(shipped_map("foundry"), (native, native), (native,), seconds=10)), range(26)


def duel():
    return Duel(spec_of(seconds=10, maps=["foundry", "warren"]), load_bot("native")), range(26)


EXAMPLES = {Training: training, Design: design, Series: series, Duel: duel}


@pytest.fixture(params=Evaluator.__subclasses__(), ids=lambda kind: kind.__name__)
def example(request):
    return EXAMPLES[request.param]()


def test_each_seed_gives_the_match_of_its_fixture_with_the_bot_as_the_companion(example):
    (evaluator, seeds), bot = example, load_bot("ethan")
    for seed, tally in zip(seeds, evaluator.play(bot, seeds).tallies, strict=True):
        setup = evaluator.setup(bot, evaluator.fixture(seed))
        assert (setup.team[0], play(setup, [seed])[0]) == (bot, tally)


def test_neither_rounds_nor_other_bots_nor_travel_change_a_result(example):
    (evaluator, seeds), bots, rounds = example, [load_bot("jude"), load_bot("ethan")], []
    driven(pickle.loads(pickle.dumps(evaluator)).evaluate(bots, seeds, rounds.append, 23, with_heat=True))
    for bot, (first, second) in zip(bots, zip(*rounds, strict=True), strict=True):
        alone = evaluator.play(bot, seeds, with_heat=True)
        assert [*first.tallies, *second.tallies] == list(alone.tallies)
        assert alone.heat
        for fixture, counts in alone.heat.items():
            assert (first.heat[fixture] + second.heat[fixture] == counts).all()
