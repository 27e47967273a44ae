"""Keeping the results of slow steps on disk. A damaged or unwritable cache only costs time."""

import hashlib
import os
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

import shapely

from arena.compiled.jit import cache_root
from arena.sources import hash_of_sources

MAX_FILES = 500
MAX_BYTES = 1_000_000_000  # a noisy 512 x 512 grid bakes to about 70 MB
_DIGEST_BYTES = 32


def remembered(inputs: bytes, work: Callable[[], bytes]) -> bytes:
    """What `work` returns, which must follow from `inputs` and the source code alone."""
    key = hashlib.sha256(_code() + inputs).digest()
    path = cache_root() / "levels" / key.hex()
    with suppress(OSError), path.open("rb") as file:
        digest, result = file.read(_DIGEST_BYTES), file.read()
        if digest == hashlib.sha256(key + result).digest():
            with suppress(OSError):
                os.utime(path)
            return result
    result = work()
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(uuid.uuid4().hex)
        draft.write_bytes(hashlib.sha256(key + result).digest() + result)
        draft.replace(path)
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
