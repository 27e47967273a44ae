"""A level as every format delivers it, and as TOML holds it: a grid, polygons and sites."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import shapely
import tomli_w
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from arena.maps.layouts.polygons import SNAP, area_of_cells, canonical
from arena.maps.map import Site
from arena.units import ARENA, Units

WALL, FLOOR, PIT = b"#.~"
CELL = 64.0

Grid = NDArray[np.uint8]
"""Shape (rows, columns): WALL, FLOOR or PIT."""


@dataclass
class Layout:
    ground: Grid | tuple[float, float]  # the cells, or the width and height of a plain floor
    cell: float = CELL
    walls: list[shapely.Polygon] = field(default_factory=list)
    pits: list[shapely.Polygon] = field(default_factory=list)
    spawns: list[Site] = field(default_factory=list)
    items: list[Site] = field(default_factory=list)
    bases: list[Site] = field(default_factory=list)
    placed: set[tuple[float, float]] = field(default_factory=set)  # where the items are that we added

    def add(self, site: Site) -> None:
        """A spawn or an item. A game may have an item called base."""
        (self.spawns if site.kind == "spawn" else self.items).append(site)

    def areas(self) -> tuple[BaseGeometry, BaseGeometry]:
        """All that is not wall, and the pits."""
        if isinstance(self.ground, tuple):
            open_area, pits = shapely.box(0, 0, *self.ground).normalize(), shapely.GeometryCollection()
        else:
            open_area = area_of_cells(self.ground != WALL, self.cell)
            pits = area_of_cells(self.ground == PIT, self.cell)
        if self.walls:
            open_area = _tidy(open_area.difference(shapely.union_all(self.walls)))
        if self.pits:
            pits = _tidy(shapely.union_all([pits, *self.pits]))
        return open_area, pits


def grid_of(walls: NDArray[np.bool_]) -> Grid:
    return np.where(walls, WALL, FLOOR).astype(np.uint8)


def _tidy(area: BaseGeometry) -> BaseGeometry:
    points = shapely.get_coordinates(area) * SNAP
    if (points != np.round(points)).any():
        area = shapely.set_precision(shapely.set_precision(area, 1 / SNAP), 0)
    return canonical(area)


# Writing a layout as a TOML map that stands alone. In arena units, it reads back exactly.

MAP_FORMAT = 3


def write_layout(layout: Layout, description: str, held_out: bool = False, units: Units = ARENA) -> str:
    def number(length: float) -> str:
        return repr(float(units.from_arena(length))).removesuffix(".0")

    def pair(lengths: Iterable[float]) -> str:
        return f"[{', '.join(map(number, lengths))}]"

    def shape(polygon: shapely.Polygon) -> str:
        outer, *holes = (
            f"[{', '.join(map(pair, shapely.get_coordinates(ring)[:-1].tolist()))}]"
            for ring in shapely.get_rings(polygon)
        )
        return f"points = {outer}" + (f", holes = [{', '.join(holes)}]" if holes else "")

    def item(site: Site) -> str:
        mark = ", placed = true" if (site.x, site.y) in layout.placed else ""
        return f'kind = "{site.kind}", at = {pair((site.x, site.y))}{mark}'

    unit = "" if units == ARENA else units.name
    labels = {"format": MAP_FORMAT, "description": description, "held_out": held_out, "unit": unit}
    parts = [tomli_w.dumps({key: value for key, value in labels.items() if value})]
    if isinstance(layout.ground, tuple):
        parts.append(f"size = {pair(layout.ground)}\n")
    else:
        rows = "\n".join(row.tobytes().decode() for row in layout.ground)
        parts.append(f'cell = {number(layout.cell)}\n\ngrid = """\n{rows}\n"""\n')
    parts.append(_tables("spawn", [f"at = {pair((site.x, site.y))}" for site in layout.spawns]))
    if layout.bases:
        parts.append(_tables("base", [f"at = {pair((site.x, site.y))}" for site in layout.bases]))
    parts.append(_tables("item", list(map(item, layout.items))))
    for key, polygons in ("wall", layout.walls), ("pit", layout.pits):
        if polygons:
            parts.append(_tables(key, list(map(shape, polygons))))
    return "\n".join(filter(None, parts))


def _tables(key: str, tables: list[str]) -> str:
    lines = "".join(f"    {{ {table} }},\n" for table in tables)
    return f"{key} = [\n{lines}]\n" if tables else f"{key} = []\n"
