"""A comparison's matches: who plays whom, where, and on which seeds."""

import itertools
import logging
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from arena import (
    MAX_SEED,
    METRICS,
    Average,
    Bot,
    Direction,
    HeatCounts,
    InputError,
    Map,
    Metric,
    Settings,
    Setup,
    Tallies,
    Tally,
    averages_in,
    layout,
    metric_named,
    no_heat,
    usual_metrics,
)
from neuroevo.arguments import Argument
from neuroevo.config.bots import load_bot, load_champion, simulated_players
from neuroevo.config.match_config import MatchConfig
from neuroevo.config.match_options import MatchOptions, read_config
from neuroevo.config.objectives import MetricNames
from neuroevo.config.origins import held_out, is_ours
from neuroevo.config.pools import Pool
from neuroevo.config.suitability import check_against_rules, warn_of_unsuited
from neuroevo.evaluation.evaluator import MATCHES_PER_ROUND, Evaluation, Evaluator
from neuroevo.executors.jobs import Drive, Task
from neuroevo.seeds import SeedSplit, laps, line_up
from neuroevo.storage.catalog import MAX_MATCHES, Kind, blaming, is_shipped, typed_path
from neuroevo.storage.documents import validated
from neuroevo.storage.run_groups import GroupFolder, distinct, methods_in

MAX_BOTS = 26

ALONE = Bot("nobody")
"""The partner in a scenario that has no player."""

log = logging.getLogger(__name__)


class Amounts(Settings):
    matches: Annotated[int, Field(ge=2, le=MAX_MATCHES)]
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)]
    metrics: MetricNames
    partners: Annotated[tuple[Any, ...], Field(max_length=64)]
    maps: Annotated[tuple[str, ...], Field(max_length=64)]


@dataclass(frozen=True)
class Contender:
    """A bot, or a method: the champions of a folder of repeats."""

    name: str
    bots: tuple[Bot, ...]


@dataclass(frozen=True)
class Design(Evaluator[tuple[int, int]]):
    """A fixture is a partner and a map."""

    contenders: tuple[Contender, ...]
    partners: tuple[Bot, ...]
    config: MatchConfig
    seed: int
    matches: int  # for each bot
    metrics: tuple[str, ...]

    @property
    def maps(self) -> tuple[Map, ...]:
        return self.config.maps

    def direction(self, metric: str) -> Direction:
        return self.metric(metric).direction

    def metric(self, name: str) -> Metric:
        """As bots are ranked by it. Where goals end the match, shorter is better, unless it failed."""
        if name != "seconds" or "goals" not in self._endings:
            return metric_named(name)
        return Metric(
            "min",
            "How long the match lasted. One that a death ended short of the goals counts as the time limit.",
            lambda tallies: np.where(self.failed(tallies), self.config.seconds, tallies["seconds"]),
        )

    def failed(self, tallies: Tallies) -> NDArray[np.bool_]:
        """For each match: whether a death ended it before the player had reached all its goals."""
        return np.asarray((self.config.mode.outcomes(tallies) < 0) & ("goals" in self._endings))

    @property
    def _endings(self) -> Sequence[str]:
        return self.config.scenario.ends_when if self.config.scenario else ()

    @property
    def pairings(self) -> int:
        return len(self.partners) * len(self.maps)

    @property
    def total_matches(self) -> int:
        return self.matches * sum(len(contender.bots) for contender in self.contenders)

    @cached_property
    def schedule(self) -> NDArray[Any]:
        """Each match's partner, map and seed."""
        rows = [
            (*self.fixture(seed), seed)
            for seed in laps(self.seed, SeedSplit.COMPARING, self.matches, self.pairings)
        ]
        return np.array(rows, [("partner", np.int64), ("map", np.int64), ("seed", np.int64)])

    def fixture(self, seed: int) -> tuple[int, int]:
        partner, level = line_up(seed, len(self.partners), len(self.maps))
        return partner, level

    def held_out(self, each: Bot | Map) -> bool:
        return each != ALONE and held_out(
            each, [bot for contender in self.contenders for bot in contender.bots]
        )

    def setup(self, bot: Bot, fixture: tuple[int, int]) -> Setup:
        mate, level = self.partners[fixture[0]], fixture[1]
        setup = self.config.setup((bot,) if mate == ALONE else (bot, mate), level)
        return replace(setup, averages=self._averages)

    @cached_property
    def _averages(self) -> tuple[Average, ...]:
        return averages_in(self.metrics)


