"""Writing files so that a crash leaves the old one or the new one, never a part."""

import itertools
import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

import tomli_w

from arena import InputError
from neuroevo.arguments import Argument

READER_SECONDS = 5.0  # the longest wait for another program to close a file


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
