"""Tiled's XML and JSON files, both read into the shape of the JSON."""

import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.parsers import expat

from arena import InputError, shorten
from neuroevo.formats.text import read_text

MAX_BYTES = 16_000_000
MAX_DEPTH = 64
MAX_ELEMENTS = 300_000  # not counting tiles
_LARGEST_NUMBER = 2**32
_LAYER_TYPES = {"layer": "tilelayer"} | {tag: tag for tag in ("objectgroup", "imagelayer", "group")}
_LISTS = {"object": "objects", "chunk": "chunks", "tileset": "tilesets"} | dict.fromkeys(
    _LAYER_TYPES, "layers"
)


@dataclass(frozen=True)
class Node:
    """A map, layer or object, whose values are checked as they are read."""

    values: dict[str, Any]
    place: str

    def error(self, problem: str, advice: str = "Open the map in Tiled and save it again") -> InputError:
        return InputError(f"{self.place}: {problem}. {advice}.")

    def text(self, key: str) -> str:
        return str(self.values.get(key) or "")

    def number(self, key: str, default: float | None = 0.0) -> float:
        if (value := self.values.get(key, default)) is None:
            raise self.error(f"has no {key}")
        try:
            number = float(value)
        except (ValueError, TypeError, OverflowError):
            number = math.nan
        if not abs(number) <= _LARGEST_NUMBER:
            raise self.error(f"{key} should be a number of ordinary size, not {shorten(repr(value))}")
        return number

    def count(self, key: str) -> int:
        number = self.number(key, None)
        if number < 1 or number % 1:
            raise self.error(f"{key} should be a whole number above 0, not {number:g}")
        return int(number)

    def children(self, key: str) -> list["Node"]:
        tables = self.values.get(key, [])
        if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
            raise self.error(f"{key} should be a list of objects")
        return [
            Node(table, f"{self.place}, {key.removesuffix('s')} {_label(key, table, number)}")
            for number, table in enumerate(tables, start=1)
        ]


def read_tree(path: Path, limit: int = MAX_BYTES) -> Node:
    """A map or a template. Its first character tells its syntax, whatever its name."""
    text = read_text(path, limit)
    if not text.strip():
        raise InputError(f"{path}: is empty. Check that it was saved.")
    return Node(_Xml(path).parse(text) if text.lstrip()[0] == "<" else _parse_json(path, text), str(path))


def _label(key: str, table: dict[str, Any], number: int) -> str:
    return (
        repr(shorten(str(table.get("name", ""))))
        if key == "layers"
        else shorten(str(table.get("id", number)))
    )


def _parse_json(path: Path, text: str) -> dict[str, Any]:
    if text.count("{") + text.count("[") > MAX_ELEMENTS:
        raise InputError(f"{path}: has more than {MAX_ELEMENTS:,} elements, which is the limit.")
    try:
        tree = json.loads(text)
    except RecursionError:
        raise InputError(f"{path}: is nested more than {MAX_DEPTH} deep, which is the limit.") from None
    except ValueError as error:
        cause = "is not valid JSON" if text.rstrip().endswith("}") else "is cut short, or is not JSON"
        raise InputError(f"{path}: {cause}: {error}. Save it again from Tiled.") from None
    return tree if isinstance(tree, dict) else {}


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
        if tag in _LISTS and parent_tag != "template":
            self._list(parent, _LISTS[tag]).append(values)
        elif tag in ("polygon", "polyline"):
            parent[tag] = values.get("points", "")
        elif tag in ("object", "ellipse", "point", "text"):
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
