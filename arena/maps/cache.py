"""Keeping the results of slow steps on disk. A damaged or unwritable cache only costs time."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

import shapely

from arena.compiled.code_cache import cache_root
from arena.compiled.sealed import read_sealed, write_sealed
from arena.sources import hash_of_sources

MAX_FILES = 500
MAX_BYTES = 1_000_000_000  # a noisy 512 x 512 grid bakes to about 70 MB


def remembered(inputs: bytes, work: Callable[[], bytes]) -> bytes:
    """What `work` returns, which must follow from `inputs` and the source code alone."""
    path = cache_root() / "levels" / hashlib.sha256(_code() + inputs).hexdigest()
    if (result := read_sealed(path)) is not None:
        with suppress(OSError):
            os.utime(path)
        return result
    result = work()
    with suppress(OSError):
        write_sealed(path, result)
        _drop_the_least_used(path.parent)
    return result


@cache
def _code() -> bytes:
    return f"{hash_of_sources(Path(__file__).parents[1])} {shapely.geos_version}".encode()


def _drop_the_least_used(folder: Path) -> None:
    kept = 0
    for count, path in enumerate(sorted(folder.iterdir(), key=lambda path: -path.stat().st_mtime), start=1):
        kept += path.stat().st_size
        if count > MAX_FILES or kept > MAX_BYTES:
            path.unlink()
