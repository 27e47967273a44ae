"""Shortest routes between any two points: A* over the corners that can see each other.

Most routes lead to an item, and those are read from a baked table.
"""

from typing import Annotated

from arena.jit import Placed, Table, assign, at_most, compiled, cross, entry, length, rows, subroutine
from arena.jit.lanes import WIDTH, first, load
from arena.maps.level import LAST_CORNER, Corner, Level, Onward, Point, Vias
from arena.maps.segments import FAR, Segment, blocks, cell_of, is_clear, is_none, note_blocker
from arena.maps.sight import find_barrier
from arena.maps.visibility import Sweep, corners_around

MAX_STOPS = 32  # a longer route is planned again from its last stop
_START, _UNREACHED, _UNKNOWN = -1, -2, -3
_GRAZE = 1e-6
_FIRST_STRIDE, _STRIDE_GROWTH = 15.0, 3.0  # of the horizon, past the least estimate that it has not reached


class Lead:
    """A way to a corner that the search has yet to try."""

    estimate: float
    distance: float
    corner: int
    came_from: int


class Leads:
    """A queue, with the least estimate first. Both tables have room for every corner and link, and one more.

    Of some forty leads, a search tries four. So they wait in a reserve until a horizon reaches them.
    """

    heap: Table[Lead]
    count: int
    reserve: Table[Lead]  # those that were beyond the horizon when they came
    reserved: int
    least: float  # estimate in the reserve
    horizon: float
    stride: float


class Route:
    goal_x: float
    goal_y: float
    stops: Annotated[list[Point], MAX_STOPS]
    stop_count: int  # 0 if there is no way
    next_stop: int
    reaches_goal: bool  # its last stop is the goal
    first_corner: int  # below 0 if it was planned straight
    length: float  # as it was planned, all the way to the goal
    blocker: Segment


class Visit:
    """The search's notes on one corner."""

    search: int  # the one that made them; in the row after the last corner, the number of searches so far
    came_from: int
    distance: float


class Search:
    """Scratch space. No result depends on what an earlier search left in it."""

    visits: Table[Visit]
    leads: Leads
    sweep: Sweep


@compiled
def clear(leads: Leads) -> None:
    leads.count, leads.reserved, leads.least, leads.stride = 0, 0, FAR, _FIRST_STRIDE
    leads.horizon = -1.0


@compiled
def offer(leads: Leads, wanted: bool, estimate: float, distance: float, corner: int, came_from: int) -> None:
    """Whether it is `wanted` could not be predicted, so it is written first and counted after."""
    lead = rows(leads.reserve)[leads.reserved]
    lead.estimate, lead.distance, lead.corner, lead.came_from = estimate, distance, corner, came_from
    if estimate > leads.horizon:
        leads.reserved += wanted
        leads.least = min(leads.least, estimate if wanted else FAR)
    elif wanted:
        _push(leads, lead)


@compiled
def has_any(leads: Leads) -> bool:
    if not leads.count:
        _move_horizon(leads)
    return leads.count > 0


@subroutine
def _move_horizon(leads: Leads) -> None:
    """A lead that it reaches is left in the reserve as FAR, which is cheaper than closing the gap."""
    if leads.least == FAR:
        return
    horizon, least = leads.least + leads.stride, FAR
    for lead in rows(leads.reserve)[: leads.reserved]:
        if lead.estimate <= horizon:
            _push(leads, lead)
            lead.estimate = FAR
        least = min(least, lead.estimate)
    leads.horizon, leads.stride, leads.least = horizon, leads.stride * _STRIDE_GROWTH, least


@compiled
def _push(leads: Leads, lead: Lead) -> None:
    heap, place = rows(leads.heap), leads.count
    leads.count += 1
    while place and heap[(place - 1) >> 1].estimate > lead.estimate:
        assign(heap[place], heap[(place - 1) >> 1])
        place = (place - 1) >> 1
    heap[place].estimate, heap[place].distance = lead.estimate, lead.distance
    heap[place].corner, heap[place].came_from = lead.corner, lead.came_from


@compiled
def take(leads: Leads) -> tuple[int, int, float]:
    """The best lead's corner, where it came from, and its distance."""
    heap = rows(leads.heap)
    corner, came_from, distance = heap[0].corner, heap[0].came_from, heap[0].distance
    leads.count -= 1
    last, place, child = leads.count, 0, 1
    while child < last:
        child += (child + 1 < last) & (heap[child + 1].estimate < heap[child].estimate)
        if heap[child].estimate >= heap[last].estimate:
            break
        assign(heap[place], heap[child])
        place, child = child, 2 * child + 1
    assign(heap[place], heap[last])
    return corner, came_from, distance


