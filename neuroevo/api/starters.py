"""Files to start from."""

import os
from pathlib import Path

from arena import InputError
from neuroevo.formats.catalog import CONFIGS
from neuroevo.formats.writing import check_writable, write_bytes


def init(folder: Path) -> list[Path]:
    """Returns the files that it wrote."""
    starters = {folder / file.name: file for file in sorted((CONFIGS / "starter").glob("*.*"))}
    check_writable(folder)
    if taken := next(filter(os.path.lexists, starters), None):
        raise InputError(f"{taken}: already exists, and is never overwritten. Name another folder.")
    for path, starter in starters.items():
        write_bytes(path, starter.read_bytes())
    return list(starters)
