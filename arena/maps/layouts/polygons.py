"""Areas in one canonical form, so that the way a level was drawn cannot change a match."""

import itertools

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

SNAP = 64  # corners are whole 64ths of a unit, which hides rounding in whatever computed them

Mask = NDArray[np.bool_]
"""Shape (rows, columns)."""
Floats = NDArray[np.float64]


def snapped(points: Floats) -> Floats:
    return np.round(points * SNAP) / SNAP + 0.0  # the sum turns -0.0 into 0.0


def count_edges(cells: Mask) -> int:
    return int(np.count_nonzero(cells[1:] != cells[:-1]) + np.count_nonzero(cells[:, 1:] != cells[:, :-1]))


def polygons_of(area: BaseGeometry) -> list[shapely.Polygon]:
    parts = shapely.get_parts(shapely.get_parts(area))  # a collection may hold a multipolygon
    return [part for part in parts if part.geom_type == "Polygon" and not part.is_empty]


def canonical(area: BaseGeometry) -> BaseGeometry:
    """The area without corners that lie on a straight line, and with its rings in a fixed order."""
    if not (polygons := polygons_of(area)):
        return shapely.GeometryCollection()
    rings, owners = shapely.get_rings(polygons, return_index=True)
    points, ring_of = shapely.get_coordinates(rings, return_index=True)
    closing = np.diff(ring_of, append=-1) != 0
    points, ring_of = points[~closing], ring_of[~closing]
    following = np.arange(1, len(points) + 1)
    following[np.diff(ring_of, append=-1) != 0] = np.flatnonzero(np.diff(ring_of, prepend=-1))
    leaving = points[following] - points
    arriving = np.empty_like(leaving)
    arriving[following] = leaving
    turns = arriving[:, 0] * leaving[:, 1] != arriving[:, 1] * leaving[:, 0]
    return _assembled(shapely.linearrings(points[turns], indices=ring_of[turns]), owners)


def area_of_cells(cells: Mask, side: float) -> BaseGeometry:
    """The canonical union of a grid's squares, in a time proportional to the grid's size."""
    from scipy import ndimage

    if not cells.any():
        return shapely.GeometryCollection()
    parts = np.pad(ndimage.label(cells)[0], 1)
    # Around each point of the grid, clockwise from its top left.
    around = np.stack([parts[:-1, :-1], parts[:-1, 1:], parts[1:, 1:], parts[1:, :-1]], axis=-1)
    filled = around > 0
    y, x = np.nonzero((filled.sum(axis=-1) % 2 == 1) | (filled == np.roll(filled, 2, axis=-1)).all(axis=-1))
    # An outline keeps its area on the right. Heading up, right, down or left from a corner, it has
    # cell 0, 1, 2 or 3 on its left.
    corner, heading = np.nonzero(~filled[y, x] & np.roll(filled[y, x], -1, axis=-1))
    x, y = x[corner], y[corner]
    owner = around[y, x, (heading + 1) % 4]
    order, ring_of = _cycles(_successors(x, y, heading, around))
    rings = shapely.linearrings(np.column_stack([x, y])[order] * side, indices=ring_of)
    # Rings come in reading order, so each part's outer ring is its first.
    owners = owner[order[np.flatnonzero(np.diff(ring_of, prepend=-1))]] - 1
    by_owner = np.argsort(owners, kind="stable")
    return _assembled(rings[by_owner], owners[by_owner])


def _successors(
    x: NDArray[np.intp], y: NDArray[np.intp], heading: NDArray[np.intp], around: NDArray[np.intp]
) -> list[int]:
    """For each straight side, given in reading order of its start, the side that follows it."""
    height, width = around.shape[:2]
    along_rows, along_columns = y * width + x, x * height + y
    end_x, end_y = x.copy(), y.copy()
    for way, step in enumerate((-1, 1, 1, -1)):
        keys, length, end = (along_rows, width, end_x) if way % 2 else (along_columns, height, end_y)
        corners = np.unique(keys)
        end[heading == way] = corners[np.searchsorted(corners, keys[heading == way]) + step] % length
    ahead_left, behind_right = around[end_y, end_x, heading], around[end_y, end_x, (heading + 2) % 4]
    # Where two cells meet only at a point, crossing over just within one part keeps every ring simple.
    turned = (heading + np.where(ahead_left == behind_right, -1, 1)) % 4
    found = np.searchsorted(along_rows * 4 + heading, (end_y * width + end_x) * 4 + turned)
    return list(found.tolist())


def _cycles(successors: list[int]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The sides in order around their rings, and the ring of each."""
    cycles, seen = [], [False] * len(successors)
    for side in range(len(successors)):
        cycle = []
        while not seen[side]:
            seen[side] = True
            cycle.append(side)
            side = successors[side]
        if cycle:
            cycles.append(cycle)
    order = np.fromiter(itertools.chain.from_iterable(cycles), np.intp)
    return order, np.repeat(np.arange(len(cycles)), [len(cycle) for cycle in cycles])


def _assembled(rings: NDArray[np.object_], owners: NDArray[np.intp]) -> BaseGeometry:
    polygons = shapely.polygons(rings, indices=owners)
    return shapely.normalize(polygons[0] if len(polygons) == 1 else shapely.multipolygons(polygons))