@compiled
def can_walk(level: Level, route: Route, x: float, y: float, to_x: float, to_y: float, slack: float) -> bool:
    """Whether a body can go straight to within `slack` of a point."""
    short_x, short_y = at_most(to_x - x, to_y - y, slack)
    to_x, to_y = to_x - short_x, to_y - short_y
    if blocks(route.blocker, x, y, to_x, to_y):
        return False
    return not note_blocker(route.blocker, find_barrier(level, x, y, to_x, to_y))


@compiled
def can_reach(level: Level, x: float, y: float, to_x: float, to_y: float, slack: float) -> bool:
    """`can_walk`, for a line that is no part of a route."""
    short_x, short_y = at_most(to_x - x, to_y - y, slack)
    return is_none(find_barrier(level, x, y, to_x - short_x, to_y - short_y))


@compiled
def nearest_corner(level: Level, search: Search, x: float, y: float) -> int:
    """Of those that a body can walk straight to. Below 0 if there is none."""
    corners, leads = rows(level.corners), search.leads
    clear(leads)
    for index in corners_around(level, search.sweep, x, y):
        away = length(corners[index].x - x, corners[index].y - y)
        offer(leads, True, away, away, index, _START)
    while has_any(leads):
        index, _, _ = take(leads)
        if can_reach(level, x, y, corners[index].x, corners[index].y, 0.0):
            return index
    return _UNREACHED


@subroutine
def plan(level: Level, search: Search, route: Route, x: float, y: float, slack: float) -> None:
    """Fill `route` with the shortest way from a point to within `slack` of its goal."""
    route.stop_count, route.next_stop = 0, 0
    last = _START
    if not can_walk(level, route, x, y, route.goal_x, route.goal_y, slack):
        last = _look_up_last_corner(level, search, route, x, y, slack)
        if last == _UNKNOWN:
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
    walked, to_x, to_y, route.first_corner = 0.0, route.goal_x, route.goal_y, _START
    for place in range(bends - 1, -1, -1):
        walked += length(to_x - corners[last].x, to_y - corners[last].y)
        to_x, to_y, route.first_corner = corners[last].x, corners[last].y, last
        last = visits[last].came_from
        if place < MAX_STOPS:
            route.stops[place].x, route.stops[place].y = to_x, to_y
    route.length = walked + length(to_x - x, to_y - y)


@compiled
def _look_up_last_corner(level: Level, search: Search, route: Route, x: float, y: float, slack: float) -> int:
    """For a route to an item, only the first corner has to be found."""
    item, count = _item_at(level, route.goal_x, route.goal_y), level.corners.length
    if item < 0 or not level.onward.length or slack != level.radius:
        return _UNKNOWN
    onward = rows(level.onward)[item * count : (item + 1) * count]
    index = _baked_first_corner(level, route, x, y, item, onward) if level.vias.length else _UNKNOWN
    if index < 0:
        index = _find_first_corner(level, search, route, x, y, onward)
    last = _START if index >= 0 else _UNREACHED
    while index >= 0:
        rows(search.visits)[index].came_from = last
        last, index = index, onward[index].corner
    return last


@compiled
def _item_at(level: Level, x: float, y: float) -> int:
    items = rows(level.items)
    for start in range(0, len(items), WIDTH):
        xs, ys = load(rows(level.item_xs), start), load(rows(level.item_ys), start)
        item = start + first((xs == x) & (ys == y))
        if item < min(start + WIDTH, len(items)):
            return item
    return -1


