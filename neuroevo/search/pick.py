"""Choosing a member of a run's front by the designer's own constraints."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from arena import Bot, InputError
from neuroevo.arguments import Argument
from neuroevo.config.bots import load_member
from neuroevo.config.experiment import open_experiment
from neuroevo.config.objectives import Objective
from neuroevo.executors.jobs import Task
from neuroevo.reports.tables import number
from neuroevo.search.plan import read_plan
from neuroevo.seeds import SeedSplit
from neuroevo.storage.archives import read_population
from neuroevo.storage.run_folder import RunFolder

MAX_LIMITS = 7
MAX_MEMBERS = 100


class Pick(NamedTuple):
    id: int
    bot: Bot
    scores: dict[str, float | None]  # on seeds that played no part in choosing it


class Picking:
    def __init__(self, run: RunFolder, limits: Sequence[str]) -> None:
        if not run.checkpoint_files():
            raise InputError(f"{run.path}: no generation has finished yet. Wait for one, or resume the run.")
        if len(limits) > MAX_LIMITS:
            raise Argument("pick").error(f"takes at most {MAX_LIMITS} constraints.")
        for text in limits:
            _check_limit(text)
        evaluator = read_plan(open_experiment(run.experiment_file), stored=True).evaluator
        objectives = tuple(dict.fromkeys([evaluator.experiment.objectives[0], *limits]))
        experiment = evaluator.experiment.model_copy(update={"objectives": objectives})
        self._run, self._evaluator = run, replace(evaluator, experiment=experiment)
        population = read_population(run.checkpoint_files()[0])
        # In the population's order, so that a front that must be cut keeps its most varied members.
        self._members = population.only(sorted(population.distinct_front)[:MAX_MEMBERS]).genomes
        self.picked: Pick | None = None

    @property
    def matches(self) -> int:
        finals = self._evaluator.experiment.finals
        return len(self._members) * finals.matches + finals.report_matches

    def choose(self) -> Task[None]:
        """The best on the run's first objective, of those that keep the constraints on fresh seeds."""
        evaluator, finals = self._evaluator, self._evaluator.experiment.finals
        scored = yield from evaluator.score_on(
            evaluator.seeds(SeedSplit.PICKING, finals.matches), self._members
        )
        best = scored.leaders[0]
        if scored.shortfalls[best]:
            found = zip(evaluator.objectives[1:], scored.fitness[best, 1:], strict=True)
            closest = ", ".join(
                f"{number(goal.score_of(value), '.3g')} for {goal.name}" for goal, value in found
            )
            raise Argument("pick").error(
                f"no member of the front keeps to that. The closest has {closest}. Loosen it."
            )
        bot = load_member(self._run, str(self._members[best].id))
        limits = " and ".join(goal.name for goal in evaluator.objectives[1:])
        bot = replace(bot, description=f"The best of {bot.name.partition('#')[0]} with {limits}.")
        (tallies,) = yield from evaluator.tallies(
            [bot], evaluator.seeds(SeedSplit.REPORTING, finals.report_matches)
        )
        self.picked = Pick(
            self._members[best].id, bot, {goal.name: goal.score(tallies) for goal in evaluator.objectives}
        )


def _check_limit(text: str) -> None:
    try:
        is_limit = Objective.parse(text).limit is not None
    except ValueError as error:
        raise Argument("pick", text).error(
            f"{error}".rstrip(".") + ("" if str(error).endswith("?") else ".")
        ) from None
    if not is_limit:
        raise Argument("pick", text).error('write a constraint, in quotes, such as "player_share >= 0.5".')
