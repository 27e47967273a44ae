"""Getting somewhere: following a route, passing other agents, and keeping out of pits."""

import math

from arena.bots.blackboard import Blackboard, Purpose, state_purpose, workspace
from arena.bots.observation import NOTHING, Contact, Observation, contacts
from arena.bots.shared_rules import grip
from arena.jit import (
    at_most,
    compiled,
    cross,
    direction_to,
    distance_to,
    happens,
    length,
    rotate,
    square,
    squared_length,
    subroutine,
    uniform,
    unit,
)
from arena.maps.level import LEDGE_MARGIN
from arena.maps.routes import can_walk, plan
from arena.maps.segments import FAR, cast, is_clear, near, offset_from

GOAL_DRIFT = 100.0  # a goal that has moved less than this keeps its route
PASSING_RANGE = 7.0  # radii
STALL_SECONDS, STALL_WITHIN = 0.7, 30.0
TURN_EARLY_SECONDS = 0.15
ON_LINE = 0.99  # of the run speed
EDGE_ROOM = 0.8  # radii
JUMP_BELOW = 0.5  # times the speed toward an edge that is safe on the ground
CAUTION = 1.15  # times the braking distance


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
    if not board.on_route or distance_to(board.progress, me) > STALL_WITHIN:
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
        return direction_to(stop, after)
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


@compiled
def avoid_pits(me: Observation, board: Blackboard) -> None:
    """Allow only commands after which the agent could still brake in time, so that braking is always safe."""
    if not len(near(me.level.near_pit_edges, me.x, me.y)):
        return
    command = board.command
    gap = _skirt_ledges(me, board)
    if gap > LEDGE_MARGIN:
        return
    if command.jump and not _could_stop(me, board, gap):
        command.jump = False
    if not command.jump and not _could_stop(me, board, gap):
        command.move_x = command.move_y = 0.0


@compiled
def _skirt_ledges(me: Observation, board: Blackboard) -> float:
    """Take from the command what is too fast toward an edge, to glide along it. Returns the least gap."""
    rules, command, least = me.rules, board.command, FAR
    for ledge in near(me.level.near_pit_edges, me.x, me.y):
        away_x, away_y = offset_from(ledge, me.x, me.y)
        behind = cross(ledge.dx, ledge.dy, away_x, away_y) <= 0
        if behind or squared_length(away_x, away_y) > square(LEDGE_MARGIN):
            continue
        gap = length(away_x, away_y)
        least, room = min(least, gap), gap - EDGE_ROOM * rules.radius
        away_x, away_y = away_x / gap, away_y / gap
        closing = -(me.vx * away_x + me.vy * away_y) / rules.run_speed
        wanted = -(command.move_x * away_x + command.move_y * away_y)
        # From this speed, half of its grip would stop it in that room. With no room, it backs away.
        safe = math.copysign(math.sqrt(grip(me.rules, me) * abs(room)), room) / rules.run_speed
        command.jump &= max(closing, wanted) < JUMP_BELOW * safe
        # It steers away for any speed too much, since a wall or a body may be turning it toward the edge.
        excess = max(wanted - safe + 2 * max(closing - safe, 0.0), 0.0)
        command.move_x += away_x * excess
        command.move_y += away_y * excess
    command.move_x, command.move_y = at_most(command.move_x, command.move_y, 1.0)
    return least


@compiled
def _could_stop(me: Observation, board: Blackboard, gap: float) -> bool:
    rules, command, pit_edges = me.rules, board.command, me.level.pit_edges
    seconds = rules.ticks_per_decision / rules.tick_rate
    hold = rules.acceleration * rules.air_control if command.jump else grip(me.rules, me)
    dx, dy = command.move_x * rules.run_speed - me.vx, command.move_y * rules.run_speed - me.vy
    dx, dy = at_most(dx, dy, grip(me.rules, me) * seconds)
    vx, vy = me.vx + dx, me.vy + dy
    x, y = me.x + vx * seconds, me.y + vy * seconds
    speed = length(vx, vy)
    braking = CAUTION * speed / (2 * max(hold, 1.0))
    if speed * (seconds + braking) < gap:
        return True
    end_x, end_y = x + vx * braking, y + vy * braking
    return is_clear(pit_edges, me.x, me.y, x, y) and is_clear(pit_edges, x, y, end_x, end_y)
