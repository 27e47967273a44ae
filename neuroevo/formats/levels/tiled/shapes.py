"""The outlines of Tiled's objects."""

import math
import os
from pathlib import Path

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from arena import SNAP, Floats, cos, polygons_of, sin, snapped
from neuroevo.formats.levels.limits import check_polygons
from neuroevo.formats.levels.tiled.parsing import Node, read_tree
from neuroevo.formats.levels.tiled.tiles import TILE_BITS

ELLIPSE_SIDES = 24
LINE_THICKNESS = 16  # units
MAX_TEMPLATES = 256
MAX_TEMPLATE_BYTES = 1_000_000

_SQUARE = np.array([(0.0, 0.0), (1, 0), (1, 1), (0, 1)])
_ANGLES = [2 * math.pi * side / ELLIPSE_SIDES for side in range(ELLIPSE_SIDES)]
_CIRCLE = np.array([(1 + cos(angle), 1 + sin(angle)) for angle in _ANGLES]) / 2


class Objects:
    """Reads the objects of one map."""

    def __init__(self, tree: Node, folder: Path) -> None:
        self._folder = folder
        self._tile = np.array([tree.count("tilewidth"), tree.count("tileheight")])
        self._templates: dict[str, Node | None] = {}
        tilesets = sorted(
            (each.number("firstgid"), each.text("objectalignment")) for each in tree.children("tilesets")
        )
        self._first_tiles = np.array([first for first, _ in tilesets])
        self._alignments = ["", *(alignment for _, alignment in tilesets)]

    def with_template(self, node: Node) -> Node | None:
        """The object with all that it inherits, or None if its template is missing."""
        if not (name := node.text("template")):
            return node
        if name not in self._templates:
            if len(self._templates) == MAX_TEMPLATES:
                raise node.error(
                    f"the map uses more than {MAX_TEMPLATES} templates, which is the limit", "Detach some"
                )
            path = self._folder / name.replace("\\", "/")
            found = os.path.isfile(path)  # noqa: PTH113 (unlike `Path.is_file`, it takes any name)
            self._templates[name] = read_tree(path, MAX_TEMPLATE_BYTES) if found else None
        if (template := self._templates[name]) is None:
            return None
        if not isinstance(inherited := template.values.get("object"), dict):
            raise template.error("is not a Tiled template")
        return Node(inherited | node.values, node.place)

    def outline(self, node: Node) -> tuple[Floats, bool]:
        """The object's points, counted in tiles, and whether they enclose an area."""
        size, closed = np.array([node.number("width"), node.number("height")]), False
        if "polygon" in node.values or "polyline" in node.values:
            points = _points(node, "polygon" if "polygon" in node.values else "polyline")
            closed = "polygon" in node.values and len(points) > 2
        elif "gid" in node.values:
            points, closed = (_SQUARE - self._anchor(node)) * np.where(size, size, self._tile), True
        elif node.values.get("point") or node.values.get("text") or not size.any():
            points = np.zeros((1, 2))
        elif size.all():
            points, closed = (_CIRCLE if node.values.get("ellipse") else _SQUARE) * size, True
        else:
            points = _SQUARE[::2] * size
        angle = math.radians(math.remainder(node.number("rotation"), 360))
        x, y = points.T
        turned = np.column_stack([x * cos(angle) - y * sin(angle), x * sin(angle) + y * cos(angle)])
        return (turned + np.array([node.number("x"), node.number("y")])) / self._tile, closed

    def _anchor(self, node: Node) -> tuple[float, float]:
        """Which point of a tile object its position gives: the bottom left, unless its tileset says."""
        name = self._alignments[
            np.searchsorted(self._first_tiles, int(node.number("gid")) & TILE_BITS, "right")
        ]
        if name in ("", "unspecified"):
            return 0, 1
        return 0 if "left" in name else 1 if "right" in name else 0.5, (
            0 if "top" in name else 1 if "bottom" in name else 0.5
        )


def solids(place: str, outlines: list[tuple[Floats, bool]], frame: BaseGeometry) -> list[shapely.Polygon]:
    """Outlines in units, as valid polygons within the frame. Lines get a thickness, and points vanish."""
    drawn = [(snapped(points), closed) for points, closed in outlines if len(points) > 1]
    # Mending and thickening are slow for a tangle, so the limits come first.
    check_polygons(
        place, [shapely.Polygon(points if len(points) > 2 else points[[0, 1, 1]]) for points, _ in drawn]
    )
    shapes = [
        shapely.make_valid(shapely.Polygon(points))
        if closed
        else shapely.LineString(points).buffer(
            LINE_THICKNESS / 2, cap_style="square", join_style="mitre", mitre_limit=2
        )
        for points, closed in drawn
    ]
    areas = [polygon for shape in shapes for polygon in polygons_of(shape)]
    inside = shapely.intersection(areas, frame, grid_size=1 / SNAP)
    return [polygon for shape in shapely.set_precision(inside, 0) for polygon in polygons_of(shape)]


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
