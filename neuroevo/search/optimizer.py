"""The seam between a run and its way of searching. An optimizer knows nothing of the game."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Generic, TypeVar

from neuroevo.genomes.breeding import Candidate, Offspring
from neuroevo.genomes.breeding_settings import Breeding
from neuroevo.genomes.clouds import Cloud
from neuroevo.genomes.genome import Genome
from neuroevo.genomes.population import Population
from neuroevo.seeds import stable_hash

Proposal = TypeVar("Proposal", Candidate, Cloud)


@dataclass
class Optimizer(ABC, Generic[Proposal]):
    """`population` is all its state, so one that is made from a checkpoint goes on exactly.

    One that selects proposes genomes. It starts with `initial_population()`, and never drops its best.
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

    @abstractmethod
    def ask(self) -> list[Proposal]:
        """The next `2 * size` candidates, or some clouds. Chance comes from `seed` and the generation."""

    @abstractmethod
    def tell(self, scored: Population) -> None:
        """Set `population` to the survivors of those candidates. Racing may have dropped the hopeless."""

    @property
    def elites(self) -> list[Genome]:
        """The best first. The champion is one of the first few."""
        return [self.population.genomes[place] for place in self.population.leaders]

    def offspring(self, place: int, *parents: Genome) -> Offspring:
        """For that place among the candidates. Without parents it is random; of two, the fitter is first."""
        genome_id = self.population.generation * self.size * (1 if self.keeps_parents else 2) + place + 1
        return Offspring(genome_id, stable_hash(self.seed, "birth", genome_id), parents)

    def initial_population(self) -> list[Candidate]:
        """Random genomes, or else the ancestors, followed by their children."""
        count = len(self.ancestors)
        if not count:
            return [self.offspring(place) for place in range(2 * self.size)]
        return [
            self.offspring(place, self.ancestors[place % count])._replace(unchanged=place < count)
            for place in range(2 * self.size)
        ]
