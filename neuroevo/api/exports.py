"""Exporting a bot's network."""

from pathlib import Path

from neuroevo.api.checks import check_out_path
from neuroevo.api.values import Name, OptionalName, as_path, as_team, as_text, checked
from neuroevo.arguments import Argument
from neuroevo.exporting.exporter import export_bot
from neuroevo.formats.in_game import named_game
from neuroevo.formats.overwriting import check_replaceable, sparing_inputs
from neuroevo.formats.writing import check_writable

SUFFIXES = ".json", ".onnx", ".py"


@checked
def export(bot: Name, out: Name, *, double: bool = False, game: OptionalName = None) -> Path:
    """Save a bot's network as a .json, .onnx or .py file. Returns that file's path."""
    check_out_path(path := as_path("out", out), *SUFFIXES)
    if double and path.suffix.lower() != ".onnx":
        raise Argument("double").error(f"is for .onnx alone, as {path} holds doubles anyway. Leave it out.")
    check_writable(path.parent)
    check_replaceable("out", path, "an export", b"using_outputs")
    with sparing_inputs("out", path):
        loaded, *others = as_team("bot", [bot])
        rules = None if game is None else named_game(as_text("game", game))
    if others:
        raise Argument("bot").error("an export is of one bot. Export them one at a time.")
    export_bot(loaded, path, double, rules)
    return path