@compiled
def _baked_first_corner(
    level: Level, route: Route, x: float, y: float, item: int, onward: list[Onward]
) -> int:
    """That of its cell's anchor, if a taut string from here would bend there too."""
    index = vias_at(level, x, y)[item // WIDTH].corners[item % WIDTH]
    if index < 0:
        return _UNKNOWN
    corner, after = rows(level.corners)[index], onward[index].corner
    dx, dy, to_x, to_y = corner.x - x, corner.y - y, route.goal_x, route.goal_y
    if after != LAST_CORNER:
        to_x, to_y = rows(level.corners)[after].x, rows(level.corners)[after].y
    bend = cross(dx, dy, to_x - corner.x, to_y - corner.y)
    wraps = bend * cross(dx, dy, corner.before_x + corner.after_x, corner.before_y + corner.after_y) > 0
    return index if wraps and can_walk(level, route, x, y, corner.x, corner.y, 0.0) else _UNKNOWN


@compiled
def vias_at(level: Level, x: float, y: float) -> list[Vias]:
    cell, width = cell_of(level.visibility, x, y), (level.items.length + WIDTH - 1) // WIDTH
    return rows(level.vias)[cell * width : (cell + 1) * width]


@subroutine
def _find_first_corner(
    level: Level, search: Search, route: Route, x: float, y: float, onward: list[Onward]
) -> int:
    corners, leads = rows(level.corners), search.leads
    clear(leads)
    for index in corners_around(level, search.sweep, x, y):
        dx, dy = corners[index].x - x, corners[index].y - y
        whole = length(dx, dy) + onward[index].distance
        taut = _grazes(corners[index], dx, dy, 2 * level.radius)
        offer(leads, taut & (whole < FAR), whole, whole, index, _START)
    while has_any(leads):
        index, _, _ = take(leads)
        if can_walk(level, route, x, y, corners[index].x, corners[index].y, 0.0):
            return index
    return _UNREACHED


@subroutine
def _find_last_corner(level: Level, search: Search, route: Route, x: float, y: float, slack: float) -> int:
    corners, leads = rows(level.corners), search.leads
    starts, links = rows(level.link_starts), rows(level.links)
    clear(leads)
    rows(search.visits)[search.visits.length - 1].search += 1
    for index in corners_around(level, search.sweep, x, y):
        corner = corners[index]
        # The costly check that a corner is in sight waits until its lead is the best.
        taut = _grazes(corner, corner.x - x, corner.y - y, 2 * slack)
        away = length(corner.x - x, corner.y - y)
        offer(leads, taut, away + _to_goal(route, corner), away, index, _START)
    while has_any(leads):
        index, came_from, distance = take(leads)
        corner, visit = corners[index], _visit(search, index)
        if visit.came_from != _UNREACHED:
            continue
        if came_from == _START and not can_walk(level, route, x, y, corner.x, corner.y, 0.0):
            continue
        visit.came_from, visit.distance = came_from, distance
        if can_end_at(level, route, corner, slack):
            return index
        for link in links[starts[index] : starts[index + 1]]:
            further, beyond = distance + link.distance, _visit(search, link.corner)
            shorter, beyond.distance = further < beyond.distance, min(further, beyond.distance)
            estimate = further + _to_goal(route, corners[link.corner])
            offer(leads, shorter, estimate, further, link.corner, index)
    return _UNREACHED


@compiled
def can_end_at(level: Level, route: Route, corner: Corner, slack: float) -> bool:
    """Whether it can be the last corner before the goal."""
    taut = _grazes(corner, route.goal_x - corner.x, route.goal_y - corner.y, 2 * slack)
    return taut and can_walk(level, route, corner.x, corner.y, route.goal_x, route.goal_y, slack)


@compiled
def _visit(search: Search, corner: int) -> Visit:
    """Notes are wiped as they are met, since a search meets few of a large map's corners."""
    visit, current = rows(search.visits)[corner], rows(search.visits)[search.visits.length - 1].search
    met, visit.search = visit.search == current, current
    visit.came_from, visit.distance = visit.came_from if met else _UNREACHED, visit.distance if met else FAR
    return visit


@compiled
def _to_goal(route: Route, corner: Corner) -> float:
    return length(route.goal_x - corner.x, route.goal_y - corner.y)


@compiled
def _grazes(corner: Corner, dx: float, dy: float, slack: float) -> bool:
    """Whether a line from (dx, dy) away leaves a corner's obstacle on one side, as a taut string would.

    The line may start up to `slack` inside the outline of the corners, as a body against a wall does.
    """
    before = cross(dx, dy, corner.before_x, corner.before_y)
    after = cross(dx, dy, corner.after_x, corner.after_y)
    return (min(before, after) >= -slack) | (max(before, after) <= slack)


@entry()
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
    route.blocker.dx = route.blocker.dy = 0.0  # so that nothing depends on its last use
    plan(level, search, route, start.x, start.y, slack)
    return route.stop_count > 0


@compiled
def walk_length(level: Level, search: Search, route: Route, start: Placed, x: float, y: float) -> float:
    """For a body that is to touch that point. FAR if there is no way."""
    return route.length if plan_to(level, search, route, start, x, y, level.radius) else FAR


@entry()
def find_onward(level: Level, search: Search, route: Route, item: int, found: list[Onward]) -> None:
    """Write each corner's way into `found`."""
    corners, starts, leads = rows(level.corners), rows(level.link_starts), search.leads
    route.goal_x, route.goal_y = rows(level.items)[item].x, rows(level.items)[item].y
    clear(leads)
    for index in range(len(corners)):
        found[index].distance = FAR
        away = _to_goal(route, corners[index])
        offer(leads, can_end_at(level, route, corners[index], level.radius), away, away, index, LAST_CORNER)
    while has_any(leads):
        index, after, distance = take(leads)
        if found[index].distance == FAR:
            found[index].distance, found[index].corner = distance, after
            for link in rows(level.links)[starts[index] : starts[index + 1]]:
                further = distance + link.distance
                offer(leads, found[link.corner].distance == FAR, further, further, link.corner, index)
