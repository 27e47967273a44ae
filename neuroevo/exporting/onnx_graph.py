"""An ONNX graph under construction, and each of the engine's activations and aggregations in it."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from onnx import NodeProto, TensorProto, helper, numpy_helper

OPSET, IR_VERSION = 13, 7  # both of 2020, as the runtimes in game engines lag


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


def _steep(g: Graph, z: str) -> str:
    return g("Clip", g("Mul", z, 5), -60, 60)


def _square(g: Graph, z: str) -> str:
    return g("Mul", z, z)


def _elu(g: Graph, z: str, scale: float) -> str:
    return g("Add", g("Relu", z), g("Mul", g("Sub", g("Exp", g("Min", z, 0)), 1), scale))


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


# Built from arithmetic where ONNX's own operator is missing from some runtimes, or is coarse near 0.
ACTIVATIONS: dict[str, Callable[[Graph, str], str]] = {
    "tanh": lambda g, z: g("Tanh", g("Mul", z, 2.5)),
    "sigmoid": lambda g, z: g("Div", 1, g("Add", g("Exp", g("Neg", _steep(g, z))), 1)),
    "relu": lambda g, z: g("Relu", z),
    "identity": lambda g, z: z,
    "clamped": lambda g, z: g("Clip", z, -1, 1),
    "sin": lambda g, z: g("Sin", _steep(g, z)),
    "gauss": lambda g, z: g("Exp", g("Mul", _square(g, g("Clip", z, -3.4, 3.4)), -5)),
    "elu": lambda g, z: _elu(g, z, 1),
    "lelu": lambda g, z: g("Max", z, g("Mul", z, 0.005)),
    "selu": lambda g, z: g("Mul", _elu(g, z, 1.6732632423543772), 1.0507009873554805),
    "softplus": lambda g, z: g("Mul", g("Log", g("Add", g("Exp", _steep(g, z)), 1)), 0.2),
    "abs": lambda g, z: g("Abs", z),
    "hat": lambda g, z: g("Relu", g("Sub", 1, g("Abs", z))),
    "square": _square,
    "cube": lambda g, z: g("Mul", _square(g, z), z),
    "exp": lambda g, z: g("Exp", g("Clip", z, -60, 60)),
    "log": lambda g, z: g("Log", g("Max", z, 1e-7)),
    "inv": lambda g, z: g("Where", g("Equal", z, 0), 0, g("Div", 1, z)),
}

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
