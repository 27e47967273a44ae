"""`neuroevo export`"""

from pathlib import Path
from typing import Annotated

import typer

from neuroevo import api
from neuroevo.cli.output import show


def export(
    name: Annotated[
        str, typer.Argument(metavar="BOT", help="A shipped name, a file, a run, RUN#ID or RUN@GENERATION.")
    ],
    out: Annotated[
        Path,
        typer.Option(
            metavar="FILE|DIR", help="neat-python's .json, an .onnx model, one .py file, or a folder."
        ),
    ],
    double: Annotated[
        bool, typer.Option("--double", help="Make an ONNX model of doubles, as the engine uses.")
    ] = False,
    game: Annotated[
        str | None,
        typer.Option(
            metavar="NAME|FILE",
            help="The game to port it to.",
            show_default="the one that it was evolved for",
        ),
    ] = None,
    native: Annotated[
        bool, typer.Option("--native", help="Build the whole bot, with one map, as a C library.")
    ] = False,
    map_name: Annotated[str | None, typer.Option("--map", metavar="MAP", help="The library's map.")] = None,
    target: Annotated[
        str | None,
        typer.Option(metavar="PLATFORM", help="linux, windows, macos or wasm.", show_default="this machine"),
    ] = None,
    mode: Annotated[
        str | None,
        typer.Option(
            metavar="deathmatch|ctf",
            help="The match that its examples come from.",
            show_default="ctf for a bot that heeds flags",
        ),
    ] = None,
) -> None:
    """Take a bot to another game: its network with a guide, or all of it as a library."""
    api.export(name, out=out, double=double, game=game, native=native, map=map_name, target=target, mode=mode)
    show(str(out))
