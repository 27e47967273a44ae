"""One process at a time in a folder. The system releases the lock however its holder ends."""

import errno
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from arena import InputError

LOCK_FILE = ".lock"
PATIENCE_SECONDS = 1.0  # `in_use` holds the lock for an instant
_NO_LOCKS = errno.ENOLCK, errno.EOPNOTSUPP, errno.ENOSYS  # as on NFS, Lustre and some shared folders

log = logging.getLogger(__name__)


def _lock(folder: Path, seconds: float) -> BaseFileLock:
    """Never a marker file, which would outlive a killed holder and keep out every other machine."""
    return FileLock(folder / LOCK_FILE, timeout=seconds, fallback_to_soft=False)


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    lock = _lock(folder, PATIENCE_SECONDS)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(
            f"{folder}: another process is working on it. Wait for that one, or stop it."
        ) from None
    except OSError as error:
        if error.errno not in _NO_LOCKS:
            raise
        _warn_of_no_locks(folder)
    try:
        yield
    finally:
        lock.release()


@cache
def _warn_of_no_locks(folder: Path) -> None:
    log.warning("%s is on a file system without locks. Let no other process work on it meanwhile.", folder)


def in_use(folder: Path) -> bool:
    if not (folder / LOCK_FILE).exists():
        return False
    try:
        with _lock(folder, 0):
            return False
    except Timeout:
        return True
    except OSError:  # a folder that we may only read, or one without locks
        return False
