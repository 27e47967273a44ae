"""Playing a comparison's matches."""

from collections import defaultdict

import numpy as np

from arena import HeatCounts, Tallies, Tally, layout, no_heat
from neuroevo.evaluation.design import Design
from neuroevo.evaluation.evaluator import MATCHES_PER_ROUND, Evaluation
from neuroevo.executors.jobs import Drive, Task

LEAST_ROUNDS = 5


class Played:
    """The matches of a design. All bots have played the first `done` of its schedule."""

    def __init__(self, design: Design) -> None:
        self.design, self.done = design, 0
        self._tallies = [
            np.zeros((len(each.bots), design.matches), layout(Tally)) for each in design.contenders
        ]
        self.heat: dict[tuple[int, int], HeatCounts] = defaultdict(no_heat)  # by contender and map
        self.heat_by_partner: dict[tuple[int, int], HeatCounts] = defaultdict(no_heat)

    @property
    def wanted(self) -> int:
        return self.design.matches

    @property
    def total_matches(self) -> int:
        return self.design.total_matches

    def tallies(self, contender: int) -> list[Tallies]:
        """For each of its runs."""
        return list(self._tallies[contender][:, : self.done])

    def play(self, drive: Drive) -> None:
        drive([self.rounds()])

    def rounds(self) -> Task[None]:
        design = self.design
        size = min(MATCHES_PER_ROUND, max(-(-design.matches // LEAST_ROUNDS), 4 * design.pairings))
        bots = [bot for contender in design.contenders for bot in contender.bots]
        return design.evaluate(bots, design.schedule["seed"].tolist(), self._add, size, with_heat=True)

    def _add(self, evaluations: list[Evaluation]) -> None:
        runs = [(contender, run) for contender, each in enumerate(self._tallies) for run in each]
        end = self.done + len(evaluations[0].tallies)
        for (contender, run), evaluation in zip(runs, evaluations, strict=True):
            run[self.done : end] = evaluation.tallies
            for (partner, level), counts in evaluation.heat.items():
                self.heat[contender, level] += counts
                self.heat_by_partner[contender, partner] += counts
        self.done = end
