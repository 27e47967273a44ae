"""Damage, healing, death, and coming back."""

import math

from arena.bots.blackboard import stand_by
from arena.bots.controller import begin_life, feel_attack, hear_of_death, hear_of_hit, start_afresh
from arena.bots.observation import NEVER, NOBODY
from arena.bots.shared_rules import full_magazine
from arena.jit import compiled, cos, distance_to, sin, subroutine, uniform
from arena.sim import modes
from arena.sim.phases.movement import LONGEST_STEP, nudge, remember_pose
from arena.sim.world import HISTORY, Agent, Happening, World, agents, report

_TRIES_TO_MAKE_ROOM = 40


@subroutine
def hurt(world: World, victim: Agent, attacker: Agent, damage: float, from_x: float, from_y: float) -> None:
    opposed, own = victim.team != attacker.team, victim.index == attacker.index
    if victim.health <= 0 or damage <= 0 or not (opposed or own or world.rules.friendly_fire):
        return
    damage *= attacker.command.firepower
    absorbed = min(damage * victim.armour_absorbs, victim.armour)
    wound = min(damage - absorbed, victim.health)
    victim.armour -= absorbed
    victim.health -= wound
    note_hurt(world, victim, attacker, wound + absorbed, from_x, from_y)


@compiled
def note_hurt(
    world: World, victim: Agent, attacker: Agent, lost: float, from_x: float, from_y: float
) -> None:
    """All that follows from a loss of health and armour, short of a death."""
    victim.hurt_at, victim.killer = world.time, attacker.index
    if victim.team != attacker.team:
        feel_attack(victim, attacker.index, from_x, from_y, world.time)
        for agent in agents(world):
            hear_of_hit(agent, attacker.index, victim.index, lost, world.time)
        world.tally.agents[attacker.index].damage_dealt += lost
        world.tally.agents[victim.index].damage_taken += lost
    report(world, Happening.DAMAGE.value, attacker.index, victim.index, victim.x, victim.y, lost)


@compiled
def settle_deaths(world: World) -> None:
    """Agents die only after everyone has fired, so that their order gives none of them an edge."""
    for victim in agents(world):
        if not victim.alive or victim.health > 0:
            continue
        killer = world.agents[victim.killer]
        victim.alive = False
        victim.respawn_at = world.time + world.rules.respawn_seconds if world.rules.respawn else math.inf
        world.tally.agents[victim.index].deaths += 1
        world.tally.agents[killer.index].kills += killer.team != victim.team
        modes.score(world.mode, world, killer, victim)
        report(world, Happening.DEATH.value, killer.index, victim.index, victim.x, victim.y, 0.0)
        for other in agents(world):  # a death is announced to all
            hear_of_death(other, victim.index, killer.index)
            if other.command.target == victim.index:
                other.command.target, other.command.fire = NOBODY, False


@compiled
def regenerate(world: World) -> None:
    rules = world.rules.regeneration
    if not rules.per_second:
        return
    for agent in agents(world):
        most = rules.up_to * agent.full_health
        if agent.alive and agent.health < most and world.time - agent.hurt_at >= rules.after_seconds:
            agent.health = min(agent.health + rules.per_second * world.tick_seconds, most)


@compiled
def respawn(world: World) -> None:
    for agent in agents(world):
        if not agent.alive and world.time >= agent.respawn_at:
            spawn = modes.spawn(world.mode, world, agent)
            revive(world, agent, spawn.x, spawn.y)


@subroutine
def revive(world: World, agent: Agent, x: float, y: float) -> None:
    agent.x, agent.y, world.apart_until = x, y, 0
    agent.z = agent.vx = agent.vy = agent.vz = 0.0
    _make_room(world, agent)
    heading = uniform(world.rng, -math.pi, math.pi)
    agent.face_x, agent.face_y = cos(heading), sin(heading)
    agent.alive, agent.health, agent.armour = True, agent.full_health, 0.0
    agent.energy, agent.drained = 1.0, False
    agent.touching_wall, agent.touching = False, 0
    for weapon in range(world.weapon_count):
        agent.owns[weapon] = (agent.loadout >> weapon) & 1
        agent.ammo[weapon] = agent.owns[weapon] * world.weapons[weapon].ammo_start
        agent.magazine[weapon] = full_magazine(agent, weapon)
    agent.weapon, agent.reload, agent.reloading, agent.burst = agent.first_weapon, 0.0, 0.0, 0
    agent.fired_at = NEVER
    start_afresh(agent, world.time)
    for tick in range(HISTORY):
        remember_pose(agent, tick)
    for other in range(world.agent_count):
        wound = agent.wounds[other]
        wound.damage, wound.at, wound.shot_at = 0.0, NEVER, NEVER
    stand_by(agent.command, agent.weapon)
    begin_life(agent.blackboard, world.time)


@compiled
def _make_room(world: World, agent: Agent) -> None:
    """Edge away from whoever already stands on the spawn."""
    step = LONGEST_STEP * world.rules.radius
    heading = 0.0
    for attempt in range(_TRIES_TO_MAKE_ROOM):
        crowded = False
        for other in agents(world):
            crowded |= other.alive and distance_to(agent, other) < 2 * world.rules.radius
        if not crowded:
            return
        if attempt % 5 == 0:
            heading = uniform(world.rng, -math.pi, math.pi)
        nudge(world, agent, cos(heading) * step, sin(heading) * step)
