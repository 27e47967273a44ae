"""A round robin, in which two copies of each bot play two of each other bot."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from arena import Bot
from neuroevo.config.match_spec import SELF, MatchSpec
from neuroevo.config.origins import check_against_rules, warn_of_unsuited
from neuroevo.evaluation.comparison import Contender, check_total, warn_of_unfairness
from neuroevo.evaluation.matches import Matches
from neuroevo.executors.jobs import Drive, Task
from neuroevo.seeds import SeedSplit


class RoundRobin:
    """Every pair has played the first `done` of the seeds."""

    def __init__(self, bots: Sequence[Bot], spec: MatchSpec, seed: int, matches: int) -> None:
        self.bots, self.spec, self.done, self.wanted = bots, spec, 0, matches
        self.total = matches * math.comb(len(bots), 2)
        check_total(self.total)
        check_against_rules(bots, spec.rules)
        warn_of_unsuited(bots, spec.mode)
        warn_of_unfairness([Contender(bot.name, (bot,)) for bot in bots])
        self._duels = [Matches([spec.changed(partners=(SELF,), opponents=(bot, bot))]) for bot in bots]
        self._seeds = self._duels[0].laps(seed, SeedSplit.RATING, matches)
        self.outcomes = np.zeros((len(bots), len(bots), 3), np.int64)  # each one's wins, draws and losses

    @property
    def maps_played(self) -> list[str]:
        seeds = self._seeds[: min(self.done, len(self.spec.maps))]
        return [self.spec.maps[self._duels[0].line_up(seed).map].name for seed in seeds]

    def play(self, drive: Drive) -> None:
        """In rounds, so that an interruption leaves every pair with the same matches."""
        while seeds := self._seeds[self.done : self.done + self._duels[0].round_size(self.wanted)]:
            found = np.zeros_like(self.outcomes)
            drive([self._against(b, seeds, found) for b in range(1, len(self.bots))])
            self.outcomes, self.done = self.outcomes + found, self.done + len(seeds)

    def _against(self, b: int, seeds: range, outcomes: NDArray[np.int64]) -> Task[None]:
        """The bots before `b` play it."""
        for a, tallies in enumerate((yield from self._duels[b].tallies(self.bots[:b], seeds))):
            outcomes[b, a] = np.bincount(1 + self.spec.mode.outcomes(tallies), minlength=3)
            outcomes[a, b] = outcomes[b, a, ::-1]
