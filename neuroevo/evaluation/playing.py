"""Playing a comparison's matches."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from arena import HeatCounts, Tallies, Tally, layout, no_heat, play
from neuroevo.evaluation.design import Design
from neuroevo.executors.jobs import MATCHES_PER_JOB, Stage, Task

MATCHES_PER_ROUND = 1000  # for each bot; an interruption keeps the finished rounds
LEAST_ROUNDS = 5


class Fixture(NamedTuple):
    contender: int
    run: int
    partner: int
    map: int
    seeds: list[int]

    def __str__(self) -> str:
        return (
            f"bot {self.contender + 1} (partner {self.partner + 1}, map {self.map + 1}), seeds {self.seeds}"
        )


class Played:
    """The matches of a design. All bots have played the first `done` of its schedule."""

    def __init__(self, design: Design) -> None:
        self.design, self.done = design, 0
        self._tallies = [
            np.zeros((len(each.bots), design.matches), layout(Tally)) for each in design.contenders
        ]
        self.heat: dict[tuple[int, int], HeatCounts] = defaultdict(no_heat)  # by contender and map
        self.heat_by_partner: dict[tuple[int, int], HeatCounts] = defaultdict(no_heat)

    def tallies(self, contender: int) -> list[Tallies]:
        """For each of its runs."""
        return list(self._tallies[contender][:, : self.done])

    def play(self) -> Task[None]:
        design = self.design
        size = min(MATCHES_PER_ROUND, max(-(-design.matches // LEAST_ROUNDS), 4 * design.pairings))
        while self.done < design.matches:
            end = min(self.done + size, design.matches)
            jobs, places = self._fixtures(range(self.done, end))
            results = yield Stage(_play_fixture, design, jobs, max(map(len, places)))
            for job, numbers, (tallies, heat) in zip(jobs, places, results, strict=True):
                self._tallies[job.contender][job.run, numbers] = tallies
                self.heat[job.contender, job.map] += heat
                self.heat_by_partner[job.contender, job.partner] += heat
            self.done = end

    def _fixtures(self, numbers: range) -> tuple[list[Fixture], list[list[int]]]:
        """The jobs, and the places in the schedule of each one's matches."""
        schedule, by_pairing = self.design.schedule, defaultdict(list)
        for number, (partner, level, _) in zip(
            numbers, schedule[numbers.start : numbers.stop].tolist(), strict=True
        ):
            by_pairing[partner, level].append(number)
        jobs, places = [], []
        for pairing, listed in by_pairing.items():
            for start in range(0, len(listed), MATCHES_PER_JOB):
                chunk = listed[start : start + MATCHES_PER_JOB]
                for contender, runs in enumerate(self._tallies):
                    jobs += [
                        Fixture(contender, run, *pairing, schedule["seed"][chunk].tolist())
                        for run in range(len(runs))
                    ]
                    places += [chunk] * len(runs)
        return jobs, places


def _play_fixture(design: Design, job: Fixture) -> tuple[Tallies, HeatCounts]:
    setup, heat = (
        design.setup(design.contenders[job.contender].bots[job.run], job.partner, job.map),
        no_heat(),
    )
    return play(setup, job.seeds, heat), heat
