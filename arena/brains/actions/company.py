"""Actions for keeping a teammate company."""

from arena.brains.actions.ranges import Distance, Seconds
from arena.brains.knowledge import last_seen
from arena.brains.travel import go_to
from arena.compiled.jit import compiled
from arena.compiled.maths import unit
from arena.state.agent import NOBODY, Agent
from arena.state.world import World

TOO_CLOSE = 0.6  # of the following distance


@compiled
def follow(world: World, agent: Agent, distance: Distance = 0, patience: Seconds = 3) -> bool:
    """Go to the teammate, or to where it last was, and keep `distance` from it.

    If the teammate follows back for `patience` seconds, lead the way instead.
    """
    mate = last_seen(world, agent, True)
    if mate == NOBODY or agent.contacts[mate].searched or _should_lead(world, agent, mate, patience):
        return False
    contact, command = agent.contacts[mate], agent.command
    touching = 2 * world.rules.radius + 2
    if not go_to(world, agent, contact.x, contact.y, max(distance, touching) if contact.sensed else touching):
        if not contact.sensed:
            contact.searched = True
            return False
        command.face_x, command.face_y = unit(contact.x - agent.x, contact.y - agent.y)
        if contact.distance < TOO_CLOSE * distance:
            command.move_x, command.move_y = -command.face_x, -command.face_y
    agent.mind.following = mate
    return True


@compiled
def wait(world: World, agent: Agent) -> bool:
    """Stand still."""
    return True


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
