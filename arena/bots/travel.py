"""Getting somewhere: following a route, and passing other agents."""

import math

from arena.bots.blackboard import Blackboard, state_purpose, workspace
from arena.bots.observation import NOTHING, Contact, Observation, contacts
from arena.bots.purposes import Purpose
from arena.jit import (
    at_most,
    compiled,
    cross,
    happens,
    length,
    rotate,
    square,
    squared_length,
    subroutine,
    uniform,
    unit,
)
from arena.maps.routes import can_walk, plan
from arena.maps.segments import cast, is_clear

GOAL_DRIFT = 100.0  # a goal that has moved less than this keeps its route
PASSING_RANGE = 7.0  # radii
STALL_SECONDS, STALL_WITHIN = 0.7, 30.0
TURN_EARLY_SECONDS = 0.15
ON_LINE = 0.99  # of the run speed


@compiled
def go_to(
    me: Observation, board: Blackboard, x: float, y: float, within: float, purpose: Purpose, about: int
) -> bool:
    """Move toward a point. Returns False, and does nothing, if the agent is there or there is no way."""
    moves = _travel(me, board, x, y, within)
    if moves:
        state_purpose(board, purpose, about)
    return moves


@compiled
def go_to_agent(me: Observation, board: Blackboard, other: Contact, within: float) -> bool:
    purpose = Purpose.AGENT if other.sensed else Purpose.LAST_PLACE
    return go_to(me, board, other.x, other.y, within, purpose, other.index)


@subroutine
def _travel(me: Observation, board: Blackboard, x: float, y: float, within: float) -> bool:
    route = board.route
    close = squared_length(x - me.x, y - me.y) <= within * within
    if close and is_clear(me.level.walls, me.x, me.y, x, y):
        return False
    if not _keep_route(me, board, x, y):
        route.goal_x, route.goal_y = x, y
        plan(me.level, workspace(board).search, route, me.x, me.y, me.rules.radius)
    if not route.stop_count:
        return False
    dx, dy = _heading(me, board)
    dx, dy = _pass_others(me, dx, dy, length(x - me.x, y - me.y))
    if me.time < board.shuffle_until:
        dx, dy = board.shuffle.x, board.shuffle.y
    board.command.move_x, board.command.move_y = dx, dy
    board.on_route = True
    return True


@compiled
def room_along(me: Observation, x: float, y: float, dx: float, dy: float, most: float) -> float:
    """How far a body can walk straight along a unit vector, and still stand clear of the wall."""
    margin = me.rules.radius / 2
    return max(cast(me.level.barriers, x, y, dx, dy, most + margin) - margin, 0.0)


@compiled
def shake_free(me: Observation, board: Blackboard) -> None:
    """An agent that has stalled on its route backs off to one side, and rethinks where to go."""
    if not board.on_route or length(me.x - board.progress.x, me.y - board.progress.y) > STALL_WITHIN:
        board.progress.x, board.progress.y, board.progress_at = me.x, me.y, me.time
    elif me.time - board.progress_at > STALL_SECONDS:
        side = 0.8 if happens(board.rng, 0.5) else -0.8
        dx, dy = unit(board.command.move_x, board.command.move_y)
        board.shuffle.x, board.shuffle.y = rotate(dx, dy, -0.6, side)
        board.shuffle_until = me.time + uniform(board.rng, 0.2, 0.6)
        board.progress_at, board.tour_stop = me.time, NOTHING


@compiled
def _keep_route(me: Observation, board: Blackboard, x: float, y: float) -> bool:
    """Bring the route up to date, skipping a stop if the next is in reach. False if it no longer serves."""
    route, slack = board.route, me.rules.radius
    drift = squared_length(x - route.goal_x, y - route.goal_y)
    if not route.stop_count or drift > square(GOAL_DRIFT):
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
    # Running straight along a clear line to a fixed place keeps that line clear.
    on_line = me.vx * dx + me.vy * dy > ON_LINE * me.rules.run_speed * length(dx, dy)
    return (on_line and drift == 0) or _in_reach(me, board, route.next_stop)


@compiled
def _in_reach(me: Observation, board: Blackboard, place: int) -> bool:
    route = board.route
    slack = me.rules.radius if place == route.stop_count - 1 else 0.0
    return can_walk(me.level, route, me.x, me.y, route.stops[place].x, route.stops[place].y, slack)


@compiled
def _heading(me: Observation, board: Blackboard) -> tuple[float, float]:
    route, rules = board.route, me.rules
    stop = route.stops[route.next_stop]
    dx, dy = stop.x - me.x, stop.y - me.y
    coasting = (me.vx * dx + me.vy * dy) * TURN_EARLY_SECONDS > dx * dx + dy * dy
    if coasting and route.next_stop + 1 < route.stop_count:  # its momentum will carry it round the corner
        after = route.stops[route.next_stop + 1]
        return unit(after.x - stop.x, after.y - stop.y)
    stride = rules.run_speed * rules.ticks_per_decision / rules.tick_rate
    return at_most(dx / stride, dy / stride, 1.0)


@compiled
def _pass_others(me: Observation, dx: float, dy: float, to_goal: float) -> tuple[float, float]:
    """Veer round a body that stands in the way. Two that meet head on both keep to the right."""
    radius = me.rules.radius
    for contact in contacts(me):
        if not contact.sensed or contact.distance > min(PASSING_RANGE * radius, to_goal - radius):
            continue
        x, y = contact.x - me.x, contact.y - me.y
        aside = cross(dx, dy, x, y)
        gaining = (contact.vx * dx + contact.vy * dy) < 0.8 * me.rules.run_speed
        if gaining and x * dx + y * dy > 0 and abs(aside) < 2.3 * radius:
            sine = min(2.3 * radius / contact.distance, 0.9) * (-1.0 if aside > 0.2 * radius else 1.0)
            x, y = unit(x, y)
            return rotate(x, y, math.sqrt(1 - sine * sine), sine)
    return dx, dy
