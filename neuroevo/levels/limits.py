"""Refusing a level that is too large or too fine, before the slow work on it."""

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from arena import ARENA, CELL, MAX_ITEMS, MAX_SIDE, MAX_SPAWNS, InputError, Units

SMALLEST_CELL = 8  # of a grid; a picture's pixel may be smaller
MAX_GRID_SIDE = 1536
MAX_POLYGONS = 20_000
MAX_POINTS = 100_000  # in all of a map's polygons, which then fit in one TOML file
MAX_OVERLAPS = 500_000  # pairs of sides; merging polygons takes time for each
MAX_CROWDING = 750_000  # pairs of corners in one square of 64 units; finding room takes time for each
ENOUGH_SITES = MAX_SPAWNS + MAX_ITEMS + 3  # to be over a limit, even if two are bases
_SIDES_AT_ONCE = 50


def check_grid(place: str, columns: int, rows: int, cell: float, units: Units) -> None:
    """Formats call this before they allocate a grid."""
    if max(columns, rows) > MAX_GRID_SIDE:
        limit = f"larger than the limit of {MAX_GRID_SIDE} cells a side"
        raise InputError(f"{place}: is {columns} x {rows}, {limit}. Crop it.")
    if max(columns, rows) * cell > MAX_SIDE:
        raise InputError(f"{place}: is larger than the limit of {units.show(MAX_SIDE)} a side. Lower `cell`.")
    if cell < SMALLEST_CELL:
        advice = f"Raise `cell` to {units.number(SMALLEST_CELL)} or more"
        if units != ARENA:
            advice += f', or if the file is in {units.name} and does not say so, add unit = "{units.name}"'
        raise InputError(f"{place}: has cells of {units.show(cell)}. {advice}.")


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


def check_crowding(place: str, units: Units, *areas: BaseGeometry) -> None:
    """Refuses detail so much finer than a body that finding the room around it would take minutes."""
    x, y = (shapely.get_coordinates(areas) // CELL).T
    counts = np.unique(x * MAX_SIDE + y, return_counts=True)[1]
    if (counts * (counts - 1) // 2).sum() > MAX_CROWDING:
        problem = f"over {MAX_CROWDING:,} pairs of corners share a square of {units.show(CELL)}"
        advice = "Remove specks, or raise `cell`"
        raise InputError(f"{place}: has too much fine detail: {problem}, which is the limit. {advice}.")
