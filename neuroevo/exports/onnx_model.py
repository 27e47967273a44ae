"""An ONNX model, with the guide and the examples in its metadata."""

import ast
import json
from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from onnx import ModelProto, NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper
from onnx.reference import ReferenceEvaluator

from arena import Network, Node
from neuroevo.exports.examples import Life
from neuroevo.exports.guide import ACTIVATIONS, laid_out

OPSET, IR_VERSION = 13, 7  # both of 2020, as the runtimes in game engines lag
_OPERATORS = {"Mult": "Mul", "Gt": "Greater", "Eq": "Equal"}  # those that ONNX names otherwise than Python

TOLERANCE = 1e-3  # of float32 on the examples; relative, for an output beyond 1
_ABOUT = (
    "A bot's network, exported by neuroevo, with a row for each agent. The metadata `neuroevo` gives the "
    "order and meaning of `inputs` and `outputs`, and `examples` holds decisions to check against."
)
_ABOUT_STATE = " Give `state` as zeros at each spawn, and after that as the last `next_state`."


class Graph:
    """A tensor is known by its name."""

    def __init__(self, number: type[np.floating[Any]]) -> None:
        self.number = number
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def __call__(self, operator: str, *operands: str | float, **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self.numbers(each) for each in operands]
        result = f"{operator.lower()}_{len(self.nodes)}"
        results = [result, f"{result}_places"] if operator == "TopK" else [result]
        self.nodes.append(helper.make_node(operator, names, results, result, **attributes))
        return result

    def name(self, tensor: str, name: str) -> None:
        self.nodes.append(helper.make_node("Identity", [tensor], [name], name))

    def numbers(self, values: ArrayLike) -> str:
        with np.errstate(over="ignore"):  # the export's own check reports what does not fit
            return self._constant(np.array(values, self.number))

    def integers(self, values: ArrayLike) -> str:
        return self._constant(np.array(values, np.int64))

    def columns(self, tensor: str, places: ArrayLike) -> str:
        return self("Gather", tensor, self.integers(places), axis=1)

    def _constant(self, array: Any) -> str:
        self.constants.append(numpy_helper.from_array(array, f"constant_{len(self.constants)}"))
        return self.constants[-1].name


def _translated(g: Graph, formula: ast.expr, z: str) -> str:
    """An activation's formula, as operators."""

    def applied(operator: str, *parts: ast.expr) -> str:
        return g(operator, *(_translated(g, part, z) for part in parts))

    match formula:
        case ast.Constant(int(number) | float(number)):
            return g.numbers(number)
        case ast.Name("z"):
            return z
        case ast.Call(ast.Name(function), arguments):
            return applied(function.title(), *arguments)
        case ast.UnaryOp(ast.USub(), operand):
            return applied("Neg", operand)
        case ast.BinOp(left, operator, right) | ast.Compare(left, [operator], [right]):
            return applied(_OPERATORS.get(name := type(operator).__name__, name), left, right)
        case ast.IfExp(test, body, otherwise):
            return applied("Where", test, body, otherwise)
    raise NotImplementedError(ast.unparse(formula))


def _sum(g: Graph, signals: str, count: int) -> str:
    return g("ReduceSum", signals, g.integers([2]), keepdims=0)


def _largest_in_size(g: Graph, signals: str, count: int) -> str:
    place = g("ArgMax", g("Abs", signals), axis=2)  # the first of equals, as in the engine
    return _sum(g, g("GatherElements", signals, place, axis=2), 1)


def _median(g: Graph, signals: str, count: int) -> str:
    ranked = g("TopK", signals, g.integers([count]), axis=2)
    middle = g("Gather", ranked, g.integers([(count - 1) // 2, count // 2]), axis=2)
    return g("Div", _sum(g, middle, 2), 2)


def _reduction(operator: str) -> Callable[[Graph, str, int], str]:
    return lambda g, signals, count: g(operator, signals, axes=[2], keepdims=0)


# Each turns [batch, nodes, count] signals into [batch, nodes].
AGGREGATIONS: dict[str, Callable[[Graph, str, int], str]] = {
    "sum": _sum,
    "mean": lambda g, signals, count: g("Div", _sum(g, signals, count), count),
    "product": _reduction("ReduceProd"),
    "max": _reduction("ReduceMax"),
    "min": _reduction("ReduceMin"),
    "maxabs": _largest_in_size,
    "median": _median,
}


def as_onnx(network: Network, guide: dict[str, Any], examples: list[Life], double: bool) -> ModelProto:
    graph = Graph(np.float64 if double else np.float32)
    kind = helper.np_dtype_to_tensor_dtype(np.dtype(graph.number))

    def rows(name: str, width: int) -> ValueInfoProto:
        return helper.make_tensor_value_info(name, kind, ["batch", width])

    inputs = [rows("inputs", len(network.sensors.names))]
    outputs = [rows("outputs", len(network.output_names))]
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
    graph.name(graph.columns(values, [columns[key] for key in range(len(network.output_names))]), "outputs")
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
        width = 0 if node.aggregation == "sum" else len(node.links)
        batches[node.activation, node.aggregation, width].append(node)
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
    return _translated(graph, ast.parse(ACTIVATIONS[nodes[0].activation], mode="eval").body, z)
