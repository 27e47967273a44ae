"""Actions that heed what a teammate has said."""

from arena.bots.actions.capturing import carry_flag, recover_flag, take_flag
from arena.bots.actions.fighting import duel
from arena.bots.actions.habits import look_around
from arena.bots.actions.ranges import Distance, Seconds
from arena.bots.blackboard import Blackboard
from arena.bots.flags import is_carrying
from arena.bots.messages import called_ago, ordered_place, standing_order
from arena.bots.observation import FIRST_CALL, NOBODY, NOTHING, Observation, Say
from arena.bots.purposes import Purpose
from arena.bots.travel import go_to
from arena.jit import compiled, length, subroutine

SETTLED, ROOM_TO_FIGHT = 0.5, 0.75  # shares of the circle that an order wants it in
HUNTING_RANGE = 0.8  # as `closer` of a skirmish


@subroutine
def obey(me: Observation, board: Blackboard) -> bool:
    """Carry out its order. Once in place it keeps watch, and leaves a fight there to the rules below."""
    order = standing_order(me)
    if order == Say.FREE:
        return False
    if order == Say.HUNT and me.contacts[me.order.about].seen:
        duel(me, board, me.order.about, HUNTING_RANGE)
        return True
    if _goes_for_a_flag(me, board, order):
        return True
    x, y, within = ordered_place(me)
    if me.enemy != NOBODY and length(x - me.x, y - me.y) < ROOM_TO_FIGHT * within:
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


@compiled
def investigate(me: Observation, board: Blackboard, seconds: Seconds = 5, within: Distance = 200) -> bool:
    """Go to where a teammate called out an enemy in the last `seconds`."""
    return _answer(me, board, Say.ENEMY.value, seconds, within)


@compiled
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
