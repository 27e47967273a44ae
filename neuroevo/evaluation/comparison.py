"""A comparison's matches: who plays whom, where, and on which seeds."""

import itertools
import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena import (
    METRICS,
    Bot,
    HeatCounts,
    InputError,
    Map,
    Metric,
    Tallies,
    Tally,
    averages_in,
    layout,
    metric_named,
    no_heat,
    usual_metrics,
)
from neuroevo.arguments import Argument
from neuroevo.config.bots import load_bot, load_champion
from neuroevo.config.match_spec import MatchSpec
from neuroevo.config.objectives import why_undefined
from neuroevo.config.origins import held_out, is_ours, names_of, warn_of_unsuited
from neuroevo.config.pools import Pool
from neuroevo.evaluation.matches import Matches, Played, race_seconds
from neuroevo.executors.jobs import Drive
from neuroevo.seeds import SeedSplit
from neuroevo.storage.catalog import MAX_MATCHES, is_shipped, typed_path
from neuroevo.storage.run_folder import RunFolder
from neuroevo.storage.run_groups import GroupFolder, distinct, methods_in

MAX_BOTS = 26
UNEQUAL = 1.1  # a ratio of two budgets

ALONE = Bot("nobody")
"""The partner in a scenario that has no player."""

log = logging.getLogger(__name__)


class Contender(NamedTuple):
    """A bot, or a method: the champions of a folder of repeats."""

    name: str
    bots: tuple[Bot, ...]
    budgets: tuple[int, ...] = ()  # the matches that each of a method's runs trained on


@dataclass(frozen=True)
class ComparisonPlan:
    contenders: Sequence[Contender]
    spec: MatchSpec
    seed: int
    count: int  # of matches, for each bot
    metrics: tuple[str, ...]

    @property
    def bots(self) -> list[Bot]:
        return [bot for contender in self.contenders for bot in contender.bots]

    @property
    def partners(self) -> tuple[Bot, ...]:
        return self.spec.partners or (ALONE,)

    @cached_property
    def matches(self) -> Matches:
        return Matches([self.spec], averages_in(self.metrics))

    @cached_property
    def schedule(self) -> NDArray[Any]:
        """Each match's partner, map and seed."""
        seeds = self.matches.laps(self.seed, SeedSplit.COMPARING, self.count)
        rows = [(each.partner, each.map, seed) for seed in seeds for each in [self.matches.line_up(seed)]]
        return np.array(rows, [("partner", np.int64), ("map", np.int64), ("seed", np.int64)])

    def strata(self, done: int) -> NDArray[np.int64]:
        """The pairing of partner and map in each of the first matches."""
        return np.asarray(self.schedule["partner"] * len(self.spec.maps) + self.schedule["map"])[:done]

    def held_out(self, each: Bot | Map) -> bool:
        return each != ALONE and held_out(each, self.bots)

    def metric(self, name: str) -> Metric:
        """As bots are ranked by it. In a race, shorter is better, unless it was lost."""
        if name != "seconds" or not self.spec.mode.is_race():
            return metric_named(name)
        meaning = "How long the match lasted. One that was lost counts as the time limit."
        return Metric("min", meaning, partial(race_seconds, self.spec))


class Trials:
    """The matches of a plan. All bots have played the first `done` of its schedule."""

    def __init__(self, plan: ComparisonPlan) -> None:
        self.plan, self.done, self.wanted, self.total = plan, 0, plan.count, plan.count * len(plan.bots)
        check_total(self.total)
        self._tallies = [np.zeros((len(each.bots), plan.count), layout(Tally)) for each in plan.contenders]
        self.heat: dict[tuple[int, int], HeatCounts] = defaultdict(no_heat)  # by contender and map
        self.heat_by_partner: dict[tuple[int, int], HeatCounts] = defaultdict(no_heat)

    def tallies(self, contender: int) -> list[Tallies]:
        """For each of its runs."""
        return list(self._tallies[contender][:, : self.done])

    def play(self, drive: Drive) -> None:
        plan, size = self.plan, self.plan.matches.round_size(self.wanted)
        seeds = plan.schedule["seed"].tolist()
        drive([plan.matches.evaluate(plan.bots, seeds, self._add, size, with_heat=True)])

    def _add(self, round_: list[Played]) -> None:
        runs = [(contender, run) for contender, each in enumerate(self._tallies) for run in each]
        end = self.done + len(round_[0].tallies)
        for (contender, run), played in zip(runs, round_, strict=True):
            run[self.done : end] = played.tallies
            for line_up, counts in played.heat.items():
                self.heat[contender, line_up.map] += counts
                self.heat_by_partner[contender, line_up.partner] += counts
        self.done = end


