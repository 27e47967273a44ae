"""Actions for keeping a teammate company."""

import math

from arena.bots.actions.ranges import Distance, Seconds
from arena.bots.blackboard import Blackboard, state_purpose
from arena.bots.knowledge import closest_mate, has_searched, last_seen
from arena.bots.observation import NOBODY, NOTHING, Contact, Observation
from arena.bots.purposes import Purpose
from arena.bots.travel import go_to, go_to_agent, room_along
from arena.jit import at_most, compiled, cross, length, rows, subroutine, unit

TOO_CLOSE = 0.6  # of the following distance
MEMORY = 0.9  # of each site's misfit, kept from one decision to the next
FICKLE = 0.7  # it changes its guess only for a site that fits this much better
SEARCHED_WITHIN = 150.0


@subroutine
def follow(
    me: Observation,
    board: Blackboard,
    distance: Distance = 0,
    patience: Seconds = 3,
    lead: Seconds = 0,
    aside: Distance = 0,
) -> bool:
    """Go to the teammate, or to where it last was, and keep `distance` from it.

    If the teammate follows back for `patience` seconds, lead the way instead. With `lead`, head for where it
    will be in so many seconds, and keep its pace. With `aside`, stay that far from its line of fire.
    """
    mate = last_seen(me, True)
    if mate == NOBODY or has_searched(board, me.contacts[mate]) or _should_lead(me, board, mate, patience):
        return False
    contact, command = me.contacts[mate], board.command
    touching = 2 * me.rules.radius + 2
    x, y = _anticipate(me, contact, lead) if lead else (contact.x, contact.y)
    within = max(distance, touching) if contact.sensed else touching
    purpose = Purpose.AHEAD if x != contact.x or y != contact.y else Purpose.AGENT
    purpose = purpose if contact.sensed else Purpose.LAST_PLACE
    if (lead and contact.sensed and contact.distance <= within) or not go_to(
        me, board, x, y, touching if lead else within, purpose, mate
    ):
        if not contact.sensed:
            board.searched_at[mate] = me.time
            return False
        state_purpose(board, Purpose.FOOTWORK, mate)
        command.face_x, command.face_y = unit(contact.x - me.x, contact.y - me.y)
        if contact.distance < TOO_CLOSE * distance:
            command.move_x, command.move_y = -command.face_x, -command.face_y
        elif lead:
            pace = max(command.face_x * contact.vx + command.face_y * contact.vy, 0.0) / me.rules.run_speed
            command.move_x, command.move_y = pace * command.face_x, pace * command.face_y
    if aside and contact.sensed:
        _clear_line_of_fire(me, board, contact, aside)
    board.following = mate
    return True


@subroutine
def seek_mate(me: Observation, board: Blackboard) -> bool:
    """Look for a teammate that it has lost, at the item site that best fits the distances that it is told."""
    sites = rows(me.level.items)
    mate, distance = closest_mate(me)
    if (
        mate == NOBODY
        or me.contacts[mate].seen
        or not len(sites)
        or me.contacts[mate].told.following == me.index
    ):
        return False
    fresh = me.tick - board.sought_at > 10 * me.rules.ticks_per_decision or board.guess == NOTHING
    best = 0
    for index in range(len(sites)):
        misfit = abs(length(sites[index].x - me.x, sites[index].y - me.y) - distance)
        board.misfits[index] = misfit if fresh else MEMORY * board.misfits[index] + (1 - MEMORY) * misfit
        best = index if board.misfits[index] < board.misfits[best] else best
    if fresh or board.misfits[best] < FICKLE * board.misfits[board.guess] - SEARCHED_WITHIN:
        board.guess = best
    board.sought_at = me.tick
    if me.contacts[mate].sensed:
        return go_to_agent(me, board, me.contacts[mate], 0.0)
    if go_to(me, board, sites[board.guess].x, sites[board.guess].y, SEARCHED_WITHIN, Purpose.SEARCH, mate):
        return True
    board.misfits[board.guess] += 10 * distance  # it is not here
    return False


@compiled
def wait(me: Observation, board: Blackboard) -> bool:
    """Stand still."""
    return True


@compiled
def _anticipate(me: Observation, mate: Contact, seconds: float) -> tuple[float, float]:
    x, y = unit(mate.vx, mate.vy)
    ahead = room_along(me, mate.x, mate.y, x, y, length(mate.vx, mate.vy) * seconds)
    return mate.x + x * ahead, mate.y + y * ahead


@compiled
def _clear_line_of_fire(me: Observation, board: Blackboard, mate: Contact, width: float) -> None:
    dx, dy, command = me.x - mate.x, me.y - mate.y, board.command
    across = cross(mate.face_x, mate.face_y, dx, dy)
    if mate.face_x * dx + mate.face_y * dy > 0 and abs(across) < width:
        push = math.copysign(2 * (1 - abs(across) / width), across)
        command.move_x, command.move_y = at_most(
            command.move_x - mate.face_y * push, command.move_y + mate.face_x * push, 1.0
        )


@compiled
def _should_lead(me: Observation, board: Blackboard, mate: int, patience: float) -> bool:
    ahead = mate
    for _ in range(me.agent_count):  # a ring of three would stand about just as a pair would
        if ahead != NOBODY and ahead != me.index:
            ahead = me.contacts[ahead].told.following
    if ahead != me.index:
        board.followed_back_since = me.time
        return False
    return me.time - board.followed_back_since >= patience
