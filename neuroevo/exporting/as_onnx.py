"""An ONNX model, with the guide and the examples in its metadata."""

import json
from collections import defaultdict
from typing import Any

import numpy as np
from onnx import ModelProto, ValueInfoProto, helper
from onnx.reference import ReferenceEvaluator

from arena import Network, Node
from neuroevo.exporting.examples import Life
from neuroevo.exporting.literals import laid_out
from neuroevo.exporting.onnx_graph import ACTIVATIONS, AGGREGATIONS, IR_VERSION, OPSET, Graph
from neuroevo.exporting.output_formulas import output_keys

TOLERANCE = 1e-3  # of float32 on the examples; relative, for an output beyond 1
_ABOUT = (
    "A bot's network, exported by neuroevo, with a row for each agent. The metadata `neuroevo` gives the "
    "order and meaning of `inputs` and `outputs`, and `examples` holds decisions to check against."
)
_ABOUT_STATE = " Give `state` as zeros at each spawn, and after that as the last `next_state`."


def as_onnx(network: Network, guide: dict[str, Any], examples: list[Life], double: bool) -> ModelProto:
    graph = Graph(np.float64 if double else np.float32)
    kind = helper.np_dtype_to_tensor_dtype(np.dtype(graph.number))

    def rows(name: str, width: int) -> ValueInfoProto:
        return helper.make_tensor_value_info(name, kind, ["batch", width])

    inputs = [rows("inputs", len(network.sensors.names))]
    outputs = [rows("outputs", len(output_keys(network)))]
    if network.recurrent:
        width = len(_state_keys(network))
        inputs.append(rows("state", width))
        outputs.append(rows("next_state", width))
    _compute(graph, network)
    model = helper.make_model(
        helper.make_graph(graph.nodes, "network", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", OPSET)],
        ir_version=IR_VERSION,
        producer_name="neuroevo",
        producer_version=guide["version"],
        doc_string=_ABOUT + (_ABOUT_STATE if network.recurrent else ""),
    )
    helper.set_model_props(model, {"neuroevo": laid_out(guide, json.dumps), "examples": json.dumps(examples)})
    return model


def worst_error(model: ModelProto, examples: list[Life]) -> float:
    """How far rounding takes the model from the engine, on the examples."""
    evaluator, errors = ReferenceEvaluator(model), [0.0]
    types = {each.name: each.type.tensor_type for each in model.graph.input}
    number = helper.tensor_dtype_to_np_dtype(types["inputs"].elem_type)
    for life in examples:
        feeds = {name: np.zeros((1, each.shape.dim[1].dim_value), number) for name, each in types.items()}
        for decision in life:
            feeds["inputs"][0], recorded = decision["inputs"], np.array(decision["outputs"])
            with np.errstate(all="ignore"):
                found, *state = map(np.asarray, evaluator.run(None, feeds))
            if state:
                feeds["state"] = state[0]
            errors.append(np.max(np.abs(found - recorded) / np.maximum(np.abs(recorded), 1)))
    return float(np.nan_to_num(np.max(errors), nan=np.inf, posinf=np.inf))


def _state_keys(network: Network) -> list[int | None]:
    """Runtimes refuse a tensor of no width, so a network without nodes keeps one 0."""
    return [node.key for node in network.nodes] or [None]


def _compute(graph: Graph, network: Network) -> None:
    """`values` has a column for each of `keys`, and gains more with each layer. None's is always 0."""
    zero = graph("Mul", graph.columns("inputs", [0]), 0)
    keys: list[int | None] = [None, *range(-1, -1 - len(network.sensors.names), -1)]
    keys += _state_keys(network) if network.recurrent else []
    values = graph("Concat", zero, "inputs", *(["state"] if network.recurrent else []), axis=1)
    columns = defaultdict(int, {key: column for column, key in enumerate(keys) if key is not None})
    for layer in _layers(network):
        batches = _batches(layer)
        values = graph("Concat", values, *(_fire(graph, values, columns, each) for each in batches), axis=1)
        for node in (node for batch in batches for node in batch):
            columns[node.key] = len(keys)  # a recurrent node's new value takes over from its old one
            keys.append(node.key)
    graph.name(graph.columns(values, [columns[key] for key in output_keys(network).values()]), "outputs")
    if network.recurrent:
        state = [0 if key is None else columns[key] for key in _state_keys(network)]
        graph.name(graph.columns(values, state), "next_state")


def _layers(network: Network) -> list[list[Node]]:
    """The nodes of a layer read only what was there before it."""
    depths: dict[int, int] = {}
    layers: dict[int, list[Node]] = defaultdict(list)
    for node in network.nodes:
        below = [] if network.recurrent else [depths.get(source, 0) for source, _ in node.links]
        depths[node.key] = 1 + max(below, default=0)
        layers[depths[node.key]].append(node)
    return [layers[depth] for depth in sorted(layers)]


def _batches(layer: list[Node]) -> list[list[Node]]:
    """Nodes that can share their operators. Only a sum can be padded to the length of another."""
    batches: dict[tuple[str, str, int], list[Node]] = defaultdict(list)
    for node in layer:
        if not node.links:
            bias = node.bias + (node.response if node.aggregation == "product" else 0)
            node = node._replace(aggregation="sum", bias=bias)
        batches[
            node.activation, node.aggregation, 0 if node.aggregation == "sum" else len(node.links)
        ].append(node)
    return list(batches.values())


def _fire(graph: Graph, values: str, columns: dict[int, int], nodes: list[Node]) -> str:
    """Links are gathered: through a matrix's zeros, one node that overflowed would spoil all the others."""
    count = max(1, *(len(node.links) for node in nodes))
    sources, weights = np.zeros((len(nodes), count), int), np.zeros((len(nodes), count))
    for row, node in enumerate(nodes):
        for place, (source, weight) in enumerate(node.links):
            sources[row, place], weights[row, place] = columns[source], weight
    signals = graph("Mul", graph.columns(values, sources), graph.numbers(weights))
    total = AGGREGATIONS[nodes[0].aggregation](graph, signals, count)
    scaled = graph("Mul", total, graph.numbers([node.response for node in nodes]))
    z = graph("Add", scaled, graph.numbers([node.bias for node in nodes]))
    return ACTIVATIONS[nodes[0].activation](graph, z)
