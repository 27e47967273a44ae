"""The mark on the folder of an interrupted comparison or ladder, which lets the same command finish it."""

from collections.abc import Callable
from pathlib import Path

from arena import InputError, Settings
from neuroevo.api.progress import say
from neuroevo.formats.documents import Document
from neuroevo.formats.overwriting import check_unlinked
from neuroevo.formats.run.run_folder import holds
from neuroevo.formats.writing import check_empty, write_json

MARK = ".unfinished"


class _Mark(Settings):
    request: str
    matches: int  # of each bot, or pair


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
