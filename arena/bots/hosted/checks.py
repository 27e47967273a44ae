"""What a host reports is checked before it goes into an observation, since compiled code checks nothing."""

from arena.bots.hosted.guest import Guest
from arena.bots.hosted.reports import MAX_REPORTED_PROJECTILES, Body, Contact, Pose, Projectile, Status
from arena.bots.knowledge import has_flags
from arena.bots.messages import is_about_enemy, is_possible, needs_flags
from arena.bots.observation import CALLS, FIRST_CALL, Flag, FlagState, Say
from arena.game_rules import MAX_AGENTS
from arena.jit import compiled, subroutine

LARGEST = 1e9
OK, BAD_NUMBER, OFF_THE_MAP = Status.OK.value, Status.BAD_NUMBER.value, Status.OFF_THE_MAP.value
TOO_MANY, BAD_AGENT, BAD_WEAPON = Status.TOO_MANY.value, Status.BAD_AGENT.value, Status.BAD_WEAPON.value
NO_ITEM_THERE, BAD_TIME = Status.NO_ITEM_THERE.value, Status.BAD_TIME.value
BAD_FLAG, BAD_MESSAGE, NO_WAY = Status.BAD_FLAG.value, Status.BAD_MESSAGE.value, Status.NO_WAY.value
BAD_UNIT, NO_WORLD = Status.BAD_UNIT.value, Status.NO_WORLD.value


@compiled
def is_number(value: float) -> bool:
    """NaN fails every comparison."""
    return abs(value) <= LARGEST


@compiled
def is_agent(guest: Guest, agent: int) -> bool:
    return 1 <= agent <= guest.me.agent_count and guest.present >> (agent - 1) & 1 != 0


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
    if not guest.me.level.spawns.length:
        return NO_WORLD
    box, scale = guest.bounds, guest.me.rules.scale
    return OK if box.left <= x * scale <= box.right and box.top <= y * scale <= box.bottom else OFF_THE_MAP


@compiled
def check_reports(
    guest: Guest, time: float, body: Body, contacts: list[Contact], shots: list[Projectile]
) -> int:
    if not guest.me.level.spawns.length:
        return NO_WORLD
    if not (0 <= len(contacts) <= MAX_AGENTS and 0 <= len(shots) <= MAX_REPORTED_PROJECTILES):
        return TOO_MANY
    if has_flags(guest.me) != (guest.me.their_flag.state != FlagState.ABSENT):
        return BAD_FLAG
    status = check_time(time) or (BAD_TIME if time < guest.me.time else OK) or _check_body(guest, body)
    given = 1 << guest.me.index
    for contact in contacts:
        if not contact.agent:
            continue
        if not is_agent(guest, contact.agent) or given >> (contact.agent - 1) & 1:
            return status or BAD_AGENT
        status, given = status or _check_contact(guest, contact), given | 1 << (contact.agent - 1)
    for shot in shots:
        finite = is_number(abs(shot.x) + abs(shot.y) + abs(shot.dx) + abs(shot.dy))
        known = 1 <= shot.shooter <= guest.me.agent_count  # it may have left since
        status = status or (BAD_NUMBER if not finite else OK if known else BAD_AGENT)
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
    if status == OK and not is_possible(me, guest.board, kind, x * me.rules.scale, y * me.rules.scale):
        return NO_WAY
    return status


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
    if not 0 <= contact.following <= guest.me.agent_count:
        return BAD_AGENT
    known = contact.seen or contact.heard or guest.me.contacts[contact.agent - 1].teammate
    if not (contact.alive and known):
        return OK  # nothing else of it is read
    finite = is_number(abs(contact.health) + abs(contact.armour) + abs(contact.intensity))
    return _check_pose(guest, contact) if finite else BAD_NUMBER
