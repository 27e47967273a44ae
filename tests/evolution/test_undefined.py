"""A score that divides by zero, or lacks a metric, ranks last under every way of selecting."""

from dataclasses import replace

import numpy as np
import pytest

from neuroevo.evaluation.training import Verdict
from neuroevo.formats.run.populations import read_population, write_population
from neuroevo.genomes.breeding import Offspring, breed
from neuroevo.genomes.population import Population
from neuroevo.runs import loop
from neuroevo.runs.run_plans import read_plans

WAYS = ["racing=false", "racing=true", "selection=speciated"]


def ground_for(objectives, way, *more):
    return read_plans("quick", [f"objectives={objectives}", way, "population=6", *more])[0].ground


def is_idle(genome):
    return genome.id % 3 == 1


def driven(task, ground):
    """An idle genome never kills, dies or sees a fight. Any other does worse than 0 on all that follows."""

    def verdict(trial):
        born = isinstance(trial.candidate, Offspring) and breed(
            trial.candidate, ground.spec, ground.experiment.breeding
        )
        genome, matches = born or trial.candidate, len(trial.seeds)
        busy = 0 if is_idle(genome) else matches
        evidence = {
            "kills": (busy * 2.0, matches),
            "deaths": (busy * (1.0 + genome.id % 5), matches),
            "blocking": (busy * (1 + genome.id % 5) / 10, busy),
            "net_score": (matches * (9.0 if is_idle(genome) else genome.id % 5), matches),
        }
        return Verdict(born or None, [evidence[name] for name in ground.metrics])

    verdicts = None
    try:
        while True:
            verdicts = list(map(verdict, task.send(verdicts).jobs))
    except StopIteration as end:
        return end.value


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
    ground, population = ground_for(objectives, way, "trials=32"), Population()
    for _ in range(3):
        write_population(tmp_path / "saved.npz", driven(loop.next_generation(ground, population), ground))
        population = read_population(tmp_path / "saved.npz")
        idle = [is_idle(population.genomes[place]) for place in population.leaders]
        assert idle == sorted(idle)
        assert not any(is_idle(population.genomes[place]) for place in population.front)
    initial_population = [
        breed(Offspring(each, each, ()), ground.spec, ground.experiment.breeding) for each in (1, 2)
    ]
    finalists = Population(1, tuple(initial_population), np.array([[1.0], [0.0]]))
    assert driven(loop.choose_champion(ground, finalists), ground).id == 2


def test_a_short_race_lends_no_kills_to_a_genome_without_any():
    ground = ground_for(["net_score", "minimize deaths / kills"], "racing=true", "trials=2")
    population = driven(loop.next_generation(ground, Population()), ground)
    idle = list(map(is_idle, population.genomes))
    assert any(idle)
    assert np.isinf(population.fitness[:, 1]).tolist() == idle


def test_a_race_goes_on_from_the_first_releases_ledger():
    ground = ground_for(["minimize deaths / max(kills, 1)", "kills"], "racing=true")
    first = driven(loop.next_generation(ground, Population()), ground)
    released = replace(first, genome_state=first.genome_state[:, : 2 * len(ground.metrics)])
    assert len({driven(loop.next_generation(ground, each), ground).digest for each in (first, released)}) == 1
