"""Tiled's XML and JSON files, both read into the shape of the JSON: their tiles, tilesets and templates."""

import base64
import bisect
import io
import math
import os
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple
from xml.parsers import expat

import numpy as np
import zstandard
from numpy.typing import NDArray

from arena import Floats, InputError, cos, shorten, sin
from neuroevo.levels.drawing import MAX_DEPTH, SQUARE, Node, json_tree
from neuroevo.levels.limits import MAX_GRID_SIDE
from neuroevo.levels.names import solidity
from neuroevo.storage.text import inflate, read_text

MAX_BYTES = 16_000_000
MAX_ELEMENTS = 300_000  # not counting tiles
_LAYER_TYPES = {"layer": "tilelayer"} | {tag: tag for tag in ("objectgroup", "imagelayer", "group")}
_LISTS = {"object": "objects", "chunk": "chunks", "tileset": "tilesets", "tile": "tiles"}
_LISTS |= dict.fromkeys(_LAYER_TYPES, "layers")
_ONLY_CHILDREN = ("template", "tileset"), ("tile", "objectgroup"), ("tileset", "tileoffset")

TILE_BITS = 0x0FFFFFFF  # the rest say how a tile is flipped
_ZSTD_WINDOW_BYTES = 2**27

ELLIPSE_SIDES = 24

_ANGLES = [2 * math.pi * side / ELLIPSE_SIDES for side in range(ELLIPSE_SIDES)]
_CIRCLE = np.array([(1 + cos(angle), 1 + sin(angle)) for angle in _ANGLES]) / 2

MAX_FILES = 256  # of tilesets, and of templates
MAX_TEMPLATE_BYTES = 1_000_000  # and of a project
MAX_FOLDERS_UP = 3
FLIPPED_ACROSS, FLIPPED_DOWN, TRANSPOSED = 1 << 31, 1 << 30, 1 << 29


def read_tree(path: Path, limit: int = MAX_BYTES) -> Node:
    """A map, a tileset or a template. Its first character tells its syntax, whatever its name."""
    text = read_text(path, limit)
    if text.lstrip().startswith("<"):
        return Node(_Xml(path).parse(text), str(path))
    return json_tree(path, text, "Tiled", MAX_ELEMENTS)


class _Xml:
    """Builds no tree of elements, which for a layer of <tile>s would take far more memory than the file."""

    def __init__(self, path: Path) -> None:
        self._path, self._elements = path, 0
        self._root: dict[str, Any] = {}
        self._open: list[tuple[str, dict[str, Any], list[str]]] = []  # tag, values, text
        self._blank_lines = 0
        self._parser = parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = lambda text: self._open[-1][2].append(text)
        # Both kinds of declaration can make a short file expand into a vast one.
        parser.EntityDeclHandler = parser.AttlistDeclHandler = self._refuse_declaration

    def parse(self, text: str) -> dict[str, Any]:
        self._blank_lines = text.count("\n", 0, text.index("<"))
        try:
            self._parser.Parse(text.lstrip(), True)
        except expat.ExpatError as error:
            whole = not self._open or f"</{self._open[0][0]}>" in text
            cause = f"is not valid XML: {expat.ErrorString(error.code)}" if whole else "is cut short"
            raise self._error(f"{cause}. Save it again from Tiled") from None
        return self._root

    def _error(self, problem: str) -> InputError:
        line = self._parser.CurrentLineNumber + self._blank_lines
        return InputError(f"{self._path}, line {line}: {problem}.")

    def _refuse_declaration(self, *_: object) -> None:
        raise self._error("declares an XML entity or attribute list, which Tiled never does. Remove it")

    def _start(self, tag: str, values: dict[str, Any]) -> None:
        parent_tag, parent, _ = self._open[-1] if self._open else ("", {}, [])
        if len(self._open) >= MAX_DEPTH:
            raise self._error(f"is nested more than {MAX_DEPTH} deep, which is the limit")
        self._open.append((tag, values, []))
        if tag == "tile" and parent_tag in ("data", "chunk"):
            self._list(parent, "data").append(values.get("gid", 0))
            return
        self._elements += 1
        if self._elements > MAX_ELEMENTS:
            raise self._error(f"has more than {MAX_ELEMENTS:,} elements, which is the limit")
        if not parent_tag:
            self._root = values
        if tag in _LAYER_TYPES or not parent_tag:
            values["type"] = _LAYER_TYPES.get(tag, tag)
        if tag == "properties":
            values["properties"] = self._list(parent, "properties")
        elif tag == "property":
            self._list(parent, "properties").append(values)
        elif tag == "image":
            parent.update({f"image{side}": values[side] for side in ("width", "height") if side in values})
        elif (parent_tag, tag) in _ONLY_CHILDREN:
            parent[tag] = values
        elif tag in _LISTS and parent_tag != "template":
            self._list(parent, _LISTS[tag]).append(values)
        elif tag in ("polygon", "polyline"):
            parent[tag] = values.get("points", "")
        elif tag in ("object", "ellipse", "capsule", "point", "text"):
            parent[tag] = values or True

    def _end(self, _: str) -> None:
        tag, values, text = self._open.pop()
        if tag in ("data", "chunk"):
            values.setdefault("data", "".join(text))
        if tag == "data" and self._open:
            self._open[-1][1].update(values)

    def _list(self, values: dict[str, Any], key: str) -> list[Any]:
        if not isinstance(found := values.setdefault(key, []), list):
            raise self._error(f"has an attribute called {key}, which Tiled never writes. Remove it")
        return found


