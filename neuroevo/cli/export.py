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
) -> None:
    """Save a bot's network with all that a port to another game needs."""
    api.export(name, out=out, double=double)
    show(str(out))
