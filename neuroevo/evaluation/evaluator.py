"""The seam between bots and their matches: bots and seeds go in, and each match's counts come out."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from arena import Bot, HeatCounts, Setup, Tallies, Tally, VectorBot, layout, no_heat, play, player
from neuroevo.executors.jobs import Stage, Task, chunks

Fixture = TypeVar("Fixture", bound=Hashable)
"""What tells apart the matches of an evaluator, such as a partner and a map."""

MATCHES_PER_JOB = 20
MATCHES_PER_ROUND = 1000  # for each bot; an interruption keeps the finished rounds
SLOW_MATCHES_PER_ROUND = 8


class Evaluation(NamedTuple):
    """Of one bot."""

    tallies: Tallies  # in the order of the seeds; `METRICS` makes metrics of them
    heat: dict[Any, HeatCounts]  # by fixture, if it was asked for


class EvaluationJob(NamedTuple):
    bot: int
    name: str
    seeds: list[int]
    with_heat: bool

    def __str__(self) -> str:
        return f"{self.name} on seeds {', '.join(map(str, self.seeds))}"


class Evaluator(ABC, Generic[Fixture]):
    """It owns the partners, opponents and maps. A seed picks among them, alike for every bot."""

    @abstractmethod
    def fixture(self, seed: int) -> Fixture: ...

    @abstractmethod
    def setup(self, bot: Bot, fixture: Fixture) -> Setup:
        """With the bot as the companion."""

    def play(self, bot: Bot, seeds: Sequence[int], with_heat: bool = False) -> Evaluation:
        """In this process."""
        evaluation = Evaluation(np.empty(len(seeds), layout(Tally)), defaultdict(no_heat))
        for fixture, places in self._by_fixture(seeds).items():
            heat = evaluation.heat[fixture] if with_heat else None
            evaluation.tallies[places] = play(
                self.setup(bot, fixture), [seeds[each] for each in places], heat
            )
        return evaluation

    def play_vectors(self, shell: VectorBot, vectors: NDArray[np.float64], seeds: Sequence[int]) -> Tallies:
        """In this process. Each vector has a row, and shares the cost of setting up with the others."""
        tallies = np.empty((len(vectors), len(seeds)), layout(Tally))
        for fixture, places in self._by_fixture(seeds).items():
            series = player(self.setup(shell.bot, fixture))
            for row, vector in zip(tallies, vectors, strict=True):
                shell.write(vector)
                row[places] = series([seeds[each] for each in places])
        return tallies

    def evaluate(
        self,
        bots: Sequence[Bot],
        seeds: Sequence[int],
        on_round: Callable[[list[Evaluation]], None],
        per_round: int = MATCHES_PER_ROUND,
        with_heat: bool = False,
    ) -> Task[None]:
        """On the workers. `on_round` gets each bot's evaluation on the next `per_round` seeds."""
        shared = self, bots
        per_job = MATCHES_PER_JOB
        if self.setup(bots[0], self.fixture(seeds[0])).engine:  # a thousand times slower
            per_job, per_round = 1, min(per_round, SLOW_MATCHES_PER_ROUND)
        for some in chunks(seeds, per_round):
            order = [place for places in self._by_fixture(some).values() for place in places]
            jobs = [
                EvaluationJob(index, bot.name, [some[place] for place in chunk], with_heat)
                for chunk in chunks(order, per_job)
                for index, bot in enumerate(bots)
            ]
            parts = yield Stage(_run, shared, jobs, len(jobs[0].seeds))
            on_round([_joined(parts[index :: len(bots)], order) for index in range(len(bots))])

    def tallies(self, bots: Sequence[Bot], seeds: Sequence[int]) -> Task[list[Tallies]]:
        """`evaluate`, in one round."""
        evaluations: list[Evaluation] = []
        yield from self.evaluate(bots, seeds, evaluations.extend, len(seeds))
        return [each.tallies for each in evaluations]

    def _by_fixture(self, seeds: Sequence[int]) -> dict[Fixture, list[int]]:
        """The places of the seeds. Matches of one fixture are played together, which is quicker."""
        places = defaultdict(list)
        for place, seed in enumerate(seeds):
            places[self.fixture(seed)].append(place)
        return places


def _run(shared: tuple[Evaluator[Any], Sequence[Bot]], job: EvaluationJob) -> Evaluation:
    evaluator, bots = shared
    return evaluator.play(bots[job.bot], job.seeds, job.with_heat)


def _joined(parts: list[Evaluation], order: list[int]) -> Evaluation:
    whole = Evaluation(
        np.concatenate([part.tallies for part in parts])[np.argsort(order)], defaultdict(no_heat)
    )
    for part in parts:
        for fixture, counts in part.heat.items():
            whole.heat[fixture] += counts
    return whole


@dataclass(frozen=True)
class Series(Evaluator[None]):
    original: Setup

    def fixture(self, seed: int) -> None:
        return None

    def setup(self, bot: Bot, fixture: None) -> Setup:
        return replace(self.original, team=(bot, *self.original.team[1:]))
