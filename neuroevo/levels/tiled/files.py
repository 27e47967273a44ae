"""Tiled's XML and JSON files, both read into the shape of the JSON, and the tiles of their layers."""

import base64
import binascii
import io
from pathlib import Path
from typing import Any
from xml.parsers import expat

import numpy as np
import zstandard
from numpy.typing import NDArray

from arena import InputError, shorten
from neuroevo.levels.editor import MAX_DEPTH, Node, json_tree
from neuroevo.levels.limits import MAX_GRID_SIDE
from neuroevo.storage.text import inflate, read_text

MAX_BYTES = 16_000_000
MAX_ELEMENTS = 300_000  # not counting tiles
_LAYER_TYPES = {"layer": "tilelayer"} | {tag: tag for tag in ("objectgroup", "imagelayer", "group")}
_LISTS = {"object": "objects", "chunk": "chunks", "tileset": "tilesets", "tile": "tiles"} | dict.fromkeys(
    _LAYER_TYPES, "layers"
)


def read_tree(path: Path, limit: int = MAX_BYTES) -> Node:
    """A map, a tileset or a template. Its first character tells its syntax, whatever its name."""
    text = read_text(path, limit)
    if not text.strip():
        raise InputError(f"{path}: is empty. Check that it was saved.")
    if text.lstrip()[0] == "<":
        return Node(_Xml(path).parse(text), str(path))
    return json_tree(path, text, "Tiled", MAX_ELEMENTS)


def file_named(name: str, folder: Path) -> Path:
    return folder / name.replace("\\", "/")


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
        return InputError(
            f"{self._path}, line {self._parser.CurrentLineNumber + self._blank_lines}: {problem}."
        )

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
        elif (parent_tag, tag) in (
            ("template", "tileset"),
            ("tile", "objectgroup"),
            ("tileset", "tileoffset"),
        ):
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


TILE_BITS = 0x0FFFFFFF  # the rest say how a tile is flipped
_ZSTD_WINDOW_BYTES = 2**27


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
        except (binascii.Error, ValueError):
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
