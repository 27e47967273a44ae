"""What a run's plots show, as data that is small enough to send to a worker."""

from collections.abc import Sequence
from dataclasses import dataclass

from neuroevo.formats.objectives import Objective
from neuroevo.formats.run.curve import Curve
from neuroevo.genomes.population import Fitness, Population

PLOTS = ("learning", "front")


@dataclass(frozen=True)
class RunFigures:
    rows: list[dict[str, float]]  # of the table of generations
    objectives: Sequence[Objective]
    generation: int
    fitness: Fitness
    links: list[int]
    front: list[int]  # positions in the population
    champion: int
    curve: Curve

    @classmethod
    def of(
        cls,
        rows: list[dict[str, float]],
        objectives: Sequence[Objective],
        population: Population,
        champion: int,
        curve: Curve,
    ) -> "RunFigures":
        links = [genome.enabled_links for genome in population.genomes]
        place = [genome.id for genome in population.genomes].index(champion)
        return cls(
            rows, objectives, population.generation, population.fitness, links, population.front, place, curve
        )
