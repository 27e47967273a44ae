"""A vector plays as the bot that it stands for, and its credit is what it added to the objective."""

import numpy as np
import pytest

from neuroevo.config.objectives import Objective
from neuroevo.evaluation.training import credited, means_of
from neuroevo.genomes.population import Population
from neuroevo.genomes.structure import with_node
from neuroevo.genomes.vectors import to_vector, with_vector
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
    objectives = "objectives=[damage_dealt, together]"
    (plan,) = read_plans(experiment, [*SMALL, objectives, "trials=2", *changes], whole=False)
    training, optimizer = plan.training, plan.optimizer(Population())
    optimizer.start = with_node(optimizer.start, 1)
    for job in optimizer.ask()[:4]:  # both kinds
        centre = job.around.centre
        rows = [[to_vector(centre)]] * len(job.places) if job.of_centre else job.around.vectors(job.places)
        expected = [
            training.evidence(
                training.play(with_vector(centre, vector), job.seeds[2 * place : 2 * place + 2])
            )
            for place, row in enumerate(rows)
            for vector in row
        ]
        assert np.array_equal(job.run(training), expected)
    assert job.of_centre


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
    assert credited(evidence, [Objective.parse("maximize kill_steals / kills")]) == pytest.approx(
        399 * (fitness - without_each), abs=0.02
    )


def test_a_match_without_a_value_gets_no_credit():
    evidence = np.array([[[1.0, 1]], [[3, 1]], [[0, 0]]])
    assert credited(evidence, [Objective.parse("kills")]).ravel() == pytest.approx([-1.5, 1.5, 0])
