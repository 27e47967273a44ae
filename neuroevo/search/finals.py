"""Choosing from a run's last generation on fresh seeds: its champion, or a pick by the designer's limits."""

import logging
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from arena import Bot, Tallies
from neuroevo.arguments import Argument, command_line
from neuroevo.config.bots import load_member
from neuroevo.config.match_spec import partner_names
from neuroevo.config.objectives import Objective, beside_partners
from neuroevo.executors.jobs import Task
from neuroevo.genomes.genome import Genome
from neuroevo.genomes.population import UNDEFINED, Population
from neuroevo.genomes.vectors import Vector
from neuroevo.reports.tables import number
from neuroevo.search.learning_curve import fitness_interval
from neuroevo.search.plan import Plan, stored_plan
from neuroevo.seeds import SeedSplit
from neuroevo.storage.archives import newest_population
from neuroevo.storage.documents import refusing
from neuroevo.storage.run_folder import RunFolder

MAX_LIMITS = 7
MAX_MEMBERS = 100
NEAR_MISS = 0.1  # of a bound: a far better finalist that comes so close is worth telling of

log = logging.getLogger(__name__)


def choose_champion(run: RunFolder, plan: Plan, population: Population) -> Task[Genome]:
    """The best on the first objective, over fresh matches: the generation's own leader was mostly lucky."""
    training, finals, goals = plan.training, plan.experiment.finals, plan.training.objectives
    finalists = [population.genomes[place] for place in population.leaders[: finals.finalists]]
    played = yield from training.tallies(finalists, training.seeds(SeedSplit.CHOOSING, finals.matches))
    scored = training.scored(finalists, played)
    best = scored.leaders[0]
    if scored.shortfalls[best]:
        best = _best_of_the_closest(goals, scored, played)
        log.warning(
            "%s: No finalist kept to the constraints. The champion has %s. Run for longer, or loosen that.",
            run.path,
            _misses(goals, scored.fitness[best]),
        )
    if scored.fitness[best, 0] == UNDEFINED:
        log.warning(
            "%s: The champion's %s is undefined: it divides by zero, or a metric has no value. "
            "Guard a divisor, as in max(kills, 1), or play longer matches.",
            run.path,
            goals[0].name,
        )
    if scored.shortfalls.any():
        rival = _best_of_the_closest(goals, scored, played, NEAR_MISS)
        if fitness_interval(goals[0], played[rival])[0] > fitness_interval(goals[0], played[best])[1]:
            log.warning(
                "%s: Genome %d has %s, and the champion only %s. It lost on the constraints, with %s. %s",
                run.path,
                finalists[rival].id,
                _score(goals[0], scored.fitness[rival, 0]),
                number(goals[0].score(played[best]), ".3g"),
                _misses(goals, scored.fitness[rival]),
                _how_to_take(run, population, finalists[rival], goals, played[rival]),
            )
    return finalists[best]


def _best_of_the_closest(
    goals: Sequence[Objective], scored: Population, played: list[Tallies], slack: float = 0
) -> int:
    """One is as close to the constraints as any, if chance and that share of each bound explain the gap."""
    bars = np.minimum(scored.constraints, scored.fitness[closest := scored.leaders[0]])
    bars *= np.where(bars > 0, 1 - slack, 1 + slack)
    highs = np.array([[fitness_interval(goal, own)[1] for goal in goals] for own in played])
    close: list[int] = [closest, *np.flatnonzero((highs >= bars).all(axis=1)).tolist()]
    return max(close, key=lambda place: scored.fitness[place, 0])


def _how_to_take(
    run: RunFolder, population: Population, genome: Genome, goals: Sequence[Objective], tallies: Tallies
) -> str:
    """A pick is made from the front, on other seeds, so each bound that it may miss is moved well past it."""
    by_name, flags = f"Play it as {run.path}#{genome.id}", list[str]()
    for goal in goals:
        low, high = fitness_interval(goal, tallies)
        if UNDEFINED < low < goal.floor:
            looser = goal.sign * (low - (high - low))  # as it prefers one whose whole interval is within
            bound = np.format_float_positional(looser, precision=3, fractional=False, trim="-")
            flags += "--pick", re.sub(r"[-\d.]+(?= beside |$)", bound, goal.name, count=1)
    on_front = any(population.genomes[place] is genome for place in population.distinct_front)
    if not (on_front and 0 < len(flags) <= 2 * MAX_LIMITS):
        return f"{by_name}."
    return f"{by_name}, or take the best within looser limits: {command_line('status', run.path, *flags)}"


