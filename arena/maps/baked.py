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

    @property
    def origins(self) -> tuple[NDArray[Any], NDArray[Any]]:
        """The left and the top of each cell."""
        line, column = np.divmod(np.arange(self.columns * self.lines, dtype=float), self.columns)
        return self.left + column * self.cell, self.top + line * self.cell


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
            x, y, dx, dy = (baked.segments[field] for field in ("x", "y", "dx", "dy"))
            for field, column in {"xs": x, "ys": y, "end_xs": x + dx, "end_ys": y + dy}.items():
                point(getattr(grid, field), self._as_lanes(f"{name} {field}", column))
            point(grid.starts, baked.starts)
            point(grid.segments, baked.segments)
        for name, array in self.tables.items():
            point(getattr(level, name), array)
        for table, axis in (level.item_xs, "x"), (level.item_ys, "y"):
            point(table, self._as_lanes(f"items {axis}", self.tables["items"][axis], FAR))
        return level

    def _as_lanes(self, name: str, column: NDArray[Any], filler: float = 0) -> NDArray[Any]:
        """With room for lanes to run past its end. It is kept alive here."""
        made: dict[str, NDArray[Any]] = vars(self).setdefault("_lanes", {})
        if name not in made:
            made[name] = np.append(column, [filler] * WIDTH).astype(np.float32)
        return made[name]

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
