"""Actions for keeping a teammate company, and for finding a place relative to it."""

import math

from arena.bots.actions.declarations import Actions, Distance, Seconds
from arena.bots.blackboard import Blackboard, Purpose, add_move, state_purpose
from arena.bots.knowledge import has_searched, known_mate, last_enemy, living_mate, present_mate
from arena.bots.observation import NOBODY, NOTHING, Contact, Observation
from arena.bots.terrain import FAR, is_in_line, is_within_walk, room_along, walking_distance
from arena.bots.traffic import ARMS_LENGTH
from arena.bots.travel import go_to, go_to_agent
from arena.jit import (
    compiled,
    cos,
    cross,
    direction_to,
    distance_to,
    length,
    rotate,
    rows,
    sin,
    subroutine,
    uniform,
    unit,
)

TOO_CLOSE = 0.6  # of the following distance
MEMORY_SECONDS = 1.0  # over which each site's misfit is averaged
FICKLE = 0.7  # it changes its guess only for a site that fits this much better
SEARCHED_WITHIN = 150.0
ARRIVED = 40.0
HIDING_PLACES = 12
WALKING_SPEED = 100.0
BARELY_CLEAR, WELL_CLEAR = 1.5, 4.5  # radii from the teammate's line; it will veer a little too
RETHINK_SECONDS = 1.0
DEFERENCE_SECONDS = 0.5  # so that of two that follow each other, the player is the one to lead
_NO_MATE = "it has not seen its mate, or that one is out of sight and earshot"

COMPANY = Actions()


@COMPANY.action(unless="it knows of no teammate to go to, or is being followed and leads", large=True)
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
    mate = known_mate(me, board)
    if mate == NOBODY or has_searched(board, me.contacts[mate]) or _should_lead(me, board, mate, patience):
        return False
    contact, command = me.contacts[mate], board.command
    touching = (ARMS_LENGTH + 0.6) * me.rules.radius if board.brain.manners else 2 * me.rules.radius + 2
    x, y = _anticipate(me, contact, lead) if lead else (contact.x, contact.y)
    within = max(distance, touching) if contact.sensed else touching
    purpose = Purpose.AHEAD if x != contact.x or y != contact.y else Purpose.AGENT
    purpose = purpose if contact.sensed else Purpose.LAST_PLACE
    abreast = lead != 0 and contact.sensed and contact.distance <= within
    abreast = abreast and (not me.rules.teammate_markers or is_in_line(me, me.x, me.y, contact.x, contact.y))
    if abreast or not go_to(me, board, x, y, touching if lead else within, purpose, mate):
        if not contact.sensed:
            board.searched_at[mate] = me.time
            return False
        state_purpose(board, Purpose.FOOTWORK, mate)
        command.face_x, command.face_y = direction_to(me, contact)
        if contact.distance < TOO_CLOSE * distance:
            command.move_x, command.move_y = -command.face_x, -command.face_y
        elif lead:
            pace = max(command.face_x * contact.vx + command.face_y * contact.vy, 0.0) / me.rules.run_speed
            command.move_x, command.move_y = pace * command.face_x, pace * command.face_y
    if aside and contact.sensed:
        _clear_line_of_fire(me, board, contact, aside)
    board.following = mate
    return True


@COMPANY.action(
    unless="it has no lost teammate, is followed by it, or has no place to look that it can go to",
    large=True,
)
def seek_mate(me: Observation, board: Blackboard) -> bool:
    """Look for a teammate that it has lost, at the item site that best fits the distances that it is told."""
    sites, mate = rows(me.level.items), living_mate(me, board)
    if mate == NOBODY or not len(sites):
        return False
    if me.contacts[mate].seen or me.contacts[mate].told.following == me.index:
        return False
    distance = me.contacts[mate].told.distance
    if board.choosing or board.guess == NOTHING:  # a host's new item voids the guess
        _guess_site(me, board, distance)
    if me.contacts[mate].sensed:
        return go_to_agent(me, board, me.contacts[mate], 0.0)
    if go_to(me, board, sites[board.guess].x, sites[board.guess].y, SEARCHED_WITHIN, Purpose.SEARCH, mate):
        return True
    board.misfits[board.guess] += 10 * distance  # it is not here
    return False


