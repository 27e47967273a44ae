"""Tiled's XML and JSON files, both read into the shape of the JSON: their tiles, tilesets and templates."""

import base64
import bisect
import io
import math
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, cast
from xml.etree.ElementTree import Element, ParseError, iterparse
from xml.parsers.expat import ErrorString

import numpy as np
import zstandard
from numpy.typing import NDArray

from arena import Floats, InputError, cos, shorten, sin
from neuroevo.levels.drawing import MAX_DEPTH, SQUARE, Node, Outline, json_tree
from neuroevo.levels.limits import MAX_GRID_SIDE
from neuroevo.levels.names import OPEN, Properties, mark_of
from neuroevo.storage.catalog import typed_path
from neuroevo.storage.text import inflate, read_text

MAX_BYTES = 16_000_000
MAX_ELEMENTS = 300_000  # not counting tiles
_LAYER_TYPES = {"layer": "tilelayer"} | {tag: tag for tag in ("objectgroup", "imagelayer", "group")}
_LISTS = {"object": "objects", "chunk": "chunks", "tileset": "tilesets", "tile": "tiles"}
_LISTS |= dict.fromkeys(_LAYER_TYPES, "layers")
_ONLY_CHILDREN = {
    "template": ("tileset", "object"),
    "tile": ("objectgroup",),
    "tileset": ("tileoffset", "grid"),
}
_XML_TILE = re.compile(r'<tile(?: gid="(\d+)")? ?/>')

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
        return Node(_as_json(_xml_root(path, text), is_root=True), str(path))
    return json_tree(path, text, "Tiled", MAX_ELEMENTS)


def _xml_root(path: Path, text: str) -> Element:
    # Both kinds of declaration can make a short file expand into a vast one.
    if found := re.search("<!(ENTITY|ATTLIST)", text):
        line = text.count("\n", 0, found.start()) + 1
        problem = "declares an XML entity or attribute list, which Tiled never does"
        raise InputError(f"{path}, line {line}: {problem}. Remove it.")
    # As elements, a layer's <tile>s would take far more memory than the file. They become CSV.
    plain, tags, count = io.StringIO(_XML_TILE.sub(r"0\1,", text.lstrip())), list[Element](), 0
    try:
        for event, element in iterparse(plain, ("start", "end")):
            tags = [*tags, element] if event == "start" else tags[:-1]
            if len(tags) > MAX_DEPTH:
                raise InputError(f"{path}: is nested more than {MAX_DEPTH} deep, which is the limit.")
            if (count := count + (event == "start")) > MAX_ELEMENTS:
                raise InputError(f"{path}: has more than {MAX_ELEMENTS:,} elements, which is the limit.")
    except ParseError as error:
        line = error.position[0] + text.count("\n", 0, text.index("<"))
        is_cut = tags and f"</{tags[0].tag}>" not in text
        cause = "is cut short" if is_cut else f"is not valid XML: {ErrorString(error.code)}"
        raise InputError(f"{path}, line {line}: {cause}. Save it again from Tiled.") from None
    return cast(Element, element)  # the last to end


def _as_json(element: Element, is_root: bool = False) -> dict[str, Any]:
    name, lists = element.tag.rpartition("}")[2], defaultdict[str, list[Any]](list)
    values: dict[str, Any] = dict(element.attrib)
    if name in _LAYER_TYPES or is_root:
        values["type"] = _LAYER_TYPES.get(name, name)
    for child in element:
        tag, inner = child.tag.rpartition("}")[2], _as_json(child)
        if tag in _ONLY_CHILDREN.get(name, ()):
            values[tag] = inner
        elif tag in _LISTS or tag == "property":
            lists[_LISTS.get(tag, "properties")].append(inner)
        elif tag in ("data", "properties"):
            values |= inner
        elif tag == "image":
            values |= {f"image{side}": inner[side] for side in ("width", "height") if side in inner}
        elif tag in ("polygon", "polyline", "ellipse", "capsule", "point", "text"):
            values[tag] = inner.get("points", True)
    if name in ("data", "chunk"):
        values["data"] = [each.get("gid", 0) for each in lists["tiles"]] or element.text or ""
    return values | lists


def chunks_of(layer: Node) -> list[Node]:
    """A finite layer is one chunk."""
    if "chunks" in layer.values:
        return layer.children("chunks")
    return [replace(layer, values=layer.values | {"x": layer.number("startx"), "y": layer.number("starty")})]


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


