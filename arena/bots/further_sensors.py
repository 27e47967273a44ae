"""The groups of inputs beyond the paper's 60. A network has them only if its experiment asks."""

from arena.bots.blackboard import Blackboard
from arena.bots.brain import Senses
from arena.bots.common import in_view
from arena.bots.knowledge import closest_worthwhile, last_seen, nearness
from arena.bots.observation import NOBODY, NOTHING, Observation
from arena.equipment import WEAPONS, Gives
from arena.jit import clamp, compiled, cross, length, rows, subroutine, unit
from arena.maps.segments import is_clear

ITEMS_WITHIN = 1000.0
NEAR_MISS = 220.0  # a projectile that will pass closer than this is incoming
LINE_OF_FIRE = 100.0  # to either side
CLAIM_SECONDS = 2.0
_SENSED = 5  # stored networks count on this, however many weapons there come to be
SENSED_WEAPONS = tuple(WEAPONS)[:_SENSED]  # in another game, these names stand for its first five

Readings = list[float]


@compiled
def weapon(me: Observation, board: Blackboard, senses: Senses, out: Readings) -> None:
    """1 for the weapon in hand, then its ammunition as a share of the most."""
    if me.weapon < _SENSED:
        out[me.weapon] = 1.0
    out[_SENSED] = min(me.ammo[me.weapon] / max(me.weapons[me.weapon].ammo_most, 1), 1.0)


@subroutine
def items(me: Observation, board: Blackboard, senses: Senses, out: Readings) -> None:
    """The closest health, and weapon, within 1000 that it needs and expects: nearness, and the direction."""
    for place, gives in (0, Gives.HEALTH.value), (3, Gives.WEAPON.value):
        index = closest_worthwhile(me, board, gives, ITEMS_WITHIN, False)
        if index != NOTHING:
            dx, dy = rows(me.level.items)[index].x - me.x, rows(me.level.items)[index].y - me.y
            out[place] = nearness(length(dx, dy))
            out[place + 1], out[place + 2] = _bearing(me, dx, dy)


@subroutine
def projectiles(me: Observation, board: Blackboard, senses: Senses, out: Readings) -> None:
    """Nearness of the closest enemy projectile in sight that will pass within 220, and on which side."""
    for shot in rows(me.projectiles):
        dx, dy = shot.x - me.x, shot.y - me.y
        distance, miss = length(dx, dy), cross(dx, dy, shot.dx, shot.dy)
        hostile = shot.shooter != me.index and not me.contacts[shot.shooter].teammate
        incoming = hostile and dx * shot.dx + dy * shot.dy < 0
        closer = incoming and abs(miss) < NEAR_MISS and nearness(distance) > out[0]
        ahead = closer and in_view(me, dx, dy, distance)
        if ahead and is_clear(me.level.walls, me.x, me.y, shot.x, shot.y):
            out[0], out[1] = nearness(distance), miss / NEAR_MISS


@subroutine
def teamwork(me: Observation, board: Blackboard, senses: Senses, out: Readings) -> None:
    """The direction of a teammate that it sees or hears, and how squarely it is in that one's line of fire.

    Then the harm that it, and its teammates, have done to the closest enemy in sight, over 100, and
    whether a teammate hit that enemy in the last 2 s.
    """
    mate = last_seen(me, True)
    if mate != NOBODY and me.contacts[mate].sensed:
        contact = me.contacts[mate]
        dx, dy = me.x - contact.x, me.y - contact.y
        out[0], out[1] = _bearing(me, -dx, -dy)
        if contact.face_x * dx + contact.face_y * dy > 0:
            out[2] = max(1 - abs(cross(contact.face_x, contact.face_y, dx, dy)) / LINE_OF_FIRE, 0.0)
    if me.enemy != NOBODY:
        enemy = me.contacts[me.enemy]
        out[3], out[4] = clamp(enemy.harm_by_me / 100, 0.0, 2.0), clamp(enemy.harm_by_mates / 100, 0.0, 2.0)
        out[5] = me.time - enemy.mate_hit_at <= CLAIM_SECONDS


@compiled
def _bearing(me: Observation, dx: float, dy: float) -> tuple[float, float]:
    """How far a direction is ahead, and to the right."""
    x, y = unit(dx, dy)
    return me.face_x * x + me.face_y * y, cross(me.face_x, me.face_y, x, y)
