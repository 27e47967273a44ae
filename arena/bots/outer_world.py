"""The terrain, when a user's game answers for it with its own ray casts and navigation.

A game can be slow, or wrong. So a decision asks only so much, and any answer is made safe before it is used.
"""

from arena.bots.blackboard import Blackboard
from arena.bots.observation import Observation
from arena.jit import call, clamp, compiled, distance_to, length, rows, subroutine, unit
from arena.maps.segments import FAR
from arena.maps.sight import Fan

MAX_CASTS, MAX_ROUTES = 64, 8  # in a decision. Past them, it takes the way to be clear and straight
KEPT_FOR_ITS_WAY = 4  # of those routes, so that facts cannot use up what a move needs
FARTHEST_WALL = 3000.0  # a sensor reads next to nothing of one beyond
CORNER_SECONDS = 0.3  # at a run from its next stop, it asks what comes after that
NO_WAY = 1e5  # the detour to an item that it cannot reach
_LARGEST, _UNIT_WITHIN = 1e9, 1e-4


@compiled
def is_outside(me: Observation) -> bool:
    return me.outer.ask.address != 0


@compiled
def allow_questions(me: Observation) -> None:
    me.outer.casts_left, me.outer.routes_left, me.outer.has_way = MAX_CASTS, MAX_ROUTES, False


@subroutine
def cast(me: Observation, x: float, y: float, dx: float, dy: float, limit: float) -> float:
    """The distance along a unit vector to the first wall, up to `limit`."""
    outer, scale = me.outer, me.rules.scale
    if outer.casts_left <= 0 or not (limit > 0 and abs(dx * dx + dy * dy - 1) < _UNIT_WITHIN):
        return limit
    outer.casts_left -= 1
    asked = outer.question
    asked.is_route, asked.x, asked.y, asked.to_x, asked.to_y = 0.0, x / scale, y / scale, dx, dy
    asked.distance = own_limit = limit / scale
    call(outer.ask, outer.asker)
    return asked.distance * scale if 0 <= asked.distance < own_limit else limit  # NaN fails both


@compiled
def is_clear(me: Observation, x: float, y: float, to_x: float, to_y: float) -> bool:
    distance = length(to_x - x, to_y - y)
    dx, dy = unit(to_x - x, to_y - y)
    return cast(me, x, y, dx, dy, distance) >= distance


@subroutine
def cast_fan(me: Observation, fan: Fan) -> None:
    for ray in range(fan.count):
        fan.reaches[ray] = cast(me, me.x, me.y, float(fan.dxs[ray]), float(fan.dys[ray]), FARTHEST_WALL)


@compiled
def cast_body(me: Observation, x: float, y: float, dx: float, dy: float, most: float) -> float:
    """By one ray from its middle. A body that grazes a wall slides along it anyway."""
    reach = cast(me, x, y, dx, dy, most + me.rules.radius)
    return most if reach == most + me.rules.radius else clamp(reach - me.rules.radius, 0.0, most)


@subroutine
def route(
    me: Observation, x: float, y: float, to_x: float, to_y: float, kept: int
) -> tuple[float, float, float]:
    """The walking distance or FAR, and the next place to head for. It leaves `kept` routes unasked."""
    outer, scale, straight = me.outer, me.rules.scale, length(to_x - x, to_y - y)
    if outer.routes_left <= kept:
        return straight, to_x, to_y
    outer.routes_left -= 1
    asked = outer.question
    asked.is_route, asked.x, asked.y = 1.0, x / scale, y / scale
    asked.to_x, asked.to_y = to_x / scale, to_y / scale
    call(outer.ask, outer.asker)
    if not 0 <= asked.distance * scale < FAR:
        return FAR, to_x, to_y
    next_x, next_y = asked.to_x * scale, asked.to_y * scale
    if not 1 <= length(next_x - x, next_y - y) <= _LARGEST:  # some games give the start back
        next_x, next_y = to_x, to_y
    return max(asked.distance * scale, straight), next_x, next_y


@subroutine
def find_way(me: Observation, board: Blackboard, x: float, y: float) -> bool:
    """Anew at each decision, since a door may have shut."""
    way, radius = board.route, me.rules.radius
    if me.outer.has_way and way.goal_x == x and way.goal_y == y:
        return way.stop_count > 0
    first, second = way.stops[0], way.stops[1]
    way.length, first.x, first.y = route(me, me.x, me.y, x, y, 0)
    way.goal_x, way.goal_y, way.next_stop, me.outer.has_way = x, y, 0, True
    way.stop_count = 0 if way.length == FAR else 1 if length(first.x - x, first.y - y) < radius else 2
    second.x, second.y = x, y
    if way.stop_count == 2 and distance_to(me, first) < radius + CORNER_SECONDS * me.rules.run_speed:
        _, second.x, second.y = route(me, first.x, first.y, x, y, 0)
    return way.stop_count > 0


@compiled
def measure_item_walks(me: Observation, x: float, y: float, distances: list[float]) -> None:
    """From itself or a teammate, which is taken to have as far to go round."""
    items, detours = rows(me.level.items), rows(me.outer.detours)
    for index in range(len(items)):
        distances[index] = length(items[index].x - x, items[index].y - y) + detours[index]
