"""Cache files that start with a digest, so that any damage is found before their contents are used."""

import hashlib
import uuid
from contextlib import suppress
from pathlib import Path

_DIGEST_BYTES = 32


def read_sealed(path: Path) -> bytes | None:
    """None if the file is missing, unreadable or damaged."""
    with suppress(OSError), path.open("rb") as file:
        digest, contents = file.read(_DIGEST_BYTES), file.read()
        if digest == _digest(path, contents):
            return contents
    return None


def write_sealed(path: Path, contents: bytes) -> None:
    """It appears whole or not at all, so neither readers nor other writers need a lock."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(uuid.uuid4().hex)
    try:
        draft.write_bytes(_digest(path, contents) + contents)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _digest(path: Path, contents: bytes) -> bytes:
    """The name counts too, so that one file cannot pass for another."""
    digest = hashlib.sha256(path.name.encode())
    digest.update(contents)
    return digest.digest()
