"""An ONNX model, with the guide and the examples in its metadata."""

import ast
import itertools
from collections import defaultdict
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from onnx import ModelProto, NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper
from onnx.reference import ReferenceEvaluator

from arena import Network, Node
from neuroevo import __version__
from neuroevo.exports.examples import Life
from neuroevo.exports.guide import ACTIVATIONS

OPSET, IR_VERSION = 13, 7  # both of 2020, as the runtimes in game engines lag
_OPERATORS = {"Mult": "Mul", "Gt": "Greater", "Eq": "Equal"}  # those that ONNX names otherwise than Python
_REDUCTIONS = {"product": "ReduceProd", "max": "ReduceMax", "min": "ReduceMin"}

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


def _aggregated(g: Graph, aggregation: str, signals: str, count: int) -> str:
    """Turns [batch, nodes, count] signals into [batch, nodes]."""
    match aggregation:
        case "sum":
            return g("ReduceSum", signals, g.integers([2]), keepdims=0)
        case "mean":
            return g("Div", _aggregated(g, "sum", signals, count), count)
        case "maxabs":
            place = g("ArgMax", g("Abs", signals), axis=2)  # the first of equals, as in the engine
            return _aggregated(g, "sum", g("GatherElements", signals, place, axis=2), 1)
        case "median":
            ranked = g("TopK", signals, g.integers([count]), axis=2)
            middle = g("Gather", ranked, g.integers([(count - 1) // 2, count // 2]), axis=2)
            return _aggregated(g, "mean", middle, 2)
    return g(_REDUCTIONS[aggregation], signals, axes=[2], keepdims=0)


def model_of(network: Network, metadata: dict[str, str], double: bool) -> ModelProto:
    graph = Graph(np.float64 if double else np.float32)
    kind = helper.np_dtype_to_tensor_dtype(np.dtype(graph.number))

    def rows(name: str, width: int) -> ValueInfoProto:
        return helper.make_tensor_value_info(name, kind, ["batch", width])

    inputs = [rows("inputs", len(network.sensors.names))]
    outputs = [rows("outputs", len(network.output_names))]
    if network.recurrent:
        width = max(len(network.nodes), 1)  # runtimes refuse a tensor of no width
        inputs.append(rows("state", width))
        outputs.append(rows("next_state", width))
    _compute(graph, network)
    model = helper.make_model(
        helper.make_graph(graph.nodes, "network", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", OPSET)],
        ir_version=IR_VERSION,
        producer_name="neuroevo",
        producer_version=__version__,
        doc_string=_ABOUT + (_ABOUT_STATE if network.recurrent else ""),
    )
    helper.set_model_props(model, metadata)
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


def _compute(graph: Graph, network: Network) -> None:
    """`values` gains columns with each layer. Its first is always 0, and stands for any missing node."""
    zero = graph("Mul", graph.columns("inputs", [0]), 0)
    values = graph("Concat", zero, "inputs", *(["state"] if network.recurrent else []), axis=1)
    keys = list(network.slots)[: None if network.recurrent else len(network.sensors.names)]
    columns = defaultdict(int, {key: column for column, key in enumerate(keys, start=1)})
    free = itertools.count(1 + len(keys))
    for batches in _layers(network):
        values = graph("Concat", values, *(_fire(graph, values, columns, each) for each in batches), axis=1)
        # A recurrent node's new value takes over from its old one.
        columns |= {node.key: next(free) for batch in batches for node in batch}
    graph.name(graph.columns(values, [columns[key] for key in range(len(network.output_names))]), "outputs")
    if network.recurrent:
        graph.name(graph.columns(values, [columns[node.key] for node in network.nodes] or [0]), "next_state")


def _layers(network: Network) -> list[list[list[Node]]]:
    """A layer reads only what was there before it. Its nodes come in batches that share their operators."""
    depths: dict[int, int] = {}
    layers: dict[int, dict[tuple[str, str, int], list[Node]]] = defaultdict(dict)
    for node in network.nodes:
        below = [] if network.recurrent else [depths.get(source, 0) for source, _ in node.links]
        depths[node.key] = depth = 1 + max(below, default=0)
        if not node.links:
            bias = node.bias + (node.response if node.aggregation == "product" else 0)
            node = node._replace(aggregation="sum", bias=bias)
        width = 0 if node.aggregation == "sum" else len(node.links)  # only a sum can be padded
        layers[depth].setdefault((node.activation, node.aggregation, width), []).append(node)
    return [list(layers[depth].values()) for depth in sorted(layers)]


def _fire(graph: Graph, values: str, columns: dict[int, int], nodes: list[Node]) -> str:
    """Links are gathered: through a matrix's zeros, one node that overflowed would spoil all the others."""
    count = max(1, *(len(node.links) for node in nodes))
    sources, weights = np.zeros((len(nodes), count), int), np.zeros((len(nodes), count))
    for row, node in enumerate(nodes):
        for place, (source, weight) in enumerate(node.links):
            sources[row, place], weights[row, place] = columns[source], weight
    signals = graph("Mul", graph.columns(values, sources), graph.numbers(weights))
    total = _aggregated(graph, nodes[0].aggregation, signals, count)
    scaled = graph("Mul", total, graph.numbers([node.response for node in nodes]))
    z = graph("Add", scaled, graph.numbers([node.bias for node in nodes]))
    return _translated(graph, ast.parse(ACTIVATIONS[nodes[0].activation], mode="eval").body, z)
