"""A network's inputs, in groups. To add a group, write a function and mark it with `group`.

Stored networks count on the inputs of each group, so a new input needs a new group.
"""

from collections.abc import Callable
from typing import NamedTuple

from arena.bots.blackboard import Blackboard, raw_output, workspace
from arena.bots.brain import Senses
from arena.bots.exploration import explore, is_learning
from arena.bots.knowledge import bearing_to, closest_mate, closest_worthwhile, nearness, present_mate
from arena.bots.neurons import activate
from arena.bots.observation import NOBODY, NOTHING, Contact, Observation, contacts
from arena.bots.outputs import PREFERENCE
from arena.bots.pit_avoidance import is_near_ledge
from arena.bots.shared_rules import in_view, is_still, reach_to
from arena.bots.terrain import FAR, cast_rays, is_in_line
from arena.game_rules import WEAPONS, Gives
from arena.jit import clamp, compiled, cross, decay, length, rotate, rows, run, subroutine, switch
from arena.jit.lanes import WIDTH, load, store

WALL_SCALE = 500.0  # for the nearness of walls
DISTANCE_CAP = 1000.0
_AT_THE_CAP = float(nearness(DISTANCE_CAP))
RECENT_SECONDS = 0.5
EDGE_WITHIN = 75.0
LARGEST_INPUT = 5.0  # of an expression, since the distance to nobody is a million
FULL_HEALTH = 199.0  # more, which other rules can give, reads as this much
ITEMS_WITHIN = 1000.0
NEAR_MISS = 220.0  # a projectile that will pass closer than this is incoming
LINE_OF_FIRE = 100.0  # to either side
CLAIM_SECONDS = 2.0
USUAL_CROWD = 3.0
_SENSED = 5  # stored networks count on this, however many weapons there come to be
SENSED_WEAPONS = tuple(WEAPONS)[:_SENSED]  # in another game, these names stand for its first five

Readings = list[float]
Reader = Callable[[Observation, Blackboard, Senses, Readings], None]


class Group(NamedTuple):
    read: Reader
    names: str  # of its inputs; one with {ray} or {slice} stands for a name for each of those


GROUPS: dict[str, Group] = {}


def group(names: str, large: bool = False) -> Callable[[Reader], Reader]:
    """A `large` one is a `subroutine`."""

    def declare(read: Reader) -> Reader:
        GROUPS[read.__name__] = Group(read, names)
        return subroutine(read) if large else compiled(read)

    return declare


@group("enemy_in_crosshair")
def crosshair(me: Observation, board: Blackboard, senses: Senses, out: Readings) -> None:
    """Nearness of an enemy under the crosshair, unless a teammate is in the way."""
    least = FAR
    for contact in contacts(me):
        if contact.seen:
            reach = reach_to(contact.kind.radius, contact.x - me.x, contact.y - me.y, me.face_x, me.face_y)
            if reach < least:
                least, out[0] = reach, 0.0 if contact.teammate else nearness(contact.distance)


@group("wall_{ray}")
def walls(me: Observation, board: Blackboard, senses: Senses, out: Readings) -> None:
    """Nearness of the wall along each ray, turning right from straight ahead."""
    fan = workspace(board).fan
    fan.count = len(out)
    for ray in range(0, len(out), WIDTH):
        cosines, sines = load(rows(senses.ray_cosines), ray), load(rows(senses.ray_sines), ray)
        dxs, dys = rotate(me.face_x, me.face_y, cosines, sines)
        store(fan.dxs, ray, dxs)
        store(fan.dys, ray, dys)
    cast_rays(me, fan)
    for ray in range(0, len(out), WIDTH):
        store(fan.reaches, ray, decay(abs(load(fan.reaches, ray)) * (1 / WALL_SCALE)))
    for ray in range(len(out)):
        out[ray] = fan.reaches[ray]


@compiled
def _slice_of(me: Observation, senses: Senses, contact: Contact) -> int:
    """NOTHING if it is in none."""
    edges, dx, dy, place = rows(senses.slice_edges), contact.x - me.x, contact.y - me.y, 0
    while place < len(edges) and me.face_x * dx + me.face_y * dy < edges[place] * contact.distance:
        place += 1
    if place == len(edges):
        return NOTHING
    return place + (len(edges) if cross(me.face_x, me.face_y, dx, dy) >= 0 else 0)


@compiled
def _slices(me: Observation, senses: Senses, out: Readings, teammates: bool) -> None:
    for contact in contacts(me):
        if contact.sensed and contact.teammate == teammates:
            place = _slice_of(me, senses, contact)
            if place != NOTHING:
                out[place] = max(out[place], nearness(contact.distance))


