"""NSGA-II's order of a scored population (Deb and others, 2002)."""

import numpy as np
from numpy.typing import NDArray

from neuroevo.genomes.population import Fitness, Population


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
