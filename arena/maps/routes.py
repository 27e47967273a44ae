"""Shortest routes between any two points: A* over the corners that can see each other.

Nothing is stored for each pair of places, so memory grows only with the number of links.
"""

from typing import Annotated, Protocol

from numba import types

from arena.jit import Table, assign, at_most, compiled, cross, entry, length, numba_type, rows, subroutine
from arena.maps.level import Corner, Level, Point
from arena.maps.neighbours import Sweep, corners_around
from arena.maps.segments import FAR, Segment, is_clear, is_clear_again

MAX_STOPS = 32  # a longer route is planned again from its last stop
_START, _UNREACHED = -1, -2
_GRAZE = 1e-6


class Placed(Protocol):
    x: float
    y: float


class Route:
    goal_x: float
    goal_y: float
    stops: Annotated[list[Point], MAX_STOPS]
    stop_count: int  # 0 if there is no way
    next_stop: int
    reaches_goal: bool  # its last stop is the goal
    blocker: Segment


class Visit:
    """The search's notes on one corner."""

    search: int  # the one that made them; in the row after the last corner, the number of searches so far
    came_from: int
    distance: float


class Lead:
    """A way to a corner that the search has yet to try."""

    estimate: float
    distance: float
    corner: int
    came_from: int


class Search:
    """Scratch space. No result depends on what an earlier search left in it."""

    visits: Table[Visit]
    leads: Table[Lead]  # a binary heap, with room for every corner and link
    lead_count: int
    sweep: Sweep


@compiled
def can_walk(level: Level, route: Route, x: float, y: float, to_x: float, to_y: float, slack: float) -> bool:
    """Whether a body can go straight to within `slack` of a point."""
    short_x, short_y = at_most(to_x - x, to_y - y, slack)
    return is_clear_again(level.barriers, x, y, to_x - short_x, to_y - short_y, route.blocker)


@subroutine
def plan(level: Level, search: Search, route: Route, x: float, y: float, slack: float) -> None:
    """Fill `route` with the shortest way from a point to within `slack` of its goal."""
    route.stop_count, route.next_stop = 0, 0
    last = _START
    if not can_walk(level, route, x, y, route.goal_x, route.goal_y, slack):
        last = _find_last_corner(level, search, route, x, y, slack)
        if last == _UNREACHED:
            return
    corners, visits = rows(level.corners), rows(search.visits)
    bends, corner = 0, last
    while corner != _START:
        bends, corner = bends + 1, visits[corner].came_from
    route.reaches_goal = bends < MAX_STOPS
    route.stop_count = min(bends + 1, MAX_STOPS)
    if route.reaches_goal:
        route.stops[bends].x, route.stops[bends].y = route.goal_x, route.goal_y
    for place in range(bends - 1, -1, -1):
        if place < MAX_STOPS:
            route.stops[place].x, route.stops[place].y = corners[last].x, corners[last].y
        last = visits[last].came_from


@subroutine
def _find_last_corner(level: Level, search: Search, route: Route, x: float, y: float, slack: float) -> int:
    corners, leads = rows(level.corners), rows(search.leads)
    starts, links = rows(level.link_starts), rows(level.links)
    search.lead_count = 0
    rows(search.visits)[search.visits.length - 1].search += 1
    for index in corners_around(level, search.sweep, x, y):
        corner = corners[index]
        # The costly check that a corner is in sight waits until its lead is the best.
        if _grazes(corner, corner.x - x, corner.y - y, 2 * slack):
            _add_lead(search, route, corner, index, _START, length(corner.x - x, corner.y - y))
    while search.lead_count:
        index, came_from, distance = leads[0].corner, leads[0].came_from, leads[0].distance
        _drop_first_lead(search)
        corner, visit = corners[index], _visit(search, index)
        if visit.came_from != _UNREACHED:
            continue
        if came_from == _START and not can_walk(level, route, x, y, corner.x, corner.y, 0.0):
            continue
        visit.came_from, visit.distance = came_from, distance
        taut = _grazes(corner, route.goal_x - corner.x, route.goal_y - corner.y, 2 * slack)
        if taut and can_walk(level, route, corner.x, corner.y, route.goal_x, route.goal_y, slack):
            return index
        for link in links[starts[index] : starts[index + 1]]:
            further, beyond = distance + link.distance, _visit(search, link.corner)
            if further < beyond.distance:
                beyond.distance = further
                _add_lead(search, route, corners[link.corner], link.corner, index, further)
    return _UNREACHED


@compiled
def _visit(search: Search, corner: int) -> Visit:
    """Notes are wiped as they are met, since a search meets few of a large map's corners."""
    visit, current = rows(search.visits)[corner], rows(search.visits)[search.visits.length - 1].search
    if visit.search != current:
        visit.search, visit.came_from, visit.distance = current, _UNREACHED, FAR
    return visit


@compiled
def _add_lead(search: Search, route: Route, at: Corner, corner: int, came_from: int, distance: float) -> None:
    leads = rows(search.leads)
    estimate = distance + length(route.goal_x - at.x, route.goal_y - at.y)
    place = search.lead_count
    search.lead_count += 1
    while place and leads[(place - 1) // 2].estimate > estimate:
        assign(leads[place], leads[(place - 1) // 2])
        place = (place - 1) // 2
    lead = leads[place]
    lead.estimate, lead.distance, lead.corner, lead.came_from = estimate, distance, corner, came_from


@compiled
def _drop_first_lead(search: Search) -> None:
    leads = rows(search.leads)
    search.lead_count -= 1
    last, place, child = search.lead_count, 0, 1
    while child < last:
        if child + 1 < last and leads[child + 1].estimate < leads[child].estimate:
            child += 1
        if leads[child].estimate >= leads[last].estimate:
            break
        assign(leads[place], leads[child])
        place, child = child, 2 * child + 1
    assign(leads[place], leads[last])


@compiled
def _grazes(corner: Corner, dx: float, dy: float, slack: float) -> bool:
    """Whether a line from (dx, dy) away leaves a corner's obstacle on one side, as a taut string would.

    The line may start up to `slack` inside the outline of the corners, as a body against a wall does.
    """
    before = cross(dx, dy, corner.before_x, corner.before_y)
    after = cross(dx, dy, corner.after_x, corner.after_y)
    return min(before, after) >= -slack or max(before, after) <= slack


@entry(numba_type(Level), numba_type(Sweep), types.int64, types.int64[::1])
def find_links(level: Level, sweep: Sweep, index: int, found: list[int]) -> int:
    """Write into `found` the corners that a shortest route could join to this one; count them."""
    corners, count = rows(level.corners), 0
    here = corners[index]
    for other in corners_around(level, sweep, here.x, here.y):
        there = corners[other]
        dx, dy = there.x - here.x, there.y - here.y
        # On a small map each pair is tried once. On a large one, a sweep from either end may miss the other.
        wanted = other != index if level.large else other < index
        taut = wanted and _grazes(here, dx, dy, _GRAZE) and _grazes(there, dx, dy, _GRAZE)
        if taut and is_clear(level.barriers, here.x, here.y, there.x, there.y):
            found[count] = other
            count += 1
    return count


@subroutine
def plan_to(
    level: Level, search: Search, route: Route, start: Placed, x: float, y: float, slack: float
) -> bool:
    """`plan` afresh. Returns whether there is a way."""
    route.goal_x, route.goal_y = x, y
    plan(level, search, route, start.x, start.y, slack)
    return route.stop_count > 0
