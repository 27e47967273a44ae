"""Walking distances, over a lattice of the places where a body can stand."""

import numpy as np
import shapely
from scipy import ndimage, sparse
from scipy.sparse import csgraph
from shapely.geometry.base import BaseGeometry

from arena.maps.layouts.polygons import Floats, Mask, snapped

STEP = 16  # units: so fine that no move can cross a wall and the clearance on both sides of it
MAX_STEPS = 512  # a side
_ELBOW_ROOM = 48  # units, beyond the clearance that routes keep
_NOOK_STEPS = 6  # a cramped place this near to a roomier one is only a nook of it
# Whole-number lengths add up the same in any order, and these are within 2% of the true ones.
_MOVES = {(0, 1): 5, (1, 0): 5, (1, 1): 7, (1, -1): 7, (1, 2): 11, (2, 1): 11, (1, -2): 11, (2, -1): 11}


class Lattice:
    """The nodes are the largest connected set of standing places, in reading order."""

    def __init__(self, standing: Mask, spots: Floats, step: float) -> None:
        """`spots` has shape (rows, columns, 2): where in the level each place is."""
        parts = ndimage.label(standing, np.ones((3, 3)))[0]
        standing = parts == 1 + np.bincount(parts.ravel())[1:].argmax()
        depth = ndimage.distance_transform_cdt(np.pad(standing, 1))[1:-1, 1:-1]
        midway = depth == ndimage.maximum_filter(depth, _NOOK_STEPS * 2 + 1)  # in a narrow passage
        self.step = step
        self.spots: Floats = spots[standing]
        self.roomy: Mask = (midway | (depth * step >= _ELBOW_ROOM))[standing]

        y, x = np.nonzero(standing)
        nodes = np.full(np.add(standing.shape, 4), -1, np.int32)
        nodes[y + 2, x + 2] = np.arange(len(y))
        moves = [(sign * dy, sign * dx, length) for (dy, dx), length in _MOVES.items() for sign in (1, -1)]
        targets = np.column_stack([nodes[y + 2 + dy, x + 2 + dx] for dy, dx, _ in moves])
        lengths = np.broadcast_to(np.array(moves, float)[:, 2], targets.shape)[targets >= 0]
        starts = np.concatenate([[0], np.cumsum((targets >= 0).sum(axis=1))]).astype(np.int32)
        self._links = sparse.csr_array((lengths, targets[targets >= 0], starts), shape=(len(y), len(y)))

    def walk_from(self, node: int) -> Floats:
        """The units to walk to every node."""
        return np.asarray(csgraph.dijkstra(self._links, indices=node) * self.step / _MOVES[0, 1])

    def squares_from(self, spot: tuple[float, float] | Floats) -> Floats:
        """The squared distance to every node, in a straight line."""
        dx, dy = (self.spots - spot).T
        return np.asarray(dx * dx + dy * dy)

    def nearest(self, x: float, y: float) -> int:
        return int(self.squares_from((x, y)).argmin())


def lattice_of_cells(floor: Mask, cell: float) -> Lattice:
    """The centres of a grid's floor cells, and the points halfway between them."""
    doubled = floor.repeat(2, axis=0).repeat(2, axis=1)
    standing = doubled[:-1, :-1] & doubled[1:, :-1] & doubled[:-1, 1:] & doubled[1:, 1:]
    return Lattice(standing, (_places(standing.shape) + 1) * cell / 2, cell / 2)


def lattice_of_area(area: BaseGeometry, margin: float, whole: bool) -> Lattice:
    """Over a large area it covers just the middle, or else the whole with longer steps.

    All is measured from the area's own corner, so that moving a level moves its lattice exactly. `margin`
    is how far the walls are from the area, which lines the lattice up with a grid's cells.
    """
    origin = snapped(np.array(area.bounds[:2]) - margin)
    area = shapely.transform(area, lambda points: snapped(points - origin))
    low, high = np.zeros(2), np.array(area.bounds[2:])
    step = STEP * (float(np.ceil(high.max() / (STEP * MAX_STEPS))) if whole else 1.0)
    if high.max() > step * MAX_STEPS:
        middle = shapely.get_coordinates(shapely.shortest_line(area, shapely.Point(high / 2)))[0]
        low = np.maximum(np.round(middle / step) - MAX_STEPS // 2, 0) * step
        high = np.minimum(high, low + step * MAX_STEPS)
    columns, rows = ((high - low) // step).astype(int) + 2
    spots = low + _places((rows, columns)) * step
    shapely.prepare(area)
    standing = shapely.contains_xy(area, spots[..., 0], spots[..., 1])

    # A passage may be narrower than a step, so its edge stands in for the places that miss it.
    edge = shapely.clip_by_rect(area.boundary, *(low - 1), *(high + 1))
    samples = np.round(snapped(shapely.get_coordinates(shapely.segmentize(edge, step / 2))))
    samples = samples[np.lexsort(samples.T)]
    x, y = np.floor((samples - low) / step + 0.5).astype(int).T
    x, y = x.clip(0, columns - 1), y.clip(0, rows - 1)
    first = np.unique(y * columns + x, return_index=True)[1]
    missed = first[~standing[y[first], x[first]]]
    spots[y[missed], x[missed]], standing[y[missed], x[missed]] = samples[missed], True
    return Lattice(standing, spots + origin, step)


def _places(shape: tuple[int, ...]) -> Floats:
    return np.moveaxis(np.indices(shape, float)[::-1], 0, -1).copy()
