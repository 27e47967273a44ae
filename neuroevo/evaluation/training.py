"""An experiment's matches, and the fitness that they give a genome.

Evidence has the shape (metrics, 2): each metric's summed amount, and its summed weight.
"""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from arena import Bot, Tallies, VectorBot, metric_named, total
from neuroevo.config.objectives import Objective
from neuroevo.evaluation.matches import MATCHES_PER_JOB, Matches, Role
from neuroevo.executors.jobs import Stage, Task, chunks
from neuroevo.genomes.breeding import to_bot
from neuroevo.genomes.genome import Genome, GenomeSpec
from neuroevo.genomes.population import Fitness, Population
from neuroevo.genomes.vectors import vector_bot
from neuroevo.seeds import SeedSplit, first_match_seed

Floats = NDArray[np.float64]

BOTS_KEPT = 256


class Job(Protocol):
    """A piece of work for any worker. Its result follows from its own fields and the training alone."""

    @property
    def matches(self) -> int: ...

    def run(self, training: "Training") -> Any: ...


@dataclass
class GenomeJob:
    """The base of the jobs that play one genome."""

    candidate: Any  # that genome, or what stands for it and has its `id`
    seeds: range

    @property
    def matches(self) -> int:
        return len(self.seeds)

    def __str__(self) -> str:
        return f"genome {self.candidate.id} on seeds {self.seeds[0]} to {self.seeds[-1]}"


class Trial(GenomeJob):
    def run(self, training: "Training") -> Tallies:
        return training.play(self.candidate, self.seeds)


@dataclass(frozen=True)
class Training:
    """It goes to each worker once, and every job is run on it."""

    matches: Matches
    bot: Bot  # which a genome gives its network and numbers
    spec: GenomeSpec
    objectives: tuple[Objective, ...]
    seed: int
    # Kept for speed, in each process.
    _bots: dict[object, Bot] = field(default_factory=dict, init=False)
    _shells: dict[int, tuple[Hashable, VectorBot]] = field(default_factory=dict, init=False)

    @cached_property
    def metrics(self) -> list[str]:
        return metrics_of(self.objectives)

    @property
    def constraints(self) -> tuple[float, ...]:
        return tuple(goal.floor for goal in self.objectives)

    @property
    def free(self) -> NDArray[np.bool_]:
        """The objectives that are no constraints."""
        return ~np.isfinite(self.constraints)

    def seeds(self, split: SeedSplit, count: int, start: int = 0) -> range:
        first = first_match_seed(self.seed, split) + start
        return range(first, first + count)

    def against(self, genomes: Sequence[Genome], beside: bool = False) -> Self:
        """With those as rivals too, and perhaps as partners."""
        bots = tuple(to_bot(self.bot, each) for each in genomes)
        specs = [
            each.changed(rivals=each.rivals + bots, partners=each.partners + bots * beside)
            for each in self.matches.specs
        ]
        return replace(self, matches=replace(self.matches, specs=specs)) if bots else self

    def run(self, jobs: Sequence[Job]) -> Task[list[Any]]:
        """On the workers."""
        return (yield Stage(_run, self, jobs, max(job.matches for job in jobs)))

    def tallies(self, genomes: Sequence[Genome], seeds: range) -> Task[list[Tallies]]:
        parts = chunks(seeds, MATCHES_PER_JOB)
        played = yield from self.run([Trial(genome, some) for genome in genomes for some in parts])
        return [np.concatenate(each) for each in chunks(played, len(parts))]

    def scored(self, genomes: Sequence[Genome], played: Sequence[Tallies]) -> Population:
        evidence = np.array(list(map(self.evidence, played)))
        return Population(0, tuple(genomes), self.fitness(means_of(evidence)), self.constraints)

    def evidence(self, tallies: Tallies) -> Floats:
        return evidence_of(self.metrics, tallies)

    def fitness(self, means: Floats) -> Fitness:
        return fitness_of(self.objectives, means)

    def play(self, genome: Genome, seeds: range) -> Tallies:
        """In this process. Parents play again in each generation, so the latest bots are kept."""
        key = genome.nodes.tobytes(), genome.links.tobytes(), genome.numbers
        self._bots[key] = bot = self._bots.pop(key, None) or to_bot(self.bot, genome)
        if len(self._bots) > BOTS_KEPT:
            del self._bots[next(iter(self._bots))]
        return self.matches.play(bot, seeds).tallies

    def play_vectors(
        self, structure: Genome, vectors: Floats, seeds: Sequence[int], *others: Floats | None
    ) -> Tallies:
        """In this process, and far quicker than a bot for each. The shape is (vectors, seeds).

        `others` may have a vector for the partner of each, and one for its opponents.
        """
        key = structure.nodes["key"].tobytes()  # such a search only adds nodes
        roles = (
            None if rows is None else Role(self.shell(key, lambda: structure, place), rows)
            for place, rows in enumerate(others, start=1)
        )
        return self.matches.play_vectors(seeds, Role(self.shell(key, lambda: structure), vectors), *roles)

    def shell(self, key: Hashable, structure: Callable[[], Genome], role: int = 0) -> VectorBot:
        """It plays any vector of that structure. The last is kept, for each role."""
        if role not in self._shells or self._shells[role][0] != key:
            self._shells[role] = key, vector_bot(self.bot, structure())
        return self._shells[role][1]

    def __getstate__(self) -> dict[str, Any]:
        """The copy of a shell would no longer write into its own bot."""
        return vars(self) | {"_bots": {}, "_shells": {}}


