"""Telling each bot what it may know, and taking its command."""

from numba import types

from arena.bots.controller import can_decide, decide
from arena.bots.observation import NOBODY, Say
from arena.jit import assign, compiled, entry, length, numba_type
from arena.sim import modes
from arena.sim.agent import Agent, observation_of
from arena.sim.metrics.averages import measure_averages
from arena.sim.metrics.obedience import measure_obedience
from arena.sim.phases.talk import pass_on
from arena.sim.tally import COMPANION
from arena.sim.world import World, agents


@compiled
def control(world: World) -> None:
    companion = world.agents[COMPANION]
    if companion.order.kind != Say.NOTHING and companion.alive:
        observe(world, companion)
        measure_obedience(world)
    for agent in agents(world):
        if agent.alive and can_decide(agent.blackboard):
            observe(world, agent)
            if agent.index == COMPANION:
                measure_averages(world)
            assign(agent.command, decide(observation_of(agent), agent.blackboard))
            if agent.blackboard.following != NOBODY:
                world.agents[agent.blackboard.following].followed = True
        if agent.blackboard.message.kind:
            pass_on(world, agent)


@compiled
def observe(world: World, agent: Agent) -> None:
    """Bring an observation up to date, but for what is seen and heard, which `perceive` does."""
    agent.tick, agent.time, agent.projectiles.length = world.tick, world.time, world.projectile_count
    agent.attacker_alive = agent.attacker != NOBODY and world.agents[agent.attacker].alive
    for other in agents(world):
        if agent.contacts[other.index].teammate:
            told = agent.contacts[other.index].told
            told.alive, told.z, told.following = other.alive, other.z, other.blackboard.following
            told.distance = length(other.x - agent.x, other.y - agent.y)
            told.health, told.intensity, told.hurt_at = other.health, other.intensity, other.hurt_at
    if agent.order.kind == Say.FOLLOW:
        speaker = world.agents[agent.order.speaker]
        agent.order.x, agent.order.y = speaker.x, speaker.y
    modes.brief(world.mode, world, agent)


@entry(numba_type(World)[::1], types.int64)
def observe_now(worlds: list[World], agent: int) -> None:
    observe(worlds[0], worlds[0].agents[agent])
