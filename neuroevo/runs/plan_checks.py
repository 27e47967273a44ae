"""The settings of an experiment that can only be judged together."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from arena import FLAG_FACTS, METRICS, STANDARD_GAME, Bot, CaptureTheFlag, flattened, unknown
from neuroevo.evaluation.training import Training
from neuroevo.formats.catalog import DEFAULT_MODE, load_named
from neuroevo.formats.documents import Document
from neuroevo.formats.experiment import Experiment
from neuroevo.formats.game_file import as_table
from neuroevo.formats.in_game import assignments, typed_rules, written_rules
from neuroevo.formats.match_config import MatchConfig
from neuroevo.formats.objectives import Objective
from neuroevo.formats.scenario_file import load_scenario
from neuroevo.optimizers import OPTIMIZERS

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
