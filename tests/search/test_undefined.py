"""A score that divides by zero, or lacks a metric, ranks last under every way of selecting."""

import numpy as np
import pytest

from driving import next_generation
from neuroevo.genomes.breeding import Offspring, breed
from neuroevo.genomes.population import Population
from neuroevo.search.plan import read_plans
from neuroevo.storage.archives import read_population, write_population

WAYS = ["racing=false", "racing=true", "selection=speciated"]


def plan_for(objectives, way, *more):
    return read_plans("quick", [f"objectives={objectives}", way, "population=6", *more])[0]


def is_idle(genome):
    return genome.id % 3 == 1


def results_for(plan):
    """An idle genome never kills, dies or sees a fight. Any other does worse than 0 on all that follows."""

    training = plan.training

    def answer(trial):
        born = isinstance(trial.candidate, Offspring) and breed(
            trial.candidate, training.spec, trial.breeding
        )
        genome, matches = born or trial.candidate, len(trial.seeds)
        busy = 0 if is_idle(genome) else matches
        evidence = {
            "kills": (busy * 2.0, matches),
            "deaths": (busy * (1.0 + genome.id % 5), matches),
            "blocking": (busy * (1 + genome.id % 5) / 10, busy),
            "net_score": (matches * (9.0 if is_idle(genome) else genome.id % 5), matches),
        }
        return born or None, [evidence[name] for name in training.metrics]

    return answer


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(
    "objectives",
    [
        ["minimize deaths / kills"],
        ["minimize (deaths + 0.5) % kills"],
        ["blocking"],
        ["blocking", "minimize deaths / kills"],
        ["net_score", "deaths / kills <= 9"],
        ["net_score", "blocking <= 0.01"],  # which nobody keeps
    ],
)
def test_an_undefined_score_is_behind_every_other(objectives, way, tmp_path):
    plan, population = plan_for(objectives, way, "trials=32"), Population()
    for _ in range(3):
        write_population(tmp_path / "saved.npz", next_generation(plan, population, results_for(plan)))
        population = read_population(tmp_path / "saved.npz")
        idle = [is_idle(population.genomes[place]) for place in population.leaders]
        assert idle == sorted(idle)
        assert not any(is_idle(population.genomes[place]) for place in population.front)


def test_a_short_race_lends_no_kills_to_a_genome_without_any():
    plan = plan_for(["net_score", "minimize deaths / kills"], "racing=true", "trials=2")
    population = next_generation(plan, Population(), results_for(plan))
    idle = list(map(is_idle, population.genomes))
    assert any(idle)
    assert np.isinf(population.fitness[:, 1]).tolist() == idle
