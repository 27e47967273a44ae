"""Compiled code checks nothing, so all that a host reports is checked here before any of it is used."""

from arena.bots.hosted.guest import Guest
from arena.bots.hosted.reports import MAX_REPORTED_PROJECTILES, Body, Contact, Pose, Projectile, Status
from arena.jit import compiled, subroutine

LARGEST = 1e9
OK, BAD_NUMBER, OFF_THE_MAP = Status.OK.value, Status.BAD_NUMBER.value, Status.OFF_THE_MAP.value
TOO_MANY, BAD_AGENT, BAD_WEAPON = Status.TOO_MANY.value, Status.BAD_AGENT.value, Status.BAD_WEAPON.value
NO_ITEM_THERE, BAD_TIME = Status.NO_ITEM_THERE.value, Status.BAD_TIME.value


@compiled
def is_number(value: float) -> bool:
    """NaN fails every comparison."""
    return abs(value) <= LARGEST


@compiled
def is_agent(guest: Guest, agent: int) -> bool:
    return 1 <= agent <= guest.me.agent_count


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