def plan_comparison(
    contenders: Sequence[Contender], spec: MatchSpec, seed: int, count: int, metrics: Sequence[str]
) -> ComparisonPlan:
    """With no metrics named, it has the usual ones."""
    spec = replace(spec, maps=named_apart(spec.maps), partners=named_apart(spec.partners))
    team_size, ordered = 1 + bool(spec.partners), any(each.gives_orders for each in spec.partners)
    judged = [replace(each.bots[0], name=each.name) for each in contenders]
    unmeasured = spec.engine.unmeasured if spec.engine else ()
    for name in metrics:
        if name in unmeasured:
            raise Argument("metrics", name).error("this engine does not tell it. Leave it out.")
        if name in METRICS and (problem := why_undefined(name, spec.mode, team_size, spec.partners, judged)):
            log.warning("%s.", problem)
    usual = [name for name in usual_metrics(spec.mode.name, ordered) if name not in unmeasured]
    metrics = metrics or [
        name for name in usual if spec.partners or METRICS[name].can_have_value(1, spec.mode.name)
    ]
    plan = ComparisonPlan(contenders, spec, seed, count, tuple(metrics))
    spec.check([replace(bot, name=each.name) for each in contenders for bot in each.bots], spec.partners)
    warn_of_unfairness(contenders)
    following = [bot for bot in judged if ordered and bot.obeys and not bot.does_any(spec.mode.own_actions)]
    warn_of_unsuited([bot for bot in judged if bot not in following], spec.mode)
    if unknown := names_of(bot for bot in plan.bots if bot.training and bot.training.met is None):
        log.warning("What %s met in training was not recorded, so nothing counts as held out.", unknown)
    if count < (enough := 2 * len(plan.partners) * len(spec.maps)):
        log.warning("With under %d matches, not every partner plays both ends of every map.", enough)
    return plan


def check_total(matches: int) -> None:
    if matches > MAX_MATCHES:
        raise Argument("matches").error(f"that is {matches:,} in all, and the limit is {MAX_MATCHES:,}.")


def check_count(job: str, count: int, command: str) -> None:
    if not 2 <= count <= MAX_BOTS:
        advice = f"Name two or more, as in `{command} jude ethan`. For one bot alone, use `match`"
        raise InputError(f"A {job} takes 2 to {MAX_BOTS} bots, not {count}. {advice}.")


def read_contenders(typed: Sequence[str | Bot | Pool]) -> list[Contender]:
    """Those that share a name are told apart by what was typed for them."""
    found = [
        (each if isinstance(each, str) else each.name, contender)
        for each in typed[: MAX_BOTS + 1]
        for contender in _contenders(each)
    ]
    plain = [contender.name for _, contender in found]
    names = [
        (text if Path(text).stem == each.name else f"{text}/{each.name}")
        if plain.count(each.name) > 1 and not is_shipped("bot", text)
        else each.name
        for text, each in found
    ]
    return [each._replace(name=name) for name, (_, each) in zip(distinct(names), found, strict=True)]


def named_apart(things: Sequence[Any]) -> tuple[Any, ...]:
    names = distinct([thing.name for thing in things])
    return tuple(replace(thing, name=name) for thing, name in zip(things, names, strict=True))


def warn_of_unfairness(contenders: Sequence[Contender]) -> None:
    """Of what differs between them besides their decisions: budget, aim, firepower, and one run's luck."""
    spent = {each.name: round(np.mean(each.budgets)) for each in contenders if each.budgets}
    if spent and max(spent.values()) > UNEQUAL * min(spent.values()):
        listed = ", ".join(f"{name} {matches:,}" for name, matches in spent.items())
        log.warning("The methods trained on unequal numbers of matches (%s), which counts too.", listed)
    skills = {each.name: each.bots[0].skill for each in contenders}
    if len(set(skills.values())) > 1:
        listed = ", ".join(f"{name} {skill}" for name, skill in skills.items())
        log.warning(
            "The bots' skills differ (%s), so their aim is compared as well as their decisions.", listed
        )
    if stronger := [each.name for each in contenders if each.bots[0].firepower]:
        log.warning("Firepower is compared too, as these set their own: %s.", ", ".join(stronger))
    evolved = [each for each in contenders if each.bots[0].training]
    evolved = [each for each in evolved if len(evolved) > 1 and not is_ours(each.bots[0])]
    if len(evolved) > 1 and (single := [each.name for each in evolved if len(each.bots) == 1]):
        log.warning(
            "This compares bots, not methods: one run each made %s, and another seed makes another bot. "
            "To judge a method, `compare` folders of repeats.",
            ", ".join(single),
        )
    for one, other in itertools.combinations(evolved, 2):
        if list(map(_conduct, one.bots)) == list(map(_conduct, other.bots)):
            log.warning("%s and %s are the very same, so nothing can differ.", one.name, other.name)


def _contenders(name: str | Bot | Pool, pooled: bool = False) -> list[Contender]:
    """A sweep gives several. A single run is only a bot, unless it is `pooled`."""
    if isinstance(name, Pool):
        parts = [each for member in name.members for each in _contenders(member, pooled=True)]
        bots = [
            replace(bot, name=f"{each.name}/{bot.name}") if len(each.bots) > 1 else bot
            for each in parts
            for bot in each.bots
        ]
        name.check([bot.name for bot in bots], [_conduct(bot) for bot in bots])
        return [Contender(name.name, named_apart(bots), sum((each.budgets for each in parts), ()))]
    path = typed_path(name) if isinstance(name, str) and not is_shipped("bot", name) else None
    if path and (GroupFolder(path).exists or (pooled and RunFolder(path).exists)):
        return [
            Contender(
                method, tuple(map(load_champion, runs)), tuple(run.status().matches_played for run in runs)
            )
            for method, runs in methods_in(path).items()
        ]
    return [Contender((bot := load_bot(name)).name, (bot,))]


def _conduct(bot: Bot) -> Bot:
    """Without what only says where it came from."""
    network = bot.network and replace(bot.network, origin=None)
    return replace(bot, name="", description="", origin=None, network=network)
