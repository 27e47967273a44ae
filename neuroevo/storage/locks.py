"""One process at a time in a folder. The system releases the lock however its holder ends.

A file system without locks gets a lease instead: a file that its holder keeps touching, and that lapses.
"""

import errno
import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, SoftFileLease, Timeout

from arena import InputError

LOCK_FILE = ".lock"
LEASE_FILE = f"{LOCK_FILE}.lease"
PATIENCE_SECONDS = 1.0  # `in_use` holds the lock for an instant
LEASE_SECONDS = 30.0
_NO_LOCKS = errno.ENOLCK, errno.EOPNOTSUPP, errno.ENOSYS  # as on NFS, Lustre and some shared folders

log = logging.getLogger(__name__)


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    try:
        lock = _acquire(folder)
    except Timeout:
        raise InputError(
            f"{folder}: another process is working on it. Wait for that one, or stop it."
        ) from None
    try:
        yield
    finally:
        lock.release()


def in_use(folder: Path) -> bool:
    with suppress(OSError):
        return time.time() - (folder / LEASE_FILE).stat().st_mtime < LEASE_SECONDS
    if not (folder / LOCK_FILE).exists():
        return False
    try:
        with _lock(folder, 0):
            return False
    except Timeout:
        return True
    except OSError:  # a folder that we may only read, or one without locks
        return False


def _acquire(folder: Path) -> BaseFileLock:
    lock = _lock(folder, PATIENCE_SECONDS)
    try:
        lock.acquire()
    except OSError as error:
        if error.errno not in _NO_LOCKS:
            raise
        if (folder / LEASE_FILE).exists():
            log.info("Waiting up to %.0f s, to see if another process works on %s.", LEASE_SECONDS, folder)
        lock = SoftFileLease(folder / LEASE_FILE, lease_duration=LEASE_SECONDS)
        lock.acquire(LEASE_SECONDS + PATIENCE_SECONDS)
    return lock


def _lock(folder: Path, seconds: float) -> BaseFileLock:
    """Never a plain marker file, which would outlive a killed holder and keep out every other machine."""
    return FileLock(folder / LOCK_FILE, timeout=seconds, fallback_to_soft=False)
