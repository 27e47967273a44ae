"""Checking an experiment and all that it names, before any work starts."""

import itertools
import logging
import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from arena import MAX_SEED, Bot, GameRules, Map, bake, shorten, split_values
from neuroevo.arguments import Argument
from neuroevo.evaluation.scenario_training import ScenarioTraining
from neuroevo.evaluation.training import Training
from neuroevo.formats.bots.load_bot import load_bot
from neuroevo.formats.bots.suitability import warn_of_tiny_lengths, warn_of_unsuited
from neuroevo.formats.catalog import NotFoundError, find, is_shipped, load_named, typed_path
from neuroevo.formats.documents import Document
from neuroevo.formats.experiment import GENERATED, SELF, Experiment
from neuroevo.formats.in_game import with_game
from neuroevo.formats.levels.load_map import load_map
from neuroevo.formats.match_config import MatchConfig
from neuroevo.formats.run.groups import MAX_RUNS
from neuroevo.formats.run.populations import read_population
from neuroevo.formats.run.run_folder import RunFolder
from neuroevo.genomes.adopting import adopt, blank
from neuroevo.genomes.breeding import express
from neuroevo.genomes.genome import Genome
from neuroevo.genomes.growing import fully_linked
from neuroevo.genomes.population import Population
from neuroevo.optimizers import OPTIMIZERS
from neuroevo.optimizers.optimizer import Optimizer
from neuroevo.optimizers.strategy import Strategy
from neuroevo.runs.budget import races
from neuroevo.runs.plan_checks import check_objectives, check_optimizer, check_orders, read_scenarios

Found = TypeVar("Found")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Plan:
    """An experiment with all its names resolved."""

    evaluator: Training
    maps: tuple[Map | None, ...]  # before baking
    baselines: tuple[Bot, ...] = ()
    ancestors: tuple[Genome, ...] = ()  # from an earlier run
    name: str = ""
    command: str = ""  # makes this run alone
    swept: tuple[str, ...] = ()  # the assignments that set it apart in a sweep

    def optimizer(self, population: Population) -> Optimizer[Any]:
        experiment = self.evaluator.experiment
        shared = experiment.population, experiment.breeding, experiment.seed
        if experiment.uses_strategy:
            return Strategy(*shared, [self.start], population, experiment.strategy)
        return OPTIMIZERS[experiment.selection](*shared, self.ancestors, population)

    @property
    def scenarios(self) -> tuple[MatchConfig, ...]:
        return self.evaluator.scenarios if isinstance(self.evaluator, ScenarioTraining) else ()

    @property
    def start(self) -> Genome:
        """For a search among vectors."""
        numbers = self.evaluator.bot.numbers if self.evaluator.spec.ranges else ()
        return fully_linked(self.ancestors[0] if self.ancestors else blank(numbers, self.evaluator.spec))

    def with_seed(self, seed: int) -> "Plan":
        evaluator = replace(
            self.evaluator, experiment=self.evaluator.experiment.model_copy(update={"seed": seed})
        )
        return replace(self, evaluator=evaluator, command=with_changes(self.command, [f"seed={seed}"]))


def read_plans(
    experiment: str, changes: Sequence[str] = (), sweeps: Sequence[str] = (), repeats: int = 1
) -> list[Plan]:
    """One plan for each combination of the sweeps' values. Raises InputError for all that would stop one."""
    earlier = RunFolder(typed_path(experiment))
    is_run = earlier.exists and not is_shipped("experiment", experiment)
    path = earlier.experiment_file if is_run else find("experiment", experiment)
    document = Document.from_toml(path).with_settings(changes)
    command = with_changes(shlex.join(["neuroevo", "evolve", experiment]), changes)
    if len({sweep.partition("=")[0].strip().lower() for sweep in sweeps}) < len(sweeps):
        raise Argument("sweep").error("a key is swept twice. List all its values at once.")
    combinations = list(itertools.islice(itertools.product(*map(_assignments, sweeps)), MAX_RUNS + 1))
    if len(combinations) * repeats > MAX_RUNS:
        raise Argument("sweep").error(f"with the repeats, that is more than the limit of {MAX_RUNS} runs.")
    run = RunFolder(path.parent)
    stored = run.exists and path == run.experiment_file
    if with_game(document, stored=stored).validate(Experiment).seed + repeats - 1 > MAX_SEED:
        raise document.error(("seed",), f"with the repeats, it passes the limit of {MAX_SEED}. Lower it")
    plans = {swept: read_plan(document.with_settings(swept, "sweep"), stored) for swept in combinations}
    return [
        replace(plan, name=path.stem, command=with_changes(command, swept), swept=swept)
        for swept, plan in plans.items()
    ]


def warn_of_held_out(plans: Sequence[Plan]) -> None:
    used: list[Bot | Map | None] = []
    for plan in plans:
        used += *plan.evaluator.partners, *plan.evaluator.opponents, *plan.evaluator.rivals, *plan.maps
        for scenario in plan.scenarios:
            used += *scenario.players, *scenario.maps
    if names := sorted({each.name for each in used if each and each.held_out}):
        log.warning("This trains with %s, which `compare` will still report as held out.", ", ".join(names))


