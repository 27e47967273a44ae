"""The two ends of a map, and the means by which a mode chooses other places on it."""

import math
from collections.abc import Callable
from functools import wraps
from itertools import combinations
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from arena.jit import array_of, blank, entry
from arena.maps.baked import BakedMap
from arena.maps.level import Level, Point
from arena.maps.routes import Route, Search, walk_length
from arena.maps.segments import FAR

LONGEST_WALK = 5000.0  # between placed bases, so that a match has time for several captures
LEEWAY = 0.25  # the share by which that walk may be off, for the sake of fairness
HANDY = 1000.0  # an item this far away counts half
MOST_SITES = 40  # of each sort that are weighed

Spot = tuple[float, float]
Found = TypeVar("Found")


class End(NamedTuple):
    base: Spot
    spawns: list[Spot]  # the nearest first


def once_per_map(search: Callable[[BakedMap], Found]) -> Callable[[BakedMap], Found]:
    """Keeps the answer with the map, since a mode asks again for every new world."""

    @wraps(search)
    def remembered(level: BakedMap) -> Found:
        made, key = vars(level), f"{search.__module__}.{search.__qualname__}"
        if key not in made:
            made[key] = search(level)
        return cast(Found, made[key])

    return remembered


@once_per_map
def ends_of(level: BakedMap) -> tuple[End, End]:
    """It follows from the baked arrays alone, so it is the same on every worker."""
    one, other = _marked_ends(level) if len(level.tables["bases"]) else _placed_ends(level)
    return one, other


def _marked_ends(level: BakedMap) -> list[End]:
    """Each has the spawns that are a shorter walk from it, and failing those is its own spawn."""
    bases, spawns = level.tables["bases"].tolist(), level.tables["spawns"].tolist()
    to_bases = walks(level, spawns, bases).round().T.tolist()  # so that a tie is one
    ends = []
    for base, own, other in zip(bases, to_bases, reversed(to_bases), strict=True):
        by_walk = sorted(zip(own, other, spawns, strict=True))
        nearer = [spawn for ours, theirs, spawn in by_walk if ours < theirs]
        ends.append(End(base, nearer or [base]))
    return ends


def _placed_ends(level: BakedMap) -> list[End]:
    """Of the pairs of spawns that are far apart on foot, the one with each kind of item most equally near."""
    spawns, items = _sample(level.tables["spawns"]).tolist(), _sample(level.tables["items"])
    apart, to_items = walks(level, spawns, spawns), walks(level, spawns, items[["x", "y"]].tolist())
    nearness = HANDY / (HANDY + to_items)
    kinds = range(len(level.kinds))
    riches = np.array([[math.fsum(row[items["kind"] == kind]) for kind in kinds] for row in nearness])
    wanted = min(apart[apart < FAR].max(), LONGEST_WALK)

    def unfitness(pair: tuple[int, int]) -> tuple[float, float]:
        imbalance = math.fsum(abs(riches[pair[0]] - riches[pair[1]]))
        return max(abs(apart[pair] - wanted), LEEWAY * wanted), round(imbalance, 6)

    fairest = min(combinations(range(len(spawns)), 2), key=unfitness)
    return [End(spawns[each], [spawns[each]]) for each in fairest]


def _sample(sites: NDArray[Any]) -> NDArray[Any]:
    return sites[:: 1 + len(sites) // MOST_SITES]


def walks(level: BakedMap, starts: list[Spot], goals: list[Spot]) -> NDArray[Any]:
    """The length of the shortest route from each start to each goal."""
    found, search = np.empty((len(starts), len(goals))), blank(Search)
    _scratch = level.make_scratch(search)
    places = array_of(Point, starts), array_of(Point, goals)
    measure_walks(level.level, search, blank(Route), *places, found.reshape(-1))
    return found


@entry()
def measure_walks(
    level: Level, search: Search, route: Route, starts: list[Point], goals: list[Point], found: list[float]
) -> None:
    for place in range(len(found)):
        start, goal = starts[place // len(goals)], goals[place % len(goals)]
        found[place] = walk_length(level, search, route, start, goal.x, goal.y)
