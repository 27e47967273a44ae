"""What a command may write over: never an input, never through a link, and nobody else's file for good."""

import logging
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from arena import InputError
from neuroevo.arguments import Argument
from neuroevo.formats.read_guards import guarding_reads
from neuroevo.formats.text import read_bytes
from neuroevo.formats.writing import drafting, unused_path

_LARGEST_OUTPUT = 1_000_000_000
_MARKED_PART = 8_000_000  # bytes: a long video's index comes before its mark

log = logging.getLogger(__name__)


def sparing_inputs(argument: str, out: Path | None) -> AbstractContextManager[None]:
    """Refuse the output if the block reads it, under any name."""

    def guard(path: Path) -> None:
        if out and out.exists() and os.path.exists(path) and out.samefile(path):  # noqa: PTH110 (any name)
            raise Argument(argument, out).error("an input is read from that file. Give another name.")

    return guarding_reads(guard)


def check_replaceable(argument: str, path: Path, kind: str, *marks: bytes) -> None:
    """An output may replace only an earlier one of its kind, which has all the `marks` within it."""
    content = read_bytes(path, _LARGEST_OUTPUT) if path.is_file() else b""
    if content and not all(mark in content for mark in marks):
        raise Argument(argument, path).error(f"already exists, and is not {kind}. Give another name.")


def check_unlinked(folder: Path, *paths: Path) -> None:
    """The folder may be a stranger's, and a link on the way to these paths could lead anywhere."""
    for path in paths:
        inner = path.relative_to(folder)
        for step in (inner, *inner.parents)[: len(inner.parts)]:
            if (folder / step).is_symlink():
                advice = "Put a copy of what it leads to in its place, or remove it"
                raise InputError(f"{folder / step}: is a link, and nothing is written through one. {advice}.")


@contextmanager
def superseding(path: Path, mark: bytes) -> Iterator[Path]:
    """Like `drafting`, but an older file without the `mark` is not ours, and is kept."""
    with drafting(path) as draft:
        yield draft
        if not has_mark(path, mark):
            back_up(path)


def has_mark(path: Path, mark: bytes) -> bool:
    if not (path.is_file() and os.access(path, os.R_OK)):
        return False
    with path.open("rb") as file:
        return mark in file.read(_MARKED_PART)


def back_up(path: Path) -> None:
    if os.path.lexists(path):
        backup = path.rename(unused_path(path.with_name(f"{path.stem}.backup{path.suffix}")))
        log.warning("The earlier %s is kept as %s.", path, backup.name)
