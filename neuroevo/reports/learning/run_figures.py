"""What a run's plots show, as data that is small enough to send to a worker."""

from collections.abc import Sequence
from dataclasses import dataclass

from arena import InputError
from neuroevo.formats.objectives import Objective
from neuroevo.formats.run.curve import Curve
from neuroevo.formats.run.populations import read_population
from neuroevo.formats.run.run_folder import RunFolder
from neuroevo.genomes.population import Fitness, Population
from neuroevo.reports.learning.run_history import RunHistory

PLOTS = ("learning", "front")


@dataclass(frozen=True)
class RunFigures:
    rows: list[dict[str, float]]  # of the table of generations
    objectives: Sequence[Objective]
    generation: int
    fitness: Fitness
    links: list[int]
    front: list[int]  # positions in the population
    ids: list[int]  # of the front
    champion: int | None  # a position
    curve: Curve

    @classmethod
    def of(
        cls, run: RunFolder, objectives: Sequence[Objective], population: Population, champion: int | None
    ) -> "RunFigures":
        generation, front = population.generation, population.distinct_front
        ids = [genome.id for genome in population.genomes]
        return cls(
            run.generations.read(generation),
            objectives,
            generation,
            population.fitness,
            [genome.enabled_links for genome in population.genomes],
            front,
            [ids[place] for place in front],
            ids.index(champion) if champion in ids else None,
            Curve.read(run, generation),
        )

    @classmethod
    def read(cls, run: RunFolder) -> "RunFigures":
        if not run.checkpoint_files():
            raise InputError(f"{run.path}: no generation has finished yet. Wait for one, or resume the run.")
        history = RunHistory.read(run)
        return cls.of(
            run, history.objectives, read_population(run.checkpoint_files()[0]), history.status.champion
        )
