"""Comparing teammates."""

import json
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from neuroevo.api.progress import progress, say
from neuroevo.api.unfinished import matches_saved, save_progress
from neuroevo.api.values import Name, Names, as_changes, as_texts
from neuroevo.arguments import Argument
from neuroevo.evaluation.design import read_design
from neuroevo.evaluation.playing import Played
from neuroevo.executors.factory import start_workers
from neuroevo.executors.jobs import MAX_WORKERS
from neuroevo.formats.bots.load_bot import load_team
from neuroevo.formats.catalog import DEFAULT_MATCHES
from neuroevo.formats.match_options import MatchOptions
from neuroevo.formats.writing import check_empty
from neuroevo.reports.comparison.results import ComparisonTables


class Comparison(ComparisonTables):
    def save(self, folder: str | os.PathLike[str]) -> Path:
        """Write the matches, the figures and the report into a new folder. Returns the report's path."""
        check_empty(Path(folder))
        return self._write(Path(folder))

    def _write(self, folder: Path) -> Path:
        from neuroevo.reports.comparison.comparison_page import write_report  # matplotlib is slow to load

        return write_report(self, self._played, folder)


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
        raise Argument("workers").error(f"should be from 1 to {MAX_WORKERS}, not {workers}.")
    opponents = load_team("against", as_texts(against)) if against else None
    options = MatchOptions(
        opponents, None if scenario is None else os.fspath(scenario), None, seconds, as_changes(rules)
    )
    named = {"metrics": as_texts(metrics), "partners": as_texts(partners), "maps": as_texts(maps)}
    played = Played(read_design(as_texts(bots), options, matches=matches, seed=seed, **named))
    _play(played, workers, ray)
    return Comparison(played)


def compare_and_save(
    bots: Sequence[str],
    options: MatchOptions,
    *,
    out: Path | None,
    workers: int | None,
    ray: str | None,
    on_results: Callable[[Played, Comparison, Path | None], None],
    **amounts: Any,
) -> None:
    """`on_results` also gets what an interruption leaves. Saving comes first, as its reader may have gone."""
    request = json.dumps([bots, options, amounts])
    if out:
        matches_saved(out, request)  # a refusal should come before the work
    played, page = Played(read_design(bots, options, **amounts)), None
    try:
        _play(played, workers, ray)
    finally:
        if played.done:
            if played.done < played.design.matches:
                say(f"Stopped early. These results are of the first {played.done:,} matches of each bot.")
            comparison = Comparison(played)
            try:
                page = out and save_progress(
                    out, request, played.done, played.design.matches, comparison._write
                )
            finally:
                on_results(played, comparison, page)


def _play(played: Played, workers: int | None, ray: str | None) -> None:
    total = played.design.total_matches
    with start_workers(workers, ray) as scheduler, progress(f"playing {total:,} matches", total) as meter:
        scheduler.drive([played.play()], meter.update)
