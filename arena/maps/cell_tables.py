"""Baking the tables that answer a question from the cell in which it is asked."""

from itertools import product
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from arena.jit import blank, layout
from arena.jit.lanes import WIDTH
from arena.maps.baked import BakedGrid, BakedMap
from arena.maps.clearances import MOST_CLEARANCE, find_clearances
from arena.maps.item_walks import find_vias
from arena.maps.layout import Floats
from arena.maps.level import Clearance, Level, Point, Sight, Vias
from arena.maps.routes import Route, Search
from arena.maps.segments import FAR, Segment, SegmentGrid
from arena.maps.sight import BARRIERS, LISTS, MAX_VISIBLE_WALLS, WALLS
from arena.maps.visibility import find_in_view

Tables = dict[str, NDArray[Any]]
_TRIED_AS_ANCHORS = 0.5, 0.15, 0.85  # shares of a cell's side, along each axis


def corners_by_cell(baked: BakedMap, level: Level) -> Tables:
    """On a small map, those that each cell might see. On a large one, those that lie in it."""
    grid, corners = baked.grids["visibility"], _points(baked.tables["corners"])
    if baked.large:
        column, line = ((corners - [grid.left, grid.top]) // grid.cell).astype(np.int64).T
        cells = line * grid.columns + column
        listed = np.argsort(cells, kind="stable").astype(np.int64)
    else:
        cells, listed = _in_view(grid, level.barriers, np.stack([corners] * 2, axis=1))
    return {"corner_starts": starts_of(cells, grid.columns * grid.lines), "corners_by_cell": listed}


def sights(baked: BakedMap, level: Level, walls: Floats, barriers: Floats) -> Tables:
    grid = baked.grids["visibility"]
    count, none = LISTS * grid.columns * grid.lines, slice(0 if baked.large else None)
    parts = (
        _sightings(grid, level.walls, walls[none], WALLS),
        _sightings(grid, level.barriers, barriers[none], BARRIERS),
    )
    lists, distances, edges = map(np.concatenate, zip(*parts, strict=True))
    (short,) = np.nonzero(np.bincount(lists)[lists] <= MAX_VISIBLE_WALLS)
    order = short[np.lexsort((distances[short], lists[short]))]
    lists, distances, edges = lists[order], distances[order], edges[order]

    block, lane = np.divmod(np.arange(len(lists)) - starts_of(lists, count)[lists], WIDTH)
    starts = starts_of(lists[lane == 0], count)
    rows, found = starts[lists] + block, np.zeros(starts[-1], layout(Sight))
    for field, column in zip(("xs", "ys", "end_xs", "end_ys"), edges.reshape(-1, 4).T, strict=True):
        found[field][rows, lane] = column
    later = (lane == 0) & (block > 0)
    found["beyond"] = FAR
    found["beyond"][rows[later] - 1] = distances[later]
    return {"sight_starts": starts.astype(np.int32), "sights": found}


def _sightings(grid: BakedGrid, screens: SegmentGrid, edges: Floats, first: int) -> tuple[NDArray[Any], ...]:
    """Each edge in each list: that list, the least distance from its cell, and the edge."""
    cells, seen = _in_view(grid, screens, edges)
    # Shapes are (sightings, 2 axes), from the middle of the cell.
    middles = np.stack(grid.origins, axis=1)[cells] + grid.cell / 2
    start, end = edges[seen, 0] - middles, edges[seen, 1] - middles
    low, high, along = np.minimum(start, end), np.maximum(start, end), end - start
    gaps, reach = np.maximum(np.maximum(low, -high) - grid.cell / 2, 0), grid.cell / 2 + 1
    sides = {1: high >= -reach, -1: low <= reach}
    chosen = [
        sides[right][:, 0] & sides[down][:, 1] & ((right * along[:, 1] > 0) | (down * along[:, 0] < 0))
        for down, right in product((1, -1), repeat=2)
    ]
    which, picked = np.nonzero([*chosen, np.full(len(cells), first == WALLS)])
    distances = np.sqrt(gaps[:, 0] ** 2 + gaps[:, 1] ** 2)
    return LISTS * cells[picked] + first + which, distances[picked], edges[seen[picked]]


def clearances(baked: BakedMap, level: Level, walls: Floats, pit_edges: Floats) -> Tables:
    grid, items = baked.grids["fine_cells"], _points(baked.tables["items"])
    table, found = np.zeros(grid.columns * grid.lines, layout(Clearance)), np.empty(grid.columns * grid.lines)
    for field, edges, most in (
        ("wall", walls, baked.radius + 1),
        ("pit", pit_edges, MOST_CLEARANCE),
        ("pickup", np.stack([items] * 2, axis=1), MOST_CLEARANCE),
    ):
        find_clearances(level.fine_cells, as_segments(edges), float(min(most, MOST_CLEARANCE)), found)
        table[field] = found
    pits = table.reshape(grid.lines, grid.columns)["pit"]
    for left, top, right, bottom in baked.tables["pit_bounds"].tolist():
        if left < right:  # an empty area's bounds are NaN
            pits[
                _cells(top - grid.top, bottom - grid.top, grid.cell),
                _cells(left - grid.left, right - grid.left, grid.cell),
            ] = 0
    return {"clearances": table}


def _cells(start: float, end: float, side: float) -> slice:
    return slice(max(int(start // side), 0), max(int(end // side) + 1, 0))


def vias(baked: BakedMap, reachable: BaseGeometry) -> Tables:
    if baked.large:
        return {}
    grid = baked.grids["visibility"]
    origins = np.stack(grid.origins, axis=1)
    places = np.full(origins.shape, FAR)
    shapely.prepare(reachable)
    for shares in product(_TRIED_AS_ANCHORS, repeat=2):
        (missing,) = np.nonzero(places[:, 0] == FAR)
        tried = origins[missing] + grid.cell * np.array(shares)
        fits = shapely.contains_xy(reachable, *tried.T)
        places[missing[fits]] = tried[fits]
    anchors, search = as_records(places, Point), blank(Search)
    found = np.zeros(len(anchors) * -(-len(baked.tables["items"]) // WIDTH), layout(Vias))
    found["corners"] = -1
    _scratch = baked.make_scratch(search)
    find_vias(baked.as_level(), search, blank(Route), anchors, found)
    return {"anchors": anchors, "vias": found}


def _in_view(grid: BakedGrid, screens: SegmentGrid, edges: Floats) -> tuple[NDArray[Any], NDArray[Any]]:
    """Each pair of a cell and an edge that it might see."""
    targets, found = as_segments(edges), np.empty(len(edges), np.int64)
    lists = [
        found[: find_in_view(screens, targets, x, y, float(grid.cell), found)].copy()
        for x, y in zip(*grid.origins, strict=True)
        if len(edges)
    ]
    return np.repeat(np.arange(len(lists)), [len(each) for each in lists] or 0), np.concatenate(
        [found[:0], *lists]
    )


def _points(table: NDArray[Any]) -> Floats:
    return np.stack([table["x"], table["y"]], axis=1)


def starts_of(owners: NDArray[Any], count: int) -> NDArray[np.int64]:
    """Where each owner's rows begin, once they are sorted by owner."""
    return np.concatenate([[0], np.cumsum(np.bincount(owners, minlength=count))]).astype(np.int64)


def as_segments(edges: Floats) -> NDArray[Any]:
    return as_records(np.hstack([edges[:, 0], edges[:, 1] - edges[:, 0]]), Segment)


def as_records(values: Floats, kind: type) -> NDArray[Any]:
    return np.ascontiguousarray(values).reshape(-1).view(layout(kind))
