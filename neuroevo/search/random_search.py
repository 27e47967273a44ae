"""Random search: keep the best so far, and draw the rest afresh."""

from neuroevo.genomes.breeding import Candidate
from neuroevo.genomes.population import Population
from neuroevo.search.optimizer import Optimizer


class RandomSearch(Optimizer[Candidate]):
    keeps_parents = True

    def ask(self) -> list[Candidate]:
        """The survivors again, since their scores were noisy, and as many random genomes."""
        if not self.population.genomes:
            return self.initial_population()
        return [
            *self.population.genomes,
            *(self.offspring(place) for place in range(self.size, 2 * self.size)),
        ]

    def tell(self, scored: Population) -> None:
        """The best survive: within the constraints first, then by the first objective."""
        self.population = scored.only(scored.leaders[: self.size])
