"""From a host's reports to the bot's observation. Compiled code checks nothing, so all is checked first."""

from arena.bots import observation
from arena.bots.flags import advance_of, has_flags
from arena.bots.hosted.guest import Guest
from arena.bots.hosted.reports import MAX_REPORTED_PROJECTILES, Body, Contact, Pose, Projectile, Status
from arena.bots.messages import is_about_enemy, needs_flags
from arena.bots.observation import CALLS, FIRST_CALL, NOBODY, Flag, FlagState, Say, contacts
from arena.bots.perception import Moving, locate, notice
from arena.jit import compiled, length, rows, squared_length, subroutine, unit
from arena.maps.routes import plan_to

LARGEST = 1e9
OK, BAD_NUMBER, OFF_THE_MAP = Status.OK.value, Status.BAD_NUMBER.value, Status.OFF_THE_MAP.value
TOO_MANY, BAD_AGENT, BAD_WEAPON = Status.TOO_MANY.value, Status.BAD_AGENT.value, Status.BAD_WEAPON.value
NO_ITEM_THERE, BAD_TIME = Status.NO_ITEM_THERE.value, Status.BAD_TIME.value
BAD_FLAG, BAD_MESSAGE, NO_WAY = Status.BAD_FLAG.value, Status.BAD_MESSAGE.value, Status.NO_WAY.value


@compiled
def is_number(value: float) -> bool:
    """NaN fails every comparison."""
    return abs(value) <= LARGEST


@compiled
def is_agent(guest: Guest, agent: int) -> bool:
    return 1 <= agent <= guest.me.agent_count


@compiled
def is_ours(guest: Guest, index: int) -> bool:
    return index == guest.me.index or guest.me.contacts[index].teammate


@compiled
def has_place(kind: int) -> bool:
    """Whether the hearer of a message uses that."""
    return is_about_enemy(kind) or kind == Say.HOLD or kind == Say.GO or kind == Say.HURT


@compiled
def check_time(time: float) -> int:
    return BAD_NUMBER if not is_number(time) else BAD_TIME if time < 0 else OK


@subroutine
def check_place(guest: Guest, x: float, y: float) -> int:
    if not (is_number(x) and is_number(y)):
        return BAD_NUMBER
    box, scale = guest.bounds, guest.me.rules.scale
    return OK if box.left <= x * scale <= box.right and box.top <= y * scale <= box.bottom else OFF_THE_MAP


@compiled
def check_reports(
    guest: Guest, time: float, body: Body, contacts: list[Contact], shots: list[Projectile]
) -> int:
    if not (0 <= len(contacts) < guest.me.agent_count and 0 <= len(shots) <= MAX_REPORTED_PROJECTILES):
        return TOO_MANY
    if has_flags(guest.me) != (guest.me.their_flag.state != FlagState.ABSENT):
        return BAD_FLAG
    status = check_time(time) or (BAD_TIME if time < guest.me.time else OK) or _check_body(guest, body)
    given = 1 << (guest.me.index + 1)
    for contact in contacts:
        if not is_agent(guest, contact.agent) or given & (1 << contact.agent):
            return status or BAD_AGENT
        status, given = status or _check_contact(guest, contact), given | 1 << contact.agent
    for shot in shots:
        finite = is_number(abs(shot.x) + abs(shot.y) + abs(shot.dx) + abs(shot.dy))
        status = status or (BAD_NUMBER if not finite else OK if is_agent(guest, shot.shooter) else BAD_AGENT)
    return status


@compiled
def check_flag(guest: Guest, flag: Flag, is_own: bool, state: int, carrier: int, x: float, y: float) -> int:
    if state == FlagState.HOME:
        return check_place(guest, x, y)
    if flag.state == FlagState.ABSENT:  # so its base is unknown
        return BAD_FLAG
    if state != FlagState.CARRIED:
        return check_place(guest, x, y) if state == FlagState.DROPPED else BAD_FLAG
    if not is_agent(guest, carrier):
        return BAD_AGENT
    return BAD_FLAG if is_ours(guest, carrier - 1) == is_own else OK


