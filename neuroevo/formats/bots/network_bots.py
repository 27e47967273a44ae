"""A network in neat-python's JSON, read as a whole bot."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel

from arena import STANDARD, Bot, Sensors, format_up_to
from neuroevo.formats.bots.bot_file import Assembly, BotFile
from neuroevo.formats.bots.network_file import MAX_NETWORK_BYTES, read_network
from neuroevo.formats.documents import Document

GUIDE_FORMAT = 1


class _Guide(BaseModel):
    """What `neuroevo export` adds. Its other keys are for people."""

    format: Annotated[int, format_up_to(GUIDE_FORMAT)]
    bot: BotFile


class _Metadata(BaseModel):
    sensors: Any = None
    outputs: Any = None
    neuroevo: _Guide | None = None


class _Topology(BaseModel):
    input_keys: list[int]
    output_keys: list[int]


class _File(BaseModel):
    metadata: _Metadata = _Metadata()
    topology: _Topology


def is_network_file(path: Path) -> bool:
    return path.name.lower().endswith((".json", ".json.gz"))


def read_network_bot(path: Path, template: Bot) -> Bot:
    """It has the rules of `template`, unless it is an export of ours, which brings its own."""
    document = Document.from_json(path, MAX_NETWORK_BYTES)
    if "network_type" not in document.data:
        advice = "Name a file that neat.export or `neuroevo export` wrote"
        raise document.error((), f"is not a network, as it has no network_type. {advice}")
    file = document.validate(_File)
    _check_fit(document, file)
    network = read_network(path)
    if guide := file.metadata.neuroevo:
        assembly = Assembly(document, ("metadata", "neuroevo", "bot"), path, _no_relatives)
        return replace(assembly.bot(guide.bot), network=network)
    description = f"The network in {path.name}, with the rules of {template.name}."
    return replace(template, name=path.stem, description=description, network=network)


def _check_fit(document: Document, file: _File) -> None:
    """The mistakes of a network that was evolved elsewhere."""
    found = len(file.topology.input_keys), len(file.topology.output_keys)
    inputs, outputs = len(Sensors().names), len(STANDARD)
    described = file.metadata.sensors is not None or file.metadata.outputs is not None
    if not described and found != (inputs, outputs):
        raise document.error(
            ("topology",),
            f"a bot needs {inputs} inputs and {outputs} outputs, not {found[0]} and {found[1]}. "
            f"Evolve it with num_inputs = {inputs} and num_outputs = {outputs}",
        )


def _no_relatives(name: str) -> Bot:
    raise LookupError("an export stands alone, and cannot name another bot. Remove this")
