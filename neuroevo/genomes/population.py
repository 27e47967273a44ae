"""The genomes that a generation leaves, their scores, and NSGA-II's order (Deb and others, 2002)."""

import hashlib
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import moocore
import numpy as np
from numpy.typing import NDArray

from neuroevo.genomes.genome import Genome

Fitness = NDArray[np.float64]
"""Shape (genomes, objectives), with the sign turned so that more is always better."""

UNDEFINED = -np.inf
"""The fitness of a score that divides by zero or lacks a metric. It ranks below every number."""

PRICED = "priced"
"""A key of `state`. Prices hold genomes near the constraints, so a miss is noise, and costs no rank."""


@dataclass(frozen=True, eq=False)
class Population:
    generation: int = 0
    genomes: tuple[Genome, ...] = ()
    fitness: Fitness = field(default_factory=lambda: np.empty((0, 0)))
    constraints: tuple[float, ...] = ()  # for each objective: minus infinity, unless it is a constraint
    # What the optimizer, or racing, must remember: a row for each genome, and JSON about the whole.
    genome_state: NDArray[np.float64] | None = None
    state: dict[str, Any] = field(default_factory=dict)
    hall_of_fame: tuple[Genome, ...] = ()  # earlier leaders, which play as opponents

    @cached_property
    def shortfalls(self) -> NDArray[np.float64]:
        """By how much each genome misses the constraints, summed as shares of them. Undefined is infinity."""
        shortfalls = np.zeros(len(self.fitness))
        for floor, fitness in zip(self.constraints, self.fitness.T, strict=False):
            if np.isfinite(floor):
                shortfalls += np.maximum(floor - fitness, 0) / (abs(floor) or 1)
        return shortfalls

    @property
    def _within(self) -> NDArray[np.bool_]:
        return np.asarray((self.shortfalls == 0) | self.state.get(PRICED, False))

    @cached_property
    def finite_fitness(self) -> Fitness:
        """For arithmetic: an undefined score lies as far below the worst as the best lies above it."""
        fitness = self.fitness.copy()
        for column in fitness.T:
            defined = column[np.isfinite(column)]
            column[~np.isfinite(column)] = defined.min() - (np.ptp(defined) or 1) if len(defined) else 0
        return fitness

    @property
    def free_fitness(self) -> Fitness:
        """The finite fitness of the objectives that are not constraints."""
        return self.finite_fitness[:, ~np.isfinite(self.constraints) if self.constraints else slice(None)]

    @cached_property
    def ranks(self) -> NDArray[np.int64]:
        """Pareto ranks of those within the constraints. The rest follow, by their shortfall (Deb's rule)."""
        ranks, within = np.unique(self.shortfalls, return_inverse=True)[1], self._within
        if within.any():
            ranks[within] = pareto_ranks(self.free_fitness[within])
            ranks[~within] += ranks[within].max()
        return ranks

    @property
    def front(self) -> list[int]:
        """The positions of the genomes that no other beats on every objective."""
        return [int(place) for place in np.flatnonzero(self.ranks == 0)]

    @property
    def leaders(self) -> list[int]:
        """All positions, best first on the first objective, with those within the constraints ahead."""
        return list(np.lexsort((-self.fitness[:, 0], np.where(self._within, 0, self.shortfalls))).tolist())

    @cached_property
    def distinct_front(self) -> list[int]:
        """The front in the order of the leaders, with only the first of any clones."""
        firsts: dict[Hashable, int] = {}
        for place in self.leaders:
            if self.ranks[place] == 0:
                firsts.setdefault(self.genomes[place].phenotype, place)
        return list(firsts.values())

    def only(self, places: Sequence[int]) -> "Population":
        genome_state = None if self.genome_state is None else self.genome_state[places]
        genomes = tuple(self.genomes[place] for place in places)
        return replace(self, genomes=genomes, fitness=self.fitness[places], genome_state=genome_state)

    @property
    def digest(self) -> str:
        """A hash of the genes and the scores, and of nothing else."""
        digest = hashlib.sha256(self.fitness.astype("<f8").tobytes())
        for genome in self.genomes:
            digest.update(f"{len(genome.nodes)},{len(genome.links)}".encode())
            for genes in genome.nodes, genome.links, np.array(genome.numbers, "<f8"):
                digest.update(genes.tobytes())
        return digest.hexdigest()


def pareto_ranks(fitness: Fitness) -> NDArray[np.int64]:
    """0 for the front, 1 for the front of what is left, and so on."""
    if fitness.shape[1] == 1:
        return np.unique(-fitness[:, 0], return_inverse=True)[1]
    ranks = np.asarray(moocore.pareto_rank(fitness, maximise=True), np.int64)
    return np.asarray(ranks - ranks.min())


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
