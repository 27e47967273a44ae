"""Refusing settings that have no effect, since a test of one would find that it makes no difference."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from arena import NAMED_MODES, Bot, flattened
from neuroevo.arguments import Argument
from neuroevo.config.experiment import Experiment
from neuroevo.config.game import stored_game, written_rules
from neuroevo.genomes.breeding_settings import Breeding
from neuroevo.search.registry import OPTIMIZERS
from neuroevo.storage import migrations
from neuroevo.storage.documents import Document

_OF_NUMBERS = "breeding.number_rate", "breeding.number_power", "strategy.number_sigma"
_OF_FOUNDERS = "breeding.initial_weight", "breeding.initial_links"
_OF_MUTATION = [f"breeding.{key}" for key in Breeding.model_fields if key not in ("recurrent", "tune")]
_OF_GROWTH = "strategy.hidden_nodes", "strategy.grow_every"
_OF_NETWORKS = [
    *(key for key in _OF_MUTATION if key not in (*_OF_NUMBERS, "breeding.crossover")),
    *("breeding.recurrent", "sensors", "outputs", "strategy.sigma", "strategy.sparsity", *_OF_GROWTH),
]

log = logging.getLogger(__name__)

Case = tuple[Experiment, Bot]
"""An experiment, and the bot that it evolves."""


def check_settings(document: Document, cases: Sequence[Case], as_written: Case | None) -> None:
    """Each must matter in one of the `cases`. One in the file may matter only without what was typed."""
    for key in (".".join(map(str, place)) for place in document.overrides):
        for leaf in (each for each in flattened(document.data) if _is_under(each, key)):
            if reason := _why_idle(leaf, cases):
                raise document.error(tuple(leaf.split(".")), f"has no effect, as {reason}. Leave it out")
    if not as_written or stored_game(document):  # a stored one lists every setting
        return
    written = flattened(document.written | {"rules": written_rules(document)})
    usual = flattened(Experiment().as_file())
    for key in (key for key, value in written.items() if value != usual.get(key)):
        if reason := _why_idle(key, [as_written, *cases]):
            error = document.error(tuple(key.split(".")), f"has no effect, as {reason}. Remove it")
            if not migrations.allows_idle_settings(document):
                raise error
            log.warning("%s", error)


def check_sweep(cases: Mapping[tuple[str, ...], Case]) -> None:
    """No two of them may be the same run."""
    seen: dict[str, tuple[str, ...]] = {}
    for swept, case in cases.items():
        idle = dict(_idle(*case)) | dict(_idle_so_far(case[0]))
        settings = flattened(case[0].as_file())
        effective = {key: value for key, value in settings.items() if not _reason(key, idle)}
        if (same := seen.setdefault(repr(effective), swept)) != swept:
            one, other = next(pair for pair in zip(same, swept, strict=True) if pair[0] != pair[1])
            reason = _reason(one.partition("=")[0].strip().lower(), idle) or "they mean the same"
            raise Argument("sweep").error(f"{one} and {other} would give the same run, as {reason}.")


def _why_idle(key: str, cases: Sequence[Case]) -> str:
    """Empty if it matters in any of them."""
    reasons = [_reason(key, dict(_idle(*case))) for case in cases]
    return reasons[-1] if all(reasons) else ""


def _reason(key: str, idle: Mapping[str, str]) -> str:
    return next((reason for table, reason in idle.items() if _is_under(key, table)), "")


def _is_under(key: str, table: str) -> bool:
    return f"{key}.".startswith(f"{table}.")


def _idle(experiment: Experiment, bot: Bot) -> Iterator[tuple[str, str]]:
    """Each setting or table that has no effect, and why."""
    breeding, strategy = experiment.breeding, experiment.uses_strategy
    draws_afresh = experiment.selection == "random"
    one_function = len({*breeding.activations}) == len({*breeding.aggregations}) == 1
    cases: list[tuple[Any, Sequence[str], str]] = [
        (not bot.uses_network, _OF_NETWORKS, f"{bot.name} has no network"),
        (not bot.ranges, ["breeding.tune", *_OF_NUMBERS], f"{bot.name} has no numbers to tune"),
        (not breeding.tune, _OF_NUMBERS, "breeding.tune is false"),
        (breeding.modules == 1, ["breeding.add_module"], "breeding.modules is 1"),
        (one_function, ["breeding.function_rate"], "there is one activation and one aggregation"),
        (not experiment.strategy.hidden_nodes, ["strategy.grow_every"], "strategy.hidden_nodes is 0"),
        (strategy, _OF_MUTATION, 'it is for optimizer = "mutation", and this is the strategy'),
        (not strategy, ["strategy"], 'it is for optimizer = "strategy", and this is mutation'),
        (experiment.start_from and not draws_afresh, _OF_FOUNDERS, "the founders come from start_from"),
        (
            draws_afresh and not experiment.start_from,
            [
                key
                for key in _OF_MUTATION
                if key.split(".")[1].startswith(
                    ("add_", "remove_", "crossover", "weight_", "bias_", "function_")
                )
            ]
            + ["breeding.number_rate"],
            "a random search breeds no children",
        ),
        (
            not OPTIMIZERS[experiment.selection].keeps_parents,
            ["racing"],
            f'selection = "{experiment.selection}" keeps no parents to race',
        ),
        (not experiment.hall_of_fame.size, ["hall_of_fame.every"], "hall_of_fame.size is 0"),
        (experiment.curve.every == 0, ["curve.matches", "baselines"], "curve.every is 0"),
        (experiment.team_size == 1, ["partners"], "team_size is 1"),
        (
            experiment.scenario,
            ["partners", "team_size", "opponents", "rivals", "maps"],
            "a scenario has its own map, players and enemies",
        ),
        (
            True,
            [f"rules.{mode}" for mode in NAMED_MODES if mode != experiment.mode],
            f"the mode is {experiment.mode_played}",
        ),
    ]
    return ((key, reason) for applies, keys, reason in cases if applies for key in keys)


def _idle_so_far(experiment: Experiment) -> Iterator[tuple[str, str]]:
    """Those that would have an effect if the run were made longer."""
    strategy, generations = experiment.strategy, experiment.generations
    if experiment.uses_strategy and not (strategy.hidden_nodes and generations > strategy.grow_every):
        reason = "the strategy grows no hidden node in this run"
        yield from ((key, reason) for key in _OF_GROWTH)
        if not experiment.start_from:
            yield "breeding.recurrent", reason
    if generations <= experiment.hall_of_fame.every:
        yield "hall_of_fame", "the run ends before a leader enters the hall of fame"
