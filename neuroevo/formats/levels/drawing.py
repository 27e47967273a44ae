"""What an editor's level holds, whichever editor it is from. Lengths are counted in tiles."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from arena import Floats, Mask, Units, shorten
from neuroevo.formats.levels.layer_uses import Layer
from neuroevo.formats.levels.limits import MAX_POINTS
from neuroevo.formats.levels.map_file import BASE
from neuroevo.formats.levels.names import IGNORED, Names
from neuroevo.formats.levels.nodes import Node
from neuroevo.formats.levels.reading import Doubt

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