def read_design(
    bots: Sequence[str | Bot | Pool],
    options: MatchOptions,
    fewest: int = 2,
    sparing: bool = False,
    **amounts: Any,
) -> Design:
    """`amounts` are the fields of `Amounts`. With no partners, maps or metrics named, all are used.

    If it is `sparing`, that leaves out those which are marked to be held out.
    """
    checked = validated(Amounts, amounts)
    contenders = _all_contenders(bots[: MAX_BOTS + 1])
    if not fewest <= len(contenders) <= MAX_BOTS:
        advice = "Name two or more, as in `compare jude ethan`. For one bot alone, use `match`"
        raise InputError(f"A comparison takes 2 to {MAX_BOTS} bots, not {len(contenders)}. {advice}.")
    with blaming("partners"):
        partners = [load_bot(name) for name in once_each("bot", checked.partners)]
    compared = [replace(bot, name=each.name) for each in contenders for bot in each.bots]
    config = read_config(options, once_each("map", checked.maps), [*compared, *partners])
    spared = sparing and not (checked.maps or config.scenario)
    config = replace(
        config, maps=named_apart([each for each in config.maps if not (spared and each.held_out)])
    )
    partners = partners or (
        list(config.players or [ALONE])
        if config.scenario or config.engine
        else [each for each in simulated_players(config.mode.name) if not (sparing and each.held_out)]
    )
    usual = [
        name
        for name in usual_metrics(config.mode.name, any(each.gives_orders for each in partners))
        if partners != [ALONE] or METRICS[name].can_have_value(1, config.mode.name)
    ]
    unmeasured = config.engine.unmeasured if config.engine else ()
    for name in set(checked.metrics).intersection(unmeasured):
        raise Argument("metrics", name).error("this engine does not tell it. Leave it out.")
    metrics = checked.metrics or tuple(name for name in usual if name not in unmeasured)
    for bot, partner in itertools.product((bot for each in contenders for bot in each.bots), partners):
        config.check_engine((bot, partner))
    design = Design(
        named_apart(contenders), named_apart(partners), config, checked.seed, checked.matches, metrics
    )
    _ = config.baked  # here, where a fault in a map can be told, and once for all the workers
    if design.total_matches > MAX_MATCHES:
        raise Argument("matches").error(
            f"that is {design.total_matches:,} in all, and the limit is {MAX_MATCHES:,}."
        )
    _warn_of_unfairness(design)
    _warn_of_undefined(design)
    return design


def _warn_of_undefined(design: Design) -> None:
    for name in filter(METRICS.__contains__, design.metrics):
        if not METRICS[name].can_have_value(2, design.config.mode.name):
            where = "with --mode ctf" if METRICS[name].usual == "ctf" else "in scenarios"
            log.warning("%s has a value only %s.", name, where)
    if "obedience" in design.metrics and not any(each.may_give_orders for each in design.partners):
        log.warning("obedience has a value only beside a partner that gives orders. Add --partner captain.")


def _all_contenders(typed: Sequence[str | Bot | Pool]) -> list[Contender]:
    """Those that share a name are told apart by what was typed for them."""
    found = [
        (each if isinstance(each, str) else each.name, contender)
        for each in typed
        for contender in _contenders(each)
    ]
    names = [contender.name for _, contender in found]
    return [
        replace(each, name=text if Path(text).stem == each.name else f"{text}/{each.name}")
        if names.count(each.name) > 1 and not is_shipped("bot", text)
        else each
        for text, each in found
    ]


