"""Actions that imitate the habits of people, for simulated players."""

from arena.bots.actions.items import next_stop, stop_at
from arena.bots.actions.ranges import Seconds
from arena.bots.blackboard import Blackboard
from arena.bots.observation import NOTHING, Observation
from arena.bots.purposes import Purpose
from arena.bots.travel import go_to
from arena.jit import compiled, happens, rotate, uniform

POST_WITHIN = 120.0
GLANCES_PER_SECOND = 0.7


@compiled
def hold(me: Observation, board: Blackboard, seconds: Seconds = 60) -> bool:
    """Go to a place and watch from it, returning after a death. Pick another after about `seconds`."""
    if me.time >= board.post_until:
        board.post, board.post_until = next_stop(me, board, 1.0), me.time + about(board, seconds)
    x, y = stop_at(me, board.post)
    if not go_to(me, board, x, y, POST_WITHIN, Purpose.POST, NOTHING):
        look_around(me, board)
    return True


@compiled
def pause(me: Observation, board: Blackboard, every: Seconds = 5, seconds: Seconds = 1.5) -> bool:
    """After about `every` seconds, stop and look around for about `seconds`. In between, it cannot act."""
    if me.time >= board.pause_until:
        board.pause_at = me.time + about(board, every)
        board.pause_until = board.pause_at + about(board, seconds)
    if me.time < board.pause_at:
        return False
    look_around(me, board)
    return True


@compiled
def double_back(me: Observation, board: Blackboard, every: Seconds = 3) -> bool:
    """After about `every` seconds, go back to where it was halfway, and tour elsewhere from there."""
    if me.time >= board.turn_back_at:
        if me.time < board.turn_back_at + every and go_to(
            me, board, board.crumb.x, board.crumb.y, POST_WITHIN, Purpose.BACK, NOTHING
        ):
            board.tour_stop = NOTHING
            return True
        stretch = about(board, every)
        board.crumb_at, board.turn_back_at = me.time + stretch / 2, me.time + stretch
    if me.time <= board.crumb_at:
        board.crumb.x, board.crumb.y = me.x, me.y
    return False


@compiled
def about(board: Blackboard, seconds: float) -> float:
    return seconds * uniform(board.rng, 0.5, 1.5)


@compiled
def look_around(me: Observation, board: Blackboard) -> None:
    if happens(board.rng, GLANCES_PER_SECOND * me.rules.ticks_per_decision / me.rules.tick_rate):
        side = 1.0 if happens(board.rng, 0.5) else -1.0
        board.gaze.x, board.gaze.y = rotate(me.face_x, me.face_y, uniform(board.rng, -1.0, 1.0), side)
    board.command.face_x, board.command.face_y = board.gaze.x, board.gaze.y
