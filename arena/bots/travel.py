"""Getting somewhere: following the way, noting the headway, and getting free."""

from arena.bots.blackboard import Blackboard, Purpose, state_purpose
from arena.bots.observation import NOBODY, NOTHING, Contact, Observation
from arena.bots.terrain import find_way, is_in_line, is_last_stop, next_stop, stop_after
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

HEADWAY = 50.0
NEW_GOAL = 200.0  # one that moves this far at once is another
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
    board.command.move_x, board.command.move_y = dx, dy
    board.goal.x, board.goal.y, board.heading.x, board.heading.y = x, y, dx, dy
    board.to_stop = max(distance_to(me, next_stop(board)) - within * is_last_stop(board), 0.0)
    board.on_route = True
    return True


@compiled
def note_headway(me: Observation, board: Blackboard) -> None:
    """Only going along the route counts, so shuffling does not, and ground that is lost must be regained."""
    last, milestone = board.last_place, board.milestone
    if board.underway:
        board.headway += (me.x - last.x) * board.heading.x + (me.y - last.y) * board.heading.y
    else:
        milestone.x, milestone.y = me.x, me.y
    command, heading = board.command, board.heading
    along = command.move_x * heading.x + command.move_y * heading.y
    across = cross(heading.x, heading.y, command.move_x, command.move_y)
    # One that circles an enemy on its way is not held up.
    board.underway = board.on_route and along >= abs(across)
    if squared_length(board.goal.x - board.last_goal.x, board.goal.y - board.last_goal.y) > square(NEW_GOAL):
        board.headway = max(board.headway, 0.0)
    away = squared_length(me.x - milestone.x, me.y - milestone.y) >= square(HEADWAY)
    changed_its_mind, board.last_purpose = board.purpose != board.last_purpose, board.purpose
    board.held = board.underway and not (away and (board.headway >= HEADWAY or changed_its_mind))
    if not board.held:
        milestone.x, milestone.y, board.headway, board.headway_at = me.x, me.y, 0.0, me.time
    last.x, last.y, board.last_goal.x, board.last_goal.y = me.x, me.y, board.goal.x, board.goal.y


@compiled
def shake_free(me: Observation, board: Blackboard) -> None:
    """An agent that has stalled on its route backs off to one side, and rethinks where to go."""
    moved = squared_length(me.x - board.progress.x, me.y - board.progress.y) > square(STALL_WITHIN)
    if moved or not board.on_route:
        board.progress.x, board.progress.y, board.progress_at = me.x, me.y, me.time
    elif me.time - board.progress_at > STALL_SECONDS and _is_snagged(me, board):
        side = 0.8 if happens(board.rng, 0.5) else -0.8
        dx, dy = unit(board.command.move_x, board.command.move_y)
        board.shuffle.x, board.shuffle.y = rotate(dx, dy, -0.6, side)
        board.shuffle_until = me.time + uniform(board.rng, 0.15, 0.35)
        board.progress_at, board.tour_stop = me.time, NOTHING
    if me.time < board.shuffle_until and board.on_route:
        board.command.move_x, board.command.move_y = board.shuffle.x, board.shuffle.y


@compiled
def _is_snagged(me: Observation, board: Blackboard) -> bool:
    """And not waiting for a body to yield, or already getting up speed."""
    speed = me.vx * board.heading.x + me.vy * board.heading.y
    return board.signal.held_by == NOBODY and speed < me.rules.run_speed / 4


@compiled
def _heading(me: Observation, board: Blackboard) -> tuple[float, float]:
    rules, stop = me.rules, next_stop(board)
    dx, dy = stop.x - me.x, stop.y - me.y
    coasting = (me.vx * dx + me.vy * dy) * TURN_EARLY_SECONDS > dx * dx + dy * dy
    if coasting and not is_last_stop(board):  # its momentum will carry it round the corner
        return direction_to(stop, stop_after(board))
    if squared_length(dx, dy) < square(rules.radius) and not is_last_stop(board):
        # It aims a little along the next leg, or it would hunt for the very corner at a narrow opening.
        after = stop_after(board)
        onward_x, onward_y = at_most(after.x - stop.x, after.y - stop.y, 1.5 * rules.radius)
        return unit(dx + onward_x, dy + onward_y)
    scale = 1 / max(length(dx, dy), rules.run_speed * rules.ticks_per_decision * me.tick_seconds)
    return dx * scale, dy * scale
