"""Choosing spawns and items so that neither end of a map is the better one to start from.

The engine sorts the spawns along the map's longer side, and opens a match from the two ends of that list.
"""

from collections.abc import Sequence
from functools import reduce
from itertools import combinations

import numpy as np
import shapely
from scipy import ndimage, sparse
from scipy.sparse import csgraph
from shapely.geometry.base import BaseGeometry

from arena.maps.layout import Floats, Mask, snapped
from arena.maps.map import Site

STEP = 16  # units: so fine that no move can cross a wall and the clearance on both sides of it
MAX_STEPS = 512  # a side
_ELBOW_ROOM = 48  # units, beyond the clearance that routes keep
_NOOK_STEPS = 6  # a cramped place this near to a roomier one is only a nook of it
# Whole-number lengths add up the same in any order, and these are within 2% of the true ones.
_MOVES = {(0, 1): 5, (1, 0): 5, (1, 1): 7, (1, -1): 7, (1, 2): 11, (2, 1): 11, (1, -2): 11, (2, -1): 11}

SPAWNS = 5  # the most with which every match opens from the same two, so that those can be matched exactly
REACH = 4000  # units to walk from the middle to the farthest site, so that agents meet
MAX_GROUND = 20e6  # square units among the sites, for the same reason
PRIZES = ("rocket", "heavy_armour", "flak", "keg")  # one of each, as far from one end as from the other
# in the order in which a small map gets them
FURNISHINGS = (
    *("rocket", "minigun", "pack", "heavy_armour", "shock", "flak", "keg", "armour", "rifle_ammo"),
    *("minigun_ammo", "shock_ammo", "rocket_ammo", "flak_ammo", "pack", "vial"),
)
_ESSENTIALS = 3  # the first so many may crowd together
_BODY, _ITEM_GAP, _SPAWN_GAP = 60, 220, 600  # units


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


def choose_spawns(lattice: Lattice, items: Sequence[Site], wide: bool) -> list[Site]:
    """Spawns that are far apart on foot. There are fewer than two only if there is no room."""
    if items:
        good = [item for item in items if item.kind in PRIZES] or items
        from_middle = _mean_walk(lattice, good)
    else:
        one = lattice.walk_from(int(lattice.walk_from(0).argmax()))
        other = lattice.walk_from(int(one.argmax()))
        halfway = np.maximum(one, other)
        central = halfway <= halfway.min() + 2 * lattice.step
        middle = np.round(np.quantile(lattice.spots[central], 0.5, axis=0))
        from_middle = lattice.walk_from(_best(-lattice.squares_from(middle), central))
    allowed = lattice.roomy & _nearest_ground(lattice, from_middle)
    if allowed.sum() < 2 or np.ptp(lattice.spots[allowed], axis=0).max() < _SPAWN_GAP / 2:
        allowed = _nearest_ground(lattice, from_middle)
    walks = _spread(lattice, {}, _best(from_middle, allowed), allowed)
    if len(walks) > 1:
        along = lattice.spots[:, 0 if wide else 1]
        matched = _matched_ends(lattice, walks, from_middle, allowed) if items else None
        first, last = matched or _far_ends(walks, along)
        low, high = sorted(along[[first, last]])
        walks = _spread(lattice, {first: walks[first]}, last, allowed & (low < along) & (along < high))
    return [_site("spawn", lattice, node) for node in sorted(walks)]