@COMPANY.action(unless="it has noticed no teammate close by that is coming straight at it", large=True)
def give_way(me: Observation, board: Blackboard, within: Distance = 400) -> bool:
    """Stand aside for a teammate that is coming toward it, or keep ahead where there is no room to."""
    mate = present_mate(me, board)
    if mate == NOBODY:
        return False
    contact, command, radius = me.contacts[mate], board.command, me.rules.radius
    x, y = unit(contact.vx, contact.vy)
    dx, dy = me.x - contact.x, me.y - contact.y
    aside = cross(x, y, dx, dy)
    coming = length(contact.vx, contact.vy) > WALKING_SPEED and x * dx + y * dy > 0
    if not (coming and contact.distance < within and abs(aside) < WELL_CLEAR * radius):
        return False
    right = min(room_along(me, me.x, me.y, -y, x, within) + aside, WELL_CLEAR * radius)
    left = min(room_along(me, me.x, me.y, y, -x, within) - aside, WELL_CLEAR * radius)
    side = 1.0 if right > left or (right == left and aside >= 0) else -1.0
    has_room = max(right, left) > BARELY_CLEAR * radius
    command.move_x, command.move_y = (-y * side, x * side) if has_room else (x, y)
    command.face_x, command.face_y = -dx, -dy
    state_purpose(board, Purpose.ASIDE, mate)
    return True


@COMPANY.action(unless=_NO_MATE, large=True)
def flank(me: Observation, board: Blackboard, distance: Distance = 200) -> bool:
    """Go to the teammate's left or right, and look the way that it does."""
    mate = present_mate(me, board)
    if mate == NOBODY:
        return False
    contact = me.contacts[mate]
    side = math.copysign(1.0, cross(contact.face_x, contact.face_y, me.x - contact.x, me.y - contact.y))
    x, y = -contact.face_y * side, contact.face_x * side
    room = room_along(me, contact.x, contact.y, x, y, distance)
    if room < distance / 2:
        x, y = -x, -y
        room = room_along(me, contact.x, contact.y, x, y, distance)
    if room < distance / 2:  # in a passage, there is only behind
        x, y = -contact.face_x, -contact.face_y
        room = room_along(me, contact.x, contact.y, x, y, distance)
    moves = go_to(me, board, contact.x + x * room, contact.y + y * room, ARRIVED, Purpose.NEAR, mate)
    if not moves or contact.distance < 2 * distance:
        board.command.face_x, board.command.face_y = contact.face_x, contact.face_y
    return True


@COMPANY.action(unless="it remembers no living enemy, or finds no cover to go to", large=True)
def hide(me: Observation, board: Blackboard, within: Distance = 400) -> bool:
    """Go to the closest place near the teammate that the last enemy seen cannot see, and wait there."""
    mate, enemy = known_mate(me, board), last_enemy(me, board)
    if enemy == NOBODY:
        return False
    threat = me.contacts[enemy]
    x, y = (me.x, me.y) if mate == NOBODY else (me.contacts[mate].x, me.contacts[mate].y)
    if not is_in_line(me, threat.x, threat.y, me.x, me.y) and is_within_walk(me, board, x, y, within):
        return True
    best_x, best_y, least = 0.0, 0.0, FAR
    for place in range(HIDING_PLACES):
        dx, dy = cos(math.tau * place / HIDING_PLACES), sin(math.tau * place / HIDING_PLACES)
        room = room_along(me, x, y, dx, dy, within - ARRIVED)
        spot_x, spot_y = x + dx * room, y + dy * room
        closer = length(spot_x - me.x, spot_y - me.y) < least
        hidden = closer and not is_in_line(me, threat.x, threat.y, spot_x, spot_y)
        walk = walking_distance(me, board, spot_x, spot_y) if hidden else FAR
        if walk < least:
            best_x, best_y, least = spot_x, spot_y, walk
    return least < FAR and go_to(me, board, best_x, best_y, 1.0, Purpose.COVER, enemy)


