"""The calls that a host game makes. Each returns a `Status`, and changes nothing unless that is OK.

Compiled code checks nothing, so every report is checked before it goes into the bot's observation.
"""

import llvmlite
import numba

from arena.bots import controller, observation
from arena.bots.controller import (
    feel_attack,
    hear_of_death,
    hear_of_hit,
    locate,
    notice,
    start_afresh,
)
from arena.bots.generator import LIBRARY
from arena.bots.hosted.guest import Guest
from arena.bots.hosted.reports import (
    MAX_REPORTED_PROJECTILES,
    Body,
    Command,
    Contact,
    Pose,
    Projectile,
    Status,
)
from arena.bots.knowledge import advance_of, has_flags
from arena.bots.messages import hear, is_about_enemy, is_order, is_possible, needs_flags
from arena.bots.observation import (
    CALLS,
    FIRST_CALL,
    NEVER,
    NOBODY,
    NOTHING,
    Flag,
    FlagState,
    Message,
    Say,
    Signal,
    contacts,
)
from arena.bots.shared_rules import Moving
from arena.bots.traffic import MOST_RIGHT
from arena.game_rules import MAX_AGENTS
from arena.jit import (
    Int32,
    Table,
    compiled,
    distance_to,
    entry,
    length,
    rows,
    seed_rng,
    squared_length,
    subroutine,
    unit,
)
from arena.jit.lanes import lowest_bit
from arena.jit.linker import Machine, object_file, portable_code
from arena.maps.level_cache import remembered
from arena.maps.map import MAX_ITEMS

LARGEST = 1e9
_ROUNDING = 1e-9
OK, BAD_NUMBER, OFF_THE_MAP = Status.OK.value, Status.BAD_NUMBER.value, Status.OFF_THE_MAP.value
TOO_MANY, BAD_AGENT, BAD_WEAPON = Status.TOO_MANY.value, Status.BAD_AGENT.value, Status.BAD_WEAPON.value
NO_ITEM_THERE, BAD_TIME = Status.NO_ITEM_THERE.value, Status.BAD_TIME.value
BAD_FLAG, BAD_MESSAGE, NO_WAY = Status.BAD_FLAG.value, Status.BAD_MESSAGE.value, Status.NO_WAY.value


@entry()
def join(guest: Guest, agent: int, teams: Table[Int32], seed: int) -> int:
    me = guest.me
    if not 1 <= teams.length <= MAX_AGENTS:
        return TOO_MANY
    if not 1 <= agent <= teams.length:
        return BAD_AGENT
    me.index, me.agent_count, guest.team = agent - 1, teams.length, rows(teams)[agent - 1]
    for other in range(me.agent_count):
        contact = me.contacts[other]
        contact.index, contact.told.hurt_at = other, NEVER
        contact.teammate = other != me.index and rows(teams)[other] == guest.team
        me.teammates |= contact.teammate << other
    controller.accompany(me, lowest_bit(me.teammates) if me.teammates else NOBODY)
    seed_rng(guest.board.rng, seed, controller.stream_of(me.index))
    _begin_life(guest, 0.0)
    return OK


@entry()
def set_player(guest: Guest, agent: int) -> int:
    if agent and not (_is_agent(guest, agent) and guest.me.contacts[agent - 1].teammate):
        return BAD_AGENT
    controller.accompany(guest.me, agent - 1)
    return OK


@entry()
def reset(guest: Guest, time: float) -> int:
    status = _check_time(time)
    if status == OK:
        _begin_life(guest, time)
    return status


@compiled
def _begin_life(guest: Guest, time: float) -> None:
    guest.dead = False
    start_afresh(guest.me, time)
    controller.begin_life(guest.board, time)