def once_each(kind: Kind, names: Iterable[Any]) -> list[Any]:
    """A bot may be given itself, in place of its name."""
    tidy = [
        each.strip().lower() if isinstance(each, str) and is_shipped(kind, each) else each for each in names
    ]
    return [each for place, each in enumerate(tidy) if each not in tidy[:place]]


def _contenders(name: str | Bot | Pool) -> list[Contender]:
    if isinstance(name, Pool):
        bots = [
            replace(bot, name=f"{each.name}/{bot.name}") if len(each.bots) > 1 else bot
            for member in name.members
            for each in _contenders(member)
            for bot in each.bots
        ]
        name.check([bot.name for bot in bots], [_conduct(bot) for bot in bots])
        return [Contender(name.name, named_apart(bots))]
    if isinstance(name, Bot):
        return [Contender(name.name, (name,))]
    path = typed_path(name)
    if is_shipped("bot", name) or not GroupFolder(path).exists:
        bot = load_bot(name)
        return [Contender(bot.name, (bot,))]
    return [Contender(method, tuple(map(load_champion, runs))) for method, runs in methods_in(path).items()]


def _conduct(bot: Bot) -> Bot:
    """Without what only says where it came from."""
    return replace(
        bot, name="", description="", origin=None, network=bot.network and replace(bot.network, origin=None)
    )


def named_apart(things: Sequence[Any]) -> tuple[Any, ...]:
    names = distinct([thing.name for thing in things])
    return tuple(replace(thing, name=name) for thing, name in zip(things, names, strict=True))


def warn_of_unlike(bots: Sequence[Bot]) -> None:
    if len({bot.skill for bot in bots}) > 1:
        skills = ", ".join(f"{bot.name} {bot.skill}" for bot in bots)
        log.warning(
            "The bots' skills differ (%s), so their aim is compared as well as their decisions.", skills
        )
    if stronger := [bot.name for bot in bots if bot.firepower]:
        log.warning("Firepower is compared too, as these set their own: %s.", ", ".join(stronger))


def warn_of_single_runs(contenders: Sequence[Contender]) -> None:
    """Champions of one method differ from seed to seed by more than their intervals."""
    evolved = [each for each in contenders if each.bots[0].training]
    if len(evolved) > 1:
        evolved = [each for each in evolved if not is_ours(each.bots[0])]
    if len(evolved) > 1 and (single := [each.name for each in evolved if len(each.bots) == 1]):
        log.warning(
            "This compares bots, not methods: one run each made %s, and another seed makes another bot. "
            "To judge a method, `compare` folders of repeats.",
            ", ".join(single),
        )
    for one, other in itertools.combinations(evolved, 2):
        if list(map(_conduct, one.bots)) == list(map(_conduct, other.bots)):
            log.warning("%s and %s are the very same, so nothing can differ.", one.name, other.name)


def _warn_of_unfairness(design: Design) -> None:
    compared = [replace(contender.bots[0], name=contender.name) for contender in design.contenders]
    check_against_rules(
        [*compared, *design.partners, *design.config.opponents], design.config.rules, design.config.engine
    )
    design.config.warn_of_missing_weapons([*compared, *design.partners])
    warn_of_unlike(compared)
    warn_of_single_runs(design.contenders)
    trained = [bot for each in design.contenders for bot in each.bots if bot.training]
    if unknown := {bot.name: None for bot in trained if bot.training and bot.training.met is None}:
        log.warning(
            "What %s met in training was not recorded, so nothing counts as held out.", ", ".join(unknown)
        )
    ordered = any(each.gives_orders for each in design.partners)
    warn_of_unsuited(
        [bot for bot in compared if bot.goes_for_flags or not (ordered and bot.obeys)],
        design.config.mode.name,
    )
    if design.matches < 2 * design.pairings:
        log.warning(
            "With under %d matches, not every partner plays both ends of every map.", 2 * design.pairings
        )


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
