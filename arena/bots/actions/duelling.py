"""The small steps of a fight with one chosen target, for bots that weigh them against each other."""

from arena.bots.actions.ranges import Distance
from arena.bots.blackboard import Blackboard
from arena.bots.common import can_fire, can_reload
from arena.bots.knowledge import target_of
from arena.bots.observation import NOBODY, Observation, contacts
from arena.bots.travel import go_to_agent
from arena.jit import compiled


@compiled
def set_target(me: Observation, board: Blackboard, within: Distance = 1500) -> bool:
    """Make the closest enemy that it sees or hears its target. It cannot act if that changes nothing."""
    closest, least = NOBODY, within
    for contact in contacts(me):
        if not contact.teammate and contact.sensed and contact.distance <= least:
            closest, least = contact.index, contact.distance
    if closest == NOBODY or closest == target_of(me, board):
        return False
    board.target = closest
    board.command.face_x = me.contacts[closest].x - me.x
    board.command.face_y = me.contacts[closest].y - me.y
    return True


@compiled
def approach(me: Observation, board: Blackboard) -> bool:
    """Go to its target, or to where that last was, without attacking."""
    target = target_of(me, board)
    return target != NOBODY and go_to_agent(me, board, me.contacts[target], 0.7 * me.rules.melee.reach)


@compiled
def shoot(me: Observation, board: Blackboard) -> bool:
    """Stand and fire at its target. It cannot act without a line of fire, ammunition and energy."""
    if not (can_fire(me, board.command.weapon) and _face_target(me, board)):
        return False
    board.command.fire = board.command.target != NOBODY
    return True


@compiled
def melee(me: Observation, board: Blackboard) -> bool:
    """Strike its target. It cannot act unless that is within reach."""
    target = target_of(me, board)
    if target == NOBODY or me.contacts[target].distance > me.rules.melee.reach:
        return False
    board.command.melee = _face_target(me, board)
    return board.command.melee


@compiled
def reload(me: Observation, board: Blackboard) -> bool:
    """Change the magazine now. Without this, a bot reloads when it is empty, and in a lull."""
    if not can_reload(me, me.weapon):
        return False
    board.command.reload, board.command.weapon = True, me.weapon
    return True


@compiled
def _face_target(me: Observation, board: Blackboard) -> bool:
    """One that is only heard must be turned to, before the engine may aim at it."""
    target = target_of(me, board)
    if target == NOBODY or not me.contacts[target].sensed:
        return False
    contact, command = me.contacts[target], board.command
    command.face_x, command.face_y = contact.x - me.x, contact.y - me.y
    command.target = target if contact.seen else NOBODY
    return True
