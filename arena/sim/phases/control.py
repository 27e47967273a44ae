"""Telling each bot what it may know, and taking its command."""

from numba import types

from arena.bots.controller import can_decide, decide
from arena.bots.observation import NOBODY, Body
from arena.jit.decorators import compiled, entry, subroutine
from arena.jit.maths import length
from arena.jit.records import numba_type
from arena.sim import modes
from arena.sim.agent import Agent
from arena.sim.world import World, agents


@subroutine
def control(world: World) -> None:
    for agent in agents(world):
        if agent.alive and can_decide(agent.blackboard):
            observe(world, agent)
            agent.command = decide(agent.observation, agent.blackboard)
            if agent.blackboard.following != NOBODY:
                world.agents[agent.blackboard.following].observation.followed = True


@compiled
def observe(world: World, agent: Agent) -> None:
    """Bring an observation up to date, but for what is seen and heard, which `perceive` does."""
    me = agent.observation
    me.tick, me.time, me.projectiles.length = world.tick, world.time, world.projectile_count
    me.attacker_alive = agent.attacker != NOBODY and world.agents[agent.attacker].alive
    _feel(me, agent)
    for other in agents(world):
        if me.contacts[other.index].teammate:
            told = me.contacts[other.index].told
            told.alive, told.distance, told.z = other.alive, length(other.x - me.x, other.y - me.y), other.z
            told.health, told.intensity, told.hurt_at = other.health, other.intensity, other.hurt_at
            told.following = other.blackboard.following
    modes.brief(world.mode, world, agent)


@compiled
def _feel(me: Body, body: Body) -> None:
    me.view_cosine, me.full_health = body.view_cosine, body.full_health
    me.x, me.y, me.z, me.vx, me.vy = body.x, body.y, body.z, body.vx, body.vy
    me.face_x, me.face_y = body.face_x, body.face_y
    me.touching_wall, me.touching = body.touching_wall, body.touching
    me.health, me.armour, me.intensity = body.health, body.armour, body.intensity
    me.weapon, me.energy, me.drained = body.weapon, body.energy, body.drained
    for slot in range(len(body.ammo)):
        me.owns[slot], me.ammo[slot] = body.owns[slot], body.ammo[slot]
    me.dealt_at, me.hurt_at, me.alarmed_at = body.dealt_at, body.hurt_at, body.alarmed_at
    me.attacker, me.attacked_at, me.attacked_from = body.attacker, body.attacked_at, body.attacked_from


@entry(numba_type(World)[::1], types.int64)
def observe_now(worlds: list[World], agent: int) -> None:
    observe(worlds[0], worlds[0].agents[agent])