@compiled
def check_message(guest: Guest, speaker: int, kind: int, about: int, x: float, y: float) -> int:
    me = guest.me
    if not Say.NOTHING < kind < FIRST_CALL + CALLS or (needs_flags(kind) and not has_flags(me)):
        return BAD_MESSAGE
    if not is_agent(guest, speaker) or (is_about_enemy(kind) and not is_agent(guest, about)):
        return BAD_AGENT
    if is_about_enemy(kind) and is_ours(guest, speaker - 1) and is_ours(guest, about - 1):
        return BAD_MESSAGE
    status = check_place(guest, x, y) if has_place(kind) else OK
    if status != OK or kind != Say.GO:
        return status
    # From a spawn, as the bot may be dead, and all that it can walk to is joined to every spawn.
    start, scale = rows(me.level.spawns)[0], me.rules.scale
    found = plan_to(
        me.level, guest.workspace.search, guest.route, start, x * scale, y * scale, me.rules.radius
    )
    return OK if found else NO_WAY


@compiled
def _check_pose(guest: Guest, pose: Pose) -> int:
    finite = is_number(abs(pose.z) + abs(pose.vx) + abs(pose.vy) + abs(pose.face_x) + abs(pose.face_y))
    return check_place(guest, pose.x, pose.y) if finite else BAD_NUMBER


@compiled
def _check_body(guest: Guest, body: Body) -> int:
    amounts = abs(body.health) + abs(body.armour) + abs(body.energy) + abs(body.intensity)
    if not is_number(amounts + abs(body.cooldown) + abs(body.reloading)) or not (body.face_x or body.face_y):
        return BAD_NUMBER
    if not 0 <= body.weapon < guest.me.weapon_count:
        return BAD_WEAPON
    for weapon in range(guest.me.weapon_count):
        if body.ammo[weapon] < 0 or body.magazine[weapon] < 0:
            return BAD_WEAPON
    waypoint = check_place(guest, body.waypoint_x, body.waypoint_y) if body.has_waypoint else OK
    return _check_pose(guest, body) or waypoint


@compiled
def _check_contact(guest: Guest, contact: Contact) -> int:
    if contact.following and not is_agent(guest, contact.following):
        return BAD_AGENT
    if not (
        contact.alive and (contact.seen or contact.heard or guest.me.contacts[contact.agent - 1].teammate)
    ):
        return OK  # nothing else of it is read
    return (
        _check_pose(guest, contact) if is_number(abs(contact.health) + abs(contact.intensity)) else BAD_NUMBER
    )


_ROUNDING = 1e-9


@compiled
def observe(guest: Guest, time: float, body: Body, others: list[Contact], shots: list[Projectile]) -> None:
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
        shot.dx, shot.dy = direction(given.dx, given.dy)


@compiled
def direction(x: float, y: float) -> tuple[float, float]:
    """A unit vector keeps its bits."""
    return (x, y) if abs(squared_length(x, y) - 1) < _ROUNDING else unit(x, y)


@compiled
def _take_pose(into: Moving, pose: Pose, scale: float) -> None:
    into.x, into.y, into.z = pose.x * scale, pose.y * scale, pose.z * scale
    into.vx, into.vy = pose.vx * scale, pose.vy * scale
    into.face_x, into.face_y = direction(pose.face_x, pose.face_y)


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
    distance = length(other.x - me.x, other.y - me.y)
    me.attacker_alive |= contact.index == me.attacker
    marked = contact.teammate and me.rules.teammate_markers
    if notice(contact, me.time, guest.board.brain.reaction, report.seen != 0, report.heard != 0, marked):
        locate(me, contact, other, distance, report.firing != 0, me.time)
    if contact.teammate:
        told = contact.told
        told.alive, told.distance, told.z = True, distance, other.z
        told.health, told.intensity = report.health, report.intensity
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
