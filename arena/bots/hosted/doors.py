"""The calls that a host game makes. Each returns a `Status`, and changes nothing unless that is OK."""

import llvmlite
import numba

from arena.bots import controller, observation
from arena.bots.blackboard import Blackboard
from arena.bots.controller import feel_attack, hear_of_death, hear_of_hit, locate, notice, start_afresh
from arena.bots.generator import LIBRARY
from arena.bots.hosted.checks import (
    BAD_AGENT,
    BAD_NUMBER,
    BAD_UNIT,
    NO_ITEM_THERE,
    OK,
    TOO_MANY,
    check_flag,
    check_message,
    check_place,
    check_reports,
    check_time,
    has_place,
    is_agent,
    is_number,
    is_ours,
)
from arena.bots.hosted.guest import Guest
from arena.bots.hosted.reports import Body, Command, Contact, Pose, Projectile
from arena.bots.hosted.sites import add_item, item_at, remove_item, survey, use_world
from arena.bots.knowledge import advance_of, has_flags
from arena.bots.messages import hear, is_about_enemy, is_order
from arena.bots.observation import NEVER, NOBODY, NOTHING, FlagState, Message, Moving, Say, Signal, contacts
from arena.bots.outer_world import is_outside
from arena.bots.traffic import MOST_RIGHT
from arena.game_rules import MAX_AGENTS
from arena.jit import (
    Int32,
    Table,
    assign,
    clamp,
    compiled,
    distance_to,
    entry,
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

_ROUNDING = 1e-9


@entry()
def join(guest: Guest, agent: int, teams: Table[Int32], seed: int) -> int:
    me = guest.me
    if not 1 <= teams.length <= MAX_AGENTS:
        return TOO_MANY
    if not 1 <= agent <= teams.length:
        return BAD_AGENT
    me.index, guest.team = agent - 1, rows(teams)[agent - 1]
    for other in range(teams.length):
        _admit(guest, other, rows(teams)[other], 0)
    _find_player(guest)
    seed_rng(guest.board.rng, seed, controller.stream_of(me.index))
    _begin_life(guest, 0.0)
    return OK


@entry()
def set_player(guest: Guest, agent: int) -> int:
    if agent and not (is_agent(guest, agent) and guest.me.contacts[agent - 1].teammate):
        return BAD_AGENT
    guest.chose_player = True
    controller.accompany(guest.me, agent - 1)
    return OK


@entry()
def add_agent(guest: Guest, agent: int, team: int, unit: int) -> int:
    if not 1 <= agent <= MAX_AGENTS or agent - 1 == guest.me.index:
        return BAD_AGENT
    if not 0 <= unit <= guest.unit_count:
        return BAD_UNIT
    _admit(guest, agent - 1, team, unit)
    _find_player(guest)
    return OK


@entry()
def remove_agent(guest: Guest, agent: int) -> int:
    if not is_agent(guest, agent) or agent - 1 == guest.me.index:
        return BAD_AGENT
    _dismiss(guest, agent - 1)
    _find_player(guest)
    return OK


@subroutine
def _admit(guest: Guest, index: int, team: int, unit: int) -> None:
    me, contact = guest.me, guest.me.contacts[index]
    for other in range(me.agent_count, index + 1):
        me.contacts[other].index, me.agent_count = other, other + 1
        _dismiss(guest, other)
    _dismiss(guest, index)
    contact.teammate, contact.hidden_at = index != me.index and team == guest.team, me.time
    me.teammates, guest.present = me.teammates | contact.teammate << index, guest.present | 1 << index
    assign(contact.kind, guest.kinds[unit])


@subroutine
def _dismiss(guest: Guest, index: int) -> None:
    """Its number may pass to another, so nothing that was known of it may stay."""
    me, contact = guest.me, guest.me.contacts[index]
    hear_of_death(me, index, MAX_AGENTS)
    contact.teammate = contact.told.alive = False
    contact.told.hurt_at, contact.told.down.until, guest.last_hit_by[index] = NEVER, 0.0, index
    me.teammates, guest.present = me.teammates & ~(1 << index), guest.present & ~(1 << index)
    me.order.kind *= me.order.speaker != index
    if me.player == index:
        me.player, guest.chose_player = NOBODY, False


@compiled
def _find_player(guest: Guest) -> None:
    me = guest.me
    first = lowest_bit(me.teammates) if me.teammates else NOBODY
    controller.accompany(me, me.player if guest.chose_player else first)


@entry()
def set_unit(guest: Guest, agent: int, unit: int) -> int:
    if not is_agent(guest, agent) or agent - 1 == guest.me.index:
        return BAD_AGENT
    if not 0 <= unit <= guest.unit_count:
        return BAD_UNIT
    assign(guest.me.contacts[agent - 1].kind, guest.kinds[unit])
    return OK


@entry()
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


@entry()
def decide(
    guest: Guest, time: float, body: Body, others: Table[Contact], shots: Table[Projectile], out: Command
) -> int:
    status = check_reports(guest, time, body, rows(others), rows(shots))
    if status == OK:
        _observe(guest, time, body, rows(others), rows(shots))
        if is_outside(guest.me):
            survey(guest)
        made = controller.decide(guest.me, guest.board)
        out.move_x, out.move_y, out.face_x, out.face_y = made.move_x, made.move_y, made.face_x, made.face_y
        out.fire, out.melee, out.jump, out.reload = made.fire, made.melee, made.jump, made.reload
        out.target, out.following = made.target + 1, guest.board.following + 1
        out.weapon, out.firepower, out.signal = made.weapon, made.firepower, pack_signal(guest.board.signal)
        _hand_over(guest.board.message, guest.me.rules.scale, out)
        _tell_why(guest.board, guest.me.rules.scale, out)
    return status


@compiled
def _tell_why(board: Blackboard, scale: float, out: Command) -> None:
    out.rule, out.attack_rule, out.has_goal = max(board.rule, 0), max(board.attack_rule, 0), board.on_route
    out.goal_x, out.goal_y = (board.goal.x / scale, board.goal.y / scale) if board.on_route else (0.0, 0.0)


@compiled
def pack_signal(signal: Signal) -> int:
    """As one number, which is 0 for nothing, so that a host has only that to pass on."""
    return (signal.right_of_way * (MAX_AGENTS + 1) + signal.held_by + 1) * (MAX_ITEMS + 1) + signal.errand + 1


@compiled
def _unpack_signal(guest: Guest, packed: int, signal: Signal) -> None:
    """Any number makes a safe one."""
    rest, errand = max(packed, 0) // (MAX_ITEMS + 1), max(packed, 0) % (MAX_ITEMS + 1) - 1
    signal.errand = errand if errand < guest.me.level.items.length else NOTHING
    signal.held_by = rest % (MAX_AGENTS + 1) - 1
    signal.right_of_way = min(rest // (MAX_AGENTS + 1), MOST_RIGHT)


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
    if not (is_agent(guest, victim) and (attacker == 0 or is_agent(guest, attacker))):
        return BAD_AGENT
    status = check_time(time) if is_number(abs(damage) + abs(from_x) + abs(from_y)) else BAD_NUMBER
    if status != OK:
        return status
    attacker, victim = (attacker or victim) - 1, victim - 1
    me.contacts[victim].told.hurt_at, guest.last_hit_by[victim] = time, attacker
    if victim == me.index:
        me.hurt_at = time
        if not is_ours(guest, attacker):
            from_x, from_y = _direction(from_x, from_y)
            feel_attack(me, attacker, from_x, from_y, time)
    elif not is_ours(guest, victim):
        hear_of_hit(me, attacker, victim, damage, time)
    return OK


@entry()
def note_death(guest: Guest, victim: int) -> int:
    if not is_agent(guest, victim):
        return BAD_AGENT
    guest.dead |= victim - 1 == guest.me.index
    hear_of_death(guest.me, victim - 1, guest.last_hit_by[victim - 1])
    guest.me.contacts[victim - 1].told.hurt_at = NEVER
    return OK


@entry()
def note_down(guest: Guest, agent: int, x: float, y: float, bleeds_out_at: float, revived: float) -> int:
    if not is_agent(guest, agent):
        return BAD_AGENT
    status = (check_time(bleeds_out_at) or check_place(guest, x, y)) if is_number(revived) else BAD_NUMBER
    if status == OK and guest.me.contacts[agent - 1].teammate:
        me, down = guest.me, guest.me.contacts[agent - 1].told.down
        me.messages += down.until <= me.time < bleeds_out_at
        down.x, down.y = x * me.rules.scale, y * me.rules.scale
        down.until, down.revived = bleeds_out_at, clamp(revived, 0.0, 1.0)
    return status


@entry()
def note_wave(guest: Guest, wave: int, enemies_left: int) -> int:
    if min(wave, enemies_left) < 0:
        return TOO_MANY
    guest.me.standings.wave, guest.me.standings.enemies_left = wave, enemies_left
    return OK


@entry()
def note_pickup(guest: Guest, taker: int, x: float, y: float, back_at: float) -> int:
    if taker and not is_agent(guest, taker):
        return BAD_AGENT
    status = check_time(back_at) or check_place(guest, x, y)
    if status != OK:
        return status
    closest = item_at(guest, x, y)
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


@entry()
def note_score(guest: Guest, time: float, lead: int, seconds_left: float) -> int:
    status = (check_time(time) or check_time(seconds_left)) if is_number(float(lead)) else BAD_NUMBER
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
    status = check_time(time) or check_message(guest, speaker, kind, about, x, y)
    if status == OK and me.contacts[speaker - 1].teammate and (is_order(kind) or not guest.dead):
        message.kind, message.speaker, message.at = kind, speaker - 1, time
        message.about = about - 1 if is_about_enemy(kind) else NOBODY
        message.x, message.y = (x * me.rules.scale, y * me.rules.scale) if has_place(kind) else (me.x, me.y)
        hear(me, message)
    return status


@compiled
def _observe(guest: Guest, time: float, body: Body, others: list[Contact], shots: list[Projectile]) -> None:
    me, scale = guest.me, guest.me.rules.scale
    # Errands count ticks to tell an unbroken run of decisions, whenever the host happens to ask.
    me.time, me.tick = time, me.tick + me.rules.ticks_per_decision
    _feel_body(guest, body)
    me.enemy = me.mate = NOBODY
    me.attacker_alive, guest.dead, enemies_down = False, False, 0
    for contact in contacts(me):
        guest.places[contact.index] = len(others)
    for place in range(len(others)):
        if others[place].agent:
            guest.places[others[place].agent - 1] = place
    for contact in contacts(me):  # in order, so that the host's order breaks no tie
        place = guest.places[contact.index]
        if place < len(others):
            contact.told.following = others[place].following - 1
        if place < len(others) and others[place].alive:
            _meet(guest, contact, others[place])
        else:
            notice(contact, time, 0.0, False, False, False)
            contact.told.alive, contact.told.health = False, 0.0
            enemies_down += is_agent(guest, contact.index + 1) and not is_ours(guest, contact.index)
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
        told.alive, told.distance, told.z, told.down.until = True, distance, other.z, 0.0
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
_OF_AGENTS = set_player, set_unit, add_agent, remove_agent, note_down, note_wave
_OF_THE_WORLD = use_world, add_item, remove_item
DOORS = {door.name: door for door in (join, reset, decide, *_NOTES, *_OF_AGENTS, *_OF_THE_WORLD)}


def guest_object(machine: Machine) -> bytes:
    """The compiled side of a native library. It is the same for every bot and map, so it is kept."""
    doors = {f"neuroevo_door_{name}": door for name, door in DOORS.items()}
    versions = f"guest {numba.__version__} {llvmlite.__version__} {numba.config.BOUNDSCHECK}".encode()

    def bitcode() -> bytes:
        return portable_code({name: door.as_piece() for name, door in doors.items()} | LIBRARY.pieces())

    def build() -> bytes:
        return object_file(remembered(versions, bitcode), [*doors, *LIBRARY.names], machine)

    return remembered(versions + repr(machine).encode(), build)
