"""Refusing settings that have no effect, since a test of one would find that it makes no difference."""

import logging
from collections.abc import Mapping, Sequence

from arena import NAMED_MODES, Bot, flattened
from neuroevo.arguments import Argument
from neuroevo.config.game import stored_game, written_rules
from neuroevo.search.experiment import OPTIMIZERS, Experiment
from neuroevo.search.optimizer import Idle
from neuroevo.storage import migrations
from neuroevo.storage.documents import Document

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
        idle = _idle(*case, for_good=False)
        settings = flattened(case[0].as_file())
        effective = {key: value for key, value in settings.items() if not _reason(key, idle)}
        if (same := seen.setdefault(repr(effective), swept)) != swept:
            one, other = next(pair for pair in zip(same, swept, strict=True) if pair[0] != pair[1])
            reason = _reason(one.partition("=")[0].strip().lower(), idle) or "they mean the same"
            raise Argument("sweep").error(f"{one} and {other} would give the same run, as {reason}.")


def _why_idle(key: str, cases: Sequence[Case]) -> str:
    """Empty if it matters in any of them."""
    reasons = [_reason(key, _idle(*case)) for case in cases]
    return reasons[-1] if all(reasons) else ""


def _reason(key: str, idle: Mapping[str, str]) -> str:
    return next((reason for table, reason in idle.items() if _is_under(key, table)), "")


def _is_under(key: str, table: str) -> bool:
    return f"{key}.".startswith(f"{table}.")


def _idle(experiment: Experiment, bot: Bot, for_good: bool = True) -> dict[str, str]:
    """Each setting or table without effect, and why. Those `for_good` have none in a longer run either."""
    hall, scenario = experiment.hall_of_fame, bool(experiment.scenario)
    mode = "a scenario" if scenario else experiment.mode
    cast = ["partners", "team_size", "opponents", "rivals", "maps"]
    too_short = not for_good and experiment.generations <= hall.every
    cases: Idle = [
        (not bot.uses_network, ["breeding.recurrent", "sensors", "outputs"], f"{bot.name} has no network"),
        (not bot.ranges, ["breeding.tune"], f"{bot.name} has no numbers to tune"),
        (not hall.size, ["hall_of_fame.every", "hall_of_fame.partners"], "hall_of_fame.size is 0"),
        (too_short, ["hall_of_fame"], "no leader enters it so soon"),
        (experiment.curve.every == 0, ["curve.matches", "baselines"], "curve.every is 0"),
        (experiment.team_size == 1, ["partners", "hall_of_fame.partners"], "team_size is 1"),
        (scenario, cast, "a scenario has its own map, players and enemies"),
        (True, [f"rules.{name}" for name in NAMED_MODES if name != mode], f"the mode is {mode}"),
    ]
    for name, method in OPTIMIZERS.items():
        reason = f'it is for optimizer = "{name}", and this is "{experiment.optimizer}"'
        cases.append((name != experiment.optimizer, method.own_keys(), reason))
    cases += experiment.method.idle(experiment, bot, for_good)
    return {key: reason for applies, keys, reason in cases if applies for key in keys}
