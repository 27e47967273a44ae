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
        Path, typer.Option(metavar="FILE", help="neat-python's .json, an .onnx model, or one .py file.")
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
) -> None:
    """Save a bot's network with all that a port to another game needs."""
    api.export(name, out=out, double=double, game=game)
    show(str(out))
