"""What a bot makes of a crowd of enemies, and of a teammate that is down."""

from arena.bots.blackboard import Blackboard
from arena.bots.observation import NOBODY, Contact, Observation, contacts
from arena.jit import Placed, clamp, compiled, direction_to, distance_to, subroutine, unit
from arena.jit.lanes import lowest_bit

CLOSING_SECONDS = 2.0  # an enemy that needs longer than this to come within reach is no danger yet
LEAST_CLOSING = 400.0  # however slow it is, since its victim moves too
SQUARELY = 0.9  # the cosine within which an enemy is taken to be going for somebody


@compiled
def is_foe(other: Contact) -> bool:
    """An enemy that it sees or hears."""
    return other.sensed & (not other.teammate)


@compiled
def menace(enemy: Contact, distance: float) -> float:
    """Its threat to one so far off: all of it within its reach, and less the longer it would have to run."""
    kind = enemy.kind
    closing = max(kind.speed * CLOSING_SECONDS, LEAST_CLOSING)
    return kind.threat * clamp(1 - (distance - kind.reach) / closing, 0.0, 1.0)


@compiled
def squareness(enemy: Contact, place: Placed) -> float:
    """The cosine of the angle from its facing to that place."""
    x, y = direction_to(enemy, place)
    return enemy.face_x * x + enemy.face_y * y


@compiled
def victim_of(me: Observation, enemy: Contact, mate: int) -> int:
    """Which of the two an enemy is going for, as its facing shows, or NOBODY."""
    at_me = squareness(enemy, me)
    at_mate = -1.0 if mate == NOBODY else squareness(enemy, me.contacts[mate])
    if min(at_me, at_mate) >= SQUARELY:  # one stands behind the other
        return me.index if enemy.distance < distance_to(enemy, me.contacts[mate]) else mate
    return me.index if at_me >= SQUARELY else mate if at_mate >= SQUARELY else NOBODY


@subroutine
def pressure_on(me: Observation, x: float, y: float) -> tuple[float, float, float]:
    """The menace of all its foes to a place, and the direction from which that mostly comes."""
    total = from_x = from_y = 0.0
    for enemy in contacts(me):
        if is_foe(enemy):
            dx, dy = unit(enemy.x - x, enemy.y - y)
            weight = menace(enemy, dx * (enemy.x - x) + dy * (enemy.y - y))
            total, from_x, from_y = total + weight, from_x + weight * dx, from_y + weight * dy
    from_x, from_y = unit(from_x, from_y)
    return total, from_x, from_y


@compiled
def health_left(enemy: Contact) -> float:
    """Going by its kind, and by the hits that the team has called out."""
    return max(enemy.kind.health - enemy.harm_by_me - enemy.harm_by_mates, 1.0)


@compiled
def downed_mate(me: Observation, board: Blackboard) -> int:
    """Its player if that one is down, or else the closest teammate that is, or NOBODY."""
    closest, least, teammates = NOBODY, 0.0, me.teammates
    while teammates:
        other, teammates = me.contacts[lowest_bit(teammates)], teammates & (teammates - 1)
        if me.time < other.told.down.until:
            distance = 0.0 if other.index == me.player else distance_to(me, other.told.down)
            if closest == NOBODY or distance < least:
                closest, least = other.index, distance
    return closest
