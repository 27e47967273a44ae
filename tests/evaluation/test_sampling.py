"""A vector plays as the bot that it stands for, and its credit is what it added to the objective."""

import numpy as np
import pytest

from arena import METRICS
from driving import driven
from neuroevo.evaluation.racing import means_of
from neuroevo.evaluation.sampling import Sampler, credited
from neuroevo.genomes.breeding import to_bot
from neuroevo.genomes.population import Population
from neuroevo.genomes.structure import with_node
from neuroevo.genomes.vectors import with_vector
from neuroevo.search.plan import read_plans

SMALL = ["optimizer=strategy", "racing=false", "seconds=20", "maps=[foundry, chasm]", "strategy.pairs=5"]


@pytest.mark.parametrize(
    ("experiment", "changes"),
    [
        ("wingman", []),
        ("ace", ["breeding.recurrent=true"]),
        ("companion", []),
        ("quick", ["breeding.tune=false"]),
    ],
)
def test_each_candidate_plays_as_an_ordinary_bot_with_its_vector(experiment, changes):
    (plan,) = read_plans(experiment, [*SMALL, *changes])
    evaluator, optimizer = plan.evaluator, plan.optimizer(Population())
    optimizer.ancestors = [with_node(optimizer.ancestors[0], 1)]
    cloud, metrics = optimizer.ask()[0], ["damage_dealt", "together"]
    ((centre, found),) = driven(Sampler(evaluator, evaluator.bot, metrics, 2).evidence([cloud], range(14)))

    expected = []
    for place, pair in enumerate(cloud.vectors(range(5))):
        for vector in pair:
            bot = to_bot(evaluator.bot, with_vector(cloud.centre, vector))
            tallies = evaluator.play(bot, [2 * place, 2 * place + 1]).tallies
            expected.append([list(METRICS[name].totals(tallies)) for name in metrics])
    assert found.tolist() == expected
    checked = evaluator.play(to_bot(evaluator.bot, cloud.centre), range(10, 14)).tallies
    assert centre.tolist() == [list(METRICS[name].totals(checked)) for name in metrics]
    assert len(np.unique(found[:, 1, 0])) > 5


def test_credit_agrees_with_the_jackknife_for_a_ratio_that_single_matches_lack():
    rng = np.random.default_rng(0)
    kills = rng.poisson(2, 400)
    evidence = np.stack(
        [np.stack([each, np.ones(400)], axis=-1) for each in (rng.binomial(kills, 0.2), kills)], 1
    )

    def ratio(means):
        return means[:, :1] / means[:, 1:]

    fitness = evidence[:, 0, 0].sum() / kills.sum()
    without_each = ratio(means_of(evidence.sum(axis=0) - evidence))
    assert (kills == 0).any()
    assert credited(evidence, ratio) == pytest.approx(399 * (fitness - without_each), abs=0.02)


def test_a_match_without_a_value_gets_no_credit():
    evidence = np.array([[[1.0, 1]], [[3, 1]], [[0, 0]]])
    assert credited(evidence, lambda means: means).ravel() == pytest.approx([-1.5, 1.5, 0])
