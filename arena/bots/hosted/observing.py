"""From a host's reports, once they are checked, to the bot's observation."""

from arena.bots import observation
from arena.bots.flags import advance_of, has_flags
from arena.bots.hosted.guest import Guest
from arena.bots.hosted.reports import Body, Contact, Pose, Projectile
from arena.bots.observation import NOBODY, Say, contacts
from arena.bots.perceiving import Moving, locate, notice
from arena.jit import compiled, length, squared_length, unit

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
