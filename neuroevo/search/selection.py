"""Ways of choosing parents and survivors. To add one, write a `Selection` and list it in `mutation.py`."""

import random
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from neuroevo.genomes.breeding import Candidate, Offspring
from neuroevo.genomes.breeding_settings import Breeding
from neuroevo.genomes.genome import Genome
from neuroevo.genomes.population import Population, standings
from neuroevo.seeds import stable_hash


@dataclass
class Selection(ABC):
    """`population` is all its state. It never drops its best.

    `Population.leaders` orders genomes by the first objective, and `standings` by all, as NSGA-II does.
    """

    size: int  # the experiment's `population`
    breeding: Breeding
    seed: int
    ancestors: Sequence[Genome] = ()
    population: Population = field(default_factory=Population)

    survivors_per_size: ClassVar[int] = 1  # `tell` keeps exactly this many times `size`
    keeps_parents: ClassVar[bool] = False
    """`ask` begins with the whole population. Only then does racing apply, and it owns `genome_state`."""

    def ask(self) -> list[Candidate]:
        """The next `2 * size` candidates. The first are random, or else the ancestors and their children."""
        if self.population.genomes:
            return self.successors()
        places, count = range(2 * self.size), len(self.ancestors)
        if not count:
            return list(map(self.offspring, places))
        children = (self.offspring(place, self.ancestors[place % count]) for place in places)
        return [each._replace(unchanged=place < count) for place, each in enumerate(children)]

    @abstractmethod
    def successors(self) -> list[Candidate]:
        """What `ask` gives after the first generation. Chance comes from `seed` and the generation."""

    @abstractmethod
    def tell(self, scored: Population) -> None:
        """Set `population` to the survivors of those candidates. Racing may have dropped the hopeless."""

    def offspring(self, place: int, *parents: Genome) -> Offspring:
        """For that place among the candidates. Without parents it is random; of two, the fitter is first."""
        genome_id = self.population.generation * self.size * (1 if self.keeps_parents else 2) + place + 1
        return Offspring(genome_id, stable_hash(self.seed, "birth", genome_id), parents)


class Nsga2(Selection):
    """NSGA-II (Deb and others, 2002), as Friedman and Schrum used it."""

    keeps_parents = True

    def successors(self) -> list[Candidate]:
        """The parents again, since their scores were noisy, and as many children."""
        size, generation, parents = self.size, self.population.generation, self.population.genomes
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


class RandomSearch(Selection):
    """Keep the best so far, and draw the rest afresh."""

    keeps_parents = True

    def successors(self) -> list[Candidate]:
        """The survivors again, since their scores were noisy, and as many random genomes."""
        return [*self.population.genomes, *map(self.offspring, range(self.size, 2 * self.size))]

    def tell(self, scored: Population) -> None:
        """The best survive: within the constraints first, then by the first objective."""
        self.population = scored.only(scored.leaders[: self.size])
