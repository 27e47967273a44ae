"""Reading an experiment and all that it names, and checking it before any work starts."""

import itertools
import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import neuroevo
from arena import (
    BESIDE,
    MAX_SEED,
    METRICS,
    OPTIONAL,
    RULES_VERSION,
    STANDARD,
    Bot,
    InputError,
    Map,
    Origin,
    averages_in,
    heeded_by,
    shorten,
    split_values,
)
from neuroevo.arguments import Argument, quoted
from neuroevo.config.bots import load_bot
from neuroevo.config.experiment import CommonSettings
from neuroevo.config.game import with_game
from neuroevo.config.match_settings import read_match
from neuroevo.config.match_spec import GENERATED, SELF, MatchSpec, partner_names
from neuroevo.config.objectives import SHARE_ADVICE, Objective, beside_partners, why_undefined
from neuroevo.config.origins import check_against_rules, tag
from neuroevo.evaluation.matches import Matches
from neuroevo.evaluation.training import Training, metrics_of
from neuroevo.genomes.breeding import express
from neuroevo.genomes.genome import Genome, GenomeSpec
from neuroevo.genomes.population import Population
from neuroevo.genomes.structure import adopt, blank, fully_linked
from neuroevo.search.experiment import Experiment, open_experiment
from neuroevo.search.idle_settings import check_settings, check_sweep
from neuroevo.search.menus import with_menu
from neuroevo.search.optimizer import Optimizer
from neuroevo.storage.archives import read_population
from neuroevo.storage.catalog import (
    DEFAULT_MODE,
    MAX_RUNS,
    NotFoundError,
    find,
    is_shipped,
    load_named,
    typed_path,
)
from neuroevo.storage.documents import Document
from neuroevo.storage.run_folder import RunFolder

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Plan:
    """An experiment with all its names resolved."""

    experiment: Experiment
    bot: Bot  # without a network
    specs: Sequence[MatchSpec]
    baselines: tuple[Bot, ...] = ()
    ancestors: tuple[Genome, ...] = ()  # from an earlier run
    forebears: tuple[Origin, ...] = ()  # of what it starts from
    name: str = ""
    command: str = ""  # makes this run alone
    swept: tuple[str, ...] = ()  # the assignments that set it apart in a sweep

    @cached_property
    def training(self) -> Training:
        experiment, bot, breeding = self.experiment, self.bot, self.experiment.breeding
        optional = [name for name in OPTIONAL if name in experiment.outputs]
        outputs = *STANDARD, *optional, *bot.program.scores, *(["preference"] if breeding.modules > 1 else [])
        spec = GenomeSpec(
            sensors=experiment.sensors,
            outputs=outputs if bot.uses_network else (),
            ranges=bot.ranges if breeding.tune else (),
            recurrent=breeding.recurrent,
        )
        goals = tuple(map(Objective.parse, experiment.objectives))
        timed = any(goal.direction == "min" and "seconds" in goal.metrics for goal in goals)
        averages, per_level = averages_in(metrics_of(goals)), experiment.method.seeds_per_level(experiment)
        matches = Matches(self.specs, averages, per_level, timed, experiment.vary)
        return Training(matches, bot, experiment.method.genome_spec(spec), goals, experiment.seed)

    @property
    def start(self) -> Genome:
        """The untrained bot's."""
        numbers = self.bot.numbers if self.training.spec.ranges else ()
        return fully_linked(self.ancestors[0] if self.ancestors else blank(numbers, self.training.spec))

    @property
    def origin(self) -> Origin:
        """Of the bots that it evolves."""
        met: list[Bot | Map] = []
        for spec in self.specs:
            met += *spec.opponents, *spec.rivals, *spec.maps, *(spec.partners if spec.team_size > 1 else ())
        return Origin(
            version=neuroevo.__version__,
            command=self.command,
            rules_version=RULES_VERSION,
            mode=self.specs[0].mode.name,
            rules=self.specs[0].rules.changes(),
            met=tuple(tag(each) for each in met if each not in (SELF, GENERATED)),
        ).after(*self.forebears)

    def optimizer(self, population: Population) -> Optimizer[Any]:
        return self.experiment.method(self.experiment, self.training, self.start, self.ancestors, population)

    def with_seed(self, seed: int) -> "Plan":
        experiment = self.experiment.model_copy(update={"seed": seed})
        return replace(self, experiment=experiment, command=with_changes(self.command, [f"seed={seed}"]))


