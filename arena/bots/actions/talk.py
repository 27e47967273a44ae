"""Actions that heed teammates, and speak to them. Speech takes no channel, so the rules below it go on.

A bot says one thing in a decision. It gives an order when that rule takes over, and not again while it lasts.
"""

from arena.bots.actions.combat import duel
from arena.bots.actions.declarations import NO_ENEMY, NO_FLAGS, Actions, Coordinate, Distance, Seconds
from arena.bots.actions.flags import carry_flag, recover_flag, take_flag
from arena.bots.actions.items import next_stop, stop_at
from arena.bots.actions.movement import about, look_around
from arena.bots.blackboard import Blackboard, Purpose
from arena.bots.knowledge import has_flags, is_carrying
from arena.bots.messages import (
    HUNT_SECONDS,
    called_ago,
    is_about_enemy,
    is_possible,
    needs_flags,
    ordered_place,
    standing_order,
)
from arena.bots.observation import FIRST_CALL, NOBODY, NOTHING, Observation, Say
from arena.bots.terrain import is_within_walk
from arena.bots.travel import go_to
from arena.jit import assign, compiled, subroutine, uniform

SETTLED, ROOM_TO_FIGHT = 0.5, 0.75  # shares of the circle that an order wants it in
HUNTING_RANGE = 0.8  # as `closer` of a skirmish
_SAID = "it has just spoken"
_STANDS = f"this order or an earlier rule's stands already, or {_SAID}"

HEEDING = Actions()
ORDERING = Actions()
CALLING = Actions()


@HEEDING.action(unless="it has no order, or is in place and free to fight", large=True)
def obey(me: Observation, board: Blackboard) -> bool:
    """Carry out its order. Once in place it keeps watch, and leaves a fight there to the rules below."""
    order = standing_order(me, board)
    if order == Say.FREE:
        return False
    if order == Say.HUNT and me.contacts[me.order.about].seen:
        duel(me, board, me.order.about, HUNTING_RANGE)
        return True
    if _goes_for_a_flag(me, board, order):
        return True
    x, y, within = ordered_place(me)
    if me.enemy != NOBODY and is_within_walk(me, board, x, y, ROOM_TO_FIGHT * within):
        return False
    if not go_to(me, board, x, y, SETTLED * within, Purpose.ORDER, NOTHING):
        look_around(me, board)
    return True


@compiled
def _goes_for_a_flag(me: Observation, board: Blackboard, order: int) -> bool:
    """To be near a flag is not enough: it must be touched."""
    if order != Say.ATTACK and order != Say.DEFEND:
        return False
    if is_carrying(me):
        return carry_flag(me, board, 0.0)
    return take_flag(me, board, 0.0) if order == Say.ATTACK else recover_flag(me, board, 0.0)


@HEEDING.action(unless="it has no such call of late that is still to answer")
def investigate(me: Observation, board: Blackboard, seconds: Seconds = 5, within: Distance = 200) -> bool:
    """Go to where a teammate called out an enemy in the last `seconds`."""
    return _answer(me, board, Say.ENEMY.value, seconds, within)


@HEEDING.action(unless="it has no such call of late that is still to answer")
def help_mate(me: Observation, board: Blackboard, seconds: Seconds = 5, within: Distance = 200) -> bool:
    """Go to where a teammate called out its low health in the last `seconds`."""
    return _answer(me, board, Say.HURT.value, seconds, within)


@subroutine
def _answer(me: Observation, board: Blackboard, kind: int, seconds: float, within: float) -> bool:
    call = me.calls[kind - FIRST_CALL]
    if called_ago(me, kind) > seconds or board.answered_at[kind - FIRST_CALL] > call.at:
        return False
    if go_to(me, board, call.x, call.y, within, Purpose.CALL, call.speaker):
        return True
    board.answered_at[kind - FIRST_CALL] = me.time
    return False


@ORDERING.action(unless=_STANDS)
def order_free(me: Observation, board: Blackboard) -> bool:
    """Tell its teammates to do as they like."""
    return _order(me, board, Say.FREE.value, me.x, me.y)


@ORDERING.action(unless=_STANDS)
def order_follow(me: Observation, board: Blackboard) -> bool:
    """Tell them to follow it."""
    return _order(me, board, Say.FOLLOW.value, me.x, me.y)


