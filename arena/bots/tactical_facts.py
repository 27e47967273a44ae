"""The facts that tactics need: motion, room, arms and supplies. `TACTICAL_FACTS` lists them."""

from arena.bots.blackboard import Blackboard
from arena.bots.knowledge import NOWHERE, closest_worthwhile, last_seen
from arena.bots.observation import NOBODY, NOTHING, Contact, Observation, contacts
from arena.bots.travel import room_along
from arena.equipment import Gives
from arena.jit import compiled, cross, length, rows, subroutine, unit

MOST_ROOM = 400.0


@compiled
def _line_to_enemy(me: Observation) -> tuple[float, float]:
    """A unit vector, or zero with no enemy in sight."""
    if me.enemy == NOBODY:
        return 0.0, 0.0
    return unit(me.contacts[me.enemy].x - me.x, me.contacts[me.enemy].y - me.y)


@compiled
def speed_toward(me: Observation, board: Blackboard) -> float:
    """Its speed toward the closest enemy in sight. With none, this and the next five are 0."""
    x, y = _line_to_enemy(me)
    return x * me.vx + y * me.vy


@compiled
def speed_across(me: Observation, board: Blackboard) -> float:
    """Its speed across the line to that enemy; positive is to the right."""
    x, y = _line_to_enemy(me)
    return cross(x, y, me.vx, me.vy)


@compiled
def enemy_speed_toward(me: Observation, board: Blackboard) -> float:
    """That enemy's speed toward it."""
    x, y = _line_to_enemy(me)
    return 0.0 if me.enemy == NOBODY else -x * me.contacts[me.enemy].vx - y * me.contacts[me.enemy].vy


@compiled
def enemy_speed_across(me: Observation, board: Blackboard) -> float:
    """That enemy's speed across the line, to the bot's right."""
    x, y = _line_to_enemy(me)
    return 0.0 if me.enemy == NOBODY else cross(x, y, me.contacts[me.enemy].vx, me.contacts[me.enemy].vy)


@compiled
def _facing(me: Observation, other: Contact) -> float:
    x, y = unit(me.x - other.x, me.y - other.y)
    return other.face_x * x + other.face_y * y


@compiled
def enemy_facing(me: Observation, board: Blackboard) -> float:
    """How squarely that enemy faces it: a cosine, from -1 to 1."""
    return 0.0 if me.enemy == NOBODY else _facing(me, me.contacts[me.enemy])


@compiled
def enemy_shooting(me: Observation, board: Blackboard) -> float:
    """Whether that enemy fired in the last 0.5 s."""
    return me.enemy != NOBODY and me.contacts[me.enemy].firing


@compiled
def enemies_sensed(me: Observation, board: Blackboard) -> float:
    """How many enemies it sees or hears."""
    count = 0.0
    for other in contacts(me):
        count += other.sensed and not other.teammate
    return count


@compiled
def mate_facing(me: Observation, board: Blackboard) -> float:
    """How squarely the teammate that it last saw faces it, while it sees or hears that one. Else 0."""
    mate = last_seen(me, True)
    return _facing(me, me.contacts[mate]) if mate != NOBODY and me.contacts[mate].sensed else 0.0


@subroutine
def _room(me: Observation, x: float, y: float) -> float:
    return MOST_ROOM if me.enemy == NOBODY else room_along(me, me.x, me.y, x, y, MOST_ROOM)


@compiled
def room_right(me: Observation, board: Blackboard) -> float:
    """How far it could strafe to the right of the line to that enemy, up to 400. With no enemy, 400."""
    x, y = _line_to_enemy(me)
    return _room(me, -y, x)


@compiled
def room_left(me: Observation, board: Blackboard) -> float:
    """The same to the left."""
    x, y = _line_to_enemy(me)
    return _room(me, y, -x)


@compiled
def best_range(me: Observation, board: Blackboard) -> float:
    """The best range of the weapon in its hand."""
    return me.weapons[me.weapon].best_range


@compiled
def reload(me: Observation, board: Blackboard) -> float:
    """Seconds until it can fire again."""
    return max(me.reload, me.reloading)


@compiled
def weapon_rating(me: Observation, board: Blackboard) -> float:
    """The rating of its best loaded weapon, or 0. The standard rifle has 1, and the others 3 to 4."""
    best = 0.0
    for slot in range(me.weapon_count):
        best = max(best, me.weapons[slot].rating if me.ammo[slot] else 0.0)
    return best


@subroutine
def _distance_to(me: Observation, board: Blackboard, gives: int) -> float:
    index, items = closest_worthwhile(me, board, gives, NOWHERE, False), rows(me.level.items)
    return NOWHERE if index == NOTHING else length(items[index].x - me.x, items[index].y - me.y)


@compiled
def health_distance(me: Observation, board: Blackboard) -> float:
    """Distance in a straight line to the closest health that it needs, and expects to find."""
    return _distance_to(me, board, Gives.HEALTH.value)


@compiled
def armour_distance(me: Observation, board: Blackboard) -> float:
    """The same for armour."""
    return _distance_to(me, board, Gives.ARMOUR.value)


@compiled
def weapon_distance(me: Observation, board: Blackboard) -> float:
    """The same for a weapon that it lacks."""
    return _distance_to(me, board, Gives.WEAPON.value)


TACTICAL_FACTS = (
    speed_toward,
    speed_across,
    enemy_speed_toward,
    enemy_speed_across,
    enemy_facing,
    enemy_shooting,
    room_right,
    room_left,
    enemies_sensed,
    mate_facing,
    best_range,
    reload,
    weapon_rating,
    health_distance,
    armour_distance,
    weapon_distance,
)
