"""Choosing a member of a run's front by the designer's own limits."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from arena import Bot, InputError
from neuroevo.evaluation.training import Ground
from neuroevo.executors.jobs import Task
from neuroevo.formats.bots.load_bot import load_member
from neuroevo.formats.documents import Document
from neuroevo.formats.objectives import Objective
from neuroevo.formats.run.populations import read_population
from neuroevo.formats.run.run_folder import RunFolder
from neuroevo.reports.html import number
from neuroevo.runs.loop import measure_bots, retried
from neuroevo.runs.run_plans import read_ground
from neuroevo.seeds import SeedSplit

MAX_LIMITS = 7
MAX_MEMBERS = 100


class Pick(NamedTuple):
    bot: Bot
    scores: dict[str, float | None]  # on seeds that played no part in choosing it


class Picking:
    def __init__(self, run: RunFolder, limits: Sequence[str]) -> None:
        if not run.checkpoint_files():
            raise InputError(f"{run.path}: no generation has finished yet. Wait for one, or resume the run.")
        if len(limits) > MAX_LIMITS:
            raise InputError(f"--pick: takes at most {MAX_LIMITS} limits.")
        for text in limits:
            _check_limit(text)
        ground, _ = read_ground(Document.from_toml(run.experiment_file), stored=True)
        objectives = tuple(dict.fromkeys([ground.experiment.objectives[0], *limits]))
        experiment = ground.experiment.model_copy(update={"objectives": objectives})
        self._run, self._ground = run, replace(ground, experiment=experiment)
        population = read_population(run.checkpoint_files()[0])
        # In the population's order, so that a front that must be cut keeps its most varied members.
        self._members = population.only(sorted(population.distinct_front)[:MAX_MEMBERS]).genomes
        self.picked: Pick | None = None

    @property
    def matches(self) -> int:
        finals = self._ground.experiment.finals
        return len(self._members) * finals.matches + finals.report_matches

    def choose(self) -> Task[None]:
        """The best on the run's first objective, of those that keep the limits on fresh seeds."""
        ground: Ground = self._ground
        scored = yield from retried(
            ground, self._members, SeedSplit.PICKING, ground.experiment.finals.matches
        )
        best = scored.leaders[0]
        if scored.shortfalls[best]:
            found = zip(ground.objectives[1:], scored.fitness[best, 1:], strict=True)
            closest = ", ".join(
                f"{number(goal.score_of(gain), '.3g')} for {goal.name}" for goal, gain in found
            )
            raise InputError(
                f"--pick: no member of the front keeps to that. The closest has {closest}. Loosen it."
            )
        bot = load_member(self._run, str(self._members[best].id))
        limits = " and ".join(goal.name for goal in ground.objectives[1:])
        bot = replace(bot, description=f"The best of {bot.name.partition('#')[0]} with {limits}.")
        (tallies,) = yield from measure_bots(ground, [bot])
        self.picked = Pick(bot, {goal.name: goal.score(tallies) for goal in ground.objectives})


def _check_limit(text: str) -> None:
    try:
        is_limit = Objective.parse(text).limit is not None
    except ValueError as error:
        raise InputError(
            f"--pick {text}: {error}".rstrip(".") + ("" if str(error).endswith("?") else ".")
        ) from None
    if not is_limit:
        raise InputError(f'--pick {text}: write a limit, in quotes, such as "player_share >= 0.5".')