def _run(training: Training, job: Job) -> Any:
    return job.run(training)


def metrics_of(objectives: Sequence[Objective]) -> list[str]:
    return sorted({name for goal in objectives for name in goal.metrics}) or ["seconds"]


def evidence_of(metrics: Sequence[str], tallies: Tallies) -> Floats:
    """Summed over the matches along the last axis. Any axes before that one are kept, and come first."""
    parts = np.array([metric_named(name).parts(tallies.ravel()) for name in metrics])
    return np.moveaxis(total(parts.reshape(len(metrics), 2, *tallies.shape)), (0, 1), (-2, -1))


def evidence_of_each(metrics: Sequence[str], tallies: Tallies) -> Floats:
    """A row for each match."""
    return evidence_of(metrics, tallies[:, None])


def means_of(evidence: Floats) -> Floats:
    """Of any shape that ends in (metrics, 2). A metric that has no value is NaN."""
    amounts, weights = evidence[..., 0], evidence[..., 1]
    return np.asarray(np.divide(amounts, weights, out=np.full(amounts.shape, np.nan), where=weights > 0))


def fitness_of(objectives: Sequence[Objective], means: Floats) -> Fitness:
    """`means` has a row for each genome, and a column for each of their metrics."""
    metrics = metrics_of(objectives)
    rows = [
        {name: None if math.isnan(mean) else mean for name, mean in zip(metrics, row, strict=True)}
        for row in means.tolist()
    ]
    return np.array([[goal.fitness(row) for goal in objectives] for row in rows])


def credited(evidence: Floats, objectives: Sequence[Objective]) -> Floats:
    """How far each row's fitness is above that of all together.

    An objective is a function of means, and one such as `kill_steals / kills` has no sound value in a single
    match. So what a row adds to each mean is credited by the objective's slope in that mean.
    """
    means, surplus, errors = deviations(evidence)
    return total(surplus[:, None, :] * slopes_at(means, errors, objectives).T)


def credit_for(means: Floats, slopes: Floats, out_of: Floats) -> Floats:
    """Shape (metrics, 2, objectives): the reward for a rise of 1 in each of a metric's running counts.

    The `means` and the `slopes` are those of a usual match, at whose end the second count is `out_of`.
    """
    per_amount = slopes / np.where(out_of > 0, out_of, np.inf)[:, None]
    return np.stack([per_amount, -np.nan_to_num(means)[:, None] * per_amount], axis=1)


def running_counts(metrics: Sequence[str], tallies: Tallies) -> Floats:
    """Shape (metrics, 2, tallies)."""
    return np.array([metric_named(name).so_far(tallies) for name in metrics], float)


def rewards_for(gains: Floats, credit: Floats) -> Floats:
    """Shape (steps, objectives), from what the `running_counts` gained in each step."""
    rewards = np.zeros((gains.shape[-1], credit.shape[-1]))
    for metric, part, objective in zip(*np.nonzero(credit), strict=True):
        rewards[:, objective] += credit[metric, part, objective] * gains[metric, part]
    return rewards


def deviations(evidence: Floats) -> tuple[Floats, Floats, Floats]:
    """Each metric's mean, what each row adds to that, and its standard error."""
    count, summed = len(evidence), total(evidence.transpose(1, 2, 0))
    means, weights = means_of(summed), np.where(summed[:, 1] > 0, summed[:, 1], 1) / count
    surplus = (evidence[..., 0] - np.nan_to_num(means) * evidence[..., 1]) / weights
    return means, surplus, np.sqrt(total((surplus * surplus).T)) / count


def slopes_at(means: Floats, errors: Floats, objectives: Sequence[Objective]) -> Floats:
    """Shape (metrics, objectives). Each is taken over an error to each side, so that a kink has one too."""
    above, below = (fitness_of(objectives, means + sign * np.diag(errors)) for sign in (1, -1))
    sloped = np.isfinite(above) & np.isfinite(below) & (errors[:, None] > 0)
    rises = np.subtract(above, below, out=np.zeros(above.shape), where=sloped)
    return np.asarray(np.divide(rises, 2 * errors[:, None], out=rises, where=sloped))
