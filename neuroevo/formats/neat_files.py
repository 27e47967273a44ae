"""Knowing neat-python's own files, which people name where one of ours belongs. None is ever unpickled."""

import re
from contextlib import suppress

from neuroevo.formats.compression import GZIP_MARK, inflate

_PICKLE = re.compile(rb"\x80[\x02-\x05]|[(\]}a-z\d\n\0]{0,20}ccopy_?reg\n_reconstructor\n")
_SECTION = re.compile(r"(?im)^[ \t]*\[(?:NEAT|DefaultGenome)\]")
_EXPORT = (
    "export the network as JSON, and name that file as a bot: from neat.export import export_network_json; "
    'export_network_json(neat.nn.FeedForwardNetwork.create(genome, config), "network.json")'
)

PICKLE_ADVICE = (
    "is a Python pickle, such as a genome or a checkpoint of neat-python. Opening one can run code, so it is "
    f"not read. Load it in the program that saved it, {_EXPORT}"
)
CONFIG_ADVICE = (
    "is a neat-python INI configuration, which holds no network and no experiment. `neuroevo init` writes an "
    f"experiment in TOML. To use what you evolved with it, {_EXPORT}"
)


def is_pickle(data: bytes) -> bool:
    """The start of a file is enough. A checkpoint is gzipped."""
    with suppress(ValueError):
        data = inflate(data, 64) if data.startswith(GZIP_MARK) else data
    return _PICKLE.match(data) is not None


def is_config(text: str) -> bool:
    return _SECTION.search(text) is not None
