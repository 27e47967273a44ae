"""Checking an experiment and all that it names, before any work starts."""

import itertools
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel

import neuroevo
from arena import (
    FLAG_FACTS,
    MAX_SEED,
    METRICS,
    RULES_VERSION,
    STANDARD_GAME,
    STANDARD_RULES,
    Bot,
    CaptureTheFlag,
    GameRules,
    InputError,
    Map,
    Origin,
    bake,
    flattened,
    format_up_to,
    shorten,
    split_values,
    unknown,
)
from neuroevo.arguments import Argument, quoted
from neuroevo.config.bots import load_bot
from neuroevo.config.experiment import FORMAT, GENERATED, SELF, Experiment, open_experiment
from neuroevo.config.game import as_table, assignments, has_game, typed_rules, with_game, written_rules
from neuroevo.config.match_config import MatchConfig
from neuroevo.config.objectives import Objective
from neuroevo.config.origins import game_of, mode_of, tag
from neuroevo.config.scenario import load_scenario
from neuroevo.config.suitability import warn_of_tiny_lengths, warn_of_unsuited
from neuroevo.evaluation.training import ScenarioTraining, Training
from neuroevo.genomes.breeding import express
from neuroevo.genomes.genome import Genome
from neuroevo.genomes.population import Population
from neuroevo.genomes.structure import adopt, blank, fully_linked
from neuroevo.levels.map_reader import load_map
from neuroevo.search.budget import races
from neuroevo.search.idle_settings import check_settings, check_sweep
from neuroevo.search.optimizer import Optimizer
from neuroevo.search.registry import OPTIMIZERS
from neuroevo.search.strategy import Strategy
from neuroevo.storage.archives import read_population
from neuroevo.storage.catalog import DEFAULT_MODE, NotFoundError, find, is_shipped, load_named, typed_path
from neuroevo.storage.documents import Document
from neuroevo.storage.run_folder import RunFolder
from neuroevo.storage.run_groups import MAX_RUNS

log = logging.getLogger(__name__)


def read_scenarios(document: Document, experiment: Experiment, stored: bool) -> tuple[MatchConfig, ...]:
    """A stored experiment lists every setting, so there only those that were typed count as given."""
    if not experiment.scenario:
        return ()
    typed = document.typed_keys
    given = typed | (set() if stored else experiment.model_fields_set)
    if experiment.mode != DEFAULT_MODE:
        raise document.error(("mode",), "a scenario has goals of its own. Remove one of the two")
    if experiment.hall_of_fame.size:
        raise document.error(("hall_of_fame", "size"), "a scenario has enemies of its own. Set it to 0")
    # The scenario's rules go between the game's and the experiment's own.
    rules, own = experiment.rules, {*written_rules(document), *typed_rules(document)}
    changed = {key: value for key, value in flattened(as_table(rules)).items() if key in own}
    if experiment.physics != "compiled":
        changed["physics"] = experiment.physics
    game = rules if rules.name != STANDARD_GAME and ("game" in typed or not stored) else None
    scenarios = []
    for place, name in enumerate(experiment.scenario):
        found = load_named(
            document,
            ("scenario", place),
            name,
            lambda name, near: load_scenario(name, assignments(changed), near, game),
            stored,
        )
        scenarios.append(found := replace(found, seconds=experiment.seconds) if "seconds" in given else found)
        for bot in *found.players, *found.opponents:
            bot.check_fit(found.rules)
        _ = found.baked  # here, where a fault in a map can be told, and once for all the workers
    return tuple(scenarios)


def check_objectives(
    document: Document, experiment: Experiment, scenarios: Sequence[MatchConfig], stored: bool
) -> None:
    team_size = 1 + any(each.players for each in scenarios) if scenarios else experiment.team_size
    for index, text in enumerate(experiment.objectives):
        if (goal := Objective.parse(text)).looks_like_a_constraint and not stored:
            log.warning('"%s" is no constraint, but a score of 0 or 1. For one, drop its first word.', text)
        for name in filter(METRICS.__contains__, goal.metrics):
            if not METRICS[name].can_have_value(2, experiment.mode_played):
                where = 'with mode = "ctf"' if METRICS[name].usual == "ctf" else "in scenarios"
                raise document.error(("objectives", index), f"{name} has a value only {where}. Remove it")
            if not METRICS[name].can_have_value(team_size, experiment.mode_played):
                fix = "Give the scenario a player" if scenarios else "Raise team_size"
                raise document.error(("objectives", index), f"{name} needs a teammate. {fix}")