def with_changes(command: str, changes: Sequence[str]) -> str:
    return command + "".join(f" --set {shlex.quote(change)}" for change in changes)


def read_plan(document: Document, stored: bool = False) -> Plan:
    document = with_game(document, stored=stored)
    experiment = document.validate(Experiment)
    check_optimizer(document, experiment)
    if "strategy" in experiment.model_fields_set and not (experiment.uses_strategy or stored):
        log.warning('The settings under `strategy` have no effect without optimizer = "strategy".')

    def each(key: str, load: Callable[[str, Path], Found]) -> tuple[Found, ...]:
        return tuple(
            load_named(document, (key, index), name, load, stored)
            for index, name in enumerate(getattr(experiment, key))
        )

    bot = load_named(
        document,
        ("bot",),
        experiment.bot,
        lambda name, folder: load_bot(name, folder, to_evolve=True),
        stored,
    )
    if bot.script or not (bot.uses_network or (bot.ranges and experiment.breeding.tune)):
        problem = f'{bot.name} has no rule with do = "network" and no numbers to tune, so nothing to evolve'
        raise document.error(("bot",), f"{problem}. Try hybrid")
    scenarios = read_scenarios(document, experiment, stored)
    check_objectives(document, experiment, scenarios, stored)
    bot = replace(bot, network=None, skill=bot.skill if experiment.skill is None else experiment.skill)
    maps: tuple[Map | None, ...] = ()
    if scenarios:
        evaluator: Training = ScenarioTraining(
            experiment, bot, (), (), (), (), races(experiment), scenarios=scenarios
        )
    else:
        partners = each(
            "partners", lambda name, folder: None if name.strip().lower() == SELF else load_bot(name, folder)
        )
        opponents = each("opponents", load_bot)
        maps = each(
            "maps",
            lambda name, folder: (
                None
                if name.strip().lower() == GENERATED
                else load_map(name, folder, rules=experiment.rules, mode=experiment.mode)
            ),
        )
        baked = tuple(bake(each, experiment.rules.radius) if each else None for each in maps)
        if None in maps and experiment.rules.radius > GameRules().radius:
            raise document.error(
                ("rules", "radius"), "is too wide for generated levels. Lower it, or name other maps"
            )
        evaluator = Training(
            experiment, bot, partners, opponents, baked, each("rivals", load_bot), races(experiment)
        )
    if not stored:
        warn_of_unsuited([bot, *evaluator.opponents], experiment.mode_played)
        warn_of_tiny_lengths(bot, evaluator.rules)
    check_orders(document, evaluator, [player for each in scenarios for player in each.players])
    baselines = each("baselines", load_bot)
    for cast in bot, *evaluator.partners, *evaluator.opponents, *evaluator.rivals, *baselines:
        if cast:
            cast.check_fit(evaluator.rules)
    if experiment.start_from is None:
        return Plan(evaluator, maps, baselines)
    earlier = load_named(document, ("start_from",), experiment.start_from, _read_earlier, stored)
    try:
        ancestors = [_as_ancestor(each, evaluator) for each in earlier[: 2 * experiment.population]]
    except ValueError as error:
        raise document.error(("start_from",), str(error)) from None
    return Plan(evaluator, maps, baselines, tuple(ancestors))


def _read_earlier(name: str, folder: Path) -> Sequence[Genome | Bot]:
    """A run's front, or one bot."""
    run = RunFolder(path := typed_path(name, folder))
    if is_shipped("bot", name):
        return [load_bot(name, folder)]
    if run.exists and not run.front_file.is_file():
        raise NotFoundError(f"the run {path} has no front yet. Let it finish, or resume it.")
    if run.exists or path.suffix == ".npz":
        return read_population(run.front_file if run.exists else path).genomes
    return [load_bot(name, folder)]


def _as_ancestor(earlier: Genome | Bot, evaluator: Training) -> Genome:
    if isinstance(earlier, Genome) and earlier.spec == evaluator.spec:
        return earlier
    if isinstance(earlier, Genome):
        network, ranges = express(earlier) if earlier.spec.outputs else None, earlier.spec.ranges
    else:
        network, ranges = earlier.network, earlier.ranges
    tuned = zip(evaluator.bot.ranges + ranges, [*evaluator.bot.numbers, *earlier.numbers], strict=True)
    return adopt(network, {each.name: value for each, value in tuned}, evaluator.spec)


def _assignments(sweep: str) -> list[str]:
    """`KEY=A,B` as `KEY=A` and `KEY=B`."""
    key, _, listed = sweep.partition("=")
    values = split_values(listed)
    if not values or len(set(values)) < len(values):
        raise Argument("sweep", shorten(sweep)).error(
            "write KEY=A,B,C with different values, such as trials=4,8."
        )
    if key.strip().lower() == "seed":
        raise Argument("sweep", shorten(sweep)).error(
            f"use {Argument('repeats')}, with {Argument('seed')} for the first seed."
        )
    return [f"{key.strip()}={value}" for value in values]
