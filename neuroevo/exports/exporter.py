"""Exporting a bot, in the format that the file's name asks for."""

import logging
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from arena import Bot, CaptureTheFlag, GameRules, InputError, Network
from neuroevo.arguments import Argument
from neuroevo.config.origins import mode_of
from neuroevo.exports.examples import Life, record_examples, senses_flags
from neuroevo.exports.guide import write_guide
from neuroevo.exports.text_files import as_json, as_python
from neuroevo.storage.outputs import write_bytes

log = logging.getLogger(__name__)


def export_bot(bot: Bot, rules: GameRules, path: Path, double: bool = False, mode: str | None = None) -> None:
    """`path` ends in .json, .onnx or .py. `mode` is that of its examples, by default the bot's own."""
    network, kind = bot.network, path.suffix.lower()
    whole = f"Or export the whole bot, with {Argument('native')}"
    has_network = bot.network_rules or bot.decides
    if bot.ranges and not has_network:
        numbers = "The numbers are under [let] in its bot file, which for a run is champion.toml"
        problem = "has tunable numbers but no network, so there is nothing to export"
        raise InputError(f"{bot.name}: {problem}. {numbers}. {whole}.")
    if not (network and has_network):
        advice = 'Export a run, or a bot file with do = "network", such as hybrid'
        raise InputError(
            f"{bot.name}: has no rule that uses a network, so there is nothing to export. {advice}. {whole}."
        )
    if kind == ".onnx" and not find_spec("onnx"):
        advice = "Install it with `pip install onnx`, or export a .json or a .py"
        raise Argument("out", path).error(f"writing ONNX needs the package onnx. {advice}.")
    mode = mode or mode_of([bot])
    if mode != CaptureTheFlag.name and senses_flags(bot):
        log.warning("The examples in %s are of a match without flags, so its flag inputs never change.", path)
    guide = write_guide(bot, network, rules, mode)
    examples = record_examples(bot, rules, mode)
    if not examples:
        log.warning("%s has no examples, as the network overflowed or never met an enemy.", path)
    if kind == ".onnx":
        write_bytes(path, _checked_onnx(network, guide, examples, double))
    else:
        write_bytes(path, (as_json if kind == ".json" else as_python)(network, guide, examples))


def _checked_onnx(network: Network, guide: dict[str, Any], examples: list[Life], double: bool) -> bytes:
    from neuroevo.exports.onnx_model import TOLERANCE, as_onnx, worst_error

    model = as_onnx(network, guide, examples, double)
    if (error := worst_error(model, examples)) > TOLERANCE:
        advice = "" if double else f" With {Argument('double')} it keeps closer."
        log.warning("This network magnifies rounding: it is off by %.2g on its examples.%s", error, advice)
    return bytes(model.SerializeToString())
