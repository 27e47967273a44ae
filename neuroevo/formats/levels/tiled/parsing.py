"""Tiled's XML and JSON files, both read into the shape of the JSON."""

from pathlib import Path
from typing import Any
from xml.parsers import expat

from arena import InputError
from neuroevo.formats.levels.nodes import MAX_DEPTH, Node, json_tree
from neuroevo.formats.text import read_text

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
