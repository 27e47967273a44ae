"""Networks in neat-python's JSON export format."""

from graphlib import CycleError
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from arena import (
    ACTIVATIONS,
    AGGREGATIONS,
    MAX_LINKS,
    MAX_MODULES,
    MAX_NEURONS,
    MAX_NODES,
    STANDARD,
    Network,
    Node,
    Origin,
    Outputs,
    Sensors,
    choice,
    format_up_to,
)
from neuroevo.genomes.genome import firing_order
from neuroevo.storage.documents import Document
from neuroevo.storage.text import MAX_NETWORK_BYTES

FORMAT = 3


def _check_built_in(custom: bool) -> bool:
    if custom:  # it may well have the name of a built-in one
        raise ValueError("is a custom function, whose code the file lacks. Use neat-python's built-in ones")
    return custom


class _Exported(BaseModel):
    """Other programs write these files too, so keys that we do not use are let through."""

    model_config = ConfigDict(allow_inf_nan=False)


class _Function(_Exported):
    custom: Annotated[bool, AfterValidator(_check_built_in)] = False


class _Activation(_Function):
    name: Annotated[str, choice("activation", ACTIVATIONS)]


class _Aggregation(_Function):
    name: Annotated[str, choice("aggregation", (*AGGREGATIONS, "none"))]


class _Node(_Exported):
    id: int
    activation: _Activation
    aggregation: _Aggregation
    bias: float
    response: float


class _Connection(_Exported):
    source: Annotated[int, Field(alias="from")]
    to: int
    weight: float
    enabled: bool = True


class _Topology(_Exported):
    input_keys: list[int]
    output_keys: list[int]


class _Metadata(_Exported):
    format: Annotated[int, format_up_to(FORMAT)] = FORMAT
    origin: Origin | None = None
    sensors: Sensors = Sensors()
    inputs: list[str] | None = None
    outputs: Outputs = STANDARD
    modules: Annotated[int, Field(ge=1, le=MAX_MODULES)] = 1


class _NetworkFile(_Exported):
    metadata: _Metadata = _Metadata()
    network_type: Literal["feedforward", "recurrent"]
    topology: _Topology
    nodes: Annotated[list[_Node], Field(max_length=MAX_NEURONS - 1)]
    connections: Annotated[list[_Connection], Field(max_length=MAX_LINKS)]


def read_network(path: Path) -> Network:
    return network_in(Document.from_json(path, MAX_NETWORK_BYTES))


def network_in(document: Document) -> Network:
    if "network_type" not in document.data:
        advice = "Name a file that neat.export or `neuroevo export` wrote"
        raise document.error((), f"is not a network, as it has no network_type. {advice}")
    file = document.validate(_NetworkFile)
    _check_fit(document, file.metadata, file.topology)
    inputs = len(file.topology.input_keys)
    links: dict[int, list[tuple[int, float]]] = {}
    for index, node in enumerate(file.nodes):
        if node.id < 0:
            continue
        if node.id in links or node.aggregation.name == "none" or len(links) == MAX_NODES:
            problem = "each node needs an id of its own and an aggregation"
            raise document.error(("nodes", index), f"{problem}, and the limit is {MAX_NODES} nodes")
        links[node.id] = []
    for index, link in enumerate(file.connections):
        if link.to not in links or link.source < -inputs:
            raise document.error(("connections", index), "joins a node that is not in the file. Remove it")
        if link.enabled:
            links[link.to].append((link.source, link.weight))
    nodes = {
        node.id: Node(
            node.id, node.activation.name, node.aggregation.name, node.bias, node.response, tuple(to)
        )
        for node in file.nodes
        if (to := links.get(node.id)) is not None
    }

    recurrent = file.network_type == "recurrent"
    # The inputs are left out, or they would change the nodes' order, and with it the rounding of the sums.
    sources = {
        key: [source for source, _ in node.links if source >= 0 and not recurrent]
        for key, node in nodes.items()
    }
    try:
        order = firing_order(sources)
    except CycleError:
        raise document.error(
            ("network_type",), "the links form a loop, so it should be 'recurrent'"
        ) from None
    ordered = tuple(nodes[key] for key in order)
    about = file.metadata
    return Network(about.sensors, recurrent, ordered, about.origin, about.outputs, about.modules)


def _check_fit(document: Document, metadata: _Metadata, topology: _Topology) -> None:
    inputs, outputs = len(metadata.sensors.names), len(metadata.outputs) * metadata.modules
    found = len(topology.input_keys), len(topology.output_keys)
    if found != (inputs, outputs) and not metadata.model_fields_set & {"sensors", "outputs"}:
        problem = f"a bot needs {inputs} inputs and {outputs} outputs, not {found[0]} and {found[1]}"
        advice = f"Evolve it with num_inputs = {inputs} and num_outputs = {outputs}"
        raise document.error(("topology",), f"{problem}. {advice}")
    if topology.input_keys != [-1 - index for index in range(inputs)]:
        raise document.error(("topology", "input_keys"), f"should be -1 to -{inputs}, one for each sensor")
    if metadata.inputs not in (None, metadata.sensors.names):
        problem = "are not those of its sensors. Put them back, or remove them"
        raise document.error(("metadata", "inputs"), problem)
    if topology.output_keys != list(range(outputs)):
        problem = f"should be 0 to {outputs - 1}, for {', '.join(metadata.outputs)}"
        raise document.error(("topology", "output_keys"), problem)


def network_json(network: Network) -> dict[str, Any]:
    """What `neat.export` would write, less its timestamp, with the sensors in the metadata."""
    names, outputs = network.sensors.names, len(network.output_names)
    inputs = [Node(-1 - index, "identity", "none", 0.0, 1.0, ()) for index in range(len(names))]
    return {
        "format_version": "1.0",
        "network_type": "recurrent" if network.recurrent else "feedforward",
        "metadata": {
            "format": FORMAT,
            "origin": network.origin and network.origin.model_dump(mode="json"),
            "sensors": network.sensors.model_dump(mode="json"),
            "inputs": names,
            "outputs": list(network.outputs),
            "modules": network.modules,
        },
        "topology": {
            "num_inputs": len(inputs),
            "num_outputs": outputs,
            "input_keys": [node.key for node in inputs],
            "output_keys": list(range(outputs)),
        },
        "nodes": [
            {
                "id": node.key,
                "type": "input" if node.key < 0 else "output" if node.key < outputs else "hidden",
                "activation": {"name": node.activation, "custom": False},
                "aggregation": {"name": node.aggregation, "custom": False},
                "bias": node.bias,
                "response": node.response,
            }
            for node in (*network.nodes, *inputs)
        ],
        "connections": [
            {"from": source, "to": node.key, "weight": weight, "enabled": True}
            for node in network.nodes
            for source, weight in node.links
        ],
    }
