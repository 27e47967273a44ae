"""All that a bot asks of the level: how far a ray goes, and the way and the walking distance to a point.

The baked map answers here, unless a user's game does. Other bot code reads only the level's items and spawns.
"""

from arena.bots import outer_world
from arena.bots.blackboard import Blackboard, ItemWalks, workspace
from arena.bots.observation import Observation
from arena.bots.outer_world import KEPT_FOR_ITS_WAY, is_outside
from arena.jit import Placed, call, compiled, length, rows, square, squared_length, subroutine
from arena.maps.item_walks import measure_item_walks
from arena.maps.level import Point
from arena.maps.routes import can_reach, can_walk, plan, plan_to
from arena.maps.segments import FAR as FAR
from arena.maps.sight import Fan, cast_body, cast_fan, is_in_sight

GOAL_DRIFT = 100.0  # a goal that has moved less than this keeps its route
DRIFT_SHARE = 0.2  # or less than this share of the route's length
ON_LINE = 0.99  # of the run speed


@subroutine
def is_in_line(me: Observation, x: float, y: float, to_x: float, to_y: float) -> bool:
    """Whether no wall is between two points."""
    if is_outside(me):
        return outer_world.is_clear(me, x, y, to_x, to_y)
    return is_in_sight(me.level, x, y, to_x, to_y)


@compiled
def cast_rays(me: Observation, fan: Fan) -> None:
    """From its own place."""
    if me.cast_rays.address:
        call(me.cast_rays, me.index)
    elif is_outside(me):
        outer_world.cast_fan(me, fan)
    else:
        cast_fan(me.level, me.x, me.y, fan)


@subroutine
def walk_along(me: Observation, x: float, y: float, dx: float, dy: float, most: float) -> float:
    """How far a body can walk straight along a unit vector."""
    if is_outside(me):
        return outer_world.cast_body(me, x, y, dx, dy, most)
    return cast_body(me.level, x, y, dx, dy, most)


@compiled
def room_along(me: Observation, x: float, y: float, dx: float, dy: float, most: float) -> float:
    """The same, if it is to stand clear of the wall."""
    margin = me.rules.radius / 2
    return max(walk_along(me, x, y, dx, dy, most + margin) - margin, 0.0)


@compiled
def way_to(me: Observation, board: Blackboard, x: float, y: float) -> tuple[float, float, float]:
    """The `walking_distance`, and the first place to head for. Its own route is left as it is."""
    distance, stop = walking_distance(me, board, x, y), workspace(board).route.stops[0]
    return (distance, stop.x, stop.y) if distance < FAR else (distance, x, y)


@compiled
def walking_distance(me: Observation, board: Blackboard, x: float, y: float) -> float:
    """FAR if there is no way."""
    return _walk_between(me, board, me, x, y)


@compiled
def is_within_walk(me: Observation, board: Blackboard, x: float, y: float, within: float) -> bool:
    return (
        squared_length(x - me.x, y - me.y) <= square(within) and walking_distance(me, board, x, y) <= within
    )


@compiled
def _walk_between(me: Observation, board: Blackboard, start: Placed, x: float, y: float) -> float:
    space = workspace(board)
    if is_outside(me):
        stop = space.route.stops[0]
        distance, stop.x, stop.y = outer_world.route(me, start.x, start.y, x, y, KEPT_FOR_ITS_WAY)
        return distance
    found = plan_to(me.level, space.search, space.route, start, x, y, me.rules.radius)
    return space.route.length if found else FAR


@subroutine
def rough_walk(me: Observation, board: Blackboard, place: int, x: float, y: float) -> float:
    """To one of the `NAMED_PLACES`. Round a corner it is as at its last plan, and with no way, straight."""
    straight, walk = length(x - me.x, y - me.y), board.walks[place]
    if is_outside(me):
        if outer_world.is_clear(me, me.x, me.y, x, y):
            return straight
    elif can_reach(me.level, me.x, me.y, x, y, me.rules.radius):
        return straight
    from_x, from_y = (board.planned_from.x, board.planned_from.y) if board.planned_at >= 0 else (me.x, me.y)
    if walk.start.x != from_x or walk.start.y != from_y or walk.goal.x != x or walk.goal.y != y:
        walk.start.x, walk.start.y, walk.goal.x, walk.goal.y = from_x, from_y, x, y
        walk.distance = _walk_between(me, board, walk.start, x, y)
    return max(walk.distance, straight) if walk.distance < FAR else straight


