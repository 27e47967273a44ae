"""What the folder of a run says of its past."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pydantic import ConfigDict

from neuroevo.config.experiment import CommonSettings
from neuroevo.config.objectives import Objective
from neuroevo.genomes.population import Fitness, Population
from neuroevo.reports.statistics import plain_mean
from neuroevo.storage.archives import DamagedError, newest_population, read_population
from neuroevo.storage.documents import Document
from neuroevo.storage.run_folder import Curve, Estimate, Member, Point, Reading, RunFolder, Status

Scores = dict[str, float]
"""NaN is undefined."""


class _Settings(CommonSettings):
    model_config = ConfigDict(extra="ignore")  # an optimizer's own


@dataclass(frozen=True)
class RunHistory:
    run: RunFolder
    status: Status
    objectives: list[Objective]
    rows: list[dict[str, float]]  # one for each generation
    fronts: dict[int, list[Scores]]  # of the generations that were kept, and of the newest
    curve: Curve
    mode: str
    last_listed: int  # the last generation in its table of fronts

    @classmethod
    def read(cls, run: RunFolder) -> "RunHistory":
        experiment = Document.from_toml(run.experiment_file).validate(_Settings)
        objectives = [Objective.parse(text) for text in experiment.objectives]
        status = run.status([goal.name for goal in objectives])
        fronts = defaultdict(list)
        for row in run.fronts.read(status.generations_done, [f"score {goal.name}" for goal in objectives]):
            fronts[int(row["generation"])].append(
                {goal.name: row[f"score {goal.name}"] for goal in objectives}
            )
        last_listed = max(fronts, default=0)
        if status.front:
            fronts[status.generations_done] = [
                {name: math.nan if score is None else score for name, score in member.objectives.items()}
                for member in status.front
            ]
        columns = ["leader", "front", "hidden_nodes", "links", *(f"mean {goal.name}" for goal in objectives)]
        rows = run.generations.read(status.generations_done, columns)
        curve = Curve.read(run, status.generations_done)
        return cls(run, status, objectives, rows, dict(fronts), curve, str(run.manifest().mode), last_listed)

    @property
    def cautions(self) -> list[str]:
        """About its folder."""
        found = self.run.manifest().history()
        if missing := self.status.generations_done - len(self.rows):
            found.append(f"Its generations.csv lacks {missing:,} generations, so the curves leave those out.")
        # A leader is saved with its generation's front, so the file must reach the last one's first turn.
        firsts = {int(row["leader"]): row for row in reversed(self.rows)}
        due = [row for leader, row in firsts.items() if self.run.leader_file(leader).exists()]
        listed = self.last_listed
        sizes = {int(row["generation"]): row["front"] for row in self.rows}
        if len(self.fronts.get(listed, ())) < sizes.get(listed, 0) or any(
            row["generation"] > listed for row in due
        ):
            found.append("Its fronts.csv is cut short, so the figures of fronts leave generations out.")
        return [f"{self.run.path}: {text}" for text in found]

    @cached_property
    def champion(self) -> Member | None:
        """With its last scores in training. Of one behind the front, only the last checkpoint has those."""
        listed = {member.id: member for member in self.status.front}
        if (wanted := self.status.champion) is None or wanted in listed:
            return None if wanted is None else listed[wanted]
        try:
            population = read_population(self.run.checkpoint_file(self.status.generations_done))
        except DamagedError:  # a finished run can do without its checkpoints
            return None
        for genome, fitness in zip(population.genomes, population.fitness, strict=True):
            if genome.id == wanted and len(fitness) == len(self.objectives):
                scores = zip(self.objectives, fitness, strict=True)
                return Member(id=wanted, objectives={goal.name: goal.score_of(each) for goal, each in scores})
        return None


PLOTS = ("learning", "front")


@dataclass(frozen=True)
class RunFigures:
    rows: list[dict[str, float]]  # of the table of generations
    objectives: Sequence[Objective]
    generation: int
    fitness: Fitness
    links: list[int]
    front: list[int]  # positions in the population
    ids: list[int]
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
            ids,
            ids.index(champion) if champion in ids else None,
            Curve.read(run, generation),
        )

    @classmethod
    def read(cls, run: RunFolder) -> "RunFigures":
        population, history = newest_population(run), RunHistory.read(run)
        return cls.of(run, history.objectives, population, history.status.champion)


def pooled(curves: Sequence[Curve]) -> Curve:
    """The mean over the runs that have begun, with the interval across them.

    It has only the points that all share, or a change of runs would pass for learning.
    """
    if len({curve.objective for curve in curves if curve.points}) > 1:
        curves = list(map(by_net_score, curves))
    points, baselines = defaultdict(list), defaultdict(list)
    for curve in curves:
        for point in curve.points:
            points[point.generation, point.matches].append(point)
        for name, score in curve.baselines.items():
            baselines[name].append(score)
    return Curve(
        objective=next((curve.objective for curve in curves if curve.points), ""),
        points=tuple(
            Point(generation=generation, matches=matches, **_pooled(found))
            for (generation, matches), found in sorted(points.items())
            if len(found) == sum(bool(curve.points) for curve in curves)
        ),
        baselines={name: Reading(**_pooled(found)) for name, found in baselines.items()},
    )


def by_net_score(curve: Curve) -> Curve:
    """For runs with different objectives, which have only that in common."""

    def turned(reading: Reading) -> dict[str, Any]:
        return dict(reading) | {"objective": across([reading])}

    points = tuple(Point(**turned(each)) for each in curve.points)
    baselines = {name: Reading(**turned(each)) for name, each in curve.baselines.items()}
    return Curve(objective="net_score", points=points, baselines=baselines)


def _pooled(found: Sequence[Reading]) -> dict[str, Any]:
    scores = [each.objective for each in found if each.objective]
    return dict(across(found)) | {"objective": across(scores) if len(scores) == len(found) else None}


def across(found: Sequence[Estimate]) -> Estimate:
    """The mean of some runs. One has no spread, so it keeps the interval across its matches."""
    if len(found) == 1:
        return Estimate(**found[0].model_dump(include=set(Estimate.model_fields)))
    return Estimate.model_validate(plain_mean([each.mean for each in found]).interval)