def _properties(node: Node, classes: dict[str, Properties], key: str = "properties") -> Properties:
    """With the members of those of a class, which JSON has as an object and XML as more properties."""
    if isinstance(given := node.values.get(key), dict):  # before Tiled 1.2
        return list(given.items())
    found: Properties = []
    for each in node.children(key):
        found.append((each.text("name"), each.values.get("value")))
        found += each.child("value").values.items()
        found += [(one.text("name"), one.values.get("value")) for one in each.children("properties")]
        found += classes.get(each.text("propertytype"), [])
    return found


def _class_defaults(folder: Path) -> dict[str, Properties]:
    """By the nearest project at or above `folder`. A map stores no property that has its class's default."""
    folders = (folder := folder.absolute()), *folder.parents[:MAX_FOLDERS_UP]
    found = next((path for each in folders for path in sorted(each.glob("*.tiled-project"))), None)
    classes = read_tree(found, MAX_TEMPLATE_BYTES).children("propertyTypes") if found else []
    return {  # a text that is left empty is not the mark without a value that old maps have
        each.text("name"): [(name, value) for name, value in _properties(each, {}, "members") if value != ""]
        for each in classes
    }


def _tiles_of(tileset: Node) -> dict[int, Node]:
    tiles, properties = tileset.child("tiles"), tileset.child("tileproperties")
    if not (isinstance(tileset.values.get("tiles"), dict) or properties.values):
        return {int(each.number("id")): each for each in tileset.children("tiles")}
    # Before Tiled 1.2, its JSON had them by id, and their properties apart.
    return {
        int(key): replace(
            tiles, values=tiles.child(key).values | {"properties": properties.child(key).values}
        )
        for key in tiles.values | properties.values
        if key.isdecimal() and len(key) < 10
    }


@dataclass
class Tile:
    """Its lengths are in pixels."""

    node: Node
    tileset: Node
    flips: int
    grid: Floats  # the size of the map's cells
    properties: Properties
    shapes: list[Outline]  # with which it collides, as they are drawn on its picture

    @property
    def classes(self) -> tuple[str, str]:
        return self.node.text("class"), self.node.text("type")

    @cached_property
    def size(self) -> Floats:
        """In a collection of images, each tile has its own."""
        kinds = (self.node, ""), (self.node, "image"), (self.tileset, "tile")
        sizes = (node.pair(f"{kind}width", f"{kind}height") for node, kind in kinds)
        return next((size for size in sizes if size.all()), self.grid)

    def in_cell(self) -> list[Outline]:
        """As it collides in a layer of tiles, in shares of its cell. It stands on the bottom left of that."""
        box = self.grid if self.tileset.text("tilerendersize") == "grid" else self.size
        outlines = self._in_box(box, np.array([0, self.grid[1] - box[1]]), as_it_collides=True)
        return [Outline(np.round(points / self.grid, 9), closed) for points, closed in outlines]

    def as_object(self, node: Node, as_it_collides: bool) -> list[Outline]:
        """The object's position is its bottom left, unless its tileset says otherwise."""
        name = self.tileset.text("objectalignment").replace("unspecified", "") or "bottomleft"
        across = 0 if "left" in name else 1 if "right" in name else 0.5
        down = 0 if "top" in name else 1 if "bottom" in name else 0.5
        box = np.where(size := node.pair("width", "height"), size, self.size)
        outlines = self._in_box(box, -box * (across, down), as_it_collides)
        return [Outline(_placed(points, node), closed) for points, closed in outlines]

    def _in_box(self, box: Floats, corner: Floats, as_it_collides: bool) -> Iterator[Outline]:
        """Its collision shapes or its picture, as Tiled scales and flips them about that box's middle."""
        scale = box / self.size
        if self.tileset.text("fillmode") == "preserve-aspect-fit":
            scale = np.full(2, scale.min())
        middle = corner + box / 2 + self.tileset.child("tileoffset").pair("x", "y") * scale
        mirror = np.where([self.flips & FLIPPED_ACROSS, self.flips & FLIPPED_DOWN], -1, 1)
        for points, closed in (as_it_collides and self.shapes) or [Outline(SQUARE * self.size, True)]:
            centred = (points - self.size / 2) * scale
            if self.flips & TRANSPOSED:  # it keeps its bottom left corner
                yield Outline(centred[:, ::-1] * mirror + middle + (box[1] - box[0]) / 2, closed)
            else:
                yield Outline(centred * mirror + middle, closed)


