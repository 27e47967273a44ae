"""One process at a time in a folder. The system releases the lock however its holder ends."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from arena.inputs import InputError

LOCK_FILE = ".lock"
PATIENCE_SECONDS = 1.0  # `in_use` holds the lock for an instant


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    lock = FileLock(folder / LOCK_FILE, timeout=PATIENCE_SECONDS)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(
            f"{folder}: another process is working on it. Wait for that one, or stop it."
        ) from None
    try:
        yield
    finally:
        lock.release()


def in_use(folder: Path) -> bool:
    if not (folder / LOCK_FILE).exists():
        return False
    try:
        with FileLock(folder / LOCK_FILE, timeout=0):
            return False
    except Timeout:
        return True
    except OSError:  # a folder that we may only read
        return False
