"""Perception: the only way in which a bot learns where anyone is."""

from arena.bots.common import in_view
from arena.bots.observation import NOBODY
from arena.bots.perceiving import locate, notice
from arena.jit import compiled, length
from arena.maps.segments import is_clear_again
from arena.sim.agent import Agent
from arena.sim.world import World, agents

FIRING_SECONDS = 0.5  # for how long after a shot an agent looks as if it is firing


@compiled
def perceive(world: World) -> None:
    for agent in agents(world):
        agent.enemy = agent.mate = NOBODY
    for one in agents(world):
        for other in world.agents[: one.index]:
            dx, dy = other.x - one.x, other.y - one.y
            distance = length(dx, dy)
            one_looks, other_looks = in_view(one, dx, dy, distance), in_view(other, -dx, -dy, distance)
            audible = distance <= world.rules.hearing
            clear = one.alive and other.alive and (one_looks or other_looks or audible)
            blocker = one.contacts[other.index].blocker
            clear = clear and is_clear_again(world.level.walls, one.x, one.y, other.x, other.y, blocker)
            _notice(world, one, other, distance, clear and one_looks, clear and audible)
            _notice(world, other, one, distance, clear and other_looks, clear and audible)


@compiled
def _notice(world: World, agent: Agent, other: Agent, distance: float, seen: bool, heard: bool) -> None:
    contact = agent.contacts[other.index]
    marked = contact.teammate and world.rules.teammate_markers and agent.alive and other.alive
    if notice(contact, world.time, agent.blackboard.brain.reaction, seen, heard, marked):
        locate(agent, contact, other, distance, world.time - other.fired_at < FIRING_SECONDS, world.time)
