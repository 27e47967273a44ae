"""`neuroevo init`"""

from pathlib import Path
from typing import Annotated

import typer

from neuroevo import api
from neuroevo.arguments import command_line, quoted
from neuroevo.cli.output import show


def init(folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write them.")]) -> None:
    """Write a small experiment, bot, map and game to start from."""
    starters = api.init(folder)
    show(f"Wrote {', '.join(path.name for path in starters)} in {quoted(folder)}. Try:\n")
    level, run = folder / "level.toml", folder / "evolved"
    show(command_line("maps", level, "--out", folder / "level.png"))
    show(command_line("evolve", folder / "experiment.toml", "--out", run))
    show(command_line("compare", "jude", run, f"{folder / 'scout.py'}:Scout", "--map", level))
    show(command_line("replay", run, "--as-trained"))
    game, run = ("--game", folder / "game.toml"), folder / "modern"
    show("\nOr under the rules of game.toml, a modern shooter in metres:\n")
    show(command_line("evolve", folder / "experiment.toml", *game, "--out", run))
    show(command_line("replay", run, "--as-trained"))
