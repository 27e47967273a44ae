"""A round robin, in which two copies of each bot play two of each other bot."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from arena import MAX_SEED, Bot, InputError, Settings, Setup
from neuroevo.arguments import Argument
from neuroevo.config.bots import load_bot
from neuroevo.config.match_config import MatchConfig
from neuroevo.config.match_options import MatchOptions, read_config
from neuroevo.config.suitability import check_against_rules, warn_of_unsuited
from neuroevo.evaluation.comparison import (
    LEAST_ROUNDS,
    MAX_BOTS,
    Contender,
    named_apart,
    once_each,
    warn_of_single_runs,
    warn_of_unlike,
)
from neuroevo.evaluation.evaluator import MATCHES_PER_ROUND, Evaluator
from neuroevo.executors.jobs import Drive, Task
from neuroevo.seeds import SeedSplit, laps, line_up
from neuroevo.storage.catalog import MAX_MATCHES, blaming
from neuroevo.storage.documents import validated

TEAM_SIZE = 2


class _Amounts(Settings):
    matches: Annotated[int, Field(ge=1, le=MAX_MATCHES)]
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)]
    maps: Annotated[tuple[str, ...], Field(max_length=64)]


@dataclass(frozen=True)
class Duel(Evaluator[int]):
    """Against one bot. A fixture is a map."""

    config: MatchConfig
    opponent: Bot

    def fixture(self, seed: int) -> int:
        return line_up(seed, len(self.config.maps))[0]

    def setup(self, bot: Bot, fixture: int) -> Setup:
        return replace(self.config.setup((bot,) * TEAM_SIZE, fixture), against=(self.opponent,) * TEAM_SIZE)


class RoundRobin:
    """Every pair has played the first `done` of the seeds."""

    def __init__(self, names: Sequence[str | Bot], options: MatchOptions, **amounts: Any) -> None:
        """`amounts` are `matches`, for each pair; `seed`; and `maps`, or none for all the shipped ones."""
        checked = validated(_Amounts, amounts)
        if not 2 <= len(names) <= MAX_BOTS:
            advice = "Name two or more, as in `ladder jude ethan`"
            raise InputError(f"A ladder takes 2 to {MAX_BOTS} bots, not {len(names)}. {advice}.")
        self.total_matches = checked.matches * math.comb(len(names), 2)
        if self.total_matches > MAX_MATCHES:
            raise Argument("matches").error(
                f"that is {self.total_matches:,} in all, and the limit is {MAX_MATCHES:,}."
            )
        with blaming("bot"):
            self.bots: tuple[Bot, ...] = named_apart([load_bot(name) for name in names])
        self.config = read_config(options, once_each("map", checked.maps), self.bots)
        _ = self.config.baked  # here, where a fault in a map can be told, and once for all the workers
        check_against_rules(self.bots, self.config.rules)
        warn_of_unsuited(self.bots, self.config.mode.name)
        warn_of_unlike(self.bots)
        warn_of_single_runs([Contender(bot.name, (bot,)) for bot in self.bots])
        self.seeds = laps(checked.seed, SeedSplit.RATING, checked.matches, len(self.config.maps))
        self.done = 0
        self.outcomes = np.zeros((len(names), len(names), 3), np.int64)
        """The wins, draws and losses of each bot against each other."""

    @property
    def wanted(self) -> int:
        return len(self.seeds)

    @property
    def maps_played(self) -> list[str]:
        maps = self.config.maps
        return [maps[line_up(seed, len(maps))[0]].name for seed in self.seeds[: min(self.done, len(maps))]]

    def play(self, drive: Drive) -> None:
        """In rounds, so that an interruption leaves every pair with the same matches."""
        size = min(MATCHES_PER_ROUND, max(-(-len(self.seeds) // LEAST_ROUNDS), 2 * len(self.config.maps)))
        duels = [Duel(self.config, bot) for bot in self.bots]
        while seeds := self.seeds[self.done : self.done + size]:
            found = np.zeros_like(self.outcomes)
            drive([self._against(duels[b], b, seeds, found) for b in range(1, len(duels))])
            self.outcomes, self.done = self.outcomes + found, self.done + len(seeds)

    def _against(self, duel: Duel, b: int, seeds: range, outcomes: NDArray[np.int64]) -> Task[None]:
        """The bots before `b` play it."""
        for a, tallies in enumerate((yield from duel.tallies(self.bots[:b], seeds))):
            ours, theirs = tallies["score"].T
            outcomes[a, b] = (ours > theirs).sum(), (ours == theirs).sum(), (ours < theirs).sum()
            outcomes[b, a] = outcomes[a, b, ::-1]
