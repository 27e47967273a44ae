"""The two ends of a map, for capture the flag."""

from typing import Any, NamedTuple

import numpy as np
from numba import types
from numpy.typing import NDArray

from arena.jit import array_of, blank, entry, length, numba_type
from arena.maps.baked import BakedMap
from arena.maps.level import Level, Point
from arena.maps.routes import Route, Search, plan_to
from arena.maps.segments import FAR

Spot = tuple[float, float]
_POINTS = numba_type(Point)[::1]


class End(NamedTuple):
    base: Spot
    spawns: list[Spot]


def ends_of(level: BakedMap) -> list[End]:
    if "_ends" not in vars(level):
        s = level.tables["spawns"].tolist()
        vars(level)["_ends"] = [End(s[0], [s[0]]), End(s[-1], [s[-1]])]
    return list(vars(level)["_ends"])


def walks(level: BakedMap, starts: list[Spot], goals: list[Spot]) -> NDArray[Any]:
    """The length of the shortest route from each start to each goal."""
    found, search = np.empty((len(starts), len(goals))), blank(Search)
    _scratch = level.make_scratch(search)
    places = array_of(Point, starts), array_of(Point, goals)
    measure_walks(level.level, search, blank(Route), blank(Point), *places, level.radius, found.reshape(-1))
    return found


@entry(*map(numba_type, [Level, Search, Route, Point]), _POINTS, _POINTS, types.float64, types.float64[::1])
def measure_walks(
    level: Level,
    search: Search,
    route: Route,
    here: Point,
    starts: list[Point],
    goals: list[Point],
    slack: float,
    found: list[float],
) -> None:
    for place in range(len(found)):
        start, goal, walked = starts[place // len(goals)], goals[place % len(goals)], 0.0
        here.x, here.y, route.reaches_goal = start.x, start.y, False
        while not route.reaches_goal and plan_to(level, search, route, here, goal.x, goal.y, slack):
            for stop in route.stops[: route.stop_count]:
                walked += length(stop.x - here.x, stop.y - here.y)
                here.x, here.y = stop.x, stop.y
        found[place] = walked if route.reaches_goal else FAR
