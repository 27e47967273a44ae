"""Damage, healing, death, and coming back."""

import math

from arena.bots.blackboard import stand_by
from arena.bots.controller import begin_life, feel_attack, hear_of_death, hear_of_hit, start_afresh
from arena.bots.observation import NEVER, NOBODY
from arena.bots.shared_rules import full_magazine
from arena.jit import compiled, cos, distance_to, sin, subroutine, uniform
from arena.sim import modes
from arena.sim.phases.movement import LONGEST_STEP, nudge, remember_pose
from arena.sim.world import HISTORY, Agent, Happening, World, agents, known_to, known_to_all, report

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
        for agent in known_to_all(world):
            hear_of_hit(agent, attacker.index, victim.index, lost, world.time)
        if attacker.index >= world.first_of_horde:
            hear_of_hit(attacker, attacker.index, victim.index, lost, world.time)
        world.tally.agents[attacker.bot].damage_dealt += lost
        world.tally.agents[victim.bot].damage_taken += lost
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
        world.tally.agents[victim.bot].deaths += 1
        world.tally.agents[killer.bot].kills += killer.team != victim.team
        modes.score(world.mode, world, killer, victim)
        report(world, Happening.DEATH.value, killer.index, victim.index, victim.x, victim.y, 0.0)
        for other in known_to(world, victim):  # a death is announced to all
            hear_of_death(other, victim.index, killer.index)
            if other.command.target == victim.index:
                other.command.target, other.command.fire = NOBODY, False


@compiled
def regenerate(world: World) -> None:
    rules = world.rules.regeneration
    if not rules.per_second:
        return
    for agent in known_to_all(world):
        most = 0.0 if agent.kind.unit else rules.up_to * agent.full_health
        if agent.alive and agent.health < most and world.time - agent.hurt_at >= rules.after_seconds:
            agent.health = min(agent.health + rules.per_second * world.tick_seconds, most)


@compiled
def respawn(world: World) -> None:
    for agent in agents(world):
        if not agent.alive and world.time >= agent.respawn_at:
            if agent.down.revived > 0 and agent.respawn_at <= agent.down.until:
                _get_up(world, agent)
            else:
                spawn = modes.spawn(world.mode, world, agent)
                spawn_at(world, agent, spawn.x, spawn.y)


@subroutine
def spawn_at(world: World, agent: Agent, x: float, y: float) -> None:
    agent.x, agent.y, agent.weapon = x, y, agent.first_weapon
    _stand(world, agent)
    heading = uniform(world.rng, -math.pi, math.pi)
    agent.face_x, agent.face_y = cos(heading), sin(heading)
    agent.health, agent.armour = agent.full_health, 0.0
    agent.energy, agent.drained = 1.0, False
    for weapon in range(world.weapon_count):
        agent.owns[weapon] = (agent.loadout >> weapon) & 1
        agent.ammo[weapon] = agent.owns[weapon] * world.weapons[weapon].ammo_start
        agent.magazine[weapon] = full_magazine(agent, weapon)
    agent.reload, agent.reloading, agent.burst = 0.0, 0.0, 0


@compiled
def _get_up(world: World, agent: Agent) -> None:
    """It keeps what it carried."""
    _stand(world, agent)
    agent.health = min(world.rules.revive.health, agent.full_health)


@subroutine
def _stand(world: World, agent: Agent) -> None:
    world.apart_until = 0
    agent.z = agent.vx = agent.vy = agent.vz = agent.down.until = agent.down.revived = 0.0
    _make_room(world, agent)
    agent.alive, agent.touching_wall, agent.touching, agent.fired_at = True, False, 0, NEVER
    start_afresh(agent, world.time)
    for tick in range(HISTORY):
        remember_pose(agent, tick)
    for wound in agent.wounds:
        wound.damage, wound.at, wound.shot_at = 0.0, NEVER, NEVER
    begin_life(agent.blackboard, world.time)
    stand_by(agent.command, agent.weapon)
    if agent.index >= world.first_of_horde:  # nobody has looked for it while it was off the field
        for other in known_to_all(world):
            other.contacts[agent.index].hidden_at = world.time


@compiled
def _make_room(world: World, agent: Agent) -> None:
    """Edge away from whoever already stands on the spawn."""
    step = LONGEST_STEP * world.rules.radius
    heading = 0.0
    for attempt in range(_TRIES_TO_MAKE_ROOM):
        crowded = False
        for other in agents(world):
            crowded |= other.alive and distance_to(agent, other) < agent.kind.radius + other.kind.radius
        if not crowded:
            return
        if attempt % 5 == 0:
            heading = uniform(world.rng, -math.pi, math.pi)
        nudge(world, agent, cos(heading) * step, sin(heading) * step)
