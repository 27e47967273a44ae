"""Actions that find a place to be, relative to the teammate."""

import math

from arena.bots.actions.ranges import Distance, Seconds
from arena.bots.knowledge import last_seen
from arena.bots.travel import go_to, room_along
from arena.jit.decorators import compiled, subroutine
from arena.jit.maths import cos, cross, length, rotate, sin, unit
from arena.jit.rng import uniform
from arena.maps.segments import is_clear
from arena.sim.agent import NOBODY, Agent, Contact
from arena.sim.world import World

ARRIVED = 40.0
HIDING_PLACES = 12
WALKING_SPEED = 100.0
BARELY_CLEAR, WELL_CLEAR = 1.5, 4.5  # radii from the teammate's line; it will veer a little too
RETHINK_SECONDS = 1.0


@subroutine
def give_way(world: World, agent: Agent, within: Distance = 400) -> bool:
    """Stand aside for a teammate that is coming toward it, or keep ahead where there is no room to."""
    mate = _present_mate(world, agent)
    if mate == NOBODY:
        return False
    contact, command, radius = agent.contacts[mate], agent.command, world.rules.radius
    x, y = unit(contact.vx, contact.vy)
    dx, dy = agent.x - contact.x, agent.y - contact.y
    aside = cross(x, y, dx, dy)
    coming = length(contact.vx, contact.vy) > WALKING_SPEED and x * dx + y * dy > 0
    if not (coming and contact.distance < within and abs(aside) < WELL_CLEAR * radius):
        return False
    right = min(room_along(world, agent.x, agent.y, -y, x, within) + aside, WELL_CLEAR * radius)
    left = min(room_along(world, agent.x, agent.y, y, -x, within) - aside, WELL_CLEAR * radius)
    side = 1.0 if right > left or (right == left and aside >= 0) else -1.0
    command.move_x, command.move_y = (
        (-y * side, x * side) if max(right, left) > BARELY_CLEAR * radius else (x, y)
    )
    command.face_x, command.face_y = -dx, -dy
    return True


@subroutine
def flank(world: World, agent: Agent, distance: Distance = 200) -> bool:
    """Go to the teammate's left or right, and look the way that it does."""
    mate = _present_mate(world, agent)
    if mate == NOBODY:
        return False
    contact = agent.contacts[mate]
    side = math.copysign(1.0, cross(contact.face_x, contact.face_y, agent.x - contact.x, agent.y - contact.y))
    x, y = -contact.face_y * side, contact.face_x * side
    room = room_along(world, contact.x, contact.y, x, y, distance)
    if room < distance / 2:
        x, y = -x, -y
        room = room_along(world, contact.x, contact.y, x, y, distance)
    if room < distance / 2:  # in a passage, there is only behind
        x, y = -contact.face_x, -contact.face_y
        room = room_along(world, contact.x, contact.y, x, y, distance)
    if (
        not go_to(world, agent, contact.x + x * room, contact.y + y * room, ARRIVED)
        or contact.distance < 2 * distance
    ):
        agent.command.face_x, agent.command.face_y = contact.face_x, contact.face_y
    return True


@subroutine
def hide(world: World, agent: Agent, within: Distance = 400) -> bool:
    """Go to the closest place near the teammate that the last enemy seen cannot see, and wait there."""
    mate, enemy = last_seen(world, agent, True), last_seen(world, agent, False)
    if enemy == NOBODY:
        return False
    threat, walls = agent.contacts[enemy], world.level.walls
    x, y = (agent.x, agent.y) if mate == NOBODY else (agent.contacts[mate].x, agent.contacts[mate].y)
    if length(x - agent.x, y - agent.y) <= within and not is_clear(
        walls, threat.x, threat.y, agent.x, agent.y
    ):
        return True
    best_x, best_y, least = 0.0, 0.0, math.inf
    for place in range(HIDING_PLACES):
        dx, dy = cos(math.tau * place / HIDING_PLACES), sin(math.tau * place / HIDING_PLACES)
        room = room_along(world, x, y, dx, dy, within - ARRIVED)
        spot_x, spot_y = x + dx * room, y + dy * room
        walk = length(spot_x - agent.x, spot_y - agent.y)
        if walk < least and not is_clear(walls, threat.x, threat.y, spot_x, spot_y):
            best_x, best_y, least = spot_x, spot_y, walk
    return least < math.inf and go_to(world, agent, best_x, best_y, 1.0)


@subroutine
def roam(world: World, agent: Agent, within: Distance = 300, every: Seconds = 7.5) -> bool:
    """Go to a random place in sight of the teammate, and to another after about `every` seconds."""
    mate, mind = _present_mate(world, agent), agent.mind
    if mate == NOBODY:
        return False
    contact = agent.contacts[mate]
    if world.time >= mind.spot_until or length(mind.spot.x - contact.x, mind.spot.y - contact.y) > within:
        _pick_spot(world, agent, contact, within, 0.0)
        mind.spot_until = world.time + every * uniform(mind.rng, 2 / 3, 4 / 3)
    go_to(world, agent, mind.spot.x, mind.spot.y, ARRIVED)
    return True


@subroutine
def explore(world: World, agent: Agent, within: Distance = 800) -> bool:
    """Run to one open place after another ahead of the teammate, so as to meet enemies first."""
    mate, mind = last_seen(world, agent, True), agent.mind
    if mate == NOBODY or agent.contacts[mate].searched:
        return False
    if world.time >= mind.spot_until:
        _pick_spot(world, agent, agent.contacts[mate], within, 1.0)
        mind.spot_until = world.time + RETHINK_SECONDS
    agent.contacts[mate].searched = (
        not agent.contacts[mate].sensed and length(mind.spot.x - agent.x, mind.spot.y - agent.y) < 3 * ARRIVED
    )
    go_to(world, agent, mind.spot.x, mind.spot.y, ARRIVED)
    return True


@subroutine
def _pick_spot(world: World, agent: Agent, mate: Contact, within: float, forward: float) -> None:
    """The roomiest of a few random directions from the teammate. With `forward` at 1, it is a way ahead."""
    best, mind = -1.0, agent.mind
    for _ in range(6):
        angle = uniform(mind.rng, -math.pi, math.pi) * (1 - 0.75 * forward)
        dx, dy = rotate(mate.face_x, mate.face_y, cos(angle), sin(angle))
        room = room_along(world, mate.x, mate.y, dx, dy, within * uniform(mind.rng, 0.5, 1.0))
        if room > best:
            best, mind.spot.x, mind.spot.y = room, mate.x + dx * room, mate.y + dy * room


@compiled
def _present_mate(world: World, agent: Agent) -> int:
    mate = last_seen(world, agent, True)
    return mate if mate != NOBODY and agent.contacts[mate].sensed else NOBODY