@compiled
def can_get_to(me: Observation, board: Blackboard, x: float, y: float) -> bool:
    """From a spawn, as it may be dead, and all that it can walk to is joined to every spawn."""
    if is_outside(me):  # where the door that is shut now may open
        return True
    return _walk_between(me, board, rows(me.level.spawns)[0], x, y) < FAR


@compiled
def walks_to_items(me: Observation, board: Blackboard) -> list[float]:
    """Its walking distance to each, near enough. They hold until the next call."""
    return _walks(me, board, me.x, me.y, workspace(board).own_walks)


@compiled
def walks_from(me: Observation, board: Blackboard, x: float, y: float) -> list[float]:
    """The same from another place."""
    return _walks(me, board, x, y, workspace(board).other_walks)


@compiled
def _walks(me: Observation, board: Blackboard, x: float, y: float, walks: ItemWalks) -> list[float]:
    if is_outside(me):
        outer_world.measure_item_walks(me, x, y, walks.distances[:])
    elif not (walks.measured and walks.start.x == x and walks.start.y == y):
        _measure_walks(me, board, x, y, walks)
    return walks.distances[: me.level.items.length]


@subroutine
def _measure_walks(me: Observation, board: Blackboard, x: float, y: float, walks: ItemWalks) -> None:
    space = workspace(board)
    measure_item_walks(me.level, space.search, space.route, x, y, walks.distances[:])
    walks.measured, walks.start.x, walks.start.y = True, x, y


@compiled
def find_way(me: Observation, board: Blackboard, x: float, y: float) -> bool:
    """Returns whether there is one. If so, `next_stop` and `stop_after` tell it."""
    if is_outside(me):
        return outer_world.find_way(me, board, x, y)
    route = board.route
    if not _keep_route(me, board, x, y):
        route.goal_x, route.goal_y = x, y
        plan(me.level, workspace(board).search, route, me.x, me.y, me.rules.radius)
    return route.stop_count > 0


@compiled
def forget_way(board: Blackboard) -> None:
    board.route.goal_x = board.route.goal_y = FAR


@compiled
def next_stop(board: Blackboard) -> Point:
    return board.route.stops[board.route.next_stop]


@compiled
def is_last_stop(board: Blackboard) -> bool:
    return board.route.next_stop + 1 == board.route.stop_count


@compiled
def stop_after(board: Blackboard) -> Point:
    """Unless the next is the last."""
    return board.route.stops[board.route.next_stop + 1]


@compiled
def _keep_route(me: Observation, board: Blackboard, x: float, y: float) -> bool:
    """Bring the route up to date, skipping a stop if the next is in reach. False if it no longer serves."""
    route, slack = board.route, me.rules.radius
    drift = squared_length(x - route.goal_x, y - route.goal_y)
    if not route.stop_count or drift > square(max(GOAL_DRIFT, DRIFT_SHARE * route.length)):
        return drift == 0  # a goal with no way to it is not searched for again
    last = route.stop_count - 1
    end = route.stops[last]
    if route.reaches_goal and (end.x != x or end.y != y):
        end.x, end.y = x, y
        bend = route.stops[max(last - 1, 0)]
        if route.next_stop < last and not can_walk(me.level, route, bend.x, bend.y, x, y, slack):
            return False
    if not route.reaches_goal and route.next_stop == last:
        return False
    if route.next_stop < last and _in_reach(me, board, route.next_stop + 1):
        route.next_stop += 1
        return True
    stop = route.stops[route.next_stop]
    dx, dy = stop.x - me.x, stop.y - me.y
    # Running along a clear line to a fixed place keeps it clear. Others are checked at a choice.
    on_line = me.vx * dx + me.vy * dy > ON_LINE * me.rules.run_speed * length(dx, dy)
    return (drift == 0 and (on_line or not board.choosing)) or _in_reach(me, board, route.next_stop)


@compiled
def _in_reach(me: Observation, board: Blackboard, place: int) -> bool:
    route = board.route
    slack = me.rules.radius if place == route.stop_count - 1 else 0.0
    return can_walk(me.level, route, me.x, me.y, route.stops[place].x, route.stops[place].y, slack)