class Object(NamedTuple):
    node: Node
    tile: Tile | None
    properties: Properties
    whole: bool = True  # its template, if it has one, was found

    def outlines(self, as_it_collides: bool) -> list[Outline]:
        return self.tile.as_object(self.node, as_it_collides) if self.tile else [_outline_of(self.node)]

    def missing_template(self) -> InputError:
        advice = 'Put it back, or export the map with "Detach templates"'
        return self.node.error(f"its template {shorten(self.node.text('template'))!r} is missing", advice)


class Assets:
    """A map's tilesets, templates and classes. A tileset that cannot be read says nothing, and is noted."""

    def __init__(self, tree: Node, folder: Path) -> None:
        self.grid = np.array([tree.count("tilewidth"), tree.count("tileheight")], float)
        self.unknown: list[str] = []
        self._tree, self._folder, self._classes = tree, folder, _class_defaults(folder)
        self._entries = sorted(tree.children("tilesets"), key=lambda each: each.number("firstgid"))
        self._firsts = [int(each.number("firstgid")) for each in self._entries]
        self._tilesets: dict[Path, tuple[Node, dict[int, Node]]] = {}  # with their tiles
        self._templates: dict[Path, Node | None] = {}

    def properties(self, node: Node) -> Properties:
        defaults = self._classes.get(node.text("class") or node.text("type"), [])
        return _properties(node, self._classes) + defaults

    def tile(self, gid: int) -> Tile:
        """Its tileset is opened only now, since one that is not used may be missing."""
        place = bisect.bisect_right(self._firsts, gid & TILE_BITS)
        return self._tile(self._entries[place - 1] if place else Node({"firstgid": 0}, ""), self._folder, gid)

    def object(self, node: Node, folder: Path | None = None) -> Object:
        """`folder` is its tileset's, if it is a collision shape, which is never a tile."""
        tile = self.tile(int(node.number("gid"))) if "gid" in node.values and not folder else None
        path = typed_path(name := node.text("template"), folder or self._folder)
        if not (name and (template := self._template(path))):
            return Object(node, tile, self.properties(node), whole=not name)
        if not isinstance(template.values.get("object"), dict):
            raise template.error("is not a Tiled template")
        inherited = template.child("object")
        if "gid" in inherited.values and not (tile or folder):  # a template counts from a tileset of its own
            tile = self._tile(template.child("tileset"), path.parent, int(inherited.number("gid")))
        merged = replace(node, values=inherited.values | node.values)
        given = _properties(node, self._classes) + _properties(inherited, self._classes)
        return Object(merged, tile, given + self.properties(merged))

    def _tile(self, entry: Node, folder: Path, gid: int) -> Tile:
        first, name = int(entry.number("firstgid", 1)), entry.text("source")
        path = typed_path(name or f"tileset {first}", folder)
        if path not in self._tilesets:
            self._tree.check_limit(len(self._tilesets) + 1 if name else 0, MAX_FILES, "tilesets")
            self._tilesets[path] = (opened := self._open(entry, path), _tiles_of(opened))
        tileset, tiles = self._tilesets[path]
        node = tiles.get((gid & TILE_BITS) - first) or Node({}, tileset.place)
        shapes = []
        for each in node.child("objectgroup").children("objects"):
            shape = self.object(each, path.parent)
            if not shape.whole:
                raise shape.missing_template()
            if mark_of(shape.properties) != OPEN and len((outline := _outline_of(shape.node)).points) > 1:
                shapes.append(outline)
        properties = self.properties(node) + self.properties(tileset)
        return Tile(node, tileset, gid & ~TILE_BITS, self.grid, properties, shapes)

    def _open(self, entry: Node, path: Path) -> Node:
        with suppress(InputError):
            tileset = read_tree(path) if entry.text("source") else entry
            if tileset.child("grid").text("orientation") != "isometric":  # whose shapes are skewed
                return tileset
        self.unknown.append(entry.text("source") or entry.text("name"))
        return Node({}, entry.place)

    def _template(self, path: Path) -> Node | None:
        if path not in self._templates:
            self._tree.check_limit(len(self._templates) + 1, MAX_FILES, "templates", "Detach some")
            found = os.path.isfile(path)  # noqa: PTH113 (unlike `Path.is_file`, it takes any name)
            self._templates[path] = read_tree(path, MAX_TEMPLATE_BYTES) if found else None
        return self._templates[path]
