"""Actions for capture the flag. With a `detour`, each first fetches what lies on its way."""

from arena.bots.actions.combat import duel
from arena.bots.actions.declarations import NO_FLAGS, THERE, Actions, Distance, Share
from arena.bots.actions.items import fetch_on_the_way
from arena.bots.actions.movement import look_around
from arena.bots.blackboard import Blackboard, Purpose
from arena.bots.knowledge import has_flags, is_carrying, recovering_place
from arena.bots.observation import NOBODY, NOTHING, FlagState, Observation
from arena.bots.travel import go_to
from arena.jit import Placed, compiled

TOUCH = 0.5  # of the reach of a pick-up: near enough to be sure of one
SEARCHED_SECONDS = 3.0  # or a bot would dither there, between this and its next rule

FLAG_ACTIONS = Actions()


@FLAG_ACTIONS.action(unless=f"the enemy's flag is carried, {NO_FLAGS}, {THERE}")
def take_flag(me: Observation, board: Blackboard, detour: Distance = 0) -> bool:
    """Go for their flag, at its base or where it lies. With a `detour`, `restock` on the way."""
    flag = me.their_flag
    is_free = flag.state == FlagState.HOME or flag.state == FlagState.DROPPED
    return is_free and _touch(me, board, flag.x, flag.y, detour, Purpose.THEIR_FLAG)


@FLAG_ACTIONS.action(unless=f"it carries no flag, {THERE}")
def carry_flag(me: Observation, board: Blackboard, detour: Distance = 0) -> bool:
    """Bring their flag to our base. It cannot act once it is there."""
    base = me.our_flag.home
    return is_carrying(me) and _touch(me, board, base.x, base.y, detour, Purpose.BASE)


@FLAG_ACTIONS.action(unless=f"its own flag is at home, it has just tried their base, {NO_FLAGS}, {THERE}")
def recover_flag(me: Observation, board: Blackboard, detour: Distance = 0) -> bool:
    """Touch our flag where it lies, or go after its carrier. With no fresh news of that, try their base."""
    if not has_flags(me) or me.our_flag.state == FlagState.HOME:
        return False
    x, y = recovering_place(me)
    base = me.their_flag.home
    guessing = x == base.x and y == base.y and me.our_flag.state == FlagState.CARRIED
    if guessing and me.time < board.base_searched_until:
        return False
    goes = _touch(me, board, x, y, detour, Purpose.OUR_FLAG)
    if guessing and not goes:
        board.base_searched_until = me.time + SEARCHED_SECONDS
    return goes


@FLAG_ACTIONS.action(unless=NO_FLAGS)
def guard_base(me: Observation, board: Blackboard, within: Distance = 200, detour: Distance = 0) -> bool:
    """Go to our base, and keep watch there."""
    if has_flags(me):
        _watch(me, board, me.our_flag.home, within, detour, Purpose.BASE, NOTHING)
    return has_flags(me)


@FLAG_ACTIONS.action(unless="no teammate carries a flag")
def escort_carrier(
    me: Observation, board: Blackboard, distance: Distance = 250, detour: Distance = 0
) -> bool:
    """Go to the teammate that carries their flag, and keep watch beside it."""
    flag = me.their_flag
    if flag.carrier == NOBODY or is_carrying(me):
        return False
    _watch(me, board, flag, distance, detour, Purpose.AGENT, flag.carrier)
    return True


@FLAG_ACTIONS.action(unless="it sees no enemy that carries a flag")
def fight_carrier(me: Observation, board: Blackboard, closer: Share = 0.8) -> bool:
    """`skirmish` with the enemy that carries our flag, if it sees that one, whoever else is closer."""
    carrier = me.our_flag.carrier
    if carrier == NOBODY or not me.contacts[carrier].seen:
        return False
    duel(me, board, carrier, closer)
    return True


@compiled
def _touch(me: Observation, board: Blackboard, x: float, y: float, detour: float, purpose: Purpose) -> bool:
    fetches = detour > 0 and fetch_on_the_way(me, board, x, y, detour)
    return fetches or go_to(me, board, x, y, TOUCH * me.rules.pickup_reach, purpose, NOTHING)


@compiled
def _watch(
    me: Observation, board: Blackboard, at: Placed, within: float, detour: float, purpose: Purpose, about: int
) -> None:
    fetches = detour > 0 and fetch_on_the_way(me, board, at.x, at.y, detour)
    if not (fetches or go_to(me, board, at.x, at.y, within, purpose, about)):
        look_around(me, board)