@compiled
def _sides(me: Observation, out: Readings, teammates: bool) -> None:
    for contact in contacts(me):
        if contact.seen and contact.teammate == teammates:
            side = int(cross(me.face_x, me.face_y, contact.x - me.x, contact.y - me.y) >= 0)
            out[side] = max(out[side], nearness(length(contact.distance, contact.z - me.z)))


@group("enemy_left_{slice} enemy_right_{slice}")
def enemy_slices(me: Observation, board: Blackboard, senses: Senses, out: Readings) -> None:
    """Nearness of the closest enemy, seen or heard, in each pie slice: the left ones, then the right."""
    _slices(me, senses, out, False)


@group("enemy_left enemy_right")
def enemy_sides(me: Observation, board: Blackboard, senses: Senses, out: Readings) -> None:
    """Nearness of the closest seen enemy to the left, and to the right."""
    _sides(me, out, False)


@group("mate_left_{slice} mate_right_{slice}")
def mate_slices(me: Observation, board: Blackboard, senses: Senses, out: Readings) -> None:
    """The same pie slices for teammates."""
    _slices(me, senses, out, True)


@group("mate_left mate_right")
def mate_sides(me: Observation, board: Blackboard, senses: Senses, out: Readings) -> None:
    """Nearness of the closest seen teammate to the left, and to the right."""
    _sides(me, out, True)


@compiled
def _capped(distance: float, height: float) -> tuple[float, float]:
    if distance >= DISTANCE_CAP:
        return _AT_THE_CAP, _AT_THE_CAP
    flat = nearness(distance)
    return nearness(min(length(distance, height), DISTANCE_CAP)) if height else flat, flat


@group("enemy_3d enemy_2d mate_3d mate_2d")
def closest(me: Observation, board: Blackboard, senses: Senses, out: Readings) -> None:
    """Nearness of the closest seen enemy and teammate, in 3D and 2D. An absent one is 1000 away."""
    for place, other in (0, me.enemy), (2, me.mate):
        distance = DISTANCE_CAP if other == NOBODY else me.contacts[other].distance
        height = 0.0 if other == NOBODY else me.contacts[other].z - me.z
        out[place], out[place + 1] = _capped(distance, height)


@group("enemy_firing enemy_still enemy_jumping mate_firing mate_still mate_jumping")
def conduct(me: Observation, board: Blackboard, senses: Senses, out: Readings) -> None:
    """Whether that enemy, and that teammate, is firing, still or jumping."""
    for place, other in (0, me.enemy), (3, me.mate):
        if other != NOBODY:
            contact = me.contacts[other]
            out[place] = contact.firing
            out[place + 1] = is_still(contact.vx, contact.vy, contact.z)
            out[place + 2] = contact.z > 0


@group("armour health on_ground hurt bumping dealing_damage touching_wall at_pit_edge")
def body(me: Observation, board: Blackboard, senses: Senses, out: Readings) -> None:
    """Its own armour and health over 100, then six conditions. Hurt and dealing damage last 0.5 s."""
    out[0], out[1] = me.armour / 100, min(me.health, FULL_HEALTH) / 100
    out[2] = me.z == 0
    out[3] = me.time - me.hurt_at <= RECENT_SECONDS
    out[4] = me.touching != 0
    out[5] = me.time - me.dealt_at <= RECENT_SECONDS
    out[6] = me.touching_wall
    out[7] = is_near_ledge(me, EDGE_WITHIN)


@group("any_mate_3d any_mate_2d")
def mate_range(me: Observation, board: Blackboard, senses: Senses, out: Readings) -> None:
    """Nearness of the closest teammate, seen or not, in 3D and 2D. An absent one is 1000 away."""
    mate = closest_mate(me)
    distance = DISTANCE_CAP if mate == NOBODY else me.contacts[mate].told.distance
    height = 0.0 if mate == NOBODY else me.contacts[mate].told.z - me.z
    out[0], out[1] = _capped(distance, height)


@group("mate_health_highest mate_health_lowest mate_health_mean")
def mate_health(me: Observation, board: Blackboard, senses: Senses, out: Readings) -> None:
    """The highest, lowest and mean health of its teammates, over 199. The dead have 0."""
    count = 0
    for other in contacts(me):
        if other.teammate:
            health = min(other.told.health / FULL_HEALTH, 1.0)
            out[0], out[1] = max(out[0], health), min(out[1], health) if count else health
            out[2], count = out[2] + health, count + 1
    out[2] /= max(count, 1)


STANDARD_GROUPS = tuple(GROUPS)
"""The paper's 60 inputs. A network has those below only if its experiment asks."""


