"""The facts of orders and call-outs."""

from arena.bots.blackboard import Blackboard
from arena.bots.knowledge import NOWHERE, bearing_to
from arena.bots.messages import called_ago, ordered_place, standing_order
from arena.bots.observation import FIRST_CALL, Observation, Say
from arena.jit import compiled, length, subroutine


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