def _misses(goals: Sequence[Objective], fitness: Vector) -> str:
    return ", ".join(_score(goal, own) for goal, own in zip(goals, fitness, strict=True) if own < goal.floor)


def _score(goal: Objective, fitness: float) -> str:
    return f"{number(goal.score_of(fitness), '.3g')} for {goal.name}"


class Pick(NamedTuple):
    id: int
    bot: Bot
    scores: dict[str, float | None]  # on seeds that played no part in choosing it


class Picking:
    def __init__(self, run: RunFolder, limits: Sequence[str]) -> None:
        population = newest_population(run)
        if len(limits) > MAX_LIMITS:
            raise Argument("pick").error(f"takes at most {MAX_LIMITS} constraints.")
        for text in limits:
            _check_limit(text)
        plan = stored_plan(run)
        wishes = [plan.experiment.objectives[0], *limits]
        with refusing(Argument("pick").error):
            objectives = beside_partners(wishes, partner_names(plan.specs, plan.bot))
        # The run's own constraints still count, unless one on the same score takes their place.
        self._wished = [Objective.parse(text) for text in objectives]
        replaced = [(goal.steps, goal.names) for goal in self._wished[1:]]
        own = [goal for goal in plan.training.objectives if goal.limit is not None]
        self._own = [goal for goal in own if (goal.steps, goal.names) not in replaced]
        objectives += tuple(goal.name for goal in self._own)
        experiment = plan.experiment.model_copy(update={"objectives": objectives})
        self._training = replace(plan, experiment=experiment).training
        self._run, self._finals = run, plan.experiment.finals
        # In the population's order, so that a front that must be cut keeps its most varied members.
        self._members = population.only(sorted(population.distinct_front)[:MAX_MEMBERS]).genomes
        self.matches = len(self._members) * self._finals.matches + self._finals.report_matches

    def choose(self) -> Task[Pick]:
        """The best on the run's first objective, of those that keep the constraints on fresh seeds."""
        training, finals, (_, *limits) = self._training, self._finals, self._wished
        played = yield from training.tallies(self._members, training.seeds(SeedSplit.PICKING, finals.matches))
        scored = replace(training, objectives=tuple(self._wished)).scored(self._members, played)
        if scored.shortfalls[best := scored.leaders[0]]:
            closest = ", ".join(map(_score, limits, scored.fitness[best, 1:]))
            problem = f"no member of the front keeps to that. The closest has {closest}"
            raise Argument("pick").error(f"{problem}. Loosen it.")

        def doubts(place: int) -> tuple[bool, bool]:
            """Whether it surely breaks one of the run's constraints, and whether it may break a wish."""
            return (
                any(fitness_interval(goal, played[place])[1] < goal.floor for goal in self._own),
                any(fitness_interval(goal, played[place])[0] < goal.floor for goal in limits),
            )

        keeping = [place for place in scored.leaders if not scored.shortfalls[place]]
        genome = self._members[min(keeping, key=doubts)]
        seeds = training.seeds(SeedSplit.REPORTING, finals.report_matches)
        (tallies,) = yield from training.tallies([genome], seeds)
        bot, names = load_member(self._run, str(genome.id)), " and ".join(goal.name for goal in limits)
        bot = replace(bot, description=f"The best of {bot.name.partition('#')[0]} with {names}.")
        return Pick(genome.id, bot, {goal.name: goal.score(tallies) for goal in training.objectives})


def _check_limit(text: str) -> None:
    with refusing(Argument("pick", text).error):
        is_limit = Objective.parse(text).limit is not None
    if not is_limit:
        raise Argument("pick", text).error('write a constraint, in quotes, such as "player_share >= 0.5".')
