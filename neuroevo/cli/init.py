"""`neuroevo init`"""

import os
import shlex
from pathlib import Path
from typing import Annotated

import typer

from arena import InputError
from neuroevo.cli.output import command_line, show
from neuroevo.formats.catalog import CONFIGS
from neuroevo.formats.writing import check_writable, write_bytes


def init(folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write them.")]) -> None:
    """Write a small experiment, bot and map to start from."""
    starters = {folder / file.name: file for file in sorted((CONFIGS / "starter").glob("*.*"))}
    check_writable(folder)
    if taken := next(filter(os.path.lexists, starters), None):
        raise InputError(f"{taken}: already exists, and is never overwritten. Name another folder.")
    for path, starter in starters.items():
        write_bytes(path, starter.read_bytes())
    show(f"Wrote {', '.join(path.name for path in starters)} in {shlex.quote(str(folder))}. Try:\n")
    level, run = folder / "level.toml", folder / "evolved"
    show(command_line("maps", level, "--out", folder / "level.png"))
    show(command_line("evolve", folder / "experiment.toml", "--out", run))
    show(command_line("compare", "jude", run, f"{folder / 'scout.py'}:Scout", "--map", level))
    show(command_line("replay", run, "--map", level))
