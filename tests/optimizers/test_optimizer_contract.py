"""What a run counts on, of every optimizer in `OPTIMIZERS`."""

import numpy as np
import pytest

from arena.bots.sensor_choice import Sensors
from commandline import TINY, neuroevo, outcome_of
from neuroevo.formats.run.populations import read_population, write_population
from neuroevo.genomes.breeding import Offspring, breed
from neuroevo.genomes.breeding_settings import Breeding
from neuroevo.genomes.genome import GenomeSpec
from neuroevo.genomes.population import Population
from neuroevo.optimizers import OPTIMIZERS

SIZE = 8
SPEC, BREEDING = (
    GenomeSpec(sensors=Sensors(groups=["crosshair"])),
    Breeding(weight_rate=0.5, weight_power=0.2),
)

pytestmark = pytest.mark.parametrize("name", OPTIMIZERS)


def make(name, seed=1, **more):
    return OPTIMIZERS[name](SIZE, BREEDING, seed, **more)


def advance(optimizer):
    """One generation on a task without noise: the first weights should be 0.5. Returns the candidates."""
    candidates = optimizer.ask()
    genomes = [breed(each, SPEC, BREEDING) if isinstance(each, Offspring) else each for each in candidates]
    fitness = np.array([[-np.abs(each.links["weight"][:4] - 0.5).mean()] for each in genomes])
    optimizer.tell(Population(optimizer.population.generation + 1, tuple(genomes), fitness))
    return candidates


def test_it_asks_for_and_keeps_as_many_as_it_says(name):
    optimizer, bred = make(name), []
    for generation in range(1, 6):
        parents, candidates = optimizer.population.genomes, advance(optimizer)
        bred += [each.id for each in candidates if isinstance(each, Offspring)]
        assert len({each.id for each in candidates}) == len(candidates) == 2 * SIZE
        assert not optimizer.keeps_parents or tuple(candidates[: len(parents)]) == parents
        assert optimizer.population.generation == generation
        assert len(optimizer.population.genomes) == optimizer.survivors_per_size * SIZE
    assert len(set(bred)) == len(bred)


def test_its_first_elite_is_the_best_so_far_and_improves(name):
    optimizer, best = make(name), []
    for _ in range(30):
        advance(optimizer)
        population = optimizer.population
        best.append(population.fitness[population.genomes.index(optimizer.elites[0]), 0])
        assert best[-1] == population.fitness.max()
    assert best == sorted(best)
    assert best[-1] > best[0]


def test_a_checkpoint_holds_all_its_state(name, tmp_path):
    unbroken, other_seed, resumed = make(name), make(name, seed=2), make(name)
    for _ in range(5):
        for optimizer in unbroken, other_seed, resumed:
            advance(optimizer)
        write_population(tmp_path / "saved.npz", resumed.population)
        resumed = make(name, population=read_population(tmp_path / "saved.npz"))
    assert resumed.population.digest == unbroken.population.digest != other_seed.population.digest


def test_it_starts_from_its_ancestors(name):
    ancestor = breed(Offspring(1, 1, ()), SPEC, BREEDING)
    first = breed(make(name, ancestors=[ancestor]).ask()[0], SPEC, BREEDING)
    assert first.links.tobytes() == ancestor.links.tobytes()


def test_an_experiment_can_name_it_and_be_extended(name, tmp_path):
    words = "evolve", *TINY, "--set", f"selection={name}", "--set", "racing=true", "--workers", 1
    assert neuroevo(*words, "--out", tmp_path / "whole").code == 0
    assert neuroevo(*words, "--set", "generations=1", "--out", tmp_path / "parts").code == 0
    assert neuroevo("resume", tmp_path / "parts", "--set", "generations=3", "--workers", 1).code == 0
    assert outcome_of(tmp_path / "parts") == outcome_of(tmp_path / "whole")