def read_plans(
    experiment: str,
    changes: Sequence[str] = (),
    sweeps: Sequence[str] = (),
    repeats: int = 1,
    whole: bool = True,
) -> list[Plan]:
    """One plan for each combination of the sweeps' values. Raises InputError for all that would stop one.

    It is not `whole` if only its matches will be used, by another optimizer.
    """
    earlier = RunFolder(typed_path(experiment))
    is_run = earlier.exists and not is_shipped("experiment", experiment)
    path = earlier.experiment_file if is_run else find("experiment", experiment)
    document = open_experiment(path).with_settings(changes)
    command = with_changes(quoted("neuroevo", "evolve", experiment), changes)
    if len({sweep.partition("=")[0].strip().lower() for sweep in sweeps}) < len(sweeps):
        raise Argument("sweep").error("a key is swept twice. List all its values at once.")
    combinations = list(itertools.islice(itertools.product(*map(_assignments, sweeps)), MAX_RUNS + 1))
    if len(combinations) * repeats > MAX_RUNS:
        raise Argument("sweep").error(f"with the repeats, that is more than the limit of {MAX_RUNS} runs.")
    run = RunFolder(path.parent)
    stored = run.exists and path == run.experiment_file
    plans = {swept: read_plan(document.with_settings(swept, "sweep"), stored) for swept in combinations}
    cases = {swept: (plan.experiment, plan.bot) for swept, plan in plans.items()}
    if any(experiment.seed + repeats - 1 > MAX_SEED for experiment, _ in cases.values()):
        raise document.error(("seed",), f"with the repeats, it passes the limit of {MAX_SEED}. Lower it")
    if whole:
        check_sweep(cases)
        check_settings(document, list(cases.values()), _as_written(document, stored))
    return [
        replace(plan, name=path.stem, command=with_changes(command, swept), swept=swept)
        for swept, plan in plans.items()
    ]


def stored_plan(run: RunFolder) -> Plan:
    return read_plan(open_experiment(run.experiment_file), stored=True)


def read_plan(document: Document, stored: bool = False) -> Plan:
    document = with_menu(document)
    names = document.without("rules").validate(Experiment)  # its rules can be read only under its game
    bot, forebears = _read_bot(document, names, stored), []
    earlier: Sequence[Genome | Bot] = ()
    if names.start_from is not None:
        forebear, earlier = load_named(document, ("start_from",), names.start_from, _read_earlier, stored)
        forebears.append(forebear)
    specs = read_match(document, [*forebears, bot], stored)
    first = specs[0]
    usual = {"mode": DEFAULT_MODE} if first.scenario else {"mode": first.mode.name, "seconds": first.seconds}
    data = {**usual, "baselines": first.mode.baselines, **document.data}
    document = with_game(replace(document, data=data), stored=stored, usual=first.base)
    experiment = document.validate(Experiment)
    with document.blaming(("objectives",)):
        objectives = beside_partners(experiment.objectives, partner_names(specs, bot))
    experiment = experiment.model_copy(update={"objectives": objectives})
    for key, problem in experiment.method.faults(experiment, bot).items():
        raise document.error((key,), problem)
    baselines = tuple(
        load_named(document, ("baselines", place), name, load_bot, stored)
        for place, name in enumerate(experiment.baselines)
    )
    bot = replace(bot, network=None, skill=bot.skill if experiment.skill is None else experiment.skill)
    origins = tuple(each.training for each in (bot, *forebears) if each.training)
    plan = Plan(experiment, bot, specs, baselines, forebears=origins)
    _check(document, plan, stored)
    with document.blaming(("start_from",)):
        ancestors = [_as_ancestor(each, plan) for each in earlier[: 2 * experiment.population]]
    return replace(plan, ancestors=tuple(ancestors))


def with_changes(command: str, changes: Sequence[str]) -> str:
    return command + "".join(f" --set {quoted(change)}" for change in changes)