def chunks_of(layer: Node) -> list[Node]:
    """A finite layer is one chunk."""
    if "chunks" in layer.values:
        return layer.children("chunks")
    return [Node(layer.values | {"x": 0, "y": 0}, layer.place)]


def read_tiles(layer: Node, chunk: Node) -> NDArray[np.uint32]:
    width, height = chunk.count("width"), chunk.count("height")
    if max(width, height) > MAX_GRID_SIDE:
        raise chunk.error(f"is {width} x {height}, and the limit is {MAX_GRID_SIDE} tiles a side", "Crop it")
    try:
        tiles = _decode(layer, chunk.values.get("data", []), width * height)
    except ValueError as error:
        raise chunk.error(str(error)) from None
    if len(tiles) != width * height:
        found = "more tiles" if len(tiles) > width * height else f"only {len(tiles)} tiles"
        raise chunk.error(f"holds {found} for its {width} x {height} cells")
    return tiles.reshape(height, width)


def _decode(layer: Node, data: object, count: int) -> NDArray[np.uint32]:
    """Stops soon after `count` tiles. Raises ValueError with the cause."""
    encoding = layer.text("encoding").lower()
    if encoding not in ("", "csv", "base64"):
        raise ValueError(f"has the unknown encoding {shorten(encoding)!r}")
    if isinstance(data, str) and encoding == "base64":
        try:
            packed = base64.b64decode("".join(data.split()), validate=True)
        except ValueError:
            raise ValueError("its base64 data is damaged or cut short") from None
        plain = _unpack(packed, layer.text("compression").lower(), 4 * count + 4)
        return np.frombuffer(plain, "<u4", len(plain) // 4)
    if isinstance(data, str):
        data = data.replace(",", " ").split(maxsplit=count + 1)
    try:
        if not isinstance(data, list):
            raise TypeError
        return np.array([int(tile) for tile in data[: count + 1]], np.uint32)
    except (ValueError, TypeError, OverflowError):
        raise ValueError("its tiles should be whole numbers from 0 to 4,294,967,295") from None


def _unpack(packed: bytes, compression: str, most: int) -> bytes:
    if compression in ("zlib", "gzip"):
        return inflate(packed, most)
    if compression == "zstd":
        try:
            unpacker = zstandard.ZstdDecompressor(max_window_size=_ZSTD_WINDOW_BYTES)
            return unpacker.stream_reader(io.BytesIO(packed)).read(most)
        except zstandard.ZstdError:
            raise ValueError("its compressed data is damaged") from None
    if compression:
        raise ValueError(f"has the unknown compression {shorten(compression)!r}")
    return packed


class Outline(NamedTuple):
    points: Floats
    closed: bool


def _outline_of(node: Node) -> Outline:
    """Of an object that is no tile."""
    size, closed = node.pair("width", "height"), False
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
    return Outline(_placed(points, node), closed)


def _placed(points: Floats, node: Node) -> Floats:
    """Turned and moved as the object is."""
    angle = math.radians(math.remainder(node.number("rotation"), 360))
    x, y = points.T
    turned = np.column_stack([x * cos(angle) - y * sin(angle), x * sin(angle) + y * cos(angle)])
    return np.asarray(turned + node.pair("x", "y"))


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


def is_solid(node: Node) -> bool | None:
    """By its properties. None if they do not say."""
    given = node.values.get("properties")
    if isinstance(given, dict):  # before Tiled 1.2
        return solidity(given)
    return solidity({each.text("name"): each.values.get("value") for each in node.children("properties")})


def _first(*answers: bool | None) -> bool | None:
    return next((each for each in answers if each is not None), None)


def _solid_classes(folder: Path) -> dict[str, bool | None]:
    """By the nearest project at or above `folder`. A map stores no property that has its class's default."""
    folders = (folder := folder.absolute()), *folder.parents[:MAX_FOLDERS_UP]
    if not (found := next((path for each in folders for path in sorted(each.glob("*.tiled-project"))), None)):
        return {}
    return {
        each.text("name"): solidity(
            {one.text("name"): one.values.get("value") for one in each.children("members")}
        )
        for each in read_tree(found, MAX_TEMPLATE_BYTES).children("propertyTypes")
    }


class Tile(NamedTuple):
    node: Node
    tileset: Node
    flips: int
    grid: Floats  # the size of the map's cells, in pixels
    by_class: bool | None = None  # whether the project makes its class solid

    @property
    def classes(self) -> tuple[str, str]:
        return self.node.text("class"), self.node.text("type")

    @property
    def solid(self) -> bool | None:
        return _first(is_solid(self.node), self.by_class, is_solid(self.tileset))

    @property
    def size(self) -> Floats:
        """In pixels. In a collection of images, each tile has its own."""
        kinds = (self.node, ""), (self.node, "image"), (self.tileset, "tile")
        sizes = (node.pair(f"{kind}width", f"{kind}height") for node, kind in kinds)
        return next((size for size in sizes if size.all()), self.grid)

    @property
    def span(self) -> Floats:
        """In cells, as it is drawn in a layer of tiles."""
        span = self.size / self.grid
        if self.tileset.text("tilerendersize") != "grid":
            return span
        return span / span.max() if self.tileset.text("fillmode") == "preserve-aspect-fit" else np.ones(2)

    @property
    def offset(self) -> Floats:
        """As shares of its size."""
        return self.tileset.child("tileoffset").pair("x", "y") / self.size

    @property
    def anchor(self) -> tuple[float, float]:
        """Which point of a tile object its position gives: the bottom left, unless its tileset says."""
        if (name := self.tileset.text("objectalignment")) in ("", "unspecified"):
            return 0, 1
        across = 0 if "left" in name else 1 if "right" in name else 0.5
        return across, 0 if "top" in name else 1 if "bottom" in name else 0.5

    def shapes(self) -> list[Outline]:
        """Its collision shapes as it is flipped, in shares of its size."""
        shapes = []
        for points, closed in map(_outline_of, self.node.child("objectgroup").children("objects")):
            shares = (points / self.size)[:, :: -1 if self.flips & TRANSPOSED else 1]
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


class Object(NamedTuple):
    node: Node
    tile: Tile | None
    solid: bool | None  # by its own properties, or its template's
    whole: bool = True  # its template, if it has one, was found

    def outlines(self, as_it_collides: bool) -> list[Outline]:
        """In pixels. A tile is a rectangle, or else its collision shapes."""
        if not self.tile:
            return [_outline_of(self.node)]
        size = self.node.pair("width", "height")
        size = np.where(size, size, self.tile.size)
        shapes = (as_it_collides and self.tile.shapes()) or [Outline(SQUARE, True)]
        corner = self.tile.offset - self.tile.anchor
        return [Outline(_placed((points + corner) * size, self.node), closed) for points, closed in shapes]


class Assets:
    """A map's tilesets and templates. A tileset that cannot be read says nothing, and is noted."""

    def __init__(self, tree: Node, folder: Path) -> None:
        self.grid = np.array([tree.count("tilewidth"), tree.count("tileheight")], float)
        self.unknown: list[str] = []
        self._tree, self._folder = tree, folder
        self._entries = sorted(tree.children("tilesets"), key=lambda each: each.number("firstgid"))
        self._firsts = [int(each.number("firstgid")) for each in self._entries]
        self._opened: dict[int, Tileset] = {}
        self._files: dict[Path, Tileset] = {}
        self._templates: dict[Path, Node | None] = {}
        self._classes = _solid_classes(folder)

    def is_solid(self, node: Node) -> bool | None:
        """By its own properties, or else its class's."""
        return _first(is_solid(node), self._by_class(node))

    def _by_class(self, node: Node) -> bool | None:
        return self._classes.get(node.text("class") or node.text("type"))

    def tile(self, gid: int) -> Tile:
        place = bisect.bisect_right(self._firsts, gid & TILE_BITS) - 1
        if place < 0:
            return self._tile(Tileset(Node({}, "")), 0, 0)
        if place not in self._opened:  # only now, since one that is not used may be missing
            self._opened[place] = self._open(self._entries[place], self._folder)
        return self._tile(self._opened[place], self._firsts[place], gid)

    def object(self, node: Node) -> Object:
        tile = self.tile(int(node.number("gid"))) if "gid" in node.values else None
        if not node.text("template"):
            return Object(node, tile, self.is_solid(node))
        path = self._folder / node.text("template").replace("\\", "/")
        if (template := self._template(path)) is None:
            return Object(node, tile, is_solid(node), whole=False)
        if not isinstance(template.values.get("object"), dict):
            raise template.error("is not a Tiled template")
        inherited, entry = template.child("object"), template.child("tileset")
        if not tile and "gid" in inherited.values:  # a template counts from a tileset of its own
            first, gid = int(entry.number("firstgid", 1)), int(inherited.number("gid"))
            tile = self._tile(self._open(entry, path.parent), first, gid)
        merged = Node(inherited.values | node.values, node.place)
        return Object(merged, tile, _first(is_solid(node), is_solid(inherited), self._by_class(merged)))

    def _tile(self, tileset: Tileset, first: int, gid: int) -> Tile:
        node = tileset.tiles.get((gid & TILE_BITS) - first) or Node({}, tileset.node.place)
        return Tile(node, tileset.node, gid & ~TILE_BITS, self.grid, self._by_class(node))

    def _open(self, entry: Node, folder: Path) -> Tileset:
        if not (name := entry.text("source")):
            return Tileset(entry)
        if (path := folder / name.replace("\\", "/")) not in self._files:
            self._tree.check_limit(len(self._files) + 1, MAX_FILES, "tilesets")
            try:
                self._files[path] = Tileset(read_tree(path))
            except InputError:
                self._files[path] = Tileset(entry)
                self.unknown.append(shorten(name))
        return self._files[path]

    def _template(self, path: Path) -> Node | None:
        if path not in self._templates:
            self._tree.check_limit(len(self._templates) + 1, MAX_FILES, "templates", "Detach some")
            found = os.path.isfile(path)  # noqa: PTH113 (unlike `Path.is_file`, it takes any name)
            self._templates[path] = read_tree(path, MAX_TEMPLATE_BYTES) if found else None
        return self._templates[path]
