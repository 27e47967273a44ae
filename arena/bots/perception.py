"""How what an agent perceives, feels and is told changes its observation, in any game that hosts it."""

from typing import Protocol

from arena.bots.messages import forget_messages_about
from arena.bots.observation import ALARM_SECONDS, NEVER, NOBODY, Contact, Observation, contacts
from arena.jit import compiled

EXPECTED_SECONDS = 0.5  # an enemy that is back in view this soon takes no time to notice


class Moving(Protocol):
    x: float
    y: float
    z: float
    vx: float
    vy: float
    face_x: float
    face_y: float


@compiled
def start_afresh(me: Observation, time: float) -> None:
    """At a spawn."""
    me.dealt_at = me.hurt_at = me.attacked_at = NEVER
    me.attacker = me.enemy = me.mate = NOBODY
    for contact in contacts(me):
        forget(contact)
        contact.hidden_at = time


@compiled
def forget(contact: Contact) -> None:
    contact.seen = contact.sensed = False
    contact.seen_at = contact.sensed_at = contact.firing_at = contact.mate_hit_at = NEVER
    contact.harm_by_me = contact.harm_by_mates = 0.0


@compiled
def hear_of_death(me: Observation, dead: int) -> None:
    forget(me.contacts[dead])
    forget_messages_about(me, dead)


@compiled
def notice(contact: Contact, time: float, reaction: float, in_sight: bool, heard: bool, marked: bool) -> bool:
    """At a decision. Returns whether the other is perceived, and so must be passed to `locate`."""
    seen = in_sight
    if not in_sight:
        contact.hidden_at = time
    elif not contact.teammate and time - contact.seen_at > EXPECTED_SECONDS:
        seen = time - contact.hidden_at >= reaction
    if seen and not contact.seen:
        contact.sighted_at = time
    contact.seen, contact.sensed = seen, seen or heard or marked
    if seen or marked:
        contact.seen_at = time
    return contact.sensed


@compiled
def locate(
    me: Observation, contact: Contact, other: Moving, distance: float, firing: bool, time: float
) -> None:
    contact.x, contact.y, contact.z, contact.vx, contact.vy = other.x, other.y, other.z, other.vx, other.vy
    contact.firing, contact.firing_at = firing, time if firing else contact.firing_at
    contact.face_x, contact.face_y = other.face_x, other.face_y
    contact.distance, contact.sensed_at = distance, time
    closest = me.mate if contact.teammate else me.enemy
    if contact.seen and (closest == NOBODY or distance < me.contacts[closest].distance):
        if contact.teammate:
            me.mate = contact.index
        else:
            me.enemy = contact.index


@compiled
def feel_attack(me: Observation, attacker: int, from_x: float, from_y: float, time: float) -> None:
    if time - me.attacked_at >= ALARM_SECONDS:
        me.alarmed_at = time
    me.attacker, me.attacked_at = attacker, time
    me.attacked_from.x, me.attacked_from.y = from_x, from_y


@compiled
def hear_of_hit(me: Observation, attacker: int, victim: int, damage: float, time: float) -> None:
    """Of one on an opponent. A team is told whom its members hit and how hard, but not where."""
    contact = me.contacts[victim]
    if attacker == me.index:
        contact.harm_by_me, me.dealt_at = contact.harm_by_me + damage, time
    elif me.contacts[attacker].teammate:
        contact.harm_by_mates, contact.mate_hit_at = contact.harm_by_mates + damage, time