@entry()
def decide(
    guest: Guest, time: float, body: Body, others: Table[Contact], shots: Table[Projectile], out: Command
) -> int:
    status = _check_reports(guest, time, body, rows(others), rows(shots))
    if status == OK:
        _observe(guest, time, body, rows(others), rows(shots))
        made = controller.decide(guest.me, guest.board)
        out.move_x, out.move_y, out.face_x, out.face_y = made.move_x, made.move_y, made.face_x, made.face_y
        out.fire, out.melee, out.jump, out.reload = made.fire, made.melee, made.jump, made.reload
        out.target, out.following = made.target + 1, guest.board.following + 1
        out.weapon, out.firepower, out.signal = made.weapon, made.firepower, pack_signal(guest.board.signal)
        _hand_over(guest.board.message, guest.me.rules.scale, out)
    return status


@compiled
def pack_signal(signal: Signal) -> int:
    """As one number, which is 0 for nothing, so that a host has only that to pass on."""
    return (signal.right_of_way * (MAX_AGENTS + 1) + signal.held_by + 1) * (MAX_ITEMS + 1) + signal.errand + 1


@compiled
def _unpack_signal(guest: Guest, packed: int, signal: Signal) -> None:
    """Any number makes a safe one."""
    rest, errand = max(packed, 0) // (MAX_ITEMS + 1), max(packed, 0) % (MAX_ITEMS + 1) - 1
    signal.errand = errand if errand < guest.me.level.items.length else NOTHING
    signal.held_by, signal.right_of_way = (
        rest % (MAX_AGENTS + 1) - 1,
        min(rest // (MAX_AGENTS + 1), MOST_RIGHT),
    )


@compiled
def _hand_over(message: Message, scale: float, out: Command) -> None:
    out.say, out.say_about, out.say_x, out.say_y = message.kind, 0, 0.0, 0.0
    if message.kind:
        out.say_about, out.say_x, out.say_y = message.about + 1, message.x / scale, message.y / scale
    message.kind = Say.NOTHING.value


@entry()
def note_hit(
    guest: Guest, time: float, attacker: int, victim: int, damage: float, from_x: float, from_y: float
) -> int:
    me = guest.me
    if not (_is_agent(guest, victim) and (attacker == 0 or _is_agent(guest, attacker))):
        return BAD_AGENT
    status = _check_time(time) if _is_number(abs(damage) + abs(from_x) + abs(from_y)) else BAD_NUMBER
    if status != OK:
        return status
    attacker, victim = (attacker or victim) - 1, victim - 1
    me.contacts[victim].told.hurt_at, guest.last_hit_by[victim] = time, attacker
    if victim == me.index:
        me.hurt_at = time
        if not _is_ours(guest, attacker):
            from_x, from_y = _direction(from_x, from_y)
            feel_attack(me, attacker, from_x, from_y, time)
    elif not _is_ours(guest, victim):
        hear_of_hit(me, attacker, victim, damage, time)
    return OK


@entry()
def note_death(guest: Guest, victim: int) -> int:
    if not _is_agent(guest, victim):
        return BAD_AGENT
    guest.dead |= victim - 1 == guest.me.index
    hear_of_death(guest.me, victim - 1, guest.last_hit_by[victim - 1])
    guest.me.contacts[victim - 1].told.hurt_at = NEVER
    return OK


@entry()
def note_pickup(guest: Guest, taker: int, x: float, y: float, back_at: float) -> int:
    if taker and not _is_agent(guest, taker):
        return BAD_AGENT
    status = _check_time(back_at) or _check_place(guest, x, y)
    if status != OK:
        return status
    rules, items = guest.me.rules, rows(guest.me.level.items)
    closest, least = NOTHING, rules.pickup_reach
    for index in range(len(items)):
        distance = length(items[index].x - x * rules.scale, items[index].y - y * rules.scale)
        if distance < least:
            closest, least = index, distance
    if closest == NOTHING:
        return NO_ITEM_THERE
    guest.item_back_at[closest] = back_at
    if taker - 1 == guest.me.index:
        controller.note_item(guest.board, closest, back_at)
    return OK


@entry()
def note_flag(guest: Guest, time: float, team: int, state: int, carrier: int, x: float, y: float) -> int:
    """A flag that is carried keeps the place where it was taken, so this gives no carrier away."""
    me, is_own = guest.me, team == guest.team
    flag = me.our_flag if is_own else me.their_flag
    status = _check_time(time) or _check_flag(guest, flag, is_own, state, carrier, x, y)
    if status != OK:
        return status
    carrier = carrier - 1 if state == FlagState.CARRIED else NOBODY
    if state != flag.state or carrier != flag.carrier:  # to be told the same again is no news
        flag.state, flag.carrier, flag.since = state, carrier, time
    if state != FlagState.CARRIED:
        flag.x, flag.y = x * me.rules.scale, y * me.rules.scale
    if state == FlagState.HOME:
        flag.home.x, flag.home.y = flag.x, flag.y
    return OK


@entry()
def note_score(guest: Guest, time: float, lead: int, seconds_left: float) -> int:
    status = (_check_time(time) or _check_time(seconds_left)) if _is_number(float(lead)) else BAD_NUMBER
    if status == OK:
        guest.score_noted_at, guest.lead, guest.seconds_left = time, lead, seconds_left
    return status


@entry()
def note_half_time(guest: Guest) -> int:
    controller.begin_half(guest.me, guest.board)
    for contact in contacts(guest.me):
        contact.told.hurt_at = NEVER
    for item in range(guest.me.level.items.length):
        guest.item_back_at[item] = 0.0
    return OK


@entry()
def note_message(guest: Guest, time: float, speaker: int, kind: int, about: int, x: float, y: float) -> int:
    me, message = guest.me, guest.heard
    status = _check_time(time) or _check_message(guest, speaker, kind, about, x, y)
    if status == OK and me.contacts[speaker - 1].teammate and (is_order(kind) or not guest.dead):
        message.kind, message.speaker, message.at = kind, speaker - 1, time
        message.about = about - 1 if is_about_enemy(kind) else NOBODY
        message.x, message.y = (x * me.rules.scale, y * me.rules.scale) if _has_place(kind) else (me.x, me.y)
        hear(me, message)
    return status


@compiled
def _is_number(value: float) -> bool:
    """NaN fails every comparison."""
    return abs(value) <= LARGEST


@compiled
def _is_agent(guest: Guest, agent: int) -> bool:
    return 1 <= agent <= guest.me.agent_count


@compiled
def _is_ours(guest: Guest, index: int) -> bool:
    return index == guest.me.index or guest.me.contacts[index].teammate


@compiled
def _has_place(kind: int) -> bool:
    """Whether the hearer of a message uses that."""
    return is_about_enemy(kind) or kind == Say.HOLD or kind == Say.GO or kind == Say.HURT


@compiled
def _check_time(time: float) -> int:
    return BAD_NUMBER if not _is_number(time) else BAD_TIME if time < 0 else OK


@subroutine
def _check_place(guest: Guest, x: float, y: float) -> int:
    if not (_is_number(x) and _is_number(y)):
        return BAD_NUMBER
    box, scale = guest.bounds, guest.me.rules.scale
    return OK if box.left <= x * scale <= box.right and box.top <= y * scale <= box.bottom else OFF_THE_MAP


@compiled
def _check_reports(
    guest: Guest, time: float, body: Body, contacts: list[Contact], shots: list[Projectile]
) -> int:
    if not (0 <= len(contacts) < guest.me.agent_count and 0 <= len(shots) <= MAX_REPORTED_PROJECTILES):
        return TOO_MANY
    if has_flags(guest.me) != (guest.me.their_flag.state != FlagState.ABSENT):
        return BAD_FLAG
    status = _check_time(time) or (BAD_TIME if time < guest.me.time else OK) or _check_body(guest, body)
    given = 1 << (guest.me.index + 1)
    for contact in contacts:
        if not _is_agent(guest, contact.agent) or given & (1 << contact.agent):
            return status or BAD_AGENT
        status, given = status or _check_contact(guest, contact), given | 1 << contact.agent
    for shot in shots:
        finite = _is_number(abs(shot.x) + abs(shot.y) + abs(shot.dx) + abs(shot.dy))
        status = status or (BAD_NUMBER if not finite else OK if _is_agent(guest, shot.shooter) else BAD_AGENT)
    return status


@compiled
def _check_flag(guest: Guest, flag: Flag, is_own: bool, state: int, carrier: int, x: float, y: float) -> int:
    if state == FlagState.HOME:
        return _check_place(guest, x, y)
    if flag.state == FlagState.ABSENT:  # so its base is unknown
        return BAD_FLAG
    if state != FlagState.CARRIED:
        return _check_place(guest, x, y) if state == FlagState.DROPPED else BAD_FLAG
    if not _is_agent(guest, carrier):
        return BAD_AGENT
    return BAD_FLAG if _is_ours(guest, carrier - 1) == is_own else OK


@compiled
def _check_message(guest: Guest, speaker: int, kind: int, about: int, x: float, y: float) -> int:
    me = guest.me
    if not Say.NOTHING < kind < FIRST_CALL + CALLS or (needs_flags(kind) and not has_flags(me)):
        return BAD_MESSAGE
    if not _is_agent(guest, speaker) or (is_about_enemy(kind) and not _is_agent(guest, about)):
        return BAD_AGENT
    if is_about_enemy(kind) and _is_ours(guest, speaker - 1) and _is_ours(guest, about - 1):
        return BAD_MESSAGE
    status = _check_place(guest, x, y) if _has_place(kind) else OK
    if status == OK and not is_possible(me, guest.board, kind, x * me.rules.scale, y * me.rules.scale):
        return NO_WAY
    return status


@compiled
def _check_pose(guest: Guest, pose: Pose) -> int:
    finite = _is_number(abs(pose.z) + abs(pose.vx) + abs(pose.vy) + abs(pose.face_x) + abs(pose.face_y))
    return _check_place(guest, pose.x, pose.y) if finite else BAD_NUMBER


@compiled
def _check_body(guest: Guest, body: Body) -> int:
    amounts = abs(body.health) + abs(body.armour) + abs(body.energy) + abs(body.intensity)
    if not _is_number(amounts + abs(body.cooldown) + abs(body.reloading)) or not (body.face_x or body.face_y):
        return BAD_NUMBER
    if not 0 <= body.weapon < guest.me.weapon_count:
        return BAD_WEAPON
    for weapon in range(guest.me.weapon_count):
        if body.ammo[weapon] < 0 or body.magazine[weapon] < 0:
            return BAD_WEAPON
    waypoint = _check_place(guest, body.waypoint_x, body.waypoint_y) if body.has_waypoint else OK
    return _check_pose(guest, body) or waypoint


@compiled
def _check_contact(guest: Guest, contact: Contact) -> int:
    if contact.following and not _is_agent(guest, contact.following):
        return BAD_AGENT
    known = contact.seen or contact.heard or guest.me.contacts[contact.agent - 1].teammate
    if not (contact.alive and known):
        return OK  # nothing else of it is read
    finite = _is_number(abs(contact.health) + abs(contact.armour) + abs(contact.intensity))
    return _check_pose(guest, contact) if finite else BAD_NUMBER


@compiled
def _observe(guest: Guest, time: float, body: Body, others: list[Contact], shots: list[Projectile]) -> None:
    me, scale = guest.me, guest.me.rules.scale
    # Errands count ticks to tell an unbroken run of decisions, whenever the host happens to ask.
    me.time, me.tick = time, me.tick + me.rules.ticks_per_decision
    _feel_body(guest, body)
    me.enemy = me.mate = NOBODY
    me.attacker_alive, guest.dead, enemies_down = False, False, 0
    for contact in contacts(me):  # in order, so that the host's order breaks no tie
        place = 0
        while place < len(others) and others[place].agent != contact.index + 1:
            place += 1
        if place < len(others):
            contact.told.following = others[place].following - 1
        if place < len(others) and others[place].alive:
            _meet(guest, contact, others[place])
        else:
            notice(contact, time, 0.0, False, False, False)
            contact.told.alive, contact.told.health = False, 0.0
            enemies_down += not contact.teammate and contact.index != me.index
    if has_flags(me):
        me.standings.lead, me.standings.enemies_down = guest.lead, enemies_down
        me.standings.seconds_left = max(guest.seconds_left - (time - guest.score_noted_at), 0.0)
        _place_carrier(me, me.index, me)
    me.projectiles.length = len(shots)
    for place in range(len(shots)):
        given, shot = shots[place], guest.projectiles[place]
        shot.shooter, shot.x, shot.y = given.shooter - 1, given.x * scale, given.y * scale
        shot.dx, shot.dy = _direction(given.dx, given.dy)


@compiled
def _direction(x: float, y: float) -> tuple[float, float]:
    """A unit vector keeps its bits."""
    return (x, y) if abs(squared_length(x, y) - 1) < _ROUNDING else unit(x, y)


@compiled
def _take_pose(into: Moving, pose: Pose, scale: float) -> None:
    into.x, into.y, into.z = pose.x * scale, pose.y * scale, pose.z * scale
    into.vx, into.vy = pose.vx * scale, pose.vy * scale
    into.face_x, into.face_y = _direction(pose.face_x, pose.face_y)


@compiled
def _feel_body(guest: Guest, body: Body) -> None:
    me, scale = guest.me, guest.me.rules.scale
    _take_pose(me, body, scale)
    me.health, me.armour, me.intensity = body.health, body.armour, body.intensity
    me.weapon, me.reload, me.reloading = body.weapon, body.cooldown, max(body.reloading, 0.0)
    me.energy, me.drained = body.energy if me.rules.energy.per_shot else 1.0, body.drained != 0
    me.touching_wall, me.touching = body.touching_wall != 0, body.touching_agent
    me.has_waypoint = body.has_waypoint != 0
    me.waypoint.x, me.waypoint.y = body.waypoint_x * scale, body.waypoint_y * scale
    for weapon in range(me.weapon_count):
        me.ammo[weapon], me.magazine[weapon] = body.ammo[weapon], body.magazine[weapon]
        me.owns[weapon] = body.ammo[weapon] > 0 or body.emptied[weapon] != 0


@compiled
def _meet(guest: Guest, contact: observation.Contact, report: Contact) -> None:
    me, other = guest.me, guest.other
    _take_pose(other, report, me.rules.scale)
    distance = distance_to(me, other)
    me.attacker_alive |= contact.index == me.attacker
    marked = contact.teammate and me.rules.teammate_markers
    if notice(contact, me.time, guest.board.brain.reaction, report.seen != 0, report.heard != 0, marked):
        locate(me, contact, other, distance, report.firing != 0, me.time)
    if contact.teammate:
        told = contact.told
        told.alive, told.distance, told.z = True, distance, other.z
        told.health, told.intensity = report.health, report.intensity
        _unpack_signal(guest, report.signal, told.signal)
        if contact.index == me.player:
            me.players_kit.health, me.players_kit.armour = report.health, report.armour
            for weapon in range(me.weapon_count):
                me.players_kit.ammo[weapon] = report.ammo[weapon]
        me.followed |= told.following == me.index
        if me.order.kind == Say.FOLLOW and me.order.speaker == contact.index:
            me.order.x, me.order.y = other.x, other.y
        if has_flags(me):
            told.advance = advance_of(me, other.x, other.y)
            _place_carrier(me, contact.index, other)


@compiled
def _place_carrier(me: observation.Observation, index: int, body: Moving) -> None:
    """For one of its own team."""
    if me.their_flag.carrier == index:
        me.their_flag.x, me.their_flag.y = body.x, body.y


_NOTES = note_hit, note_death, note_pickup, note_flag, note_score, note_half_time, note_message
DOORS = {door.name: door for door in (join, set_player, reset, decide, *_NOTES)}


def guest_object(machine: Machine) -> bytes:
    """The compiled side of a native library. It is the same for every bot and map, so it is kept."""
    doors = {f"neuroevo_door_{name}": door for name, door in DOORS.items()}
    versions = f"guest {numba.__version__} {llvmlite.__version__} {numba.config.BOUNDSCHECK}".encode()

    def bitcode() -> bytes:
        return portable_code({name: door.as_piece() for name, door in doors.items()} | LIBRARY.pieces())

    def build() -> bytes:
        return object_file(remembered(versions, bitcode), [*doors, *LIBRARY.names], machine)

    return remembered(versions + repr(machine).encode(), build)
