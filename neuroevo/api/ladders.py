"""Rating bots by a round robin."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from neuroevo.api.progress import progress, say
from neuroevo.api.unfinished import matches_saved, save_progress
from neuroevo.evaluation.round_robin import RoundRobin
from neuroevo.executors.factory import start_workers
from neuroevo.formats.match_options import MatchOptions
from neuroevo.reports.ladder.standing import Ladder

__all__ = ["Ladder", "ladder"]


def ladder(
    bots: Sequence[str],
    options: MatchOptions,
    *,
    out: Path | None,
    workers: int | None,
    ray: str | None,
    on_results: Callable[[Ladder, Path | None], None],
    **amounts: Any,
) -> None:
    """`on_results` also gets what an interruption leaves. Saving comes first, as its reader may have gone."""
    request = json.dumps(["ladder", bots, options, amounts])
    if out:
        matches_saved(out, request)  # a refusal should come before the work
    played, page = RoundRobin(bots, options, **amounts), None
    total, wanted = played.total_matches, len(played.seeds)
    try:
        with start_workers(workers, ray) as scheduler, progress(f"playing {total:,} matches", total) as meter:
            played.play(lambda tasks: scheduler.drive(tasks, meter.update))
    finally:
        if played.done:
            if played.done < wanted:
                say(f"Stopped early. These results are of the first {played.done:,} matches of each pair.")
            results = Ladder(played)
            try:
                page = out and save_progress(out, request, played.done, wanted, partial(_write, results))
            finally:
                on_results(results, page)


def _write(results: Ladder, folder: Path) -> Path:
    from neuroevo.reports.ladder.ladder_page import write_ladder  # matplotlib is slow to load

    return write_ladder(results, folder)
