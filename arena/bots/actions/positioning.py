"""Actions that find a place to be, relative to the teammate."""

import math

from arena.bots.actions.ranges import Distance, Seconds
from arena.bots.blackboard import Blackboard, state_purpose
from arena.bots.knowledge import has_searched, last_seen
from arena.bots.observation import NOBODY, Contact, Observation
from arena.bots.purposes import Purpose
from arena.bots.travel import go_to, room_along
from arena.jit import compiled, cos, cross, length, rotate, sin, subroutine, uniform, unit
from arena.maps.segments import is_clear

ARRIVED = 40.0
HIDING_PLACES = 12
WALKING_SPEED = 100.0
BARELY_CLEAR, WELL_CLEAR = 1.5, 4.5  # radii from the teammate's line; it will veer a little too
RETHINK_SECONDS = 1.0


@subroutine
def give_way(me: Observation, board: Blackboard, within: Distance = 400) -> bool:
    """Stand aside for a teammate that is coming toward it, or keep ahead where there is no room to."""
    mate = _present_mate(me)
    if mate == NOBODY:
        return False
    contact, command, radius = me.contacts[mate], board.command, me.rules.radius
    x, y = unit(contact.vx, contact.vy)
    dx, dy = me.x - contact.x, me.y - contact.y
    aside = cross(x, y, dx, dy)
    coming = length(contact.vx, contact.vy) > WALKING_SPEED and x * dx + y * dy > 0
    if not (coming and contact.distance < within and abs(aside) < WELL_CLEAR * radius):
        return False
    right = min(room_along(me, me.x, me.y, -y, x, within) + aside, WELL_CLEAR * radius)
    left = min(room_along(me, me.x, me.y, y, -x, within) - aside, WELL_CLEAR * radius)
    side = 1.0 if right > left or (right == left and aside >= 0) else -1.0
    command.move_x, command.move_y = (
        (-y * side, x * side) if max(right, left) > BARELY_CLEAR * radius else (x, y)
    )
    command.face_x, command.face_y = -dx, -dy
    state_purpose(board, Purpose.ASIDE, mate)
    return True


@subroutine
def flank(me: Observation, board: Blackboard, distance: Distance = 200) -> bool:
    """Go to the teammate's left or right, and look the way that it does."""
    mate = _present_mate(me)
    if mate == NOBODY:
        return False
    contact = me.contacts[mate]
    side = math.copysign(1.0, cross(contact.face_x, contact.face_y, me.x - contact.x, me.y - contact.y))
    x, y = -contact.face_y * side, contact.face_x * side
    room = room_along(me, contact.x, contact.y, x, y, distance)
    if room < distance / 2:
        x, y = -x, -y
        room = room_along(me, contact.x, contact.y, x, y, distance)
    if room < distance / 2:  # in a passage, there is only behind
        x, y = -contact.face_x, -contact.face_y
        room = room_along(me, contact.x, contact.y, x, y, distance)
    if (
        not go_to(me, board, contact.x + x * room, contact.y + y * room, ARRIVED, Purpose.NEAR, mate)
        or contact.distance < 2 * distance
    ):
        board.command.face_x, board.command.face_y = contact.face_x, contact.face_y
    return True


@subroutine
def hide(me: Observation, board: Blackboard, within: Distance = 400) -> bool:
    """Go to the closest place near the teammate that the last enemy seen cannot see, and wait there."""
    mate, enemy = last_seen(me, True), last_seen(me, False)
    if enemy == NOBODY:
        return False
    threat, walls = me.contacts[enemy], me.level.walls
    x, y = (me.x, me.y) if mate == NOBODY else (me.contacts[mate].x, me.contacts[mate].y)
    if length(x - me.x, y - me.y) <= within and not is_clear(walls, threat.x, threat.y, me.x, me.y):
        return True
    best_x, best_y, least = 0.0, 0.0, math.inf
    for place in range(HIDING_PLACES):
        dx, dy = cos(math.tau * place / HIDING_PLACES), sin(math.tau * place / HIDING_PLACES)
        room = room_along(me, x, y, dx, dy, within - ARRIVED)
        spot_x, spot_y = x + dx * room, y + dy * room
        walk = length(spot_x - me.x, spot_y - me.y)
        if walk < least and not is_clear(walls, threat.x, threat.y, spot_x, spot_y):
            best_x, best_y, least = spot_x, spot_y, walk
    return least < math.inf and go_to(me, board, best_x, best_y, 1.0, Purpose.COVER, enemy)


@subroutine
def roam(me: Observation, board: Blackboard, within: Distance = 300, every: Seconds = 7.5) -> bool:
    """Go to a random place in sight of the teammate, and to another after about `every` seconds."""
    mate = _present_mate(me)
    if mate == NOBODY:
        return False
    contact = me.contacts[mate]
    if me.time >= board.spot_until or length(board.spot.x - contact.x, board.spot.y - contact.y) > within:
        _pick_spot(me, board, contact, within, 0.0)
        board.spot_until = me.time + every * uniform(board.rng, 2 / 3, 4 / 3)
    go_to(me, board, board.spot.x, board.spot.y, ARRIVED, Purpose.NEAR, mate)
    return True


@subroutine
def explore(me: Observation, board: Blackboard, within: Distance = 800) -> bool:
    """Run to one open place after another ahead of the teammate, so as to meet enemies first."""
    mate = last_seen(me, True)
    if mate == NOBODY or has_searched(board, me.contacts[mate]):
        return False
    if me.time >= board.spot_until:
        _pick_spot(me, board, me.contacts[mate], within, 1.0)
        board.spot_until = me.time + RETHINK_SECONDS
    if not me.contacts[mate].sensed and length(board.spot.x - me.x, board.spot.y - me.y) < 3 * ARRIVED:
        board.searched_at[mate] = me.time
    go_to(me, board, board.spot.x, board.spot.y, ARRIVED, Purpose.SCOUT, mate)
    return True


@subroutine
def _pick_spot(me: Observation, board: Blackboard, mate: Contact, within: float, forward: float) -> None:
    """The roomiest of a few random directions from the teammate. With `forward` at 1, it is a way ahead."""
    best = -1.0
    for _ in range(6):
        angle = uniform(board.rng, -math.pi, math.pi) * (1 - 0.75 * forward)
        dx, dy = rotate(mate.face_x, mate.face_y, cos(angle), sin(angle))
        room = room_along(me, mate.x, mate.y, dx, dy, within * uniform(board.rng, 0.5, 1.0))
        if room > best:
            best, board.spot.x, board.spot.y = room, mate.x + dx * room, mate.y + dy * room


@compiled
def _present_mate(me: Observation) -> int:
    mate = last_seen(me, True)
    return mate if mate != NOBODY and me.contacts[mate].sensed else NOBODY
