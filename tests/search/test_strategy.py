"""The evolution strategy, on noisy tasks whose best answers are known."""

from dataclasses import replace
from unittest import mock

import numpy as np
import pytest

from arena import Range, Sensors
from neuroevo.config.objectives import Objective
from neuroevo.evaluation.training import Training
from neuroevo.genomes.breeding import express
from neuroevo.genomes.genome import GenomeSpec
from neuroevo.genomes.population import PRICED, UNDEFINED, Population
from neuroevo.genomes.structure import blank, fully_linked, with_node
from neuroevo.genomes.vectors import to_vector, with_vector
from neuroevo.search.strategy import TURNS_TO_PROVE, Strategy, StrategySettings

FREE = -np.inf
POINT = blank((0.0, 0.0), GenomeSpec(outputs=(), ranges=(Range("x", -2, 2), Range("y", -2, 2))))
NETWORK = fully_linked(blank((), GenomeSpec(sensors=Sensors(groups=["closest"]), recurrent=False)))


def climb(objectives, constraints, generations=300, size=1, noise=0.3, start=POINT, handicap=0, **settings):
    """`objectives` takes the last two numbers of many vectors. A second character loses `handicap`."""
    rng, metrics = np.random.default_rng(0), ["assists", "kills", "seen"]
    goals = [
        name if floor == FREE else f"{name} >= {floor}"
        for name, floor in zip(metrics, constraints, strict=False)
    ]
    training = Training(None, None, start.spec, tuple(map(Objective.parse, goals)), seed=0)
    table = {"number_sigma": 0.02, **settings}
    strategy = Strategy(
        StrategySettings(population=size, trials=1, strategy=table), training, start, (), Population()
    )

    def evidence(job, first):
        centre = np.tile(to_vector(job.around.centre), (len(job.places), 1))
        vectors = centre if job.of_centre else np.concatenate(job.around.vectors(job.places))
        values = np.stack(objectives(vectors[:, -2], vectors[:, -1]), axis=-1) - handicap * (
            job.around is not first
        )
        known = np.isfinite(values)
        values = np.where(known, values, 0)
        spread = noise * np.abs(values).max(axis=0).clip(1)
        return np.stack([values + rng.normal(0, spread, values.shape), known], axis=-1)

    with mock.patch("neuroevo.search.strategy.MATCHES_PER_JOB", 1000):
        for _ in range(generations):
            jobs = strategy.ask()
            strategy.tell([evidence(job, jobs[0].around) for job in jobs])
    return strategy.population


def hill(x, y):
    return -((x - 1) ** 2) - (y - 1) ** 2


def test_it_finds_the_top_of_a_hill_through_noise():
    assert climb(lambda x, y: [hill(x, y)], (FREE,)).genomes[0].numbers == pytest.approx((1, 1), abs=0.05)


def test_a_number_stays_within_its_range():
    x, y = climb(lambda x, y: [x - y], (FREE,)).genomes[0].numbers
    assert 1.9 < x <= 2
    assert -2 <= y < -1.9


@pytest.mark.parametrize("scale", [1, 1000])
def test_a_constraint_finds_its_own_price_whatever_its_scale(scale):
    """With x + y <= 1, the top is at (0.5, 0.5)."""
    found = climb(lambda x, y: [hill(x, y), -scale * (x + y)], (FREE, -scale))
    x, y = found.genomes[0].numbers
    assert (x, y) == pytest.approx((0.5, 0.5), abs=0.08)
    assert x + y <= 1


def test_a_constraint_that_is_kept_anyway_costs_nothing():
    found = climb(lambda x, y: [hill(x, y), -(x + y)], (FREE, -3))
    assert found.genomes[0].numbers == pytest.approx((1, 1), abs=0.05)


def test_the_characters_spread_along_the_front():
    """The front between two hills is the line that joins their tops."""
    found = climb(lambda x, y: [hill(x, y), hill(-x, y)], (FREE, FREE), 600, size=4, noise=0.1)
    xs, ys = np.array([each.numbers for each in found.genomes]).T
    assert xs[0] == pytest.approx(1, abs=0.1)
    assert (np.diff(xs) < -0.1).all()
    assert ys == pytest.approx(1, abs=0.15)
    assert found.front == [0, 1, 2, 3]


def test_a_dominated_character_starts_again_from_the_front():
    def centres(generations):
        found = climb(
            lambda x, y: [hill(x, y)], (FREE,), generations, size=2, noise=0, rate=0.001, handicap=1
        )
        return [each.numbers for each in found.genomes]

    (first, second), (then_first, then_second) = centres(TURNS_TO_PROVE - 1), centres(TURNS_TO_PROVE)
    assert first != second
    assert then_first == then_second


def test_a_character_that_misses_a_constraint_stays_on_the_front():
    found = climb(lambda x, y: [hill(x, y), hill(-x, y), x], (FREE, FREE, 5), 30, size=3, noise=0.1)
    assert len(found.front) > 1
    assert (found.shortfalls > 0).all()


def test_an_undefined_objective_moves_nothing():
    found = climb(lambda x, y: [np.full(x.shape, UNDEFINED)], (FREE,), 3, noise=0)
    assert (found.genomes[0].numbers, found.fitness.tolist()) == ((0, 0), [[UNDEFINED]])


def test_it_grows_up_to_its_limit():
    grown = climb(lambda x, y: [x], (FREE,), 20, size=2, start=NETWORK, hidden_nodes=3, grow_every=4)
    assert [each.hidden_nodes for each in grown.genomes] == [3, 3]


@pytest.mark.parametrize("recurrent", [False, True])
def test_a_new_node_hears_every_input_and_changes_no_output(recurrent):
    start = replace(NETWORK, spec=NETWORK.spec.model_copy(update={"recurrent": recurrent}))
    start = with_vector(start, np.linspace(-1, 1, len(to_vector(start))))
    before, after = (
        {node.key: node for node in express(each).nodes} for each in (start, with_node(start, 1))
    )
    (new,) = after.keys() - before.keys()
    assert {source for source, weight in after[new].links if weight} == {-1, -2, -3, -4}
    assert {key: after[key]._replace(links=after[key].links[:-1]) for key in before} == before
    assert [after[key].links[-1] for key in before] == [(new, 0)] * 4


def test_a_character_that_noise_puts_outside_a_constraint_still_leads():
    fitness, constraints = np.array([[2.0, 0.49], [-1.0, 0.6]]), (-np.inf, 0.5)
    assert Population(1, (), fitness, constraints, state={PRICED: True}).leaders == [0, 1]
    assert Population(1, (), fitness, constraints).leaders == [1, 0]
