"""Actions that move as they are told, for Python bots and for policies that were trained elsewhere."""

from arena.bots import travel
from arena.bots.actions.ranges import Coordinate, Distance, Output
from arena.bots.blackboard import Blackboard
from arena.bots.observation import NOTHING, Observation
from arena.bots.purposes import Purpose
from arena.jit import RADIANS_PER_DEGREE, at_most, compiled, cos, rotate, sin

WIDEST_TURN = 30 * RADIANS_PER_DEGREE


@compiled
def go_to(
    me: Observation, board: Blackboard, x: Coordinate = 0, y: Coordinate = 0, within: Distance = 50
) -> bool:
    """Find the way to a point. It cannot act once it is there, or if there is no way."""
    return travel.go_to(me, board, x, y, within, Purpose.POINT, NOTHING)


@compiled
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
