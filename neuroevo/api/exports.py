"""Exporting a bot's network."""

from pathlib import Path

from neuroevo.api.checks import check_out_path
from neuroevo.arguments import Argument
from neuroevo.export.exporter import export_bot
from neuroevo.formats.bots.load_bot import load_team
from neuroevo.formats.overwriting import check_replaceable, sparing_inputs
from neuroevo.formats.writing import check_writable

SUFFIXES = ".json", ".onnx", ".py"


def export(bot: str, *, out: Path, double: bool) -> None:
    check_out_path(out, *SUFFIXES)
    if double and out.suffix.lower() != ".onnx":
        raise Argument("double").error(f"is for .onnx alone, as {out} holds doubles anyway. Leave it out.")
    check_writable(out.parent)
    check_replaceable("out", out, "an export", b"using_outputs")
    with sparing_inputs("out", out):
        (loaded,) = load_team("bot", [bot])
    export_bot(loaded, out, double)
