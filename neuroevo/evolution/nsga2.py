"""NSGA-II (Deb and others, 2002). It hands out candidates and takes back scores."""

import random
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from neuroevo.evolution.breeding import Birth
from neuroevo.evolution.genome import Genome
from neuroevo.evolution.population import Gains, Population
from neuroevo.evolution.seeds import stable_hash

Candidate = Genome | Birth


def founders(count: int, ancestors: Sequence[Genome], run_seed: int) -> list[Candidate]:
    """Random genomes, or else an earlier run's, followed by their children."""
    return [
        Birth(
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
    chance = random.Random(stable_hash(run_seed, "tournament", generation))
    candidates: list[Candidate] = list(parents)
    for place in range(len(parents), 2 * size):
        count = 2 if chance.random() < crossover else 1
        # The population is in order, so the winner of a binary tournament is the earlier of two.
        winners = sorted(min(chance.randrange(size), chance.randrange(size)) for _ in range(count))
        genome_id = (generation - 1) * size + place + 1
        seed = stable_hash(run_seed, "birth", genome_id)
        candidates.append(Birth(genome_id, seed, tuple(parents[winner] for winner in winners)))
    return candidates


def survivors(scored: Population, size: int) -> Population:
    return scored.only(standings(scored)[:size])


def standings(scored: Population) -> list[int]:
    """The positions, best first: by rank, then by crowding distance."""
    crowding, ranks = np.empty(len(scored.gains)), scored.ranks
    for rank in range(ranks.max() + 1):
        crowding[ranks == rank] = crowding_distances(scored.free_gains[ranks == rank])
    return list(np.lexsort((-scored.gains[:, 0], -crowding, ranks)).tolist())


def crowding_distances(gains: Gains) -> NDArray[np.float64]:
    """The mean gap between each point's neighbours in one front. An objective that is flat adds nothing."""
    if len(gains) <= 2:
        return np.full(len(gains), np.inf)
    distances = np.zeros(len(gains))
    for costs in -gains.T:
        order = np.argsort(costs, kind="stable")
        if span := costs[order[-1]] - costs[order[0]]:
            distances[order[1:-1]] += (costs[order[2:]] - costs[order[:-2]]) / span
            distances[order[[0, -1]]] = np.inf
    return np.asarray(distances / gains.shape[1])
