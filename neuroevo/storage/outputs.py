"""Writing a file whole or not at all, and never over an input, through a link, or over another's work."""

import itertools
import json
import logging
import os
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

import tomli_w

from arena import InputError
from neuroevo.arguments import Argument
from neuroevo.storage.text import guarding_reads, read_bytes

READER_SECONDS = 5.0  # the longest wait for another program to close a file
_LARGEST_OUTPUT = 1_000_000_000
_MARKED_PART = 8_000_000  # bytes: a long video's index comes before its mark

log = logging.getLogger(__name__)


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """A name to write to, whose file takes the place of `path` once the block has ended well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    draft.unlink(missing_ok=True)  # it could be a link to someone's file
    try:
        yield draft
        _replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def _replace(draft: Path, path: Path) -> None:
    """Windows refuses for as long as a reader, such as `status` or a virus scanner, has either file open."""
    deadline = time.monotonic() + READER_SECONDS
    with naming_the_file(path):
        while time.monotonic() < deadline:
            with suppress(PermissionError):
                draft.replace(path)
                return
            time.sleep(0.05)
        draft.replace(path)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is whole, and on the disk."""
    with drafting(path) as draft, naming_the_file(path), draft.open("wb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def naming_the_file(path: Path) -> Iterator[None]:
    """Name the file in an error such as a full disk, which the system reports without one."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None


def check_writable(folder: Path) -> None:
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise InputError(f"{folder}: cannot be written, as {nearest} is not a folder that you may write to.")
    check_lasting(folder)


def check_lasting(folder: Path) -> None:
    if "/runtime_resources/working_dir_files/" in folder.resolve().as_posix():
        advice = "Give an absolute path, on storage that outlives the job"
        raise InputError(f"{folder}: is in a Ray job's working folder, which Ray deletes. {advice}.")


def check_new(argument: str, path: Path, advice: str = "Give another name") -> None:
    if os.path.lexists(path):
        raise Argument(argument).error(f"{path} already exists, and is never overwritten. {advice}.")


def check_empty(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder}: already exists, and is never overwritten. Name another folder.")
    check_writable(folder)


def unused_path(path: Path) -> Path:
    """`path`, or else the same with -2, -3 and so on before its suffixes."""
    stem, dot, suffixes = path.name.partition(".")
    numbered = (path.with_name(f"{stem}-{number}{dot}{suffixes}") for number in itertools.count(2))
    return next(each for each in itertools.chain([path], numbered) if not os.path.lexists(each))


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())


def write_toml(path: Path, data: dict[str, Any]) -> None:
    write_text(path, tomli_w.dumps(data))


def write_json(path: Path, data: dict[str, Any]) -> None:
    """One line for each key, and for each table in a list: short enough to read, and to compare."""

    def lines(value: Any) -> str:
        if isinstance(value, list) and value and isinstance(value[0], dict):
            return "[\n" + ",\n".join(f"  {json.dumps(item, allow_nan=False)}" for item in value) + "\n ]"
        return json.dumps(value, allow_nan=False)

    write_text(path, "{\n" + ",\n".join(f' "{key}": {lines(value)}' for key, value in data.items()) + "\n}\n")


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