@group(" ".join([*(f"holding_{name}" for name in SENSED_WEAPONS), "ammo"]))
def weapon(me: Observation, board: Blackboard, senses: Senses, out: Readings) -> None:
    """1 for the weapon in hand, then its ammunition as a share of the most."""
    if me.weapon < _SENSED:
        out[me.weapon] = 1.0
    out[_SENSED] = min(me.ammo[me.weapon] / max(me.weapons[me.weapon].ammo_most, 1), 1.0)


@group(
    "health_item health_item_ahead health_item_right weapon_item weapon_item_ahead weapon_item_right",
    large=True,
)
def items(me: Observation, board: Blackboard, senses: Senses, out: Readings) -> None:
    """The closest health, and weapon, in a walk of 1000 that it needs and expects: nearness and bearing."""
    for place, gives in (0, Gives.HEALTH.value), (3, Gives.WEAPON.value):
        index, walk = closest_worthwhile(me, board, gives, ITEMS_WITHIN, False)
        if index != NOTHING:
            item = rows(me.level.items)[index]
            out[place] = nearness(walk)
            out[place + 1], out[place + 2] = bearing_to(me, item.x, item.y)


@group("incoming incoming_side", large=True)
def projectiles(me: Observation, board: Blackboard, senses: Senses, out: Readings) -> None:
    """Nearness of the closest enemy projectile in sight that will pass within 220, and on which side."""
    for shot in rows(me.projectiles):
        dx, dy = shot.x - me.x, shot.y - me.y
        distance, miss = length(dx, dy), cross(dx, dy, shot.dx, shot.dy)
        hostile = shot.shooter != me.index and not me.contacts[shot.shooter].teammate
        incoming = hostile and dx * shot.dx + dy * shot.dy < 0
        closer = incoming and abs(miss) < NEAR_MISS and nearness(distance) > out[0]
        ahead = closer and in_view(me, dx, dy, distance)
        if ahead and is_in_line(me, me.x, me.y, shot.x, shot.y):
            out[0], out[1] = nearness(distance), miss / NEAR_MISS


@group("mate_ahead mate_to_right in_line_of_fire harm_by_me harm_by_mates mate_hitting", large=True)
def teamwork(me: Observation, board: Blackboard, senses: Senses, out: Readings) -> None:
    """The direction of its mate, if seen or heard, and how squarely it is in that one's line of fire.

    Then the harm that it, and its teammates, have done to the closest enemy in sight, over 100, and
    whether a teammate hit that enemy in the last 2 s.
    """
    mate = present_mate(me, board)
    if mate != NOBODY:
        contact = me.contacts[mate]
        dx, dy = me.x - contact.x, me.y - contact.y
        out[0], out[1] = bearing_to(me, contact.x, contact.y)
        if contact.face_x * dx + contact.face_y * dy > 0:
            out[2] = max(1 - abs(cross(contact.face_x, contact.face_y, dx, dy)) / LINE_OF_FIRE, 0.0)
    if me.enemy != NOBODY:
        enemy = me.contacts[me.enemy]
        out[3], out[4] = clamp(enemy.harm_by_me / 100, 0.0, 2.0), clamp(enemy.harm_by_mates / 100, 0.0, 2.0)
        out[5] = me.time - enemy.mate_hit_at <= CLAIM_SECONDS


@group("crowd_left_{slice} crowd_right_{slice}", large=True)
def crowd(me: Observation, board: Blackboard, senses: Senses, out: Readings) -> None:
    """The pie slices again, for a crowd: the nearness of all the enemies in each, summed, over 3, up to 2."""
    for contact in contacts(me):
        if contact.sensed and not contact.teammate:
            place = _slice_of(me, senses, contact)
            if place != NOTHING:
                out[place] = min(out[place] + nearness(contact.distance) / USUAL_CROWD, 2.0)


_read_group = switch([each.read for each in GROUPS.values()], "me, board, senses, out")


@subroutine
def sense(me: Observation, board: Blackboard, senses: Senses, inputs: Readings) -> None:
    for span in rows(senses.spans):
        for index in range(span.start, span.end):
            inputs[index] = 0.0
    for each in rows(senses.groups):
        _read_group(each.kind, me, board, senses, inputs[each.inputs.start : each.inputs.end])
    if senses.formulas.address:
        run(senses.formulas, me, board, inputs)


@compiled
def as_input(value: float) -> float:
    return clamp(value, -LARGEST_INPUT, LARGEST_INPUT)


@compiled
def think(me: Observation, board: Blackboard) -> None:
    brain = board.brain
    if brain.is_learner:
        return
    sense(me, board, brain.senses, board.activity)
    activate(brain, board.activity, workspace(board))
    slots, board.module = rows(brain.outputs), 0
    for module in range(1, len(slots) // brain.output_count):
        if board.activity[slots[module * brain.output_count + PREFERENCE]] > raw_output(board, PREFERENCE):
            board.module = module
    if is_learning(board):
        explore(board)
