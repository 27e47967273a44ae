"""What an interruption leaves: the results so far, and a mark that lets the same command finish a folder."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, Generic, Self, TypeVar

from arena import InputError, Settings
from neuroevo.api.progress import say
from neuroevo.formats.documents import Document
from neuroevo.formats.overwriting import check_unlinked
from neuroevo.formats.run.run_folder import holds
from neuroevo.formats.writing import check_empty, write_json
from neuroevo.seeds import stable_hash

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


def request_of(*arguments: object) -> str:
    return json.dumps(arguments, default=lambda bot: stable_hash(repr(bot)))


def matches_saved(folder: Path, request: str) -> int:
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


def save_progress(
    folder: Path, request: str, done: int, wanted: int, write: Callable[[Path], Path]
) -> Path | None:
    """Returns the page that `write` made, unless an earlier attempt got further."""
    if (earlier := matches_saved(folder, request)) > done:
        say(f"{folder} keeps the results of an earlier attempt, which got to {earlier:,} matches each.")
        return None
    say("Drawing the figures.")
    # The saving can be interrupted too, so the mark comes first and goes last.
    write_json(folder / MARK, _Mark(request=request, matches=done).model_dump())
    page = write(folder)
    if done == wanted:
        (folder / MARK).unlink()
    return page
