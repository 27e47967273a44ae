"""Feeling out, by rays, where a body can get round another, or out of its way."""

import math

from arena.bots.observation import NOBODY, Contact, Observation, contacts
from arena.bots.shared_rules import reach_to
from arena.bots.terrain import walk_along
from arena.jit import compiled, cos, cross, length, rotate, sin, squared_length, subroutine, unit

# In radii.
PASSING_GAP = 2.3  # between two centres
DRIFT_SECONDS = 0.15
WELL_CLEAR = 3.0
LOOK_AHEAD = 8.0
_STRIDE = 1 / 3  # a body has little more leeway than this in a side passage that only just fits it

_OFF_THE_WALL = 2.0  # a ray from the very end of another could start inside the wall
_OCCUPIED = 0.4  # a way with a teammate in it is worth this share
_TURNS = 6  # to each side, in a right angle
_COSINE, _SINE = float(cos(math.pi / 2 / _TURNS)), float(sin(math.pi / 2 / _TURNS))


@compiled
def tangent(me: Observation, x: float, y: float, gap: float, side: float) -> tuple[float, float]:
    """The direction that passes a point at `gap`, on its right if `side` is 1."""
    sine = min(gap / length(x - me.x, y - me.y), 0.95) * side
    dx, dy = unit(x - me.x, y - me.y)
    return rotate(dx, dy, math.sqrt(1 - sine * sine), sine)


@subroutine
def way_past(
    me: Observation, dx: float, dy: float, x: float, y: float, gap: float, drift: float
) -> tuple[float, float, bool]:
    """A direction near (dx, dy) that keeps `gap` from a point, and whether there is room for one.

    Two that meet head on both keep to the right. The side is judged from where it will be in `drift` seconds.
    """
    distance = length(x - me.x, y - me.y)
    aside = cross(dx, dy, x - me.x - me.vx * drift, y - me.y - me.vy * drift)
    nearer = -1.0 if aside > 0.2 * me.rules.radius else 1.0
    for side in nearer, -nearer:
        way_x, way_y = tangent(me, x, y, gap, side)
        if walk_along(me, me.x, me.y, way_x, way_y, distance) >= distance:
            return way_x, way_y, True
    return dx, dy, False


@compiled
def way_round(me: Observation, dx: float, dy: float, other: int) -> tuple[float, float, bool]:
    """`way_past` an agent, or nobody."""
    if other == NOBODY:
        return dx, dy, True
    # It brakes for its player, so unless it kept to a side it would sway before one on its route.
    contact, drift = me.contacts[other], DRIFT_SECONDS * (other == me.player)
    return way_past(me, dx, dy, contact.x, contact.y, PASSING_GAP * me.rules.radius, drift)


@subroutine
def roomiest_way(me: Observation, dx: float, dy: float) -> tuple[float, float, float]:
    """Anywhere but back from a direction, preferring that. Also how far it can walk there."""
    best_x, best_y, best_room, best_worth = dx, dy, 0.0, 0.0
    # Most passages run along the axes, so the rays do too.
    x, y = (math.copysign(1.0, dx), 0.0) if abs(dx) > abs(dy) else (0.0, math.copysign(1.0, dy))
    for _ in range(4 * _TURNS):
        along = x * dx + y * dy
        if along > -0.6:
            room = walk_along(me, me.x, me.y, x, y, LOOK_AHEAD * me.rules.radius) - _OFF_THE_WALL
            worth = room * (along + 1) * (_OCCUPIED if _meets_teammate(me, x, y, room) else 1.0)
            if worth > best_worth:
                best_x, best_y, best_room, best_worth = x, y, room, worth
        x, y = rotate(x, y, _COSINE, _SINE)
    return best_x, best_y, best_room


@compiled
def _meets_teammate(me: Observation, dx: float, dy: float, within: float) -> bool:
    radius = me.rules.radius
    for other in contacts(me):
        x, y = other.x - me.x, other.y - me.y
        known = other.teammate and other.sensed_at > me.time - 1
        if known and 0 < x * dx + y * dy < within + radius and abs(cross(dx, dy, x, y)) < radius:
            return True
    return False


