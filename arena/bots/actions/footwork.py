"""Actions that move as numbers tell them: a network's outputs, or those of a policy trained elsewhere."""

from arena.bots import outputs, travel
from arena.bots.actions.combat import footwork, steer_at
from arena.bots.actions.company import follow as go_to_mate
from arena.bots.actions.items import ANYWHERE, DAWDLING, seek_health
from arena.bots.actions.ranges import Coordinate, Distance, Output, Share
from arena.bots.blackboard import Blackboard, raw_output, state_purpose
from arena.bots.knowledge import best_weapon, last_seen
from arena.bots.observation import NOBODY, NOTHING, Observation, contacts
from arena.bots.purposes import Purpose
from arena.bots.sensors import think
from arena.jit import RADIANS_PER_DEGREE, at_most, clamp, compiled, cos, rotate, sin, unit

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


DECIDED = 1 / 3  # how far from 0 the `target` output must be to choose
PATIENCE = 3.0


@compiled
def network(
    me: Observation, board: Blackboard, follow: Share = 0, skirmish: Share = 0, closer: Share = 0
) -> bool:
    """Let the bot's evolved network fight. With `follow=1` it also follows, while no enemy is in sight.

    With `skirmish`, that share of `skirmish(still=0, jump_every=0, closer)` is added to its `toward` and
    `strafe`, and the share itself is added to `shoot` and taken from `jump`. It starts from stock tactics.
    """
    if me.enemy == NOBODY and not (follow and go_to_mate(me, board, 0.0, PATIENCE, 0.0, 0.0)):
        return False
    if not board.brain.decides:
        think(me, board)
    if me.enemy == NOBODY:
        _escort(me, board)
    else:
        _fight(me, board, skirmish, closer)
    return True


@compiled
def weave(me: Observation, board: Blackboard) -> None:
    """Add the network's `press` and `dodge` to the move that a scripted rule made."""
    press, dodge = _read(board, outputs.PRESS), _read(board, outputs.DODGE)
    if me.enemy != NOBODY and (press or dodge):
        _add_move(me, board, me.enemy, press, dodge)


@compiled
def _add_move(me: Observation, board: Blackboard, other: int, toward: float, around: float) -> None:
    command, (x, y) = board.command, unit(me.contacts[other].x - me.x, me.contacts[other].y - me.y)
    x, y = rotate(x, y, toward, around)
    command.move_x, command.move_y = at_most(command.move_x + x, command.move_y + y, 1.0)


@compiled
def _read(board: Blackboard, output: int) -> float:
    return clamp(raw_output(board, output), -1.0, 1.0)


@compiled
def _fight(me: Observation, board: Blackboard, skirmish: float, closer: float) -> None:
    target, command = _choose_target(me, board), board.command
    toward, strafe = _read(board, outputs.TOWARD), _read(board, outputs.STRAFE)
    if skirmish:
        stock_toward, stock_strafe = footwork(me, board, target, 0.0, closer)
        toward, strafe = toward + skirmish * stock_toward, strafe + skirmish * stock_strafe
    shoot, jump = _read(board, outputs.SHOOT) + skirmish, _read(board, outputs.JUMP) - skirmish
    steer_at(me, board, target, toward, strafe, shoot, jump)
    if _read(board, outputs.RANGE):
        command.weapon = best_weapon(
            me, board, me.contacts[target].distance * (1 + _read(board, outputs.RANGE))
        )
    if _read(board, outputs.HEAL) > 0 and seek_health(me, board, ANYWHERE):
        return
    nearer, around = _read(board, outputs.TO_MATE), _read(board, outputs.AROUND_MATE)
    mate = last_seen(me, True) if nearer or around else NOBODY
    if mate != NOBODY and me.contacts[mate].sensed:
        _add_move(me, board, mate, nearer, around)


@compiled
def _escort(me: Observation, board: Blackboard) -> None:
    """The way to the teammate is known, and the network says how far to take it."""
    command, mate = board.command, me.contacts[board.following]
    x, y = (command.move_x, command.move_y) if board.on_route else (mate.x - me.x, mate.y - me.y)
    command.face_x, command.face_y = unit(x, y)
    x, y = rotate(
        command.face_x, command.face_y, _read(board, outputs.TO_MATE), _read(board, outputs.AROUND_MATE)
    )
    command.move_x, command.move_y = at_most(x, y, 1.0)
    board.on_route &= _read(board, outputs.TO_MATE) >= DAWDLING
    if not board.on_route:
        state_purpose(board, Purpose.FOOTWORK, mate.index)


@compiled
def _choose_target(me: Observation, board: Blackboard) -> int:
    wish, target = _read(board, outputs.TARGET), me.enemy
    if abs(wish) > DECIDED:
        for one in contacts(me):
            best = me.contacts[target]
            gain = one.harm_by_me + one.harm_by_mates - best.harm_by_me - best.harm_by_mates
            if one.seen and not one.teammate and wish * gain > 0:
                target = one.index
    return target
