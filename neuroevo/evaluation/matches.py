"""The seam between bots and their matches: bots and seeds go in, and each match's counts come out."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena import (
    Average,
    BakedMap,
    Bot,
    GameRules,
    HeatCounts,
    Setup,
    Tallies,
    Tally,
    VectorBot,
    bake,
    generate,
    layout,
    no_heat,
    play,
    player,
)
from neuroevo.config.match_spec import MatchSpec
from neuroevo.config.variation import VARIANTS, Variant, Variation
from neuroevo.executors.jobs import Stage, Task, chunks
from neuroevo.seeds import SeedSplit, is_for, laps, line_up, stable_hash

MATCHES_PER_JOB = 20
MATCHES_PER_ROUND = 1000  # for each bot; an interruption keeps the finished rounds
LEAST_ROUNDS = 5
SLOW_MATCHES_PER_ROUND = 8
SEEDS_PER_LEVEL = 8  # at least
TYPED_SEEDS = 2**50  # `generated-N` below this is never trained on by `generated`


class LineUp(NamedTuple):
    """Positions in the lists of one of the descriptions."""

    spec: int
    partner: int
    rival: int
    map: int
    level: int = 0  # which of the generator's
    variant: int = 0  # of the game, from 1


class Played(NamedTuple):
    """By one bot."""

    tallies: Tallies  # in the order of the seeds; `METRICS` makes metrics of them
    heat: dict[LineUp, HeatCounts]  # if it was asked for


class Role(NamedTuple):
    """A place in a match, and the vectors that play it in turn."""

    shell: VectorBot
    vectors: NDArray[np.float64]


class _Job(NamedTuple):
    bot: int
    name: str
    seeds: list[int]
    with_heat: bool

    def __str__(self) -> str:
        return f"{self.name} on seeds {', '.join(map(str, self.seeds))}"


@dataclass(frozen=True)
class Matches:
    """All the matches that some descriptions allow. A seed stands for the same one, whoever plays it."""

    specs: Sequence[MatchSpec]
    averages: tuple[Average, ...] = ()  # counted too
    seeds_per_level: int = SEEDS_PER_LEVEL  # baking a generated one costs as much as many matches
    racing_the_clock: bool = False  # its tallies then have `race_seconds`
    variation: Variation | None = None  # of the matches for training

    def laps(self, run_seed: int, split: SeedSplit, count: int) -> range:
        """So many seeds, of which any first part is spread evenly."""
        return laps(run_seed, split, count, math.prod(self._counts))

    def line_up(self, seed: int) -> LineUp:
        place, partner, rival, level = line_up(seed, *self._counts)
        spec = self.specs[place]
        generated = 0 if level in spec.baked else seed // max(self.seeds_per_level, SEEDS_PER_LEVEL)
        varies = self.variation and is_for(seed, SeedSplit.TRAINING)
        variant = 1 + stable_hash(seed) % VARIANTS if varies else 0
        return LineUp(place, partner % (len(spec.partners) or 1), rival, level, generated, variant)

    def setup(self, bot: Bot, line_up: LineUp) -> Setup:
        spec = self.specs[line_up.spec]
        level = spec.baked.get(line_up.map) or _generated(line_up.level, line_up.map, self._rules_json)
        rules, delay = self._variants[line_up.spec][line_up.variant]
        setup = spec.setup(spec.team(bot, line_up.partner), level, line_up.rival)
        return replace(setup, averages=self.averages, rules=rules, delay=delay)

    def play(self, bot: Bot, seeds: Sequence[int], with_heat: bool = False) -> Played:
        """In this process."""
        played = Played(np.empty(len(seeds), layout(Tally)), defaultdict(no_heat))
        for each, places in self._by_line_up(seeds).items():
            heat = played.heat[each] if with_heat else None
            tallies = play(self.setup(bot, each), [seeds[place] for place in places], heat)
            played.tallies[places] = self.timed(each, tallies)
        return played

    def play_vectors(
        self, seeds: Sequence[int], own: Role, partner: Role | None = None, opponent: Role | None = None
    ) -> Tallies:
        """In this process. Each vector has a row, and shares the cost of setting up with the others."""
        tallies = np.empty((len(own.vectors), len(seeds)), layout(Tally))
        for each, places in self._by_line_up(seeds).items():
            setup, size = self.setup(own.shell.bot, each), self.specs[each.spec].team_size
            if partner:
                mates = [partner.shell.bot] * (size - 1)
                setup = replace(setup, team=(setup.team[0], *mates, *setup.team[size:]))
            if opponent:
                setup = replace(setup, against=(opponent.shell.bot,) * len(setup.against))
            series = player(setup)
            for number, row in enumerate(tallies):
                for role in filter(None, (own, partner, opponent)):
                    role.shell.write(role.vectors[number])
                row[places] = self.timed(each, series([seeds[place] for place in places]))
        return tallies

    def evaluate(
        self,
        bots: Sequence[Bot],
        seeds: Sequence[int],
        on_round: Callable[[list[Played]], object],
        per_round: int = MATCHES_PER_ROUND,
        with_heat: bool = False,
    ) -> Task[None]:
        """On the workers. `on_round` gets what each bot played on the next `per_round` seeds."""
        shared, per_job = (self, bots), MATCHES_PER_JOB
        if self.specs[0].engine:  # a thousand times slower
            per_job, per_round = 1, min(per_round, SLOW_MATCHES_PER_ROUND)
        for some in chunks(seeds, per_round):
            order = [place for places in self._by_line_up(some).values() for place in places]
            jobs = [
                _Job(index, bot.name, [some[place] for place in chunk], with_heat)
                for chunk in chunks(order, per_job)
                for index, bot in enumerate(bots)
            ]
            parts = yield Stage(_run, shared, jobs, len(jobs[0].seeds))
            on_round([_joined(parts[index :: len(bots)], order) for index in range(len(bots))])

    def tallies(self, bots: Sequence[Bot], seeds: Sequence[int]) -> Task[list[Tallies]]:
        """`evaluate`, in one round."""
        played: list[Played] = []
        yield from self.evaluate(bots, seeds, played.extend, len(seeds))
        return [each.tallies for each in played]

    def round_size(self, matches: int) -> int:
        """For work that can be interrupted: a part of it, with each line-up a few times."""
        return min(MATCHES_PER_ROUND, max(-(-matches // LEAST_ROUNDS), 4 * math.prod(self._counts)))

    def timed(self, line_up: LineUp, tallies: Tallies) -> Tallies:
        if self.racing_the_clock:
            tallies["seconds"] = race_seconds(self.specs[line_up.spec], tallies)
        return tallies

    def _by_line_up(self, seeds: Sequence[int]) -> dict[LineUp, list[int]]:
        """The places of the seeds. Matches of one line-up are played together, which is quicker."""
        places = defaultdict(list)
        for place, seed in enumerate(seeds):
            places[self.line_up(seed)].append(place)
        return places

    @cached_property
    def _counts(self) -> tuple[int, int, int, int]:
        """Only scenarios come several at a time, and those have one map and no rivals."""
        partners = math.lcm(*(len(each.partners) or 1 for each in self.specs))
        return len(self.specs), partners, 1 + len(self.specs[0].rivals), len(self.specs[0].maps)

    @cached_property
    def _variants(self) -> list[list[Variant]]:
        vary = self.variation
        return [
            [Variant(spec.rules, 0), *(vary.of(spec.rules, each) for each in range(VARIANTS) if vary)]
            for spec in self.specs
        ]

    @cached_property
    def _rules_json(self) -> str:
        return self.specs[0].rules.model_dump_json()


def race_seconds(spec: MatchSpec, tallies: Tallies) -> NDArray[np.float64]:
    """A lost match counts as the time limit, or dying would be the quickest."""
    return np.where(spec.mode.outcomes(tallies) < 0, spec.seconds, tallies["seconds"])


def _run(shared: tuple[Matches, Sequence[Bot]], job: _Job) -> Played:
    matches, bots = shared
    return matches.play(bots[job.bot], job.seeds, job.with_heat)


def _joined(parts: list[Played], order: list[int]) -> Played:
    whole = Played(np.concatenate([part.tallies for part in parts])[np.argsort(order)], defaultdict(no_heat))
    for part in parts:
        for each, counts in part.heat.items():
            whole.heat[each] += counts
    return whole


@lru_cache(maxsize=64)
def _generated(level: int, place: int, rules_json: str) -> BakedMap:
    rules = GameRules.model_validate_json(rules_json)
    return bake(generate(stable_hash(level, place) + TYPED_SEEDS).in_game(rules), rules.radius)
