"""One Python file that needs only the standard library, and checks itself when it is run."""

import re
from pathlib import Path
from string import Template
from typing import Any

from arena import Network
from neuroevo.exporting.examples import Life
from neuroevo.exporting.literals import laid_out
from neuroevo.exporting.neuron_formulas import MODULES
from neuroevo.exporting.output_formulas import output_keys

_TEMPLATE = Path(__file__).with_name("standalone.py.template")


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
