"""Choosing spawns and items so that neither end of a map is the better one to start from.

The engine sorts the spawns along the map's longer side, and opens a match from the two ends of that list.
"""

from collections.abc import Sequence
from functools import reduce
from itertools import combinations

import numpy as np

from arena.maps.layouts.lattice import Lattice
from arena.maps.layouts.polygons import Floats, Mask
from arena.maps.map import Site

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
