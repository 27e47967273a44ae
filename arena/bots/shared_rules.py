"""The rules of the game that bots reckon with too. The phases of the tick use these same functions."""

import math

from arena.bots.observation import NOBODY, Game, Observation, Pickup
from arena.game_rules import GameRules, Gives
from arena.jit import RADIANS_PER_DEGREE, compiled, cos, cross, fill, square
from arena.maps.segments import FAR

STILL_SPEED = 10.0
WAYPOINT_REACH = 60.0


@compiled
def in_view(me: Observation, dx: float, dy: float, distance: float) -> bool:
    return me.face_x * dx + me.face_y * dy >= me.view_cosine * distance


@compiled
def needs(me: Observation, pickup: Pickup) -> bool:
    """Whether the item would give the agent anything. A weapon is lacking again once it is empty."""
    if pickup.gives == Gives.HEALTH:
        return me.health < pickup.supply.limit
    if pickup.gives == Gives.ARMOUR:
        return me.armour < pickup.supply.limit
    if pickup.gives == Gives.WEAPON:
        return me.ammo[pickup.weapon] == 0
    return me.owns[pickup.weapon] > 0 and me.ammo[pickup.weapon] < pickup.supply.limit


@compiled
def grip(rules: GameRules, me: Observation) -> float:
    """How fast the agent can change its velocity just now."""
    return rules.acceleration * (rules.air_control if me.z > 0 else 1.0)


@compiled
def reach_to(game: Game, body_x: float, body_y: float, dx: float, dy: float) -> float:
    """How far a ray from the origin, along a unit vector, runs before it meets a body; else FAR."""
    ahead, aside = body_x * dx + body_y * dy, cross(dx, dy, body_x, body_y)
    depth = square(game.rules.radius) - aside * aside
    if depth < 0 or (ahead < 0 and ahead * ahead > depth):
        return FAR
    return max(ahead - math.sqrt(depth), 0.0)


@compiled
def can_fire(me: Observation, weapon: int) -> bool:
    return me.ammo[weapon] > 0 and not me.drained


@compiled
def full_magazine(me: Observation, weapon: int) -> int:
    """The rounds that a reload would leave in it."""
    return min(me.weapons[weapon].magazine, me.ammo[weapon])


@compiled
def can_reload(me: Observation, weapon: int) -> bool:
    return me.magazine[weapon] < full_magazine(me, weapon)


@compiled
def is_still(vx: float, vy: float, z: float) -> bool:
    return z == 0 and vx * vx + vy * vy < square(STILL_SPEED)


def fill_game(game: Game, rules: GameRules) -> None:
    """All but the level and the number of agents."""
    fill(game.rules, rules)
    game.tick_seconds, game.aim_cone_cosine = 1 / rules.tick_rate, cos(rules.aim.cone * RADIANS_PER_DEGREE)
    slots = {name: slot for slot, name in enumerate(rules.weapons)}
    game.weapon_count, game.kind_count = len(slots), len(rules.items)
    game.loadout = sum({1 << slots[name] for name in rules.starting_weapons})
    game.first_weapon = slots[rules.starting_weapons[0]]
    for record, weapon in zip(game.weapons, rules.weapons.values(), strict=False):
        fill(record, weapon)
    for pickup, kind in zip(game.pickups, rules.items.values(), strict=False):
        pickup.gives, pickup.weapon = kind.gives, slots.get(kind.weapon, 0)
        fill(pickup.supply, kind.supply)
    for gives in range(len(game.kinds_giving)):
        kinds = enumerate(rules.items.values())
        game.kinds_giving[gives] = sum(1 << place for place, kind in kinds if kind.gives & gives)


def fit_out(me: Observation, rules: GameRules, skill: int) -> None:
    """What an agent has before its first spawn."""
    me.view_cosine = cos(rules.field_of_view[skill] / 2 * RADIANS_PER_DEGREE)
    me.full_health = rules.spawn_health
    me.our_flag.carrier = me.their_flag.carrier = NOBODY
