"""The calls that a host game makes. Each returns a `Status`, and changes nothing unless that is OK."""

import llvmlite
import numba
from numba import types

from arena.bots import controller
from arena.bots.hosted.guest import Guest
from arena.bots.hosted.intake import (
    BAD_AGENT,
    BAD_NUMBER,
    NO_ITEM_THERE,
    OK,
    TOO_MANY,
    check_flag,
    check_message,
    check_place,
    check_reports,
    check_time,
    direction,
    has_place,
    is_agent,
    is_number,
    is_ours,
    observe,
)
from arena.bots.hosted.reports import Body, Command, Contact, Projectile
from arena.bots.messages import hear, is_about_enemy, is_order
from arena.bots.observation import NEVER, NOBODY, NOTHING, FlagState, Message, Say, contacts
from arena.bots.perception import feel_attack, hear_of_death, hear_of_hit, start_afresh
from arena.game_rules import MAX_AGENTS
from arena.jit import Int32, Table, compiled, entry, length, numba_type, rows, seed_rng
from arena.jit.objects import Machine, object_file, portable_code
from arena.maps.level_cache import remembered

_GUEST, _REAL, _WHOLE = numba_type(Guest), types.float64, types.int64


@entry(_GUEST, _WHOLE, numba_type(Table[Int32]), _WHOLE)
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
    seed_rng(guest.board.rng, seed, controller.stream_of(me.index))
    _begin_life(guest, 0.0)
    return OK


@entry(_GUEST, _REAL)
def reset(guest: Guest, time: float) -> int:
    status = check_time(time)
    if status == OK:
        _begin_life(guest, time)
    return status


@compiled
def _begin_life(guest: Guest, time: float) -> None:
    guest.dead = False
    start_afresh(guest.me, time)
    controller.begin_life(guest.board, time)


@entry(_GUEST, _REAL, *map(numba_type, [Body, Table[Contact], Table[Projectile], Command]))
def decide(
    guest: Guest, time: float, body: Body, others: Table[Contact], shots: Table[Projectile], out: Command
) -> int:
    status = check_reports(guest, time, body, rows(others), rows(shots))
    if status == OK:
        observe(guest, time, body, rows(others), rows(shots))
        made = controller.decide(guest.me, guest.board)
        out.move_x, out.move_y, out.face_x, out.face_y = made.move_x, made.move_y, made.face_x, made.face_y
        out.fire, out.melee, out.jump, out.reload = made.fire, made.melee, made.jump, made.reload
        out.target, out.following = made.target + 1, guest.board.following + 1
        out.weapon, out.firepower = made.weapon, made.firepower
        _hand_over(guest.board.message, guest.me.rules.scale, out)
    return status


@compiled
def _hand_over(message: Message, scale: float, out: Command) -> None:
    out.say, out.say_about, out.say_x, out.say_y = message.kind, 0, 0.0, 0.0
    if message.kind:
        out.say_about, out.say_x, out.say_y = message.about + 1, message.x / scale, message.y / scale
    message.kind = Say.NOTHING.value


@entry(_GUEST, _REAL, _WHOLE, _WHOLE, _REAL, _REAL, _REAL)
def note_hit(
    guest: Guest, time: float, attacker: int, victim: int, damage: float, from_x: float, from_y: float
) -> int:
    me = guest.me
    if not (is_agent(guest, victim) and (attacker == 0 or is_agent(guest, attacker))):
        return BAD_AGENT
    status = check_time(time) if is_number(abs(damage) + abs(from_x) + abs(from_y)) else BAD_NUMBER
    if status != OK:
        return status
    attacker, victim = (attacker or victim) - 1, victim - 1
    me.contacts[victim].told.hurt_at = time
    if victim == me.index:
        me.hurt_at = time
        if not is_ours(guest, attacker):
            from_x, from_y = direction(from_x, from_y)
            feel_attack(me, attacker, from_x, from_y, time)
    elif not is_ours(guest, victim):
        hear_of_hit(me, attacker, victim, damage, time)
    return OK


@entry(_GUEST, _WHOLE)
def note_death(guest: Guest, victim: int) -> int:
    if not is_agent(guest, victim):
        return BAD_AGENT
    guest.dead |= victim - 1 == guest.me.index
    hear_of_death(guest.me, victim - 1)
    guest.me.contacts[victim - 1].told.hurt_at = NEVER
    return OK


@entry(_GUEST, _WHOLE, _REAL, _REAL, _REAL)
def note_pickup(guest: Guest, taker: int, x: float, y: float, back_at: float) -> int:
    if taker and not is_agent(guest, taker):
        return BAD_AGENT
    status = check_time(back_at) or check_place(guest, x, y)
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


@entry(_GUEST, _REAL, _WHOLE, _WHOLE, _WHOLE, _REAL, _REAL)
def note_flag(guest: Guest, time: float, team: int, state: int, carrier: int, x: float, y: float) -> int:
    """A flag that is carried keeps the place where it was taken, so this gives no carrier away."""
    me, is_own = guest.me, team == guest.team
    flag = me.our_flag if is_own else me.their_flag
    status = check_time(time) or check_flag(guest, flag, is_own, state, carrier, x, y)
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


@entry(_GUEST, _REAL, _WHOLE, _REAL)
def note_score(guest: Guest, time: float, lead: int, seconds_left: float) -> int:
    status = (check_time(time) or check_time(seconds_left)) if is_number(float(lead)) else BAD_NUMBER
    if status == OK:
        guest.score_noted_at, guest.lead, guest.seconds_left = time, lead, seconds_left
    return status


@entry(_GUEST)
def note_half_time(guest: Guest) -> int:
    controller.begin_half(guest.me, guest.board)
    for contact in contacts(guest.me):
        contact.told.hurt_at = NEVER
    for item in range(guest.me.level.items.length):
        guest.item_back_at[item] = 0.0
    return OK


@entry(_GUEST, _REAL, _WHOLE, _WHOLE, _WHOLE, _REAL, _REAL)
def note_message(guest: Guest, time: float, speaker: int, kind: int, about: int, x: float, y: float) -> int:
    me, message = guest.me, guest.heard
    status = check_time(time) or check_message(guest, speaker, kind, about, x, y)
    if status == OK and me.contacts[speaker - 1].teammate and (is_order(kind) or not guest.dead):
        message.kind, message.speaker, message.at = kind, speaker - 1, time
        message.about = about - 1 if is_about_enemy(kind) else NOBODY
        message.x, message.y = (x * me.rules.scale, y * me.rules.scale) if has_place(kind) else (me.x, me.y)
        hear(me, message)
    return status


DOORS = {
    "join": join,
    "reset": reset,
    "decide": decide,
    "note_hit": note_hit,
    "note_death": note_death,
    "note_pickup": note_pickup,
    "note_flag": note_flag,
    "note_score": note_score,
    "note_half_time": note_half_time,
    "note_message": note_message,
}


# The compiled side of a native library. It is the same for every bot and map, so it is kept.

PREFIX = "neuroevo_door_"


def guest_object(machine: Machine) -> bytes:
    doors = {PREFIX + name: door for name, door in DOORS.items()}
    versions = f"guest {numba.__version__} {llvmlite.__version__} {numba.config.BOUNDSCHECK}".encode()

    def build() -> bytes:
        return object_file(remembered(versions, lambda: portable_code(doors)), list(doors), machine)

    return remembered(versions + repr(machine).encode(), build)