def check_orders(document: Document, evaluator: Training, players: Sequence[Bot]) -> None:
    """`players` are those of its scenarios."""
    partners = [*players, *(each or evaluator.bot for each in evaluator.partners)]
    if "obedience" in evaluator.metrics and not any(each.may_give_orders for each in partners):
        raise document.error(("objectives",), "obedience needs a partner that gives orders. Add captain")


def check_flags(document: Document, experiment: Experiment, bot: Bot) -> None:
    inputs = " ".join([*experiment.sensors.groups, *experiment.sensors.expressions])
    may_steer = bot.network_rules and (
        "flag" in inputs or any(each.__name__ in inputs for each in FLAG_FACTS)
    )
    if experiment.mode == CaptureTheFlag.name and not (bot.goes_for_flags or may_steer):
        advice = "Evolve the experiment raider, or give the bot such rules as `neuroevo bots filler` shows"
        place = "mode" if "mode" in {*document.typed_keys, *document.written} else "bot"
        raise document.error((place,), f"no rule of {bot.name} goes for a flag, so it cannot score. {advice}")


def check_optimizer(document: Document, experiment: Experiment) -> None:
    if experiment.selection not in OPTIMIZERS:
        raise document.error(("selection",), unknown("selection", experiment.selection, OPTIMIZERS))
    if not experiment.uses_strategy:
        if experiment.population < 2:
            raise document.error(("population",), 'should be at least 2, unless optimizer = "strategy"')
        return
    for place, clashes, fix in [
        (("selection",), experiment.selection != "nsga2", "nsga2"),
        (("racing",), experiment.racing, "false"),
        (("breeding", "modules"), experiment.breeding.modules > 1, "1"),
    ]:
        if clashes:
            raise document.error(place, f'does not go with optimizer = "strategy". Set it to {fix}')


Found = TypeVar("Found")


class _Names(BaseModel):
    """These are read first, as they may decide the game and the mode."""

    format: Annotated[int, format_up_to(FORMAT)] = FORMAT
    bot: str = Experiment.model_fields["bot"].default
    start_from: str | None = None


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
    forebears: tuple[Origin, ...] = ()  # of what it starts from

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

    @property
    def origin(self) -> Origin:
        """Of the bots that it evolves."""
        evaluator, experiment = self.evaluator, self.evaluator.experiment
        met: list[Bot | Map | None] = [*evaluator.opponents, *evaluator.rivals, *self.maps]
        met += evaluator.partners if experiment.team_size > 1 else ()
        for scenario in self.scenarios:
            met += *scenario.players, *scenario.opponents, *scenario.maps
        # A scenario's own changes, such as no respawning, are no part of its game.
        game = experiment.rules if experiment.rules.name == evaluator.rules.name else evaluator.rules
        return Origin(
            version=neuroevo.__version__,
            command=self.command,
            rules_version=RULES_VERSION,
            mode=experiment.mode_played,
            rules=game.changes(),
            met=tuple(tag(each) for each in met if each),
        ).after(*self.forebears)

    def with_seed(self, seed: int) -> "Plan":
        evaluator = replace(
            self.evaluator, experiment=self.evaluator.experiment.model_copy(update={"seed": seed})
        )
        return replace(self, evaluator=evaluator, command=with_changes(self.command, [f"seed={seed}"]))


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
    cases = {swept: (plan.evaluator.experiment, plan.evaluator.bot) for swept, plan in plans.items()}
    if any(experiment.seed + repeats - 1 > MAX_SEED for experiment, _ in cases.values()):
        raise document.error(("seed",), f"with the repeats, it passes the limit of {MAX_SEED}. Lower it")
    if whole:
        check_sweep(cases)
        check_settings(document, list(cases.values()), _as_written(document, stored))
    return [
        replace(plan, name=path.stem, command=with_changes(command, swept), swept=swept)
        for swept, plan in plans.items()
    ]


