"""The rules of the game that bots reckon with too. The phases of the tick use these same functions."""

import math

from arena.bots.observation import Body, Game, Pickup
from arena.game_rules import GameRules, Gives
from arena.jit.decorators import compiled
from arena.jit.maths import cross
from arena.maps.segments import FAR

STILL_SPEED = 10.0
WAYPOINT_REACH = 60.0


@compiled
def in_view(body: Body, dx: float, dy: float, distance: float) -> bool:
    return body.face_x * dx + body.face_y * dy >= body.view_cosine * distance


@compiled
def needs(body: Body, pickup: Pickup) -> bool:
    """Whether the item would give the agent anything. A weapon is lacking again once it is empty."""
    if pickup.gives == Gives.HEALTH:
        return body.health < pickup.supply.limit
    if pickup.gives == Gives.ARMOUR:
        return body.armour < pickup.supply.limit
    if pickup.gives == Gives.WEAPON:
        return body.ammo[pickup.weapon] == 0
    return body.owns[pickup.weapon] > 0 and body.ammo[pickup.weapon] < pickup.supply.limit


@compiled
def grip(rules: GameRules, body: Body) -> float:
    """How fast the agent can change its velocity just now."""
    return rules.acceleration * (rules.air_control if body.z > 0 else 1.0)


@compiled
def reach_to(game: Game, body_x: float, body_y: float, dx: float, dy: float) -> float:
    """How far a ray from the origin, along a unit vector, runs before it meets a body; else FAR."""
    ahead, aside = body_x * dx + body_y * dy, cross(dx, dy, body_x, body_y)
    depth = game.rules.radius**2 - aside * aside
    if depth < 0 or (ahead < 0 and ahead * ahead > depth):
        return FAR
    return max(ahead - math.sqrt(depth), 0.0)


@compiled
def can_fire(body: Body, weapon: int) -> bool:
    return body.ammo[weapon] > 0 and not body.drained


@compiled
def is_still(vx: float, vy: float, z: float) -> bool:
    return z == 0 and vx * vx + vy * vy < STILL_SPEED**2