def choose_items(lattice: Lattice, spawns: Sequence[Site], wide: bool) -> list[Site]:
    """Prizes that both ends are equally far from, and pairs of which each end has one equally near."""
    ordered = sorted(spawns, key=lambda site: (site.x, site.y) if wide else (site.y, site.x))
    openings = max(len(ordered) // 3, 1)
    one, other = _mean_walk(lattice, ordered[:openings]), _mean_walk(lattice, ordered[-openings:])
    allowed = lattice.roomy & _among(lattice, spawns, one + other)
    slack = 1.5 * lattice.step
    # The squared distance from each node to its nearest site.
    room = reduce(np.minimum, (lattice.squares_from((site.x, site.y)) for site in spawns))
    items = []

    def single(gap: float) -> list[int]:
        fair = allowed & (np.abs(one - other) <= slack) & (room >= gap**2)
        return [_best(room, fair)] if fair.any() else []

    def pair(gap: float) -> list[int]:
        free = allowed & (room >= gap**2)
        ours, theirs = free & (one < other), free & (other < one)
        ours &= np.isin(one // slack, other[theirs] // slack)
        if not ours.any():
            return []
        first = _best(room, ours)
        left = np.minimum(room, lattice.squares_from(lattice.spots[first]))
        second = _best(left, theirs & (np.abs(other - one[first]) <= slack))
        return [first, second] if left[second] >= _BODY**2 else []

    for rank, kind in enumerate(FURNISHINGS):
        gap = _BODY if rank < _ESSENTIALS else _ITEM_GAP
        for node in (single(gap) if kind in PRIZES else []) or pair(gap):
            items.append(_site(kind, lattice, node))
            room = np.minimum(room, lattice.squares_from(lattice.spots[node]))
    return items


def _spread(lattice: Lattice, walks: dict[int, Floats], node: int, allowed: Mask) -> dict[int, Floats]:
    """Adds `node`, then each time the allowed one that is the longest walk from all before it."""
    while True:
        walks = walks | {node: lattice.walk_from(node)}
        nearest = np.where(allowed, np.min(list(walks.values()), axis=0), 0)
        node = int(nearest.argmax())
        if len(walks) == SPAWNS or nearest[node] < (_BODY if len(walks) == 1 else _SPAWN_GAP):
            return walks


def _far_ends(walks: dict[int, Floats], along: Floats) -> tuple[int, int]:
    """The two with the longest walk between them, of those with room for the rest between them."""
    span = 0.7 * np.ptp(along[list(walks)])
    pairs = [(one, other) for one, other in combinations(walks, 2) if abs(along[one] - along[other]) >= span]
    return max(pairs, key=lambda pair: walks[pair[0]][pair[1]])


def _matched_ends(
    lattice: Lattice, walks: dict[int, Floats], to_items: Floats, allowed: Mask
) -> tuple[int, int] | None:
    """Two that are equally far from the map's own items, unless they would have to stand side by side."""
    pairs = [
        (node, _best(walk, allowed & (np.abs(to_items - to_items[node]) <= lattice.step)))
        for node, walk in walks.items()
    ]
    first, last = max(pairs, key=lambda pair: walks[pair[0]][pair[1]])
    longest = max(walk[list(walks)].max() for walk in walks.values())
    return (first, last) if walks[first][last] >= max(longest / 3, _BODY) else None


def _nearest_ground(lattice: Lattice, walk: Floats) -> Mask:
    most = min(int(MAX_GROUND / lattice.step**2), len(walk) - 1)
    return np.asarray(walk <= min(walk.min() + REACH, np.partition(walk, most)[most]))


def _among(lattice: Lattice, spawns: Sequence[Site], by_way_of: Floats) -> Mask:
    """The nodes that are no great detour between the ends, nor far beyond the spawns."""
    spots = np.array([(site.x, site.y) for site in spawns])
    low, high = spots.min(axis=0) - REACH / 4, spots.max(axis=0) + REACH / 4
    near = ((low <= lattice.spots) & (lattice.spots <= high)).all(axis=1)
    return np.asarray(near & (by_way_of <= by_way_of.min() + REACH))


def _mean_walk(lattice: Lattice, sites: Sequence[Site]) -> Floats:
    """Of many sites, a sample is enough."""
    spots = sorted((site.x, site.y) for site in sites)[:: 1 + len(sites) // 9]
    total = np.zeros(len(lattice.spots))
    for x, y in spots:
        total += lattice.walk_from(lattice.nearest(x, y))
    return total / len(spots)


def _best(scores: Floats, allowed: Mask) -> int:
    return int(np.where(allowed, scores, -np.inf).argmax())


def _site(kind: str, lattice: Lattice, node: int) -> Site:
    x, y = lattice.spots[node].tolist()
    return Site(kind, x, y)
