"""What an editor's file holds, whichever editor it is from, checked as it is read. Lengths are in tiles."""

import json
import math
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from arena import Floats, InputError, Mask, Units, shorten
from neuroevo.levels.limits import MAX_POINTS
from neuroevo.levels.map_file import BASE
from neuroevo.levels.names import IGNORED, Names, listed
from neuroevo.levels.notes import Doubt, LayerUse, naming

MAX_DEPTH = 64
_LARGEST_NUMBER = 2**32


@dataclass(frozen=True)
class Node:
    """A map, a layer, an object or the like."""

    values: dict[str, Any]
    place: str
    editor: str = "Tiled"

    def error(self, problem: str, advice: str = "") -> InputError:
        advice = advice or f"Open the map in {self.editor} and save it again"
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

    def child(self, key: str) -> "Node":
        """Empty if there is none."""
        return replace(self, values=found if isinstance(found := self.values.get(key), dict) else {})

    def children(self, key: str, kind: str = "", named_by: str = "") -> list["Node"]:
        """A message calls each by its `kind`, and by its name, its id or its number."""
        tables = self.values.get(key, [])
        if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
            raise self.error(f"{key} should be a list of objects")
        labels = (
            repr(shorten(str(table.get(named_by, "")))) if named_by else shorten(str(table.get("id", number)))
            for number, table in enumerate(tables, start=1)
        )
        return [
            Node(table, f"{self.place}, {kind or key.removesuffix('s')} {label}", self.editor)
            for table, label in zip(tables, labels, strict=True)
        ]


def json_tree(path: Path, text: str, editor: str, most_elements: int) -> Node:
    if text.count("{") + text.count("[") > most_elements:
        raise InputError(f"{path}: has more than {most_elements:,} elements, which is the limit.")
    try:
        tree = json.loads(text)
    except RecursionError:
        raise InputError(f"{path}: is nested more than {MAX_DEPTH} deep, which is the limit.") from None
    except ValueError as error:
        cause = "is not valid JSON" if text.rstrip().endswith("}") else "is cut short, or is not JSON"
        raise InputError(f"{path}: {cause}: {error}. Save it again from {editor}.") from None
    return Node(tree if isinstance(tree, dict) else {}, str(path), editor)


@dataclass(eq=False)
class Layer:
    name: str
    holds: str  # what one of its things is called
    place: str
    roles: Counter[tuple[str | None, bool]] = field(default_factory=Counter)  # and whether a tileset gave it
    names: set[str] = field(default_factory=set)  # of the kinds of thing in it
    strangers: set[str] = field(default_factory=set)  # the names of its objects that have no role


def use_of(layer: Layer, names: Names) -> LayerUse:
    if layer.holds == "picture":
        return LayerUse(layer.name, "a picture", "nothing")
    count = layer.roles.total()
    holds = f"{count:,} {layer.holds}{'s' * (count != 1)}" + (
        f": {listed(sorted(layer.names))}" * bool(layer.names)
    )
    taken = [
        f"{'nothing' if role in (None, IGNORED) else role}{' by the tileset' * by_tileset}"
        + (f" ({number:,})" if len(layer.roles) > 1 else "")
        for (role, by_tileset), number in layer.roles.most_common()
    ]
    if (None, False) in layer.roles:
        change = making_solid([layer.name], names)
    else:
        is_used = any(role != IGNORED for role, _ in layer.roles)
        change = naming(IGNORED, [*names.in_use(IGNORED), layer.name]) if is_used else ""
    strangers = f". Unknown: {listed(sorted(layer.strangers))}" * bool(layer.strangers)
    return LayerUse(layer.name, holds, (", ".join(taken) or "nothing") + strangers, change)


def making_solid(layers: list[str], names: Names) -> str:
    return naming("wall", [*names.in_use("wall"), *layers])


SQUARE = np.array([(0.0, 0.0), (1, 0), (1, 1), (0, 1)])
AREAS = ("wall", "floor", "pit")
LIMITS = {"layers": 1000, "objects": 50_000, "chunks": 50_000, "tiles": 20_000_000, "points": MAX_POINTS}


class Patch(NamedTuple):
    left: float
    top: float
    filled: Mask


class Tiles(NamedTuple):
    role: str | None
    patch: Patch  # trimmed of empty rows and columns
    layer: Layer


class Shape(NamedTuple):
    role: str | None
    points: Floats
    closed: bool
    place: str
    layer: Layer


@dataclass
class Drawing:
    tree: Node
    names: Names
    units: Units  # for messages
    size: tuple[int, int] | None  # columns and rows. Without, it is as large as what is drawn
    layers: list[Layer] = field(default_factory=list)
    tiles: list[Tiles] = field(default_factory=list)
    shapes: list[Shape] = field(default_factory=list)  # those that have a role
    unused: list[Shape] = field(default_factory=list)
    like_bases: list[Shape] = field(default_factory=list)  # by their usual names; they have no other role
    doubts: list[Doubt] = field(default_factory=list)
    heeds_marks: bool = False  # something is solid by a mark, which naming the walls would turn off
    _counts: dict[str, int] = field(default_factory=lambda: dict.fromkeys(LIMITS, 0))

    @property
    def has_solids(self) -> bool:
        return any(role in ("wall", "floor") for layer in self.layers for role, _ in layer.roles)

    def add_layer(self, name: str, holds: str, place: str) -> Layer:
        self.layers.append(layer := Layer(shorten(name), holds, place))
        return layer

    def add_tiles(
        self,
        layer: Layer,
        role: str | None,
        cells: Mask,
        corner: Floats,
        by_tileset: bool = False,
        counted: bool = True,
    ) -> None:
        rows, columns = (np.flatnonzero(cells.any(axis=axis)).tolist() for axis in (1, 0))
        if rows:
            filled = cells[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1].copy()
            patch = Patch(float(corner[0] + columns[0]), float(corner[1] + rows[0]), filled)
            self.tiles.append(Tiles(role, patch, layer))
            layer.roles.update({(role, by_tileset): int(filled.sum())} if counted else {})

    def add_shapes(
        self,
        layer: Layer,
        role: str | None,
        outlines: list[tuple[Floats, bool]],
        place: str,
        by_tileset: bool = False,
    ) -> None:
        """Those of one object, or of one tile."""
        layer.roles[role, by_tileset] += 1
        shapes = [Shape(role, points, closed, place, layer) for points, closed in outlines]
        if role is None:
            self.unused += [each for each in shapes if each.closed]
        elif role != IGNORED:
            self.count("points", sum(len(each.points) for each in shapes))
            self.shapes += shapes

    def note_base(self, layer: Layer, points: Floats, place: str) -> None:
        """Of an object that was added without a role."""
        self.like_bases.append(Shape(BASE, points, False, place, layer))

    def credit_bases(self) -> None:
        """Two such objects are the bases. More are likelier to be decoration, and may be solid."""
        if len(self.like_bases) == 2:
            for base in self.like_bases:
                base.layer.roles -= Counter({(None, False): 1})
                base.layer.roles[BASE, False] += 1
                self.unused = [each for each in self.unused if each.place != base.place]

    def count(self, what: str, more: int) -> None:
        self._counts[what] += more
        if self._counts[what] > LIMITS[what]:
            raise self.tree.error(f"has more than {LIMITS[what]:,} {what}, which is the limit", "Remove some")
