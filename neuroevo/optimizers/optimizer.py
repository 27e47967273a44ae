"""The seam between a run and its way of searching. An optimizer knows nothing of the game."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from neuroevo.genomes.breeding import Candidate, Offspring
from neuroevo.genomes.breeding_settings import Breeding
from neuroevo.genomes.genome import Genome
from neuroevo.genomes.population import Population
from neuroevo.seeds import stable_hash


@dataclass
class Optimizer(ABC):
    """`population` is all its state, so one that is made from a checkpoint goes on exactly."""

    size: int  # the experiment's `population`
    breeding: Breeding
    seed: int
    ancestors: Sequence[Genome] = ()
    population: Population = field(default_factory=Population)

    survivors_per_size: ClassVar[int] = 1
    keeps_parents: ClassVar[bool] = False  # `ask` begins with the whole population, as racing needs

    @abstractmethod
    def ask(self) -> list[Candidate]:
        """The next generation's `2 * size` candidates. All chance comes from `seed` and the generation."""

    @abstractmethod
    def tell(self, scored: Population) -> None:
        """Take those candidates with their fitness, and set `population` to the ones that survive."""

    @property
    def elites(self) -> list[Genome]:
        """The best first. The champion is one of the first few."""
        return [self.population.genomes[place] for place in self.population.leaders]

    def offspring(self, genome_id: int, *parents: Genome) -> Offspring:
        """Random, without parents. Of two, the fitter comes first. No two genomes may share an id."""
        return Offspring(genome_id, stable_hash(self.seed, "birth", genome_id), parents)

    def initial_population(self) -> list[Candidate]:
        """Random genomes, or else the ancestors, followed by their children."""
        count = len(self.ancestors)
        if not count:
            return [self.offspring(place + 1) for place in range(2 * self.size)]
        return [
            self.offspring(place + 1, self.ancestors[place % count])._replace(unchanged=place < count)
            for place in range(2 * self.size)
        ]
