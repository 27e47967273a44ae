"""Telling one state of the source code from another."""

import hashlib
from pathlib import Path


def hash_of_sources(package: Path, leaving_out: tuple[str, ...] = ()) -> str:
    """The same for any copy of the package, whatever its line endings."""
    digest = hashlib.sha256()
    for name in sorted(path.relative_to(package).as_posix() for path in package.rglob("*.py")):
        if not name.startswith(leaving_out):
            digest.update(name.encode() + (package / name).read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]
