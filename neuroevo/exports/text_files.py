"""A network as neat-python's JSON, or as one Python file that checks itself.

Only `spell` sees a user's words.
"""

import json
import re
from collections.abc import Callable
from pathlib import Path
from string import Template
from typing import Any

from arena import Network
from neuroevo.config.network_file import network_json
from neuroevo.exports.examples import Life
from neuroevo.exports.formulas import MODULES, output_keys

WIDTH = 110

_TEMPLATE = Path(__file__).with_name("standalone.py.template")


def laid_out(value: Any, spell: Callable[[Any], str], indent: str = "") -> str:
    """One entry a line, except that what is short, or is a row of numbers, stays on one line."""
    whole, inner = spell(value), indent + "    "
    if not isinstance(value, dict | list | tuple) or len(indent + whole) <= WIDTH:
        return whole
    if isinstance(value, dict):
        lines = [f"{spell(key)}: {laid_out(each, spell, inner)}" for key, each in value.items()]
    elif all(isinstance(each, int | float) for each in value):
        return whole
    else:
        lines = [laid_out(each, spell, inner) for each in value]
    opening, closing = "{}" if isinstance(value, dict) else "[]"
    return f"{opening}\n" + ",\n".join(inner + line for line in lines) + f"\n{indent}{closing}"


def as_json(network: Network, guide: dict[str, Any], examples: list[Life]) -> bytes:
    data = network_json(network)
    data["metadata"] |= {"neuroevo": guide, "examples": examples}
    data["metadata"] = data.pop("metadata")  # last, as it is by far the longest
    return (laid_out(data, json.dumps) + "\n").encode()


def as_python(network: Network, guide: dict[str, Any], examples: list[Life]) -> bytes:
    """A user's text goes in through `repr` alone, and never into a comment or a docstring."""
    called = set(
        re.findall(r"(\w+)\(", " ".join([*guide["activations"].values(), *guide["aggregations"].values()]))
    )
    imports = {module: [name for name in names if name in called] for module, names in MODULES.items()}
    data = {
        "guide": guide,
        "recurrent": network.recurrent,
        "output_keys": output_keys(network),
        "module_outputs": list(network.outputs),
        "nodes": [{**node._asdict(), "links": list(node.links)} for node in network.nodes],
        "examples": examples,
    }
    text = Template(_TEMPLATE.read_text("utf-8")).substitute(
        {name: laid_out(value, repr) for name, value in data.items()},
        imports="".join(
            f"\nfrom {module} import {', '.join(names)}" for module, names in imports.items() if names
        ),
        activations=_functions("z", guide["activations"]),
        aggregations=_functions("signals", guide["aggregations"]),
    )
    return text.encode()


def _functions(argument: str, formulas: dict[str, str]) -> str:
    return (
        "{\n"
        + "".join(f"    {name!r}: lambda {argument}: {text},\n" for name, text in formulas.items())
        + "}"
    )