def _check(document: Document, plan: Plan, stored: bool) -> None:
    """The settings that can only be judged together. A stored run is not told again what it was told."""
    experiment, bot, first = plan.experiment, plan.bot, plan.specs[0]
    if first.scenario and experiment.hall_of_fame.size:
        raise document.error(("hall_of_fame", "size"), "a scenario has enemies of its own. Set it to 0")
    for spec in plan.specs:
        for each in bot, *spec.partners, *spec.opponents, *spec.rivals, *plan.baselines:
            each.check_fit(spec.rules)
        _ = spec.baked  # here, where a fault in a map can be told, and once for all the workers
    partners = [bot if each == SELF else each for spec in plan.specs for each in spec.partners]
    senses_orders = bot.uses_network and heeded_by(None, experiment.sensors.facts)
    team_size, judged = first.team_size if partners else 1, [] if stored or senses_orders else [bot]
    for index, goal in enumerate(plan.training.objectives):
        for name in filter(METRICS.__contains__, (each.partition(BESIDE)[0] for each in goal.metrics)):
            if problem := why_undefined(name, first.mode, team_size, partners, judged):
                raise document.error(("objectives", index), problem)
        if goal.takes_a_share_for_a_percentage and not stored:
            raise document.error(("objectives", index), SHARE_ADVICE)
        if goal.looks_like_a_constraint and not stored:
            text = experiment.objectives[index]
            log.warning('"%s" is no constraint, but a score of 0 or 1. For one, drop its first word.', text)
    if stored:
        return
    mode = first.mode
    may_steer = bot.network_rules and set(experiment.sensors.groups) & set(mode.sensors[1:])
    if mode.own_actions and not (bot.does_any(mode.own_actions) or may_steer):
        problem = f"no rule of {bot.name} plays {mode.title}, so it cannot score"
        advice = f"Give it such rules as `neuroevo bots {mode.baselines[0]}` shows"
        place = "mode" if "mode" in {*document.typed_keys, *document.written} else "bot"
        raise document.error((place,), f"{problem}. {advice}, or name a bot that has them")
    first.warn_of_unsuited([] if may_steer else [bot])
    check_against_rules([replace(bot, origin=None)], first.rules)


def _as_written(document: Document, stored: bool) -> tuple[Experiment, Bot] | None:
    """None if the file makes no sense without what was typed."""
    file = Document(document.source, document.written, document.text)
    try:
        experiment = with_game(file := with_menu(file), stored=stored).validate(Experiment)
        return experiment, _read_bot(file, experiment, stored)
    except InputError:
        return None


def _read_bot(document: Document, settings: CommonSettings, stored: bool) -> Bot:
    bot = load_named(document, ("bot",), settings.bot, partial(load_bot, to_evolve=True), stored)
    if bot.script or not (bot.uses_network or (bot.ranges and settings.breeding.tune)):
        problem = f'{bot.name} has no rule with do = "network" and no numbers to tune, so nothing to evolve'
        raise document.error(("bot",), f"{problem}. Try hybrid")
    return bot


def _read_earlier(name: str, folder: Path) -> tuple[Bot, Sequence[Genome | Bot]]:
    """A bot that has its origin, and then a run's front or that very bot."""
    run = RunFolder(path := typed_path(name, folder))
    if is_shipped("bot", name) or not (run.exists or path.suffix == ".npz"):
        return (bot := load_bot(name, folder)), [bot]
    if run.exists and not run.front_file.is_file():
        raise NotFoundError(f"the run {path} has no front yet. Let it finish, or resume it.")
    genomes = read_population(run.front_file if run.exists else path).genomes
    homes = [path, path.parent, *[path.parent.parent] * (path.parent.name in ("leaders", "checkpoints"))]
    origins = (home.manifest().origin() for home in map(RunFolder, homes) if home.exists)
    return Bot(name, origin=next(origins, Origin())), genomes


def _as_ancestor(earlier: Genome | Bot, plan: Plan) -> Genome:
    training = plan.training
    if isinstance(earlier, Genome):
        network, ranges = express(earlier) if earlier.spec.outputs else None, earlier.spec.ranges
    else:
        network, ranges = earlier.network, earlier.ranges
    if network:
        plan.experiment.method.check_ancestor(network)
    if isinstance(earlier, Genome) and earlier.spec == training.spec:
        return earlier
    tuned = zip(training.bot.ranges + ranges, [*training.bot.numbers, *earlier.numbers], strict=True)
    return adopt(network, {each.name: value for each, value in tuned}, training.spec)


def _assignments(sweep: str) -> list[str]:
    """`KEY=A,B` as `KEY=A` and `KEY=B`."""
    key, _, listed = sweep.partition("=")
    values, given = split_values(listed), Argument("sweep", shorten(sweep))
    if not values or len(set(values)) < len(values):
        raise given.error("write KEY=A,B,C with different values, such as trials=4,8.")
    if key.strip().lower() == "seed":
        raise given.error(f"use {Argument('repeats')}, with {Argument('seed')} for the first seed.")
    return [f"{key.strip()}={value}" for value in values]