@ORDERING.action(unless=f"it is over a pit, {_STANDS}")
def order_hold(me: Observation, board: Blackboard) -> bool:
    """Tell them to hold the place where it stands."""
    return _order(me, board, Say.HOLD.value, me.x, me.y)


@ORDERING.action(unless=f"there is no way to that point, {_STANDS}")
def order_go(me: Observation, board: Blackboard, x: Coordinate = 0, y: Coordinate = 0) -> bool:
    """Tell them to go to a point, and stay there. It cannot act if there is no way."""
    return _order(me, board, Say.GO.value, x, y)


@ORDERING.action(unless=f"{NO_ENEMY}, {_STANDS}")
def order_hunt(me: Observation, board: Blackboard) -> bool:
    """Tell them to attack the closest enemy that it sees."""
    return _order(me, board, Say.HUNT.value, me.x, me.y)


@ORDERING.action(unless=f"{NO_FLAGS}, {_STANDS}")
def order_attack(me: Observation, board: Blackboard) -> bool:
    """Tell them to go for the enemy's flag."""
    return _order(me, board, Say.ATTACK.value, me.x, me.y)


@ORDERING.action(unless=f"{NO_FLAGS}, {_STANDS}")
def order_defend(me: Observation, board: Blackboard) -> bool:
    """Tell them to guard their own flag, or get it back."""
    return _order(me, board, Say.DEFEND.value, me.x, me.y)


@ORDERING.action(
    unless="it is not time for another order, or it could not give the one that it drew", large=True
)
def give_orders(me: Observation, board: Blackboard, every: Seconds = 12) -> bool:
    """After about `every` seconds, give an order at random, of all that make sense just then."""
    if me.time < board.order_due:
        return False
    kind, x, y = int(uniform(board.rng, float(Say.FREE.value), float(FIRST_CALL))), me.x, me.y
    if kind == Say.GO:
        x, y = stop_at(me, next_stop(me, board, 0.0))
    if not _order(me, board, kind, x, y):
        return False
    board.order_due = me.time + about(board, every)
    return True


@CALLING.action(unless=f"{NO_ENEMY}, or {_SAID}")
def call_enemy(me: Observation, board: Blackboard, every: Seconds = 4) -> bool:
    """Tell its teammates where it sees the closest enemy, at most once in `every` seconds."""
    return _call(me, board, Say.ENEMY.value, me.enemy, every)


@CALLING.action(unless=_SAID)
def call_hurt(me: Observation, board: Blackboard, every: Seconds = 8) -> bool:
    """Tell them that its health is low, and where it is."""
    return _call(me, board, Say.HURT.value, NOBODY, every)


@CALLING.action(unless=f"it does not see the carrier, or {_SAID}")
def call_carrier(me: Observation, board: Blackboard, every: Seconds = 1.5) -> bool:
    """Tell them where it sees the enemy that carries their flag."""
    return _call(me, board, Say.CARRIER.value, me.our_flag.carrier, every)


@subroutine
def _order(me: Observation, board: Blackboard, kind: int, x: float, y: float) -> bool:
    if board.ordering:
        return False
    last = board.last_order
    stands = board.was_ordering and last.kind == kind
    if kind == Say.GO:
        stands &= last.x == x and last.y == y
    elif kind == Say.HUNT:
        stands &= last.about == me.enemy and me.time - last.at < HUNT_SECONDS / 2
    board.ordering = stands
    if stands or not is_possible(me, board, kind, x, y):
        return False
    if not _say(me, board, kind, me.enemy, x, y):
        return False
    assign(last, board.message)
    board.ordering = True
    return True


@subroutine
def _call(me: Observation, board: Blackboard, kind: int, enemy: int, every: float) -> bool:
    if me.time < board.calls_due[kind - FIRST_CALL] or not _say(me, board, kind, enemy, me.x, me.y):
        return False
    board.calls_due[kind - FIRST_CALL] = me.time + every
    return True


@compiled
def _say(me: Observation, board: Blackboard, kind: int, enemy: int, x: float, y: float) -> bool:
    message = board.message
    if message.kind or (needs_flags(kind) and not has_flags(me)):
        return False
    if is_about_enemy(kind):
        if enemy == NOBODY or not me.contacts[enemy].seen:
            return False
        x, y = me.contacts[enemy].x, me.contacts[enemy].y
    message.kind, message.speaker, message.at = kind, me.index, me.time
    message.about, message.x, message.y = enemy if is_about_enemy(kind) else NOBODY, x, y
    return True


SPEAKING = ORDERING + CALLING
