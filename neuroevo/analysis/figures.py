"""What a run's plots show, as data that is small enough to send to a worker."""

from collections.abc import Sequence
from dataclasses import dataclass

from neuroevo.evolution.objectives import Objective
from neuroevo.evolution.population import Gains, Population

PLOTS = ("learning", "front")


@dataclass(frozen=True)
class RunFigures:
    rows: list[dict[str, float]]  # of the table of generations
    objectives: Sequence[Objective]
    generation: int
    gains: Gains
    links: list[int]
    front: list[int]  # positions in the population
    champion: int

    @classmethod
    def of(
        cls,
        rows: list[dict[str, float]],
        objectives: Sequence[Objective],
        population: Population,
        champion: int,
    ) -> "RunFigures":
        links = [genome.enabled_links for genome in population.genomes]
        place = [genome.id for genome in population.genomes].index(champion)
        return cls(rows, objectives, population.generation, population.gains, links, population.front, place)


def draw(figures: RunFigures, plot: str) -> bytes:
    """One of `PLOTS`, as a PNG."""
    from neuroevo.analysis import (  # matplotlib is slow to load, and only the end of a run needs it
        plots,
        style,
    )

    return style.as_png(plots.learning_curves(figures) if plot == "learning" else plots.pareto_front(figures))
