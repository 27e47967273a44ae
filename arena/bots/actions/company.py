"""Actions for keeping a teammate company."""

import math

from arena.bots.actions.ranges import Distance, Seconds
from arena.bots.knowledge import closest_mate, last_seen
from arena.bots.travel import go_to, room_along
from arena.jit.decorators import compiled, subroutine
from arena.jit.maths import at_most, cross, length, unit
from arena.jit.records import rows
from arena.sim.agent import NOBODY, NOTHING, Agent, Contact
from arena.sim.world import World

TOO_CLOSE = 0.6  # of the following distance
MEMORY = 0.9  # of each site's misfit, kept from one decision to the next
FICKLE = 0.7  # it changes its guess only for a site that fits this much better
SEARCHED_WITHIN = 150.0


@subroutine
def follow(
    world: World,
    agent: Agent,
    distance: Distance = 0,
    patience: Seconds = 3,
    lead: Seconds = 0,
    aside: Distance = 0,
) -> bool:
    """Go to the teammate, or to where it last was, and keep `distance` from it.

    If the teammate follows back for `patience` seconds, lead the way instead. With `lead`, head for where it
    will be in so many seconds, and keep its pace. With `aside`, stay that far from its line of fire.
    """
    mate = last_seen(world, agent, True)
    if mate == NOBODY or agent.contacts[mate].searched or _should_lead(world, agent, mate, patience):
        return False
    contact, command = agent.contacts[mate], agent.command
    touching = 2 * world.rules.radius + 2
    x, y = _anticipate(world, contact, lead) if lead else (contact.x, contact.y)
    within = max(distance, touching) if contact.sensed else touching
    if (lead and contact.sensed and contact.distance <= within) or not go_to(
        world, agent, x, y, touching if lead else within
    ):
        if not contact.sensed:
            contact.searched = True
            return False
        command.face_x, command.face_y = unit(contact.x - agent.x, contact.y - agent.y)
        if contact.distance < TOO_CLOSE * distance:
            command.move_x, command.move_y = -command.face_x, -command.face_y
        elif lead:
            pace = max(command.face_x * contact.vx + command.face_y * contact.vy, 0.0) / world.rules.run_speed
            command.move_x, command.move_y = pace * command.face_x, pace * command.face_y
    if aside and contact.sensed:
        _clear_line_of_fire(agent, contact, aside)
    agent.mind.following, world.agents[mate].mind.followed = mate, True
    return True


@subroutine
def seek_mate(world: World, agent: Agent) -> bool:
    """Look for a teammate that it has lost, at the item site that best fits the distances that it is told."""
    mind, sites = agent.mind, rows(world.level.items)
    mate, distance = closest_mate(world, agent)
    if (
        mate == NOBODY
        or agent.contacts[mate].seen
        or not len(sites)
        or world.agents[mate].mind.following == agent.index
    ):
        return False
    fresh = world.tick - mind.sought_at > 10 * world.rules.ticks_per_decision or mind.guess == NOTHING
    best = 0
    for index in range(len(sites)):
        misfit = abs(length(sites[index].x - agent.x, sites[index].y - agent.y) - distance)
        mind.misfits[index] = misfit if fresh else MEMORY * mind.misfits[index] + (1 - MEMORY) * misfit
        best = index if mind.misfits[index] < mind.misfits[best] else best
    if fresh or mind.misfits[best] < FICKLE * mind.misfits[mind.guess] - SEARCHED_WITHIN:
        mind.guess = best
    mind.sought_at = world.tick
    if agent.contacts[mate].sensed:
        return go_to(world, agent, agent.contacts[mate].x, agent.contacts[mate].y, 0.0)
    if go_to(world, agent, sites[mind.guess].x, sites[mind.guess].y, SEARCHED_WITHIN):
        return True
    mind.misfits[mind.guess] += 10 * distance  # it is not here
    return False


@compiled
def wait(world: World, agent: Agent) -> bool:
    """Stand still."""
    return True


@compiled
def _anticipate(world: World, mate: Contact, seconds: float) -> tuple[float, float]:
    x, y = unit(mate.vx, mate.vy)
    ahead = room_along(world, mate.x, mate.y, x, y, length(mate.vx, mate.vy) * seconds)
    return mate.x + x * ahead, mate.y + y * ahead


@compiled
def _clear_line_of_fire(agent: Agent, mate: Contact, width: float) -> None:
    dx, dy, command = agent.x - mate.x, agent.y - mate.y, agent.command
    across = cross(mate.face_x, mate.face_y, dx, dy)
    if mate.face_x * dx + mate.face_y * dy > 0 and abs(across) < width:
        push = math.copysign(2 * (1 - abs(across) / width), across)
        command.move_x, command.move_y = at_most(
            command.move_x - mate.face_y * push, command.move_y + mate.face_x * push, 1.0
        )


@compiled
def _should_lead(world: World, agent: Agent, mate: int, patience: float) -> bool:
    mind, ahead = agent.mind, mate
    for _ in range(world.agent_count):  # a ring of three would stand about just as a pair would
        if ahead != NOBODY and ahead != agent.index:
            ahead = world.agents[ahead].mind.following
    if ahead != agent.index:
        mind.followed_back_since = world.time
        return False
    return world.time - mind.followed_back_since >= patience
