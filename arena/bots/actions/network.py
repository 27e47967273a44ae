"""The action that moves and fights as a network's outputs tell it."""

from arena.bots import outputs
from arena.bots.actions import movement
from arena.bots.actions.combat import footwork, steer_at
from arena.bots.actions.company import follow as go_to_mate
from arena.bots.actions.declarations import NO_ENEMY, Actions, Share
from arena.bots.actions.items import ANYWHERE, DAWDLING, seek_health
from arena.bots.blackboard import Blackboard, Purpose, add_move, raw_output, state_purpose
from arena.bots.knowledge import best_weapon, present_mate
from arena.bots.observation import NOBODY, NOTHING, Observation, contacts
from arena.bots.sensors import think
from arena.jit import at_most, clamp, compiled, direction_to, rotate, unit

DECIDED = 1 / 3  # how far from 0 the `target` output must be to choose
PATIENCE = 3.0

BY_NETWORK = Actions()


@BY_NETWORK.action(unless=NO_ENEMY)
def network(
    me: Observation,
    board: Blackboard,
    follow: Share = 0,
    skirmish: Share = 0,
    closer: Share = 0,
    drive: Share = 0,
) -> bool:
    """Let the bot's evolved network fight. With `follow=1` it also follows, while no enemy is in sight.

    With `skirmish`, that share of `skirmish(still=0, jump_every=0, closer)` is added to its `toward` and
    `strafe`, and the share itself is added to `shoot` and taken from `jump`. It starts from stock tactics.
    With `drive=1` it always acts, and gives the action `drive` its five numbers.
    """
    if me.enemy == NOBODY and not drive and not (follow and go_to_mate(me, board, 0.0, PATIENCE, 0.0, 0.0)):
        return False
    if not board.brain.decides:
        think(me, board)
    if drive:
        _drive(me, board)
    elif me.enemy == NOBODY:
        _escort(me, board)
    else:
        _fight(me, board, skirmish, closer)
    return True


@compiled
def weave(me: Observation, board: Blackboard) -> None:
    """Add the network's `press` and `dodge` to the move that a scripted rule made."""
    if board.rule != NOTHING and me.enemy != NOBODY:
        press, dodge = _read(board, outputs.PRESS), _read(board, outputs.DODGE)
        if press or dodge:
            _move_about(me, board, me.enemy, press, dodge)


@compiled
def _move_about(me: Observation, board: Blackboard, other: int, toward: float, around: float) -> None:
    x, y = direction_to(me, me.contacts[other])
    x, y = rotate(x, y, toward, around)
    add_move(board.command, x, y)


@compiled
def _read(board: Blackboard, output: int) -> float:
    board.outputs_read |= 1 << output
    return _peek(board, output)


@compiled
def _peek(board: Blackboard, output: int) -> float:
    """For one that has too little effect to learn from."""
    return clamp(raw_output(board, output), -1.0, 1.0)


@compiled
def _drive(me: Observation, board: Blackboard) -> None:
    turn = _read(board, outputs.TURN) if me.enemy == NOBODY else _peek(board, outputs.TURN)
    forward, right = _read(board, outputs.FORWARD), _read(board, outputs.RIGHT)
    movement.drive(me, board, forward, right, turn, _read(board, outputs.SHOOT), _read(board, outputs.JUMP))


@compiled
def _fight(me: Observation, board: Blackboard, skirmish: float, closer: float) -> None:
    target, command = _choose_target(me, board), board.command
    toward, strafe = _read(board, outputs.TOWARD), _read(board, outputs.STRAFE)
    if skirmish:
        stock_toward, stock_strafe = footwork(me, board, target, 0.0, closer)
        toward, strafe = toward + skirmish * stock_toward, strafe + skirmish * stock_strafe
    shoot, jump = _read(board, outputs.SHOOT) + skirmish, _read(board, outputs.JUMP) - skirmish
    steer_at(me, board, target, toward, strafe, shoot, jump)
    if not board.wielding and _read(board, outputs.RANGE):
        as_if = me.contacts[target].distance * (1 + _read(board, outputs.RANGE))
        command.weapon = best_weapon(me, board, as_if)
    if _read(board, outputs.HEAL) > 0 and seek_health(me, board, ANYWHERE):
        return
    nearer, around = _read(board, outputs.TO_MATE), _read(board, outputs.AROUND_MATE)
    mate = present_mate(me, board) if nearer or around else NOBODY
    if mate != NOBODY:
        _move_about(me, board, mate, nearer, around)


@compiled
def _escort(me: Observation, board: Blackboard) -> None:
    """The way to the teammate is known, and the network says how far to take it."""
    command, mate = board.command, me.contacts[board.following]
    x, y = (command.move_x, command.move_y) if board.on_route else (mate.x - me.x, mate.y - me.y)
    command.face_x, command.face_y = unit(x, y)
    nearer, around = _read(board, outputs.TO_MATE), _read(board, outputs.AROUND_MATE)
    x, y = rotate(command.face_x, command.face_y, nearer, around)
    command.move_x, command.move_y = at_most(x, y, 1.0)
    board.on_route &= nearer >= DAWDLING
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