def _as_written(document: Document, stored: bool) -> tuple[Experiment, Bot] | None:
    """None if the file makes no sense without what was typed."""
    file = Document(document.source, document.written, document.text)
    try:
        experiment = with_game(file, stored=stored).validate(Experiment)
        check_optimizer(file, experiment)
        return experiment, _read_bot(file, experiment.bot, stored)
    except InputError:
        return None


def with_changes(command: str, changes: Sequence[str]) -> str:
    return command + "".join(f" --set {quoted(change)}" for change in changes)


def read_plan(document: Document, stored: bool = False) -> Plan:
    names = document.validate(_Names)
    bot, forebear = _read_bot(document, names.bot, stored), None
    earlier: Sequence[Genome | Bot] = ()
    if names.start_from is not None:
        forebear, earlier = load_named(document, ("start_from",), names.start_from, _read_earlier, stored)
    document = _with_game_and_mode(document, [forebear, bot] if forebear else [bot], stored)
    experiment = document.validate(Experiment)
    check_optimizer(document, experiment)

    def each(key: str, load: Callable[[str, Path], Found]) -> tuple[Found, ...]:
        return tuple(
            load_named(document, (key, index), name, load, stored)
            for index, name in enumerate(getattr(experiment, key))
        )

    if bot.script or not (bot.uses_network or (bot.ranges and experiment.breeding.tune)):
        problem = f'{bot.name} has no rule with do = "network" and no numbers to tune, so nothing to evolve'
        raise document.error(("bot",), f"{problem}. Try hybrid")
    scenarios = read_scenarios(document, experiment, stored)
    if not stored:
        check_flags(document, experiment, bot)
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
        warn_of_unsuited([*evaluator.opponents, *[bot] * bot.goes_for_flags], experiment.mode_played)
        warn_of_tiny_lengths(bot, evaluator.rules)
    check_orders(document, evaluator, [player for each in scenarios for player in each.players])
    baselines = each("baselines", load_bot)
    for cast in bot, *evaluator.partners, *evaluator.opponents, *evaluator.rivals, *baselines:
        if cast:
            cast.check_fit(evaluator.rules)
    try:
        ancestors = [_as_ancestor(each, evaluator) for each in earlier[: 2 * experiment.population]]
    except ValueError as error:
        raise document.error(("start_from",), str(error)) from None
    forebears = [each.training for each in (bot, forebear) if each and each.training]
    return Plan(evaluator, maps, baselines, tuple(ancestors), forebears=tuple(forebears))


def _read_bot(document: Document, name: str, stored: bool) -> Bot:
    return load_named(document, ("bot",), name, partial(load_bot, to_evolve=True), stored)


def _with_game_and_mode(document: Document, bots: Sequence[Bot], stored: bool) -> Document:
    """An experiment that names neither takes those of the bots that it starts from."""
    if not (stored or document.data.get("scenario") or "mode" in document.data):
        document = replace(document, data=document.data | {"mode": mode_of(bots)})
    return with_game(document, stored=stored, usual=STANDARD_RULES if has_game(document) else game_of(bots))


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


def training_match(run: RunFolder, bot: Bot, seed: int, seconds: float | None) -> MatchConfig:
    """The seed picks among the run's maps, partners and opponents. `players` are the bot's teammates."""
    plan = read_plan(open_experiment(run.experiment_file), stored=True)
    setup = plan.evaluator.setup(bot, fixture := plan.evaluator.fixture(seed))
    if plan.scenarios:
        config = plan.scenarios[fixture[0]]
    else:
        level_map = plan.maps[fixture[2]] or load_map(setup.map.name, rules=setup.rules)  # a generated one
        config = MatchConfig((level_map,), setup.against, setup.rules, setup.seconds, setup.mode)
    return replace(config, players=setup.team[1:], seconds=seconds or setup.seconds)
