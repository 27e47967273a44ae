"""NSGA-II (Deb and others, 2002), as Friedman and Schrum used it."""

import random

from neuroevo.genomes.breeding import Candidate
from neuroevo.genomes.population import Population, standings
from neuroevo.search.optimizer import Optimizer
from neuroevo.seeds import stable_hash


class Nsga2(Optimizer[Candidate]):
    keeps_parents = True

    def ask(self) -> list[Candidate]:
        """The parents again, since their scores were noisy, and as many children."""
        size, generation, parents = self.size, self.population.generation, self.population.genomes
        if not parents:
            return self.initial_population()
        rng = random.Random(stable_hash(self.seed, "tournament", generation + 1))
        candidates: list[Candidate] = list(parents)
        for place in range(len(parents), 2 * size):
            count = 2 if rng.random() < self.breeding.crossover else 1
            # The population is in order, so the winner of a binary tournament is the earlier of two.
            winners = sorted(min(rng.randrange(size), rng.randrange(size)) for _ in range(count))
            candidates.append(self.offspring(place, *(parents[each] for each in winners)))
        return candidates

    def tell(self, scored: Population) -> None:
        self.population = scored.only(standings(scored)[: self.size])
