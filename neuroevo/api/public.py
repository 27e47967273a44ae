"""The functions that `import neuroevo` offers."""

import importlib.util
import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from arena import DEFAULT_SECONDS, Bot, InputError, flattened
from neuroevo.api.progress import progress
from neuroevo.evaluation.design import read_design
from neuroevo.evaluation.playing import Played
from neuroevo.executors.factory import start_workers
from neuroevo.executors.jobs import MAX_WORKERS
from neuroevo.formats.bots.load_bot import load_team
from neuroevo.formats.catalog import DEFAULT_MAP, DEFAULT_MATCHES, DEFAULT_OPPONENT
from neuroevo.formats.match_options import read_config
from neuroevo.reports.comparison.results import Comparison
from neuroevo.reports.learning.run_report import RunReport

if TYPE_CHECKING:
    from neuroevo.engines.pettingzoo_env import ArenaEnv

__all__ = ["Comparison", "RunReport", "compare", "parallel_env", "report"]

Name = str | os.PathLike[str]
Names = Name | Sequence[Name]


def compare(
    *bots: Name,
    partners: Names = (),
    maps: Names = (),
    against: Names = (),
    scenario: Name | None = None,
    matches: int = DEFAULT_MATCHES,
    seconds: float | None = None,
    seed: int = 0,
    metrics: str | Sequence[str] = (),
    rules: Mapping[str, Any] | None = None,
    workers: int | None = None,
    ray: str | None = None,
) -> Comparison:
    """Put each bot beside each partner on each map, as `neuroevo compare` does.

    With no partners, maps or metrics named, all are used. Raises `InputError` for bad input.
    """
    if workers is not None and not 1 <= workers <= MAX_WORKERS:
        raise InputError(f"workers: should be from 1 to {MAX_WORKERS}, not {workers}.")
    design = read_design(
        _texts(bots),
        load_team("--against", _texts(against)) if against else None,
        _changes(rules),
        None if scenario is None else os.fspath(scenario),
        matches=matches,
        seconds=seconds,
        seed=seed,
        metric=_texts(metrics),
        partner=_texts(partners),
        map=_texts(maps),
    )
    played = Played(design)
    with start_workers(workers, ray) as scheduler, progress("comparing", design.total_matches) as meter:
        scheduler.drive([played.play()], meter.update)
    return Comparison(played)


def report(*runs: Name) -> RunReport:
    """Read how runs, or folders of repeats, learned, as `neuroevo report` does."""
    return RunReport([Path(run) for run in _texts(runs)])


def parallel_env(
    team: Sequence[Name | None] = (None, DEFAULT_OPPONENT),
    against: Sequence[Name | None] = (DEFAULT_OPPONENT, DEFAULT_OPPONENT),
    *,
    map: Name = DEFAULT_MAP,
    seconds: float = DEFAULT_SECONDS,
    rules: Mapping[str, Any] | None = None,
) -> "ArenaEnv":
    """A PettingZoo `ParallelEnv`. Each None is a place for a learner, and each name is one of our bots."""
    if not importlib.util.find_spec("pettingzoo"):
        raise ImportError("parallel_env needs PettingZoo. Install it with: pip install pettingzoo")
    from neuroevo.engines.pettingzoo_env import LEARNER, ArenaEnv

    def side(option: str, names: Sequence[Name | None]) -> tuple[Bot, ...]:
        names = [names] if isinstance(names, str | os.PathLike) else names
        named = load_team(option, [os.fspath(name or "idle") for name in names])
        return tuple(bot if name else LEARNER for name, bot in zip(names, named, strict=True))

    sides = side("team", team), side("against", against)
    if LEARNER not in sides[0] + sides[1]:
        raise InputError("team: no place is left for a learner. Put None in place of a bot.")
    return ArenaEnv(
        read_config(None, sides[1], [os.fspath(map)], seconds, _changes(rules)).checked_setup(
            sides[0], "team"
        )
    )


def _changes(rules: Mapping[str, Any] | None) -> list[str]:
    return [f"{key}={json.dumps(value)}" for key, value in flattened(rules or {}).items()]


def _texts(names: Any) -> list[str]:
    """One name, or any nesting of lists of them."""
    return (
        [os.fspath(names)]
        if isinstance(names, str | os.PathLike)
        else [text for each in names for text in _texts(each)]
    )
