"""The functions that `import neuroevo` offers."""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from arena.inputs import InputError, flattened
from neuroevo.catalog import DEFAULT_MATCHES, DEFAULT_OPPONENT
from neuroevo.comparing.comparison import Comparison
from neuroevo.comparing.design import read_design
from neuroevo.comparing.playing import Played
from neuroevo.progress import progress
from neuroevo.reporting.run_report import RunReport
from neuroevo.workers.crews import hire
from neuroevo.workers.jobs import MOST_WORKERS

__all__ = ["Comparison", "InputError", "RunReport", "compare", "report"]

Name = str | os.PathLike[str]
Names = Name | Sequence[Name]


def compare(
    *bots: Name,
    partners: Names = (),
    maps: Names = (),
    against: Names = (DEFAULT_OPPONENT, DEFAULT_OPPONENT),
    matches: int = DEFAULT_MATCHES,
    seconds: float = 120,
    seed: int = 0,
    metrics: str | Sequence[str] = (),
    rules: Mapping[str, Any] | None = None,
    workers: int | None = None,
    ray: str | None = None,
) -> Comparison:
    """Put each bot beside each partner on each map, as `neuroevo compare` does.

    With no partners, maps or metrics named, all are used. Raises `InputError` for bad input.
    """
    if workers is not None and not 1 <= workers <= MOST_WORKERS:
        raise InputError(f"workers: should be from 1 to {MOST_WORKERS}, not {workers}.")
    design = read_design(
        _texts(bots),
        _texts(against),
        [f"{key}={json.dumps(value)}" for key, value in flattened(rules or {}).items()],
        matches=matches,
        seconds=seconds,
        seed=seed,
        metric=_texts(metrics),
        partner=_texts(partners),
        map=_texts(maps),
    )
    played = Played(design)
    with hire(workers, ray) as scheduler, progress("comparing", design.total_matches) as meter:
        scheduler.drive([played.play()], meter.update)
    return Comparison(played)


def report(*runs: Name) -> RunReport:
    """Read how runs, or folders of repeats, learned, as `neuroevo report` does."""
    return RunReport([Path(run) for run in _texts(runs)])


def _texts(names: Any) -> list[str]:
    """One name, or any nesting of lists of them."""
    return (
        [os.fspath(names)]
        if isinstance(names, str | os.PathLike)
        else [text for each in names for text in _texts(each)]
    )
