"""Choosing a member of a run's front by the designer's own constraints."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from arena import Bot
from neuroevo.arguments import Argument
from neuroevo.config.bots import load_member
from neuroevo.config.match_spec import partner_names
from neuroevo.config.objectives import Objective, beside_partners
from neuroevo.executors.jobs import Task
from neuroevo.reports.tables import number
from neuroevo.search.learning_curve import fitness_interval
from neuroevo.search.plan import stored_plan
from neuroevo.seeds import SeedSplit
from neuroevo.storage.archives import newest_population
from neuroevo.storage.documents import refusing
from neuroevo.storage.run_folder import RunFolder

MAX_LIMITS = 7
MAX_MEMBERS = 100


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
            found = zip(limits, scored.fitness[best, 1:], strict=True)
            closest = (f"{number(goal.score_of(value), '.3g')} for {goal.name}" for goal, value in found)
            problem = f"no member of the front keeps to that. The closest has {', '.join(closest)}"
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
