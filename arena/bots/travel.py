"""Getting somewhere: following the way, passing other agents, and getting free."""

import math

from arena.bots.blackboard import Blackboard, Purpose, state_purpose
from arena.bots.observation import NOTHING, Contact, Observation, contacts
from arena.bots.terrain import find_way, is_in_line, is_last_stop, next_stop, stop_after
from arena.jit import (
    compiled,
    cross,
    direction_to,
    happens,
    length,
    rotate,
    square,
    squared_length,
    subroutine,
    uniform,
    unit,
)

PASSING_RANGE = 7.0  # radii
STALL_SECONDS, STALL_WITHIN = 0.7, 30.0
TURN_EARLY_SECONDS = 0.15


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
    close = squared_length(x - me.x, y - me.y) <= within * within
    if (close and is_in_line(me, me.x, me.y, x, y)) or not find_way(me, board, x, y):
        return False
    dx, dy = _heading(me, board)
    dx, dy = _pass_others(me, dx, dy, length(x - me.x, y - me.y))
    if me.time < board.shuffle_until:
        dx, dy = board.shuffle.x, board.shuffle.y
    board.command.move_x, board.command.move_y = dx, dy
    board.on_route = True
    return True


@compiled
def shake_free(me: Observation, board: Blackboard) -> None:
    """An agent that has stalled on its route backs off to one side, and rethinks where to go."""
    if not board.on_route or squared_length(me.x - board.progress.x, me.y - board.progress.y) > square(
        STALL_WITHIN
    ):
        board.progress.x, board.progress.y, board.progress_at = me.x, me.y, me.time
    elif me.time - board.progress_at > STALL_SECONDS:
        side = 0.8 if happens(board.rng, 0.5) else -0.8
        dx, dy = unit(board.command.move_x, board.command.move_y)
        board.shuffle.x, board.shuffle.y = rotate(dx, dy, -0.6, side)
        board.shuffle_until = me.time + uniform(board.rng, 0.2, 0.6)
        board.progress_at, board.tour_stop = me.time, NOTHING


@compiled
def _heading(me: Observation, board: Blackboard) -> tuple[float, float]:
    rules, stop = me.rules, next_stop(board)
    dx, dy = stop.x - me.x, stop.y - me.y
    coasting = (me.vx * dx + me.vy * dy) * TURN_EARLY_SECONDS > dx * dx + dy * dy
    if coasting and not is_last_stop(board):  # its momentum will carry it round the corner
        return direction_to(stop, stop_after(board))
    scale = 1 / max(length(dx, dy), rules.run_speed * rules.ticks_per_decision * me.tick_seconds)
    return dx * scale, dy * scale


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
