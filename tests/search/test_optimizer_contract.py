"""What a run counts on, of every optimizer."""

import numpy as np
import pytest

from arena.bots.sensor_choice import Sensors
from commandline import TINY, neuroevo, outcome_of
from neuroevo.genomes.breeding import Offspring, breed
from neuroevo.genomes.breeding_settings import Breeding
from neuroevo.genomes.clouds import Cloud
from neuroevo.genomes.genome import GenomeSpec
from neuroevo.genomes.population import Population
from neuroevo.genomes.structure import blank, fully_linked
from neuroevo.search.registry import OPTIMIZERS
from neuroevo.search.strategy import Strategy
from neuroevo.storage.archives import read_population, write_population

SIZE = 8
SPEC, BREEDING = (
    GenomeSpec(sensors=Sensors(groups=["crosshair"])),
    Breeding(weight_rate=0.5, weight_power=0.2),
)

ALL = pytest.mark.parametrize("name", [*OPTIMIZERS, "strategy"])
SELECTING = pytest.mark.parametrize("name", OPTIMIZERS)


def make(name, seed=1, **more):
    if name == "strategy":
        more.setdefault("ancestors", [fully_linked(blank((), SPEC))])
        return Strategy(SIZE, BREEDING, seed, **more)
    return OPTIMIZERS[name](SIZE, BREEDING, seed, **more)


def genome_of(proposal):
    if isinstance(proposal, Cloud):
        return proposal.centre
    return breed(proposal, SPEC, BREEDING) if isinstance(proposal, Offspring) else proposal


def advance(optimizer):
    """One generation on a task without noise: the first weights should be 0.5. Returns the proposals."""

    def score(vectors):
        return -np.abs(vectors[..., :4] - 0.5).mean(axis=-1, keepdims=True)

    proposals = optimizer.ask()
    genomes = tuple(map(genome_of, proposals))
    fitness = np.array([score(each.links["weight"]) for each in genomes])
    clouds = [each for each in proposals if isinstance(each, Cloud)]
    samples = tuple(
        score(each.vectors(range(each.pairs))) - own for each, own in zip(clouds, fitness, strict=False)
    )
    optimizer.tell(
        Population(optimizer.population.generation + 1, genomes, fitness, (-np.inf,), samples=samples)
    )
    return proposals


@ALL
def test_it_keeps_as_many_as_it_says_and_its_first_elite_improves(name):
    optimizer, errors = make(name), []
    for generation in range(1, 31):
        advance(optimizer)
        population = optimizer.population
        assert population.generation == generation
        assert len({each.id for each in population.genomes}) == optimizer.survivors_per_size * SIZE
        errors.append(np.abs(optimizer.elites[0].links["weight"][:4] - 0.5).mean())
    assert errors[-1] < errors[0]


@SELECTING
def test_it_asks_for_twice_its_size(name):
    optimizer, bred = make(name), []
    for _ in range(5):
        parents, candidates = optimizer.population.genomes, advance(optimizer)
        bred += [each.id for each in candidates if isinstance(each, Offspring)]
        assert len({each.id for each in candidates}) == len(candidates) == 2 * SIZE
        assert not optimizer.keeps_parents or tuple(candidates[: len(parents)]) == parents
    assert len(set(bred)) == len(bred)


@SELECTING
def test_its_first_elite_is_the_best_so_far_and_improves(name):
    optimizer, best = make(name), []
    for _ in range(30):
        advance(optimizer)
        population = optimizer.population
        best.append(population.fitness[population.genomes.index(optimizer.elites[0]), 0])
        assert best[-1] == population.fitness.max()
    assert best == sorted(best)
    assert best[-1] > best[0]


@ALL
def test_a_checkpoint_holds_all_its_state(name, tmp_path):
    unbroken, other_seed, resumed = make(name), make(name, seed=2), make(name)
    for _ in range(5):
        for optimizer in unbroken, other_seed, resumed:
            advance(optimizer)
        write_population(tmp_path / "saved.npz", resumed.population)
        resumed = make(name, population=read_population(tmp_path / "saved.npz"))
    assert resumed.population.digest == unbroken.population.digest != other_seed.population.digest


@ALL
def test_it_starts_from_its_ancestors(name):
    ancestor = breed(Offspring(1, 1, ()), SPEC, BREEDING)
    first = genome_of(make(name, ancestors=[ancestor]).ask()[0])
    assert first.links.tobytes() == ancestor.links.tobytes()


@ALL
def test_an_experiment_can_name_it_and_be_extended(name, tmp_path):
    chosen = (
        ("optimizer=strategy", "strategy.pairs=4")
        if name == "strategy"
        else (f"selection={name}", "racing=true")
    )
    settings = [word for each in (*chosen, "hall_of_fame={size=1, every=1}") for word in ("--set", each)]
    words = "evolve", *TINY, *settings, "--workers", 1
    assert neuroevo(*words, "--out", tmp_path / "whole").code == 0
    assert neuroevo(*words, "--set", "generations=1", "--out", tmp_path / "parts").code == 0
    assert neuroevo("resume", tmp_path / "parts", "--set", "generations=3", "--workers", 1).code == 0
    assert outcome_of(tmp_path / "parts") == outcome_of(tmp_path / "whole")
