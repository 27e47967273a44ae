"""NSGA-II (Deb and others, 2002). It hands out candidates and takes back scores."""

import random
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from neuroevo.genomes.breeding import Offspring
from neuroevo.genomes.genome import Genome
from neuroevo.genomes.population import Fitness, Population
from neuroevo.seeds import stable_hash

Candidate = Genome | Offspring


def initial_population(count: int, ancestors: Sequence[Genome], run_seed: int) -> list[Candidate]:
    """Random genomes, or else an earlier run's, followed by their children."""
    return [
        Offspring(
            place + 1,
            stable_hash(run_seed, "birth", place + 1),
            (ancestors[place % len(ancestors)],) if ancestors else (),
            unchanged=place < len(ancestors),
        )
        for place in range(count)
    ]


def ask(population: Population, size: int, crossover: float, run_seed: int) -> list[Candidate]:
    """The parents again, since their scores were noisy, and as many children."""
    generation, parents = population.generation + 1, population.genomes
    rng = random.Random(stable_hash(run_seed, "tournament", generation))
    candidates: list[Candidate] = list(parents)
    for place in range(len(parents), 2 * size):
        count = 2 if rng.random() < crossover else 1
        # The population is in order, so the winner of a binary tournament is the earlier of two.
        winners = sorted(min(rng.randrange(size), rng.randrange(size)) for _ in range(count))
        genome_id = (generation - 1) * size + place + 1
        seed = stable_hash(run_seed, "birth", genome_id)
        candidates.append(Offspring(genome_id, seed, tuple(parents[winner] for winner in winners)))
    return candidates


def survivors(scored: Population, size: int) -> Population:
    return scored.only(standings(scored)[:size])


def standings(scored: Population) -> list[int]:
    """The positions, best first: by rank, then by crowding distance."""
    crowding, ranks = np.empty(len(scored.fitness)), scored.ranks
    for rank in range(ranks.max() + 1):
        crowding[ranks == rank] = crowding_distances(scored.free_fitness[ranks == rank])
    return list(np.lexsort((-scored.fitness[:, 0], -crowding, ranks)).tolist())


def crowding_distances(fitness: Fitness) -> NDArray[np.float64]:
    """The mean gap between each point's neighbours in one front. An objective that is flat adds nothing."""
    if len(fitness) <= 2:
        return np.full(len(fitness), np.inf)
    distances = np.zeros(len(fitness))
    for costs in -fitness.T:
        order = np.argsort(costs, kind="stable")
        if span := costs[order[-1]] - costs[order[0]]:
            distances[order[1:-1]] += (costs[order[2:]] - costs[order[:-2]]) / span
            distances[order[[0, -1]]] = np.inf
    return np.asarray(distances / fitness.shape[1])
