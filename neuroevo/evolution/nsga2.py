"""NSGA-II (Deb and others, 2002). It hands out candidates and takes back scores."""

import hashlib
import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import moocore
import numpy as np
from numpy.typing import NDArray

from neuroevo.evolution.breeding import Birth
from neuroevo.evolution.genome import Genome
from neuroevo.evolution.seeds import stable_hash

Gains = NDArray[np.float64]
"""Shape (genomes, objectives), with the sign turned so that more is always better."""

Candidate = Genome | Birth


@dataclass(frozen=True, eq=False)
class Population:
    """The survivors of a generation, best first: by Pareto rank, then by crowding distance."""

    generation: int = 0
    genomes: tuple[Genome, ...] = ()
    gains: Gains = field(default_factory=lambda: np.empty((0, 0)))

    @cached_property
    def front(self) -> list[int]:
        """The positions of the genomes that no other beats on every objective."""
        return [int(place) for place in np.flatnonzero(pareto_ranks(self.gains) == 0)]

    @property
    def leaders(self) -> list[int]:
        """All positions, from the best on the first objective to the worst."""
        return [int(place) for place in np.argsort(-self.gains[:, 0], kind="stable")]

    def only(self, places: Sequence[int]) -> "Population":
        return Population(self.generation, tuple(self.genomes[place] for place in places), self.gains[places])

    @property
    def digest(self) -> str:
        """A hash of the genes and the scores, and of nothing else."""
        digest = hashlib.sha256(self.gains.astype("<f8").tobytes())
        for genome in self.genomes:
            digest.update(f"{len(genome.nodes)},{len(genome.links)}".encode())
            digest.update(genome.nodes.tobytes() + genome.links.tobytes())
        return digest.hexdigest()


def ask(population: Population, size: int, crossover: float, run_seed: int) -> list[Candidate]:
    """The parents again, since their scores were noisy, and as many children. At first, all are founders."""
    generation, parents = population.generation + 1, population.genomes
    chance = random.Random(stable_hash(run_seed, "tournament", generation))
    candidates: list[Candidate] = list(parents)
    for place in range(len(parents), 2 * size):
        count = 0 if not parents else 2 if chance.random() < crossover else 1
        # The population is in order, so the winner of a binary tournament is the earlier of two.
        winners = sorted(min(chance.randrange(size), chance.randrange(size)) for _ in range(count))
        genome_id = (generation - 1) * size + place + 1
        seed = stable_hash(run_seed, "birth", genome_id)
        candidates.append(Birth(genome_id, seed, tuple(parents[winner] for winner in winners)))
    return candidates


def tell(population: Population, genomes: Sequence[Genome], gains: Gains) -> Population:
    """The better half of the candidates."""
    ranks = pareto_ranks(gains)
    crowding = np.empty(len(gains))
    for rank in range(ranks.max() + 1):
        crowding[ranks == rank] = crowding_distances(gains[ranks == rank])
    survivors = np.lexsort((-gains[:, 0], -crowding, ranks))[: len(genomes) // 2]
    return Population(population.generation + 1, tuple(genomes), gains).only(survivors.tolist())


def pareto_ranks(gains: Gains) -> NDArray[np.int64]:
    """0 for the front, 1 for the front of what is left, and so on."""
    if gains.shape[1] == 1:
        return np.unique(-gains[:, 0], return_inverse=True)[1]
    ranks = np.asarray(moocore.pareto_rank(gains, maximise=True), np.int64)
    return np.asarray(ranks - ranks.min())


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
