"""A map's baked arrays. They are plain data, so they can travel to workers."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from arena.jit import blank, layout, point
from arena.jit.lanes import WIDTH
from arena.maps.level import Level
from arena.maps.routes import Lead, Search, Visit
from arena.maps.segments import FAR


class BakedGrid(NamedTuple):
    left: float
    top: float
    cell: float
    columns: int
    lines: int
    starts: NDArray[Any]
    segments: NDArray[Any]


@dataclass(frozen=True)
class BakedMap:
    """Owns the arrays of a `Level`, by field name. It holds only for bodies of this `radius`."""

    name: str
    radius: float
    kinds: tuple[str, ...]  # of item
    bounds: tuple[float, float, float, float]  # left, top, right, bottom
    large: bool
    grids: dict[str, BakedGrid]
    tables: dict[str, NDArray[Any]]

    def area(self, outline: str) -> BaseGeometry:
        """What the grid of that name encloses: `walls` for all that is open, or `pit_sides`."""
        x, y, dx, dy = np.unique(self.grids[outline].segments).view(float).reshape(-1, 4).T
        lines = shapely.multilinestrings(np.stack([x, y, x + dx, y + dy], axis=1).reshape(-1, 2, 2))
        return shapely.build_area(lines) if len(x) else shapely.Polygon()

    def __getstate__(self) -> dict[str, Any]:
        """What is cached holds addresses, which mean nothing in another process."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @cached_property
    def level(self) -> Level:
        """Of a map that is fully baked. A copy is valid for as long as this object lives."""
        return self.as_level()

    def as_level(self) -> Level:
        """It points at the arrays that are baked so far, and is valid for as long as this object lives."""
        level = blank(Level)
        level.large, level.radius = self.large, self.radius
        for name, baked in self.grids.items():
            grid = getattr(level, name)
            grid.left, grid.top, grid.cell, grid.columns, grid.lines = baked[:5]
            grid.cells_per_unit = 1 / baked.cell
            grid.last_column, grid.last_line = baked.columns - 1, baked.lines - 1
            for field, column in self._columns(name, baked.segments).items():
                point(getattr(grid, f"{field}s"), column)
            point(grid.starts, baked.starts)
            point(grid.segments, baked.segments)
        for name, array in self.tables.items():
            point(getattr(level, name), array)
        items = self._columns("items", self.tables["items"][["x", "y"]], FAR)
        point(level.item_xs, items["x"])
        point(level.item_ys, items["y"])
        return level

    def _columns(self, name: str, table: NDArray[Any], filler: float = 0) -> dict[str, NDArray[Any]]:
        """Each field apart, with room for lanes to run past its end."""
        made = vars(self).setdefault("_made_columns", {})
        if name not in made:
            made[name] = {
                field: np.append(table[field], [filler] * WIDTH) for field in table.dtype.names or ()
            }
        return dict(made[name])

    def make_scratch(self, search: Search) -> object:
        """Point `search` at new arrays of the sizes that this map needs. The caller keeps them alive."""
        corners, links = len(self.tables["corners"]), len(self.tables.get("links", ()))
        arrays = (
            (search.visits, np.zeros(corners + 1, layout(Visit))),
            (search.leads.heap, np.empty(corners + links + 1, layout(Lead))),
            (search.leads.reserve, np.empty(corners + links + 1, layout(Lead))),
            (search.sweep.marks, np.zeros(len(self.tables["corner_starts"]), np.int64)),
            (search.sweep.corners, np.empty(corners, np.int64)),
        )
        for table, array in arrays:
            point(table, array)
        return arrays