@compiled
def is_clear_of(me: Observation, other: Contact, dx: float, dy: float) -> bool:
    """Of one that is going along (dx, dy). In a passage it never is, as that may bend."""
    aside = cross(dx, dy, me.x - other.x, me.y - other.y)
    wide = abs(aside) >= WELL_CLEAR * me.rules.radius and not is_narrow(me, me.x, me.y, dx, dy)
    return wide and not is_narrow(me, me.x, me.y, -dy, dx)


@subroutine
def find_lay_by(
    me: Observation, other: Contact, dx: float, dy: float, fixed: int
) -> tuple[float, float, bool]:
    """The nearest place where one that is going along (dx, dy) can pass. Else a place further ahead of it.

    The last is False where there is neither. It cannot get past the agent `fixed`, if that is anybody.
    """
    radius, aside = me.rules.radius, cross(dx, dy, me.x - other.x, me.y - other.y)
    if abs(aside) < WELL_CLEAR * radius:
        x, y, found = _pull_over(me, other, me.x, me.y, dx, dy, aside)
        if found:
            return x, y, True
    dx, dy = unit(me.x - other.x, me.y - other.y)
    dx, dy, room = roomiest_way(me, dx, dy)
    if fixed != NOBODY and me.contacts[fixed].sensed:
        room = min(room, reach_to(radius, me.contacts[fixed].x - me.x, me.contacts[fixed].y - me.y, dx, dy))
    for step in range(1, int(room / (_STRIDE * radius)) + 1):
        ahead = step * _STRIDE * radius
        x, y, found = _pull_over(me, other, me.x + dx * ahead, me.y + dy * ahead, dx, dy, 0.0)
        if found:
            return x, y, True
    return me.x + dx * room, me.y + dy * room, room > radius


@subroutine
def is_narrow(me: Observation, x: float, y: float, dx: float, dy: float) -> bool:
    """Whether no other body could pass one there, along (dx, dy)."""
    gap = PASSING_GAP * me.rules.radius
    return walk_along(me, x, y, -dy, dx, gap) + walk_along(me, x, y, dy, -dx, gap) < gap


@subroutine
def _pull_over(
    me: Observation, other: Contact, x: float, y: float, dx: float, dy: float, aside: float
) -> tuple[float, float, bool]:
    """A place straight to one side of a point, which is itself `aside` to the right of the other's line."""
    radius = me.rules.radius
    most, enough = WELL_CLEAR * radius, PASSING_GAP * radius
    right, left = walk_along(me, x, y, -dy, dx, 2 * most), walk_along(me, x, y, dy, -dx, 2 * most)
    if right + left < enough:
        return x, y, False
    goes_on = min(right, left) >= enough or walk_along(me, x, y, dx, dy, enough) >= enough
    reach_right, reach_left = min(aside + right, most), min(left - aside, most)
    # It crosses the other's line only if that gains something.
    better = 1.0 if min(reach_right, enough) - min(reach_left, enough) + aside >= 0 else -1.0
    for side in better, -better:
        shift = reach_right - aside if side > 0 else -reach_left - aside
        to_x, to_y = x - dy * shift, y + dx * shift
        leaves_room = (left if side > 0 else right) + side * shift >= enough
        toward_it = side * cross(dx, dy, other.x - x, other.y - y) > enough
        if leaves_room and not toward_it and _is_vacant(me, to_x, to_y):
            if goes_on or not is_narrow(me, x - dy * shift / 2, y + dx * shift / 2, -dy, dx):
                return to_x, to_y, True
            # At a bend the other will come this way too.
            room = walk_along(me, x, y, -dy * side, dx * side, LOOK_AHEAD * radius) - _OFF_THE_WALL
            return x - dy * side * room, y + dx * side * room, True
    return x, y, False


@compiled
def _is_vacant(me: Observation, x: float, y: float) -> bool:
    for other in contacts(me):
        lately = other.sensed_at > me.time - 1
        if lately and squared_length(other.x - x, other.y - y) < 4 * me.rules.radius * me.rules.radius:
            return False
    return True
