"""The outlines of Tiled's shapes, in pixels."""

import math
from typing import NamedTuple

import numpy as np

from arena import Floats, cos, sin
from neuroevo.formats.levels.drawing import SQUARE
from neuroevo.formats.levels.nodes import Node

ELLIPSE_SIDES = 24

_ANGLES = [2 * math.pi * side / ELLIPSE_SIDES for side in range(ELLIPSE_SIDES)]
_CIRCLE = np.array([(1 + cos(angle), 1 + sin(angle)) for angle in _ANGLES]) / 2


class Outline(NamedTuple):
    points: Floats
    closed: bool


def outline_of(node: Node) -> Outline:
    """Of an object that is no tile."""
    size, closed = np.array([node.number("width"), node.number("height")]), False
    if "polygon" in node.values or "polyline" in node.values:
        points = _points(node, "polygon" if "polygon" in node.values else "polyline")
        closed = "polygon" in node.values and len(points) > 2
    elif node.values.get("point") or node.values.get("text") or not size.any():
        points = np.zeros((1, 2))
    elif not size.all():
        points = SQUARE[::2] * size
    elif node.values.get("capsule"):
        points, closed = _capsule(size), True
    else:
        points, closed = (_CIRCLE if node.values.get("ellipse") else SQUARE) * size, True
    return Outline(placed(points, node), closed)


def placed(points: Floats, node: Node) -> Floats:
    """Turned and moved as the object is."""
    angle = math.radians(math.remainder(node.number("rotation"), 360))
    x, y = points.T
    turned = np.column_stack([x * cos(angle) - y * sin(angle), x * sin(angle) + y * cos(angle)])
    return np.asarray(turned + np.array([node.number("x"), node.number("y")]))


def _capsule(size: Floats) -> Floats:
    """A circle, with each quarter pushed into its own corner of the box."""
    quarter, across = ELLIPSE_SIDES // 4, size.min()
    arcs = (
        _CIRCLE[np.arange(turn * quarter, (turn + 1) * quarter + 1) % ELLIPSE_SIDES] * across
        + SQUARE[(turn + 2) % 4] * (size - across)
        for turn in range(4)
    )
    return np.concatenate(list(arcs))


def _points(node: Node, key: str) -> Floats:
    given = node.values[key]
    try:
        pairs = (
            [pair.split(",") for pair in given.split()]
            if isinstance(given, str)
            else [(each["x"], each["y"]) for each in given]
        )
        points = np.array(pairs, float)
    except (ValueError, TypeError, KeyError, OverflowError):
        points = np.empty(0)
    if points.shape[1:] != (2,) or not (np.abs(points) < 1e9).all():
        raise node.error(f"its {key} should be a list of x,y points")
    return points
