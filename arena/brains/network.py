"""Networks, stored in neat-python's JSON export format and compiled to arrays."""

from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from numpy.typing import NDArray
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from arena.brains.bundling import bundled
from arena.brains.neurons import ACTIVATIONS, AGGREGATIONS, IDENTITY, SUM
from arena.brains.outputs import MAX_MODULES, NAMES, STANDARD, Outputs
from arena.brains.sensor_choice import Sensors
from arena.compiled.records import array_of
from arena.inputs import Document, Settings, choice, format_up_to
from arena.state.brain import MAX_NEURONS, Neuron, Synapse

FORMAT = 1
MAX_NODES = 800  # leaves room in MAX_NEURONS for the most inputs that `Sensors` allows
MAX_LINKS = 20_000
MAX_FILE_BYTES = 8_000_000


class Node(NamedTuple):
    key: int
    activation: str
    aggregation: str
    bias: float
    response: float
    links: tuple[tuple[int, float], ...]  # (source key, weight)


class Origin(Settings):
    """How an evolved network was made."""

    command: str  # makes it again
    genome: int
    rules_version: int
    rules: dict[str, Any]  # those that differed from the standard ones


@dataclass(frozen=True)
class Network:
    """As in neat-python, the inputs have the keys -1, -2, ... and the outputs 0, 1, ..."""

    sensors: Sensors
    recurrent: bool
    nodes: tuple[Node, ...]  # unless it is recurrent, each comes after its sources
    origin: Origin | None = None
    outputs: tuple[str, ...] = STANDARD  # of each module, one module after another
    modules: int = 1

    @property
    def output_names(self) -> list[str]:
        """By key."""
        suffixes = [f"_{module + 1}" for module in range(self.modules)] if self.modules > 1 else [""]
        return [name + suffix for suffix in suffixes for name in self.outputs]

    @property
    def slots(self) -> dict[int, int]:
        """Each key's place in `Mind.activity`: the inputs, then the nodes."""
        keys = [*range(-1, -1 - len(self.sensors.names), -1), *(node.key for node in self.nodes)]
        return {key: slot for slot, key in enumerate(keys)}

    def tables(self) -> dict[str, NDArray[Any]]:
        """The arrays that a `Brain` record needs to run this network."""
        slots = self.slots
        silent = len(slots)  # stands for every node that is named but never computed
        if silent >= MAX_NEURONS:
            raise ValueError(f"a network can have at most {MAX_NEURONS - 1} inputs and nodes")
        neurons: list[Any] = []
        synapses: list[tuple[int, float]] = []
        for node in self.nodes:
            kinds = ACTIVATIONS.index(node.activation), AGGREGATIONS.index(node.aggregation)
            neurons.append(
                (*kinds, node.bias, node.response, (len(synapses), len(synapses) + len(node.links)))
            )
            synapses += [(slots.get(source, silent), weight) for source, weight in node.links]
        neurons.append((IDENTITY, SUM, 0.0, 0.0, (0, 0)))
        keys = [
            module * len(self.outputs) + self.outputs.index(name) if name in self.outputs else None
            for module in range(self.modules)
            for name in NAMES
        ]
        each, links = array_of(Neuron, neurons), array_of(Synapse, synapses)
        return bundled(each[:-1], links, len(self.sensors.names), self.recurrent) | {
            "neurons": each,
            "synapses": links,
            "outputs": array_of(int, [silent if key is None else slots.get(key, silent) for key in keys]),
        }

    def to_json(self) -> dict[str, Any]:
        """What `neat.export` would write, less its timestamp, with the sensors in the metadata."""
        names, outputs = self.sensors.names, len(self.output_names)
        inputs = [Node(-1 - index, "identity", "none", 0.0, 1.0, ()) for index in range(len(names))]
        return {
            "format_version": "1.0",
            "network_type": "recurrent" if self.recurrent else "feedforward",
            "metadata": {
                "format": FORMAT,
                "origin": self.origin and self.origin.model_dump(mode="json"),
                "sensors": self.sensors.model_dump(mode="json"),
                "inputs": names,
                "outputs": list(self.outputs),
                "modules": self.modules,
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
                for node in (*self.nodes, *inputs)
            ],
            "connections": [
                {"from": source, "to": node.key, "weight": weight, "enabled": True}
                for node in self.nodes
                for source, weight in node.links
            ],
        }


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
    document = Document.from_json(path, MAX_FILE_BYTES)
    file = document.validate(_NetworkFile)
    inputs = len(file.metadata.sensors.names)
    if file.topology.input_keys != [-1 - index for index in range(inputs)]:
        raise document.error(("topology", "input_keys"), f"should be -1 to -{inputs}, one for each sensor")
    if file.metadata.inputs not in (None, file.metadata.sensors.names):
        raise document.error(
            ("metadata", "inputs"), "are not those of its sensors. Put them back, or remove them"
        )
    names, modules = file.metadata.outputs, file.metadata.modules
    if file.topology.output_keys != list(range(len(names) * modules)):
        problem = f"should be 0 to {len(names) * modules - 1}, for {', '.join(names)}"
        raise document.error(("topology", "output_keys"), problem)

    links: dict[int, list[tuple[int, float]]] = {}
    for index, node in enumerate(file.nodes):
        if node.id >= 0 and (node.id in links or node.aggregation.name == "none" or len(links) == MAX_NODES):
            problem = (
                f"each node needs an id of its own and an aggregation, and the limit is {MAX_NODES} nodes"
            )
            raise document.error(("nodes", index), problem)
        if node.id >= 0:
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
    sources = {key: [] if recurrent else [source for source, _ in node.links] for key, node in nodes.items()}
    try:
        order = [key for key in TopologicalSorter(sources).static_order() if key in nodes]
    except CycleError:
        raise document.error(
            ("network_type",), "the links form a loop, so it should be 'recurrent'"
        ) from None
    return Network(
        file.metadata.sensors,
        recurrent,
        tuple(nodes[key] for key in order),
        file.metadata.origin,
        names,
        modules,
    )
