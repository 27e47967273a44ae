"""Hearing orders and call-outs, and what an order wants."""

import math

from arena.bots.blackboard import Blackboard
from arena.bots.knowledge import is_carrying, recovering_place
from arena.bots.observation import FIRST_CALL, NEVER, NOBODY, FlagState, Message, Observation, Say
from arena.bots.terrain import can_get_to, is_within_walk
from arena.jit import assign, compiled, subroutine

HUNT_SECONDS = 8.0  # a hunt rests after so long without news of its quarry,
SEARCH_SECONDS = 2.0  # once the bot has looked about for so long where that last was
NEAR_SPEAKER, NEAR_PLACE, NEAR_FLAG = 400.0, 250.0, 600.0  # how close an order wants a bot to be


@compiled
def is_order(kind: int) -> bool:
    return Say.NOTHING < kind < FIRST_CALL


@compiled
def is_about_enemy(kind: int) -> bool:
    return kind == Say.HUNT or kind == Say.ENEMY or kind == Say.CARRIER


@compiled
def needs_flags(kind: int) -> bool:
    return kind == Say.ATTACK or kind == Say.DEFEND or kind == Say.CARRIER


@compiled
def hear(me: Observation, message: Message) -> None:
    """From a teammate. An order replaces the last one, and outlives the deaths of both."""
    assign(me.order if is_order(message.kind) else me.calls[message.kind - FIRST_CALL], message)
    me.messages += 1


@compiled
def called_ago(me: Observation, kind: int) -> float:
    call = me.calls[kind - FIRST_CALL]
    return me.time - (call.at if call.kind else NEVER)


@subroutine
def standing_order(me: Observation, board: Blackboard) -> int:
    """FREE without one, and also while the teammate to follow is dead, or a hunt has gone cold."""
    order = me.order
    if order.kind == Say.FOLLOW and not me.contacts[order.speaker].told.alive:
        return Say.FREE.value
    if order.kind == Say.HUNT and _news_of_quarry(me) <= board.hunt_news_at and me.time > board.hunt_until:
        return Say.FREE.value
    return max(order.kind, Say.FREE.value)


@compiled
def _news_of_quarry(me: Observation) -> float:
    return max(me.order.at, me.contacts[me.order.about].sensed_at)


@subroutine
def watch_hunt(me: Observation, board: Blackboard) -> None:
    """At each decision under that order. However far the bot has to go, it looks before it gives up."""
    if _news_of_quarry(me) > board.hunt_news_at:
        board.hunt_news_at, board.hunt_until = _news_of_quarry(me), math.inf
    elif board.hunt_until == math.inf:
        x, y, _ = ordered_place(me)
        stands = me.time - board.hunt_news_at > HUNT_SECONDS and not board.underway and me.enemy == NOBODY
        if is_in_place(me, board) or (stands and not can_get_to(me, board, x, y)):
            board.hunt_until = max(board.hunt_news_at + HUNT_SECONDS, me.time + SEARCH_SECONDS)


@compiled
def is_possible(me: Observation, board: Blackboard, kind: int, x: float, y: float) -> bool:
    """A place to go to, or to hold, may be in a wall or a pit."""
    return (kind != Say.GO and kind != Say.HOLD) or can_get_to(me, board, x, y)


@compiled
def is_in_place(me: Observation, board: Blackboard) -> bool:
    """Whether it is where its order wants it, on foot."""
    x, y, within = ordered_place(me)
    return is_within_walk(me, board, x, y, within)


@subroutine
def ordered_place(me: Observation) -> tuple[float, float, float]:
    """Where the standing order wants the bot, and within what distance of there."""
    order = me.order
    base, flag = me.our_flag.home, me.their_flag
    if order.kind == Say.ATTACK:
        x, y = (base.x, base.y) if is_carrying(me) else (flag.x, flag.y)
        return x, y, NEAR_SPEAKER if flag.state == FlagState.CARRIED else NEAR_PLACE
    if order.kind == Say.DEFEND:
        x, y = (base.x, base.y) if is_carrying(me) else recovering_place(me)
        return x, y, NEAR_FLAG
    if order.kind == Say.HUNT and me.contacts[order.about].sensed_at >= order.at:
        return me.contacts[order.about].x, me.contacts[order.about].y, NEAR_PLACE
    return order.x, order.y, NEAR_SPEAKER if order.kind == Say.FOLLOW else NEAR_PLACE
