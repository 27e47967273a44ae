"""A level as every format delivers it, and as TOML holds it: a grid, polygons and sites."""

from dataclasses import dataclass, field

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from arena.maps.layouts.polygons import SNAP, area_of_cells, canonical
from arena.maps.map import Site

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
