"""What a map's tilesets say of their tiles: which are solid, with what outlines, and where they are drawn."""

import bisect
import math
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from arena import Floats, InputError, cos, shorten, sin
from neuroevo.levels.editor import SQUARE, Node
from neuroevo.levels.names import solidity
from neuroevo.levels.tiled.files import TILE_BITS, file_named, read_tree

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


MAX_FILES = 256
FLIPPED_ACROSS, FLIPPED_DOWN, TRANSPOSED = 1 << 31, 1 << 30, 1 << 29


def is_solid(node: Node) -> bool | None:
    """By its properties. None if they do not say."""
    given = node.values.get("properties")
    if isinstance(given, dict):  # before Tiled 1.2
        return solidity(given)
    return solidity({each.text("name"): each.values.get("value") for each in node.children("properties")})


class Tile(NamedTuple):
    node: Node
    tileset: Node
    flips: int

    @property
    def classes(self) -> tuple[str, str]:
        return self.node.text("class"), self.node.text("type")

    @property
    def solid(self) -> bool | None:
        return is_solid(self.tileset) if (own := is_solid(self.node)) is None else own

    def size(self, default: Floats) -> Floats:
        """In pixels. In a collection of images, each tile has its own."""
        sizes = (
            [node.number(f"{kind}{side}") for side in ("width", "height")]
            for node, kind in ((self.node, ""), (self.node, "image"), (self.tileset, "tile"))
        )
        return np.array(next(filter(all, sizes), default))

    def offset(self, default_size: Floats) -> Floats:
        """As shares of its size."""
        offset = self.tileset.child("tileoffset")
        return np.asarray(np.divide([offset.number("x"), offset.number("y")], self.size(default_size)))

    @property
    def anchor(self) -> tuple[float, float]:
        """Which point of a tile object its position gives: the bottom left, unless its tileset says."""
        if (name := self.tileset.text("objectalignment")) in ("", "unspecified"):
            return 0, 1
        across = 0 if "left" in name else 1 if "right" in name else 0.5
        return across, 0 if "top" in name else 1 if "bottom" in name else 0.5

    def shapes(self, default_size: Floats) -> list[Outline]:
        """Its collision shapes as it is flipped, in shares of its size."""
        shapes = []
        for points, closed in map(outline_of, self.node.child("objectgroup").children("objects")):
            shares = (points / self.size(default_size))[:, :: -1 if self.flips & TRANSPOSED else 1]
            mirrored = [bool(self.flips & FLIPPED_ACROSS), bool(self.flips & FLIPPED_DOWN)]
            shapes.append(Outline(np.where(mirrored, 1 - shares, shares), closed))
        return [each for each in shapes if len(each.points) > 1]


class Tileset:
    def __init__(self, node: Node) -> None:
        self.node = node

    @cached_property
    def tiles(self) -> dict[int, Node]:
        given = self.node.values.get("tiles")
        older = self.node.values.get("tileproperties")
        if not (isinstance(given, dict) or isinstance(older, dict)):
            return {int(each.number("id")): each for each in self.node.children("tiles")}
        # Before Tiled 1.2, its JSON had them by id, and their properties apart.
        tiles, properties = self.node.child("tiles"), self.node.child("tileproperties")
        return {
            int(key): Node(
                tiles.child(key).values | {"properties": properties.child(key).values}, self.node.place
            )
            for key in tiles.values | properties.values
            if key.isdecimal() and len(key) < 10
        }

    def tile(self, number: int, flips: int) -> Tile:
        return Tile(self.tiles.get(number) or Node({}, self.node.place), self.node, flips)


class Tilesets:
    """Those of a map, and of its templates. One that cannot be read says nothing, and is noted."""

    def __init__(self, tree: Node, folder: Path) -> None:
        self.unknown: list[str] = []
        self._files: dict[Path, Tileset] = {}
        entries = sorted(tree.children("tilesets"), key=lambda each: each.number("firstgid"))
        self._firsts = [int(each.number("firstgid")) for each in entries]
        self._entries, self._folder, self._opened = entries, folder, dict[int, Tileset]()

    def tile(self, gid: int) -> Tile:
        place = bisect.bisect_right(self._firsts, gid & TILE_BITS) - 1
        if place < 0:
            return Tileset(Node({}, "")).tile(0, 0)
        if place not in self._opened:  # only now, since one that is not used may be missing
            self._opened[place] = self._open(self._entries[place], self._folder)
        return self._opened[place].tile((gid & TILE_BITS) - self._firsts[place], gid & ~TILE_BITS)

    def template_tile(self, gid: int, template: Node, folder: Path) -> Tile:
        """A template counts from a tileset of its own."""
        entry = template.child("tileset")
        first = int(entry.number("firstgid", 1))
        return self._open(entry, folder).tile((gid & TILE_BITS) - first, gid & ~TILE_BITS)

    def _open(self, entry: Node, folder: Path) -> Tileset:
        if not (name := entry.text("source")):
            return Tileset(entry)
        if (path := file_named(name, folder)) not in self._files:
            if len(self._files) == MAX_FILES:
                raise entry.error(
                    f"the map uses more than {MAX_FILES} tilesets, which is the limit", "Remove some"
                )
            try:
                self._files[path] = Tileset(read_tree(path))
            except InputError:
                self._files[path] = Tileset(entry)
                self.unknown.append(shorten(name))
        return self._files[path]
