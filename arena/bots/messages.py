"""Hearing orders and call-outs, what an order wants, and the facts that follow."""

from arena.bots.blackboard import Blackboard
from arena.bots.flags import attacking_place, defending_place
from arena.bots.knowledge import NOWHERE, bearing_to
from arena.bots.observation import FIRST_CALL, NEVER, FlagState, Message, Observation, Say
from arena.jit import assign, compiled, length, subroutine

HUNT_SECONDS = 8.0  # a hunt rests after so long without news of its quarry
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


@compiled
def forget_messages_about(me: Observation, dead: int) -> None:
    _forget_if_about(me.order, dead)
    for call in me.calls:
        _forget_if_about(call, dead)


@compiled
def _forget_if_about(message: Message, dead: int) -> None:
    if is_about_enemy(message.kind):
        message.kind *= message.about != dead
    elif message.kind == Say.HURT:
        message.kind *= message.speaker != dead


@compiled
def called_ago(me: Observation, kind: int) -> float:
    call = me.calls[kind - FIRST_CALL]
    return me.time - (call.at if call.kind else NEVER)


@subroutine
def standing_order(me: Observation) -> int:
    """FREE without one, and also while the teammate to follow is dead, or a hunt has gone cold."""
    order = me.order
    if order.kind == Say.FOLLOW and not me.contacts[order.speaker].told.alive:
        return Say.FREE.value
    if order.kind == Say.HUNT and me.time - max(order.at, me.contacts[order.about].sensed_at) > HUNT_SECONDS:
        return Say.FREE.value
    return max(order.kind, Say.FREE.value)


@subroutine
def ordered_place(me: Observation) -> tuple[float, float, float]:
    """Where the standing order wants the bot, and within what distance of there."""
    order = me.order
    if order.kind == Say.ATTACK:
        x, y = attacking_place(me)
        return x, y, NEAR_SPEAKER if me.their_flag.state == FlagState.CARRIED else NEAR_PLACE
    if order.kind == Say.DEFEND:
        x, y = defending_place(me)
        return x, y, NEAR_FLAG
    if order.kind == Say.HUNT and me.contacts[order.about].sensed_at >= order.at:
        return me.contacts[order.about].x, me.contacts[order.about].y, NEAR_PLACE
    return order.x, order.y, NEAR_SPEAKER if order.kind == Say.FOLLOW else NEAR_PLACE


@subroutine
def _way_to_order(me: Observation) -> tuple[float, float, float]:
    if standing_order(me) == Say.FREE:
        return 0.0, 0.0, 0.0
    x, y, within = ordered_place(me)
    ahead, right = bearing_to(me, x, y)
    return max(length(x - me.x, y - me.y) - within, 0.0), ahead, right


@subroutine
def _distance_to_call(me: Observation, kind: int) -> float:
    call = me.calls[kind - FIRST_CALL]
    return length(call.x - me.x, call.y - me.y) if call.kind else NOWHERE


@compiled
def ordered(me: Observation, board: Blackboard) -> float:
    """Whether it is under an order."""
    return standing_order(me) != Say.FREE


@compiled
def ordered_to_follow(me: Observation, board: Blackboard) -> float:
    """Whether its order is to follow the teammate that gave it."""
    return standing_order(me) == Say.FOLLOW


@compiled
def ordered_to_hold(me: Observation, board: Blackboard) -> float:
    """Whether its order is to hold the place where that was given."""
    return standing_order(me) == Say.HOLD


@compiled
def ordered_to_go(me: Observation, board: Blackboard) -> float:
    """Whether its order is to go to a place, and stay there."""
    return standing_order(me) == Say.GO


@compiled
def ordered_to_hunt(me: Observation, board: Blackboard) -> float:
    """Whether its order is to attack one enemy."""
    return standing_order(me) == Say.HUNT


@compiled
def quarry_visible(me: Observation, board: Blackboard) -> float:
    """Whether it sees the enemy that it was told to attack."""
    return me.order.kind == Say.HUNT and me.contacts[me.order.about].seen


@compiled
def ordered_to_attack(me: Observation, board: Blackboard) -> float:
    """Whether its order is to go for their flag."""
    return standing_order(me) == Say.ATTACK


@compiled
def ordered_to_defend(me: Observation, board: Blackboard) -> float:
    """Whether its order is to guard our flag, or get it back."""
    return standing_order(me) == Say.DEFEND


@compiled
def order_distance(me: Observation, board: Blackboard) -> float:
    """How far it is outside the circle where the order wants it. Without one, these three are 0."""
    return _way_to_order(me)[0]


@compiled
def order_ahead(me: Observation, board: Blackboard) -> float:
    """The cosine of the angle from its facing to where the order wants it."""
    return _way_to_order(me)[1]


@compiled
def order_right(me: Observation, board: Blackboard) -> float:
    """The sine of the angle to where the order wants it; positive is to the right."""
    return _way_to_order(me)[2]


@compiled
def enemy_called_ago(me: Observation, board: Blackboard) -> float:
    """Seconds since a teammate called out an enemy that is still alive."""
    return called_ago(me, Say.ENEMY.value)


@compiled
def enemy_called_distance(me: Observation, board: Blackboard) -> float:
    """Distance to where that enemy was then."""
    return _distance_to_call(me, Say.ENEMY.value)


@compiled
def help_called_ago(me: Observation, board: Blackboard) -> float:
    """Seconds since a teammate that is still alive called out its low health."""
    return called_ago(me, Say.HURT.value)


@compiled
def help_called_distance(me: Observation, board: Blackboard) -> float:
    """Distance to where that teammate was then."""
    return _distance_to_call(me, Say.HURT.value)


MESSAGE_FACTS = (
    ordered,
    ordered_to_follow,
    ordered_to_hold,
    ordered_to_go,
    ordered_to_hunt,
    quarry_visible,
    ordered_to_attack,
    ordered_to_defend,
    order_distance,
    order_ahead,
    order_right,
    enemy_called_ago,
    enemy_called_distance,
    help_called_ago,
    help_called_distance,
)
