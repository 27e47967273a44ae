"""A level as every format delivers it, and as TOML holds it: a grid, polygons and sites."""

from dataclasses import dataclass, field

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from arena.inputs import InputError
from arena.levels.outlines import SNAP, area_of_cells, canonical
from arena.levels.settings import CELL, MAX_GRID_SIDE, MAX_POINTS, MAX_POLYGONS, SMALLEST_CELL
from arena.maps.map import MAX_SIDE, Site

WALL, FLOOR, PIT = b"#.~"
MAX_OVERLAPS = 500_000  # pairs of sides; merging polygons takes time for each
MAX_CROWDING = 750_000  # pairs of corners in one square of 64 units; finding room takes time for each
_SIDES_AT_ONCE = 50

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

    def add(self, site: Site) -> None:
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


def check_grid(place: str, columns: int, rows: int, cell: float) -> None:
    """Formats call this before they allocate a grid."""
    if max(columns, rows) > MAX_GRID_SIDE:
        limit = f"larger than the limit of {MAX_GRID_SIDE} cells a side"
        raise InputError(f"{place}: is {columns} x {rows}, {limit}. Crop it.")
    if max(columns, rows) * cell > MAX_SIDE:
        raise InputError(f"{place}: is larger than the limit of {MAX_SIDE:,} units a side. Lower `cell`.")
    if cell < SMALLEST_CELL:
        raise InputError(f"{place}: has cells of {cell:g} units. Raise `cell` to {SMALLEST_CELL} or more.")


def check_polygons(place: str, polygons: list[shapely.Polygon]) -> None:
    """Refuses polygons that are too many to save, or too tangled to merge."""
    if not polygons:
        return
    points, ring_of = shapely.get_coordinates(shapely.get_rings(polygons), return_index=True)
    sides = np.stack([points[:-1], points[1:]], axis=1)[np.diff(ring_of) == 0]
    for count, limit, what in (len(polygons), MAX_POLYGONS, "polygons"), (len(sides), MAX_POINTS, "points"):
        if count > limit:
            raise InputError(f"{place}: has {count:,} {what}, and the limit is {limit:,}. Simplify them.")
    lines = shapely.linestrings(sides)
    tree, meetings = shapely.STRtree(lines), -3 * len(lines)  # a side meets itself and its two neighbours
    for start in range(0, len(lines), _SIDES_AT_ONCE):
        meetings += tree.query(lines[start : start + _SIDES_AT_ONCE]).shape[1]
        if meetings > 2 * MAX_OVERLAPS:
            problem = f"more than {MAX_OVERLAPS:,} pairs of its polygons' sides overlap, which is the limit"
            raise InputError(f"{place}: {problem}. Merge or remove some.")


def check_crowding(place: str, *areas: BaseGeometry) -> None:
    """Refuses detail so much finer than a body that finding the room around it would take minutes."""
    x, y = (shapely.get_coordinates(areas) // CELL).T
    counts = np.unique(x * MAX_SIDE + y, return_counts=True)[1]
    if (counts * (counts - 1) // 2).sum() > MAX_CROWDING:
        problem = (
            f"over {MAX_CROWDING:,} pairs of corners share a square of {CELL:g} units, which is the limit"
        )
        raise InputError(f"{place}: has too much fine detail: {problem}. Remove specks, or raise `cell`.")


def _tidy(area: BaseGeometry) -> BaseGeometry:
    points = shapely.get_coordinates(area) * SNAP
    if (points != np.round(points)).any():
        area = shapely.set_precision(shapely.set_precision(area, 1 / SNAP), 0)
    return canonical(area)
