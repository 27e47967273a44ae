"""What the folder of a run says of its past."""

import math
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from neuroevo.formats.documents import Document
from neuroevo.formats.experiment import Experiment
from neuroevo.formats.objectives import Objective
from neuroevo.formats.run.curve import Curve
from neuroevo.formats.run.fronts import without_clones
from neuroevo.formats.run.populations import DamagedError, read_population
from neuroevo.formats.run.run_folder import Member, RunFolder, Status

Scores = dict[str, float]
"""NaN is undefined."""


@dataclass(frozen=True)
class RunHistory:
    run: RunFolder
    status: Status
    objectives: list[Objective]
    rows: list[dict[str, float]]  # one for each generation
    fronts: dict[int, list[Scores]]  # of the generations that were kept, and of the newest
    curve: Curve
    mode: str

    @classmethod
    def read(cls, run: RunFolder) -> "RunHistory":
        experiment = Document.from_toml(run.experiment_file).validate(Experiment)
        objectives = [Objective.parse(text) for text in experiment.objectives]
        status = without_clones(run, run.status([goal.name for goal in objectives]))
        fronts = defaultdict(list)
        for row in run.fronts.read(status.generations_done, [f"score {goal.name}" for goal in objectives]):
            fronts[int(row["generation"])].append(
                {goal.name: row[f"score {goal.name}"] for goal in objectives}
            )
        if status.front:
            fronts[status.generations_done] = [
                {name: math.nan if score is None else score for name, score in member.objectives.items()}
                for member in status.front
            ]
        columns = ["hidden_nodes", "links", *(f"mean {goal.name}" for goal in objectives)]
        rows = run.generations.read(status.generations_done, columns)
        curve = Curve.read(run, status.generations_done)
        return cls(run, status, objectives, rows, dict(fronts), curve, experiment.mode_played)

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
