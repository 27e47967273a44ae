"""Actions for moving and waiting. The first three imitate the habits of people, for simulated players."""

from arena.bots import travel
from arena.bots.actions.declarations import THERE, Actions, Coordinate, Distance, Output, Seconds
from arena.bots.actions.items import next_stop, stop_at
from arena.bots.blackboard import Blackboard, Purpose
from arena.bots.observation import NOTHING, Observation
from arena.jit import RADIANS_PER_DEGREE, at_most, compiled, cos, happens, rotate, sin, uniform

POST_WITHIN = 120.0
GLANCES_PER_SECOND = 0.7
WIDEST_TURN = 30 * RADIANS_PER_DEGREE

MOVING = Actions()


@MOVING.action()
def hold(me: Observation, board: Blackboard, seconds: Seconds = 60) -> bool:
    """Go to a place and watch from it, returning after a death. Pick another after about `seconds`."""
    if me.time >= board.post_until:
        board.post, board.post_until = next_stop(me, board, 1.0), me.time + about(board, seconds)
    x, y = stop_at(me, board.post)
    if not travel.go_to(me, board, x, y, POST_WITHIN, Purpose.POST, NOTHING):
        look_around(me, board)
    return True


@MOVING.action(unless="it is not time to pause")
def pause(me: Observation, board: Blackboard, every: Seconds = 5, seconds: Seconds = 1.5) -> bool:
    """After about `every` seconds, stop and look around for about `seconds`. In between, it cannot act."""
    if me.time >= board.pause_until:
        board.pause_at = me.time + about(board, every)
        board.pause_until = board.pause_at + about(board, seconds)
    if me.time < board.pause_at:
        return False
    look_around(me, board)
    return True


@MOVING.action(unless=f"it is not time to turn back, {THERE}")
def double_back(me: Observation, board: Blackboard, every: Seconds = 3) -> bool:
    """After about `every` seconds, go back to where it was halfway, and tour elsewhere from there."""
    if me.time >= board.turn_back_at:
        crumb, in_time = board.crumb, me.time < board.turn_back_at + every
        if in_time and travel.go_to(me, board, crumb.x, crumb.y, POST_WITHIN, Purpose.BACK, NOTHING):
            board.tour_stop = NOTHING
            return True
        stretch = about(board, every)
        board.crumb_at, board.turn_back_at = me.time + stretch / 2, me.time + stretch
    if me.time <= board.crumb_at:
        board.crumb.x, board.crumb.y = me.x, me.y
    return False


@MOVING.action(unless="it is there already, or there is no way")
def go_to(
    me: Observation, board: Blackboard, x: Coordinate = 0, y: Coordinate = 0, within: Distance = 50
) -> bool:
    """Find the way to a point. It cannot act once it is there, or if there is no way."""
    return travel.go_to(me, board, x, y, within, Purpose.POINT, NOTHING)


@MOVING.action()
def drive(
    me: Observation,
    board: Blackboard,
    forward: Output = 0,
    right: Output = 0,
    turn: Output = 0,
    shoot: Output = 0,
    jump: Output = 0,
) -> bool:
    """Move relative to its facing. It faces an enemy in sight, or else turns right by `turn` x 30 degrees."""
    command = board.command
    x, y = rotate(me.face_x, me.face_y, forward, right)
    command.move_x, command.move_y = at_most(x, y, 1.0)
    angle = turn * WIDEST_TURN
    command.face_x, command.face_y = rotate(me.face_x, me.face_y, cos(angle), sin(angle))
    command.target, command.fire, command.jump = me.enemy, shoot > 0, jump > 0
    return True


@MOVING.action()
def wait(me: Observation, board: Blackboard) -> bool:
    """Stand still."""
    return True


@compiled
def about(board: Blackboard, seconds: float) -> float:
    return seconds * uniform(board.rng, 0.5, 1.5)


@compiled
def look_around(me: Observation, board: Blackboard) -> None:
    if happens(board.rng, GLANCES_PER_SECOND * me.rules.ticks_per_decision / me.rules.tick_rate):
        side = 1.0 if happens(board.rng, 0.5) else -1.0
        board.gaze.x, board.gaze.y = rotate(me.face_x, me.face_y, uniform(board.rng, -1.0, 1.0), side)
    board.command.face_x, board.command.face_y = board.gaze.x, board.gaze.y
