"""Exporting a network: as neat-python's JSON, an ONNX model, or one Python file that checks itself."""

import json
import logging
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from string import Template
from typing import Any

from arena import FLAG_FACTS, NAMED_MODES, Bot, GameRules, InputError, Network
from neuroevo.arguments import Argument
from neuroevo.config.network_file import network_json
from neuroevo.exports.examples import Life, any_among, record_examples
from neuroevo.exports.guide import write_guide
from neuroevo.storage.catalog import DEFAULT_MODE
from neuroevo.storage.outputs import write_bytes

_TEMPLATE = Path(__file__).with_name("standalone.py.template")
_WIDTH = 110  # of a line of an export

log = logging.getLogger(__name__)


def _as_json(network: Network, guide: dict[str, Any], examples: list[Life]) -> bytes:
    data = network_json(network)
    data["metadata"] |= {"neuroevo": guide, "examples": examples}
    data["metadata"] = data.pop("metadata")  # last, as it is by far the longest
    return (_laid_out(data, json.dumps) + "\n").encode()


def _as_python(network: Network, guide: dict[str, Any], examples: list[Life]) -> bytes:
    """A user's text goes in through `repr` alone, and never into a comment or a docstring."""
    data = {
        "guide": guide,
        "recurrent": network.recurrent,
        "output_keys": {name: key for key, name in enumerate(network.output_names)},
        "module_outputs": list(network.outputs),
        "nodes": [{**node._asdict(), "links": list(node.links)} for node in network.nodes],
        "examples": examples,
    }
    text = Template(_TEMPLATE.read_text("utf-8")).substitute(
        {name: _laid_out(value, repr) for name, value in data.items()},
        activations=_functions("z", guide["activations"]),
        aggregations=_functions("signals", guide["aggregations"]),
    )
    return text.encode()


def _as_onnx(network: Network, guide: dict[str, Any], examples: list[Life], double: bool) -> bytes:
    from neuroevo.exports.onnx_model import TOLERANCE, model_of, worst_error

    metadata = {"neuroevo": _laid_out(guide, json.dumps), "examples": json.dumps(examples)}
    model = model_of(network, metadata, double)
    if (error := worst_error(model, examples)) > TOLERANCE:
        advice = "" if double else f" With {Argument('double')} it keeps closer."
        log.warning("This network magnifies rounding: it is off by %.2g on its examples.%s", error, advice)
    return bytes(model.SerializeToString())


def _functions(argument: str, formulas: dict[str, str]) -> str:
    lines = "".join(f"    {name!r}: lambda {argument}: {text},\n" for name, text in formulas.items())
    return f"{{\n{lines}}}"


def _laid_out(value: Any, spell: Callable[[Any], str], indent: str = "") -> str:
    """One entry a line, except that what is short, or is a row of numbers, stays on one line."""
    whole, inner = spell(value), indent + "    "
    if not isinstance(value, dict | list | tuple) or len(indent + whole) <= _WIDTH:
        return whole
    if isinstance(value, dict):
        lines = [f"{spell(key)}: {_laid_out(each, spell, inner)}" for key, each in value.items()]
    elif all(isinstance(each, int | float) for each in value):
        return whole
    else:
        lines = [_laid_out(each, spell, inner) for each in value]
    opening, closing = "{}" if isinstance(value, dict) else "[]"
    return f"{opening}\n" + ",\n".join(inner + line for line in lines) + f"\n{indent}{closing}"


def export_bot(
    bot: Bot, rules: GameRules, path: Path, double: bool = False, mode: str = DEFAULT_MODE
) -> None:
    """`path` ends in .json, .onnx or .py. `mode` is that of its examples."""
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
    if any_among(FLAG_FACTS, network.sensors.facts) and "flags" not in NAMED_MODES[mode].sensors:
        log.warning("The examples in %s are of a match without flags, so its flag inputs never change.", path)
    guide = write_guide(bot, network, rules, mode)
    examples = record_examples(bot, rules, mode)
    if not examples:
        log.warning("%s has no examples, as the network overflowed or never met an enemy.", path)
    if kind == ".onnx":
        write_bytes(path, _as_onnx(network, guide, examples, double))
    else:
        write_bytes(path, (_as_json if kind == ".json" else _as_python)(network, guide, examples))
