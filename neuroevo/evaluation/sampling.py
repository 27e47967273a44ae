"""Playing a strategy's clouds, and crediting each of their candidates."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from arena import Bot, Tally, VectorBot, layout, metric_named, total
from neuroevo.evaluation.evaluator import Evaluator
from neuroevo.evaluation.racing import Floats, means_of
from neuroevo.executors.jobs import Stage, Task, chunks
from neuroevo.genomes.clouds import Cloud
from neuroevo.genomes.genome import Genome
from neuroevo.genomes.vectors import to_vector, vector_bot

MATCHES_PER_JOB = 8  # about: fewer would add to the cost of each, and more would leave workers idle


class Pairs(NamedTuple):
    """Some pairs of a cloud. The two of a pair play the same seeds."""

    cloud: Cloud
    places: range
    seeds: range

    def vectors(self) -> Floats:
        return self.cloud.vectors(self.places)

    def __str__(self) -> str:
        pairs = f"pairs {self.places[0]} to {self.places[-1]}"
        return f"{pairs} around genome {self.cloud.id} on seeds {self.seeds[0]} to {self.seeds[-1]}"


class Checks(Pairs):
    """Some trials of the centre itself."""

    def vectors(self) -> Floats:
        return np.tile(to_vector(self.cloud.centre), (len(self.places), 1, 1))

    def __str__(self) -> str:
        return f"genome {self.cloud.id} on seeds {self.seeds[0]} to {self.seeds[-1]}"


@dataclass(frozen=True)
class Sampler:
    evaluator: Evaluator[Any]
    bot: Bot
    metrics: list[str]
    trials: int  # for each candidate
    _shells: dict[bytes, VectorBot] = field(default_factory=dict)

    def evidence(self, clouds: Sequence[Cloud], seeds: range) -> Task[list[tuple[Floats, Floats]]]:
        """For each cloud: its centre's, with the shape (metrics, 2), and the same for each candidate."""
        size, jobs = math.ceil(MATCHES_PER_JOB / (2 * self.trials)), []
        for cloud in clouds:
            for kind, count, per_job in (Pairs, cloud.pairs, size), (Checks, cloud.checks, 2 * size):
                for places in chunks(range(count), per_job):
                    jobs.append(kind(cloud, places, seeds[: len(places) * self.trials]))
                    seeds = seeds[len(places) * self.trials :]
        found = list(zip(jobs, (yield Stage(Sampler.play, self, jobs, 2 * len(jobs[0].seeds))), strict=True))

        def joined(cloud: Cloud, kind: type[Pairs]) -> Floats:
            return np.concatenate([part for job, part in found if job.cloud is cloud and type(job) is kind])

        return [(total(joined(each, Checks).transpose(1, 2, 0)), joined(each, Pairs)) for each in clouds]

    def play(self, job: Pairs) -> Floats:
        """On a worker."""
        shell = self._shell(job.cloud.centre)
        played = [
            self.evaluator.play_vectors(shell, vectors, seeds)
            for vectors, seeds in zip(job.vectors(), chunks(job.seeds, self.trials), strict=True)
        ]
        tallies = np.frombuffer(b"".join(each.data for each in played), layout(Tally))  # quicker than NumPy's
        parts = np.array([metric_named(name).parts(tallies) for name in self.metrics])
        return total(parts.reshape(len(parts), 2, -1, self.trials)).transpose(2, 0, 1)

    def _shell(self, genome: Genome) -> VectorBot:
        key = genome.nodes["key"].tobytes()  # a strategy changes its structure only by adding nodes
        if key not in self._shells:
            self._shells.clear()
            self._shells[key] = vector_bot(self.bot, genome)
        return self._shells[key]


def credited(evidence: Floats, fitness_of: Callable[[Floats], Floats]) -> Floats:
    """How far each candidate's fitness is above that of all together.

    An objective is a function of means, and one such as `kill_steals / kills` has no sound value in a single
    match. So what a candidate adds to each mean is credited by the objective's slope in that mean.
    """
    count, summed = len(evidence), total(evidence.transpose(1, 2, 0))
    means, weights = means_of(summed), np.where(summed[:, 1] > 0, summed[:, 1], 1) / count
    surplus = (evidence[..., 0] - np.nan_to_num(means) * evidence[..., 1]) / weights
    errors = np.sqrt(total((surplus * surplus).T)) / count  # over this much, a kink has a slope too
    above, below = fitness_of(means + np.diag(errors)), fitness_of(means - np.diag(errors))
    sloped = np.isfinite(above) & np.isfinite(below) & (errors[:, None] > 0)
    rises = np.subtract(above, below, out=np.zeros(above.shape), where=sloped)
    slopes = np.divide(rises, 2 * errors[:, None], out=rises, where=sloped)
    return total(surplus[:, None, :] * slopes.T)
