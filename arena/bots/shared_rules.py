"""The rules of the game that bots reckon with too. The phases of the tick use these same functions."""

import math

from arena.bots.observation import NOBODY, Contact, Game, Kind, Kit, Moving, Observation, Pickup
from arena.game_rules import SKILLS, GameRules, Gives, Melee, UnitKind, Weapon
from arena.jit import RADIANS_PER_DEGREE, compiled, cos, cross, direction_to, fill, square
from arena.maps.segments import FAR

STILL_SPEED = 10.0
WAYPOINT_REACH = 60.0
PLAYERS_REACH = 1000.0  # on foot: an item that is farther from the player is anybody's


@compiled
def decision_seconds(game: Game) -> float:
    return game.rules.ticks_per_decision * game.tick_seconds


@compiled
def in_view(me: Observation, dx: float, dy: float, distance: float) -> bool:
    return (me.face_x * dx + me.face_y * dy >= me.view_cosine * distance) & (distance <= me.sight)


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
def needs_more(one: Kit | Observation, other: Kit | Observation, pickup: Pickup) -> bool:
    """Of an item that only one of them can have. A weapon stays for the next to come."""
    if pickup.gives == Gives.HEALTH:
        has, others = one.health, other.health
    elif pickup.gives == Gives.ARMOUR:
        has, others = one.armour, other.armour
    else:  # with no rounds at all, it may not own that weapon
        has, others = float(one.ammo[pickup.weapon]) or math.inf, float(other.ammo[pickup.weapon])
    return has < min(others, pickup.supply.limit) and pickup.supply.returns_after > 0


@compiled
def aim_lag(me: Observation) -> float:
    return max(me.rules.aim.lag - me.rules.aim.lag_per_skill * me.skill_level, 0.0)


@compiled
def widest_miss(rules: GameRules, weapon: Weapon) -> float:
    return rules.aim.widest_projectile_miss if weapon.speed else rules.aim.widest_miss


@compiled
def aim_error(me: Observation, target: Moving, contact: Contact, weapon: Weapon, time: float) -> float:
    """The most by which a shot can be off, in radians. The `contact` is its own of that target."""
    rules, skill = me.rules.aim, me.skill_level
    clumsiness = SKILLS - 1 - skill
    line_x, line_y = direction_to(me, target)
    error = weapon.aim_error * RADIANS_PER_DEGREE * max(rules.unskilled - rules.per_skill * skill, 0.0)
    error *= 1 + rules.motion * abs(cross(line_x, line_y, target.vx, target.vy)) / me.usual_speed
    if is_still(target.vx, target.vy, target.z):
        error *= rules.still + rules.still_per_clumsiness * clumsiness
    if me.z > 0 or target.z > 0:
        error *= max(rules.airborne - rules.airborne_per_skill * skill, 0.0)
    if time - me.hurt_at < rules.hurt_seconds:
        error *= rules.hurt
    surprised_for = rules.surprise_seconds + rules.surprise_seconds_per_clumsiness * clumsiness
    if time - contact.sighted_at < surprised_for:
        error *= rules.surprise
    return error


@compiled
def grip(rules: GameRules, me: Observation) -> float:
    """How fast the agent can change its velocity just now."""
    return rules.acceleration * (rules.air_control if me.z > 0 else 1.0)


@compiled
def reach_to(radius: float, body_x: float, body_y: float, dx: float, dy: float) -> float:
    """How far a ray from the origin, along a unit vector, runs before it meets a body; else FAR."""
    ahead, aside = body_x * dx + body_y * dy, cross(dx, dy, body_x, body_y)
    depth = square(radius) - aside * aside
    if depth < 0 or (ahead < 0 and ahead * ahead > depth):
        return FAR
    return max(ahead - math.sqrt(depth), 0.0)


@compiled
def blow_reach(me: Observation, size: float) -> float:
    """Between its centre and that of a body of that size."""
    return me.rules.melee.reach + (me.kind.radius - me.rules.radius) + (size - me.rules.radius)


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
    game.usual_speed = rules.run_speed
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


def describe(kind: Kind, rules: GameRules, name: str = "") -> None:
    """The unit of that name, or else an ordinary agent."""
    unit, melee = rules.units.get(name, UnitKind()), _melee_of(rules, name)
    kind.unit, kind.radius = [*rules.units].index(name) + 1 if name else 0, unit.radius or rules.radius
    kind.speed, kind.health = unit.run_speed or rules.run_speed, unit.health or rules.spawn_health
    guns = [rules.weapons[each] for each in _loadout_of(rules, name)]
    attacks = [
        (max(gun.pellets * gun.damage, gun.splash_damage) / gun.interval, gun.best_range) for gun in guns
    ]
    blow = melee.damage / melee.interval, melee.reach + kind.radius - rules.radius
    (kind.threat, kind.reach), kind.armed = max(attacks, default=blow), bool(guns)


def _melee_of(rules: GameRules, name: str) -> Melee:
    own = rules.units[name].melee if name else None
    return rules.melee.model_copy(update=own.model_dump()) if own else rules.melee


def _loadout_of(rules: GameRules, name: str) -> tuple[str, ...]:
    own = rules.units[name].loadout if name else None
    return rules.starting_weapons if own is None else own


def field_of_view(rules: GameRules, skill: int, unit: str = "") -> float:
    return rules.units.get(unit, UnitKind()).field_of_view or rules.field_of_view[skill]


def fit_out(me: Observation, rules: GameRules, skill: int, name: str = "") -> None:
    """What an agent has before its first spawn, once it has its `Game`. The name is its unit's."""
    unit = rules.units.get(name, UnitKind())
    describe(me.kind, rules, name)
    me.view_cosine = cos(field_of_view(rules, skill, name) / 2 * RADIANS_PER_DEGREE)
    me.full_health, me.skill_level = me.kind.health, skill
    me.sight = FAR if unit.sight is None else unit.sight
    if name:
        slots = [rules.weapon_names.index(each) for each in _loadout_of(rules, name)]
        me.loadout, me.first_weapon = sum({1 << slot for slot in slots}), slots[0] if slots else 0
        own = {"run_speed": unit.run_speed, "hearing": unit.hearing, "melee": _melee_of(rules, name)}
        changes = {key: value for key, value in own.items() if value is not None}
        fill(me.rules, rules.model_copy(update=changes | {"endless_ammo": True}))
    me.our_flag.carrier = me.their_flag.carrier = NOBODY
