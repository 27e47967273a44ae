"""What both environments share: each seed's match, the learner, its reward, and stepping many matches."""

import itertools
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena import (
    MAX_SEED,
    STANDARD_SENSORS,
    Average,
    Bot,
    InputError,
    Lockstep,
    Setup,
    Tallies,
    play,
    shorten,
)
from neuroevo.config.match_spec import MatchSpec
from neuroevo.config.objectives import Objective
from neuroevo.evaluation.training import (
    Floats,
    credit_for,
    deviations,
    evidence_of_each,
    means_of,
    metrics_of,
    rewards_for,
    running_counts,
    slopes_at,
)
from neuroevo.seeds import SeedSplit, first_match_seed, line_up

LEARNER = Bot("learner")
"""Marks a learner's place in a team."""

USUAL_MATCHES = 64


class BadValueError(InputError, ValueError):
    pass


def checked_seed(seed: object) -> int:
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise BadValueError(f"seed: should be a whole number from 0, not {shorten(repr(seed))}.")
    return int(seed) % (MAX_SEED + 1)


def finite_array(given: object, shape: tuple[int, ...]) -> NDArray[Any] | None:
    """None unless it is all finite numbers, in that shape."""
    with suppress(ValueError):  # rows of several lengths
        array = np.asarray(given)
        if array.shape == shape and array.dtype.kind in "fiub" and np.isfinite(array).all():
            return array
    return None


@dataclass(frozen=True)
class Episodes:
    config: MatchSpec
    team: tuple[Bot, ...]
    learner: Bot  # its network has only inputs and outputs
    actions: tuple[str, ...]  # those of the outputs that a learner gives
    partners: tuple[Bot, ...] = ()  # pools, of which one bot takes all its side's places but the learners'
    opponents: tuple[Bot, ...] = ()
    averages: tuple[Average, ...] = ()
    metrics: Sequence[str] = ()  # told at the end of a match
    reward: Objective | None = None  # by default, the change in its team's lead
    usual: Bot = LEARNER  # whose matches that objective's slopes are taken at

    @cached_property
    def seats(self) -> dict[str, int]:
        """Each learner's agent."""
        size = len(self.team)
        return {
            f"team_{index}" if index < size else f"against_{index - size}": index
            for index, bot in enumerate(self.team + self.config.opponents)
            if bot == LEARNER
        }

    @property
    def inputs(self) -> list[str]:
        assert self.learner.network
        return self.learner.network.sensors.names

    @property
    def input_range(self) -> tuple[float, float]:
        """Of the standard inputs only health and armour, which are read in hundreds, can pass 1."""
        rules, network = self.config.rules, self.learner.network
        most = max(100, rules.spawn_health, *(supply.limit for supply in rules.supplies.values())) / 100
        return (0, most) if network and network.sensors == STANDARD_SENSORS else (-np.inf, np.inf)

    def mix(self, seed: int) -> tuple[int, ...]:
        """Which partner, opponent and map."""
        return line_up(seed, len(self.partners) or 1, len(self.opponents) or 1, len(self.config.maps))

    @cached_property
    def credit(self) -> Floats:
        """As an offspring's, but it stays the same, so that a learner has one task."""
        assert self.reward
        first, metrics = first_match_seed(0, SeedSplit.REHEARSING), metrics_of([self.reward])
        seeds = range(first, first + USUAL_MATCHES)
        ends = np.concatenate([play(self.setup(self.usual, *self.mix(seed)), [seed]) for seed in seeds])
        means, _, errors = deviations(evidence_of_each(metrics, ends))
        # A metric that never varied there would have no slope.
        slopes = slopes_at(means, np.where(errors > 0, errors, 1e-3), [self.reward])
        return credit_for(means, slopes, running_counts(metrics, ends)[:, 1].mean(axis=1))

    def setup(self, learner: Bot, partner: int, opponent: int, level: int) -> Setup:
        def side(bots: tuple[Bot, ...], pool: tuple[Bot, ...], place: int) -> tuple[Bot, ...]:
            return tuple(learner if bot == LEARNER else pool[place] if pool else bot for bot in bots)

        setup = self.config.setup(side(self.team, self.partners, partner), level)
        return replace(setup, against=side(setup.against, self.opponents, opponent), averages=self.averages)


class Batch(Lockstep):
    def __init__(self, episodes: Episodes, count: int, threads: int = 1) -> None:
        super().__init__(count, episodes.learner, list(episodes.seats.values()), episodes.actions)
        self.episodes, self.seeds = episodes, [0] * count
        self._setup = cache(partial(episodes.setup, episodes.learner))  # the same one restarts quickly
        edges = np.linspace(0, count, min(threads, count) + 1).astype(int).tolist()
        self._own, *self._others = itertools.pairwise(edges)
        self.threads = ThreadPoolExecutor(max(len(self._others), 1))
        self._metrics = metrics_of([episodes.reward]) if episodes.reward else []
        self._counts = np.zeros((len(self._metrics), 2, count))

    def start(self, places: Sequence[int], seeds: Sequence[int]) -> None:
        for place, seed in zip(places, seeds, strict=True):
            self.seeds[place] = seed
            self.begin(place, self._setup(*self.episodes.mix(seed)), seed)
        if self._metrics:
            self._counts[..., places] = running_counts(self._metrics, self.tallies()[places])

    def advance(self, ticks: int) -> NDArray[np.float64]:
        """Returns each row's reward."""
        others = [self.threads.submit(self.step, ticks, *span) for span in self._others]
        try:
            self.step(ticks, *self._own)
        finally:
            for each in others:
                each.result()
        if not self._metrics:
            return np.array(self.learners["reward"])
        before, self._counts = self._counts, running_counts(self._metrics, self.tallies())
        return rewards_for(self._counts - before, self.episodes.credit)[:, 0].repeat(len(self.episodes.seats))

    def cast(self, place: int) -> dict[str, Any]:
        setup = self.matches[place].setup
        return {"seed": self.seeds[place], "map": setup.map.name, "bots": [bot.name for bot in setup.bots]}

    def endings(self, tallies: Tallies) -> tuple[NDArray[np.bool_], dict[str, Floats]]:
        """Of matches that are over: whether each was decided and not cut off, and its metrics, or NaN."""
        config, names = self.episodes.config, self.episodes.metrics
        means = means_of(evidence_of_each(names, tallies))
        is_early = tallies["seconds"] < config.seconds - 0.5 / config.rules.tick_rate
        return is_early & config.mode.is_race(), dict(zip(names, means.T, strict=True))
