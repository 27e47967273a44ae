"""`neuroevo export`"""

from pathlib import Path
from typing import Annotated

import typer

from arena import InputError
from neuroevo.cli import options
from neuroevo.cli.output import show

SUFFIXES = ".json", ".onnx", ".py"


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
    options.check_out_path(out, *SUFFIXES)
    if double and out.suffix.lower() != ".onnx":
        raise InputError(f"--double: is for .onnx alone, as {out} holds doubles anyway. Leave it out.")

    from neuroevo.export.exporter import export_bot
    from neuroevo.formats.bots.load_bot import load_team
    from neuroevo.formats.overwriting import check_replaceable, sparing_inputs
    from neuroevo.formats.writing import check_writable

    check_writable(out.parent)
    check_replaceable("--out", out, "an export", b"using_outputs")
    with sparing_inputs("--out", out):
        (bot,) = load_team("BOT", [name])
    export_bot(bot, out, double)
    show(str(out))
