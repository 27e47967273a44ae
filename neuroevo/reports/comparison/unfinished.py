"""The mark on an interrupted comparison's folder, which lets the same command finish it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from arena import InputError, Settings
from neuroevo.formats.documents import Document
from neuroevo.formats.overwriting import check_unlinked
from neuroevo.formats.run.run_folder import holds
from neuroevo.formats.writing import check_empty, write_json

MARK = ".unfinished"


class _Mark(Settings):
    request: str
    matches: int  # of each bot


def matches_saved(folder: Path, request: str) -> int:
    """By an earlier attempt at this request. A folder that holds anything else is refused."""
    if not holds(folder, MARK):
        check_empty(folder)
        return 0
    mark = Document.from_json(folder / MARK).validate(_Mark)
    if mark.request != request:
        advice = "Type that command again to finish it, or name another folder"
        raise InputError(f"{folder}: holds an interrupted comparison with other settings. {advice}.")
    check_unlinked(folder, folder / "bots", folder / "maps")
    return mark.matches


@contextmanager
def marked(folder: Path, request: str, matches: int, finished: bool) -> Iterator[None]:
    """The saving can be interrupted too, so the mark comes first and goes last."""
    write_json(folder / MARK, _Mark(request=request, matches=matches).model_dump())
    yield
    if finished:
        (folder / MARK).unlink()
