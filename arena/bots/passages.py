"""Feeling out, by rays, where a body can get round another, or out of its way."""

import math

from arena.bots.observation import NOBODY, Contact, Observation, contacts
from arena.bots.shared_rules import reach_to
from arena.bots.terrain import walk_along
from arena.jit import compiled, cos, cross, length, rotate, sin, squared_length, subroutine, unit

# In radii.
PASSING_GAP = 2.3  # between two centres
WELL_CLEAR = 3.0
LOOK_AHEAD = 8.0
_STRIDE = 1 / 3  # a body has little more leeway than this in a side passage that only just fits it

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
    me: Observation, dx: float, dy: float, x: float, y: float, gap: float
) -> tuple[float, float, bool]:
    """A direction near (dx, dy) that keeps `gap` from a point, and whether there is room for one.

    Two that meet head on both keep to the right.
    """
    distance = length(x - me.x, y - me.y)
    nearer = -1.0 if cross(dx, dy, x - me.x, y - me.y) > 0.2 * me.rules.radius else 1.0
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
    return way_past(me, dx, dy, me.contacts[other].x, me.contacts[other].y, PASSING_GAP * me.rules.radius)


@subroutine
def roomiest_way(me: Observation, dx: float, dy: float) -> tuple[float, float, float]:
    """Within a right angle of a direction, preferring that. Also how far it can walk there."""
    best_x, best_y, best_room, best_worth = dx, dy, 0.0, 0.0
    # Most passages run along the axes, so the rays do too.
    x, y = (math.copysign(1.0, dx), 0.0) if abs(dx) > abs(dy) else (0.0, math.copysign(1.0, dy))
    for _ in range(4 * _TURNS):
        along = x * dx + y * dy
        if along > -0.3:
            room = walk_along(me, me.x, me.y, x, y, LOOK_AHEAD * me.rules.radius)
            if room * (along + 1) > best_worth:
                best_x, best_y, best_room, best_worth = x, y, room, room * (along + 1)
        x, y = rotate(x, y, _COSINE, _SINE)
    return best_x, best_y, best_room


@subroutine
def find_lay_by(me: Observation, other: Contact, dx: float, dy: float) -> tuple[float, float, bool]:
    """The nearest place where one that is going along (dx, dy) can pass. Else a place further ahead of it.

    The last is False where there is neither.
    """
    radius = me.rules.radius
    aside = cross(dx, dy, me.x - other.x, me.y - other.y)
    if abs(aside) >= WELL_CLEAR * radius:
        return me.x, me.y, True
    x, y, found = _pull_over(me, me.x, me.y, dx, dy, aside)
    if found:
        return x, y, True
    dx, dy = unit(me.x - other.x, me.y - other.y)
    dx, dy, room = roomiest_way(me, dx, dy)
    if me.player != NOBODY and me.player != other.index and me.contacts[me.player].sensed:
        player = me.contacts[me.player]
        room = min(room, reach_to(me, player.x - me.x, player.y - me.y, dx, dy))
    for step in range(1, int(room / (_STRIDE * radius)) + 1):
        ahead = step * _STRIDE * radius
        x, y, found = _pull_over(me, me.x + dx * ahead, me.y + dy * ahead, dx, dy, 0.0)
        if found:
            return x, y, True
    return me.x + dx * room, me.y + dy * room, room > radius


@compiled
def _pull_over(
    me: Observation, x: float, y: float, dx: float, dy: float, aside: float
) -> tuple[float, float, bool]:
    """A place straight to one side of a point, which is itself `aside` to the right of the other's line."""
    most = WELL_CLEAR * me.rules.radius
    right, left = walk_along(me, x, y, -dy, dx, 2 * most), walk_along(me, x, y, dy, -dx, 2 * most)
    if right + left < PASSING_GAP * me.rules.radius:
        return x, y, False
    reach_right, reach_left = min(aside + right, most), min(left - aside, most)
    better = 1.0 if reach_right > reach_left or (reach_right == reach_left and aside >= 0) else -1.0
    for side in better, -better:
        shift = reach_right - aside if side > 0 else -reach_left - aside
        behind = left if side > 0 else right
        if behind + side * shift >= PASSING_GAP * me.rules.radius and _is_vacant(
            me, x - dy * shift, y + dx * shift
        ):
            return x - dy * shift, y + dx * shift, True
    return x, y, False


@compiled
def _is_vacant(me: Observation, x: float, y: float) -> bool:
    for other in contacts(me):
        lately = other.sensed_at > me.time - 1
        if lately and squared_length(other.x - x, other.y - y) < 4 * me.rules.radius * me.rules.radius:
            return False
    return True
