"""The small steps of a fight with one chosen target, for bots that weigh them against each other."""

from arena.bots.actions.ranges import Distance
from arena.bots.knowledge import target_of
from arena.bots.travel import go_to
from arena.jit.decorators import compiled
from arena.sim.agent import NOBODY, Agent
from arena.sim.phases.weapons import can_fire
from arena.sim.world import World, agents


@compiled
def set_target(world: World, agent: Agent, within: Distance = 1500) -> bool:
    """Make the closest enemy that it sees or hears its target. It cannot act if that changes nothing."""
    closest, least = NOBODY, within
    for other in agents(world):
        contact = agent.contacts[other.index]
        if other.team != agent.team and contact.sensed and contact.distance <= least:
            closest, least = other.index, contact.distance
    if closest == NOBODY or closest == target_of(world, agent):
        return False
    agent.mind.target = closest
    agent.command.face_x = agent.contacts[closest].x - agent.x
    agent.command.face_y = agent.contacts[closest].y - agent.y
    return True


@compiled
def approach(world: World, agent: Agent) -> bool:
    """Go to its target, or to where that last was, without attacking."""
    target = target_of(world, agent)
    if target == NOBODY:
        return False
    contact = agent.contacts[target]
    return go_to(world, agent, contact.x, contact.y, 0.7 * world.rules.melee.reach)


@compiled
def shoot(world: World, agent: Agent) -> bool:
    """Stand and fire at its target. It cannot act without a line of fire, ammunition and energy."""
    if not (can_fire(agent, agent.command.weapon) and _face_target(world, agent)):
        return False
    agent.command.fire = agent.command.target != NOBODY
    return True


@compiled
def melee(world: World, agent: Agent) -> bool:
    """Strike its target. It cannot act unless that is within reach."""
    target = target_of(world, agent)
    if target == NOBODY or agent.contacts[target].distance > world.rules.melee.reach:
        return False
    agent.command.melee = _face_target(world, agent)
    return agent.command.melee


@compiled
def _face_target(world: World, agent: Agent) -> bool:
    """One that is only heard must be turned to, before the engine may aim at it."""
    target = target_of(world, agent)
    if target == NOBODY or not agent.contacts[target].sensed:
        return False
    contact, command = agent.contacts[target], agent.command
    command.face_x, command.face_y = contact.x - agent.x, contact.y - agent.y
    command.target = target if contact.seen else NOBODY
    return True
