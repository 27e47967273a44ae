"""What an interruption leaves: the results so far, and a mark that lets the same command finish a folder."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Generic, Protocol, Self, TypeVar

from arena import InputError, Settings
from neuroevo.api.progress import progress, say
from neuroevo.executors.factory import start_workers
from neuroevo.executors.jobs import Drive
from neuroevo.reports.cautions import noting_cautions
from neuroevo.seeds import stable_hash
from neuroevo.storage.documents import Document
from neuroevo.storage.outputs import check_empty, check_unlinked, write_json
from neuroevo.storage.run_folder import holds

MARK = ".unfinished"

Result = TypeVar("Result")


class Outcome(Generic[Result]):
    """A function cannot return on Ctrl-C, so the interruption carries its results so far, as `finished`."""

    result: Result

    def keep(self, result: Result) -> None:
        self.result = result

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, stop: Any, __: object) -> None:
        if isinstance(stop, KeyboardInterrupt):
            vars(stop)["finished"] = vars(self).get("result")


class _Mark(Settings):
    request: str
    matches: int  # of each bot, or pair


class Work(Protocol):
    """Matches in rounds, so that it has results whenever it stops. Each bot, or pair, has played `done`."""

    @property
    def done(self) -> int: ...
    @property
    def wanted(self) -> int: ...
    @property
    def total_matches(self) -> int: ...
    def play(self, drive: Drive) -> None: ...


SomeWork = TypeVar("SomeWork", bound=Work)


def play_and_save(
    arguments: Sequence[object],
    begin: Callable[[], SomeWork],
    conclude: Callable[[SomeWork, list[str]], Result],
    write: Callable[[Result, Path], Path],
    on_results: Callable[[Result, Path | None], None],
    *,
    each: str,
    out: Path | None,
    workers: int | None,
    ray: str | None,
) -> None:
    """`on_results` also gets what an interruption leaves. Saving comes first, as its reader may have gone."""
    request = json.dumps(arguments, default=lambda bot: stable_hash(repr(bot)))
    if out:
        _matches_saved(out, request)  # a refusal should come before the work
    with noting_cautions() as cautions:
        work, page = begin(), None
    total = work.total_matches
    try:
        with (
            start_workers(workers, ray) as scheduler,
            progress(f"playing {total:,} matches", total, scheduler.activity) as meter,
        ):
            work.play(lambda tasks: scheduler.drive(tasks, meter.update))
    finally:
        if work.done:
            if work.done < work.wanted:
                early = f"Stopped early. These results are of the first {work.done:,} matches of each {each}."
                say(early)
                cautions.insert(0, early)
            results = conclude(work, cautions)
            try:
                page = out and _save_progress(out, request, work.done, work.wanted, partial(write, results))
            finally:
                on_results(results, page)


def _matches_saved(folder: Path, request: str) -> int:
    """By an earlier attempt at this request. A folder that holds anything else is refused."""
    if not holds(folder, MARK):
        check_empty(folder)
        return 0
    mark = Document.from_json(folder / MARK).validate(_Mark)
    if mark.request != request:
        advice = "Type that command again to finish it, or name another folder"
        raise InputError(f"{folder}: holds interrupted work with other settings. {advice}.")
    check_unlinked(folder, folder / "bots", folder / "maps")
    return mark.matches


def _save_progress(
    folder: Path, request: str, done: int, wanted: int, write: Callable[[Path], Path]
) -> Path | None:
    """Returns the page that `write` made, unless an earlier attempt got further."""
    if (earlier := _matches_saved(folder, request)) > done:
        say(f"{folder} keeps the results of an earlier attempt, which got to {earlier:,} matches each.")
        return None
    say("Drawing the figures.")
    # The saving can be interrupted too, so the mark comes first and goes last.
    write_json(folder / MARK, _Mark(request=request, matches=done).model_dump())
    page = write(folder)
    if done == wanted:
        (folder / MARK).unlink()
    return page