@COMPANY.action(unless=_NO_MATE, large=True)
def roam(me: Observation, board: Blackboard, within: Distance = 300, every: Seconds = 7.5) -> bool:
    """Go to a random place in sight of the teammate, and to another after about `every` seconds."""
    mate = present_mate(me, board)
    if mate == NOBODY:
        return False
    contact = me.contacts[mate]
    if me.time >= board.spot_until or distance_to(contact, board.spot) > within:
        _pick_spot(me, board, contact, within, 0.0)
        board.spot_until = me.time + every * uniform(board.rng, 2 / 3, 4 / 3)
    go_to(me, board, board.spot.x, board.spot.y, ARRIVED, Purpose.NEAR, mate)
    return True


@COMPANY.action(unless="it knows of no teammate to go ahead of", large=True)
def explore(me: Observation, board: Blackboard, within: Distance = 800) -> bool:
    """Run to one open place after another ahead of the teammate, so as to meet enemies first."""
    mate = known_mate(me, board)
    if mate == NOBODY or has_searched(board, me.contacts[mate]):
        return False
    if me.time >= board.spot_until:
        _pick_spot(me, board, me.contacts[mate], within, 1.0)
        board.spot_until = me.time + RETHINK_SECONDS
    if not me.contacts[mate].sensed and distance_to(me, board.spot) < 3 * ARRIVED:
        board.searched_at[mate] = me.time
    go_to(me, board, board.spot.x, board.spot.y, ARRIVED, Purpose.SCOUT, mate)
    return True


@compiled
def _guess_site(me: Observation, board: Blackboard, distance: float) -> None:
    sites, best = rows(me.level.items), 0
    seconds = (me.tick - board.sought_at) * me.tick_seconds
    fresh = seconds > MEMORY_SECONDS or board.guess == NOTHING
    share = 1.0 if fresh else seconds / MEMORY_SECONDS
    for index in range(len(sites)):
        board.misfits[index] += share * (abs(distance_to(me, sites[index]) - distance) - board.misfits[index])
        best = index if board.misfits[index] < board.misfits[best] else best
    if fresh or board.misfits[best] < FICKLE * board.misfits[board.guess] - SEARCHED_WITHIN:
        board.guess = best
    board.sought_at = me.tick


@compiled
def _anticipate(me: Observation, mate: Contact, seconds: float) -> tuple[float, float]:
    x, y = unit(mate.vx, mate.vy)
    ahead = room_along(me, mate.x, mate.y, x, y, length(mate.vx, mate.vy) * seconds)
    return mate.x + x * ahead, mate.y + y * ahead


@compiled
def _clear_line_of_fire(me: Observation, board: Blackboard, mate: Contact, width: float) -> None:
    dx, dy = me.x - mate.x, me.y - mate.y
    across = cross(mate.face_x, mate.face_y, dx, dy)
    if mate.face_x * dx + mate.face_y * dy > 0 and abs(across) < width:
        push = math.copysign(2 * (1 - abs(across) / width), across)
        add_move(board.command, -mate.face_y * push, mate.face_x * push)


@compiled
def _should_lead(me: Observation, board: Blackboard, mate: int, patience: float) -> bool:
    ahead = mate
    for _ in range(me.agent_count):  # a ring of three would stand about just as a pair would
        if ahead != NOBODY and ahead != me.index:
            ahead = me.contacts[ahead].told.following
    if ahead != me.index:
        board.followed_back_since = me.time
        return False
    return me.time - board.followed_back_since >= patience + DEFERENCE_SECONDS * (mate == me.player)


@subroutine
def _pick_spot(me: Observation, board: Blackboard, mate: Contact, within: float, forward: float) -> None:
    """The roomiest of a few random directions from the teammate. With `forward` at 1, it is a way ahead."""
    best = -1.0
    for _ in range(6):
        angle = uniform(board.rng, -math.pi, math.pi) * (1 - 0.75 * forward)
        dx, dy = rotate(mate.face_x, mate.face_y, cos(angle), sin(angle))
        room = room_along(me, mate.x, mate.y, dx, dy, within * uniform(board.rng, 0.5, 1.0))
        if room > best:
            best, board.spot.x, board.spot.y = room, mate.x + dx * room, mate.y + dy * room
