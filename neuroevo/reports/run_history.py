"""What the folder of a run says of its past."""

import math
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from pydantic import ConfigDict

from neuroevo.config.experiment import CommonSettings
from neuroevo.config.objectives import Objective
from neuroevo.storage.archives import DamagedError, read_population
from neuroevo.storage.documents import Document
from neuroevo.storage.run_folder import Curve, Member, RunFolder, Status

PLOTS = "learning", "front"  # in its folder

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
    def read(cls, run: RunFolder, status: Status | None = None) -> "RunHistory":
        """`status` is one that is yet to be written."""
        experiment = Document.from_toml(run.experiment_file).validate(_Settings)
        objectives = [Objective.parse(text) for text in experiment.objectives]
        status = status or run.status([goal.name for goal in objectives])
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
        scores = [f"{end} {goal.name}" for goal in objectives for end in ("best", "mean", "worst")]
        rows = run.generations.read(
            status.generations_done, ["leader", "front", "hidden_nodes", "links", *scores]
        )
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
