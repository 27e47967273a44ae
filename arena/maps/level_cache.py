"""Keeping the results of slow steps on disk. A damaged or unwritable cache only costs time."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

import shapely

from arena.jit.code_cache import cache_root, hash_of_sources, read_sealed, write_sealed

MAX_FILES = 500
MAX_BYTES = 1_000_000_000  # a noisy 512 x 512 grid bakes to about 70 MB
_ARENA = Path(__file__).parents[1]


def remembered(inputs: bytes, work: Callable[[], bytes], code: Path = _ARENA) -> bytes:
    """What `work` returns. That must follow from `inputs`, this package and the folder `code` alone."""
    path = cache_root() / "levels" / hashlib.sha256(_version(code) + inputs).hexdigest()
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
def _version(code: Path) -> bytes:
    return f"{hash_of_sources(_ARENA)} {hash_of_sources(code)} {shapely.geos_version}".encode()


def _drop_the_least_used(folder: Path) -> None:
    kept = 0
    for count, path in enumerate(sorted(folder.iterdir(), key=lambda path: -path.stat().st_mtime), start=1):
        kept += path.stat().st_size
        if count > MAX_FILES or kept > MAX_BYTES:
            path.unlink()
