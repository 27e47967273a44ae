"""neat-python's JSON, with the guide and the examples in its metadata."""

import json
from typing import Any

from arena import Network
from neuroevo.exporting.examples import Life
from neuroevo.exporting.literals import laid_out
from neuroevo.formats.bots.network_file import network_json


def as_json(network: Network, guide: dict[str, Any], examples: list[Life]) -> bytes:
    data = network_json(network)
    data["metadata"] |= {"neuroevo": guide, "examples": examples}
    data["metadata"] = data.pop("metadata")  # last, as it is by far the longest
    return (laid_out(data, json.dumps) + "\n").encode()
