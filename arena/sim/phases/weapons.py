"""Aiming, firing and striking, and the flight of shots.

The engine aims, so a fight is won by movement, range, cover and timing.
"""

import math

from arena.bots.observation import NOBODY, Projectile
from arena.bots.shared_rules import (
    aim_error,
    aim_lag,
    blow_reach,
    can_fire,
    can_reload,
    full_magazine,
    reach_to,
    widest_miss,
)
from arena.game_rules import Weapon
from arena.jit import (
    assign,
    clamp,
    compiled,
    cross,
    distance_to,
    length,
    rotate,
    sin,
    squared_length,
    subroutine,
    uniform,
)
from arena.maps.segments import FAR
from arena.maps.sight import cast_ray, is_in_sight
from arena.sim.phases.life import hurt
from arena.sim.world import HISTORY, MAX_PROJECTILES, Agent, Happening, World, agents, known_to, report

_BLOW_COSINE = 0.5  # 60 degrees to either side
_OFF_THE_WALL = 1.0  # a projectile bursts this far before the wall, so that its splash has a clear line


@subroutine
def aim(world: World, shooter: Agent, target: Agent, weapon: Weapon) -> tuple[float, float]:
    """The direction of one shot at `target`."""
    x, y = aim_point(world, shooter, target, weapon)
    dx, dy = x - shooter.x, y - shooter.y
    distance = length(dx, dy)
    if distance == 0:
        return shooter.face_x, shooter.face_y
    scale = 1 / distance
    error = aim_error(shooter, target, shooter.contacts[target.index], weapon, world.time)
    angle = clamp(uniform(shooter.rng, -error, error), -math.pi / 2, math.pi / 2)
    widest = min(widest_miss(world.rules, weapon) * scale, 1.0)
    sine = clamp(sin(angle), -widest, widest)
    return rotate(dx * scale, dy * scale, math.sqrt(1 - sine * sine), sine)


@compiled
def aim_point(world: World, shooter: Agent, target: Agent, weapon: Weapon) -> tuple[float, float]:
    """Where the target would be, had it kept the velocity that it had a moment ago."""
    lag = aim_lag(shooter)
    ticks = int(lag * world.rules.tick_rate)
    share = lag * world.rules.tick_rate - ticks
    newer = target.history[(world.tick - ticks) % HISTORY]
    older = target.history[(world.tick - ticks - 1) % HISTORY]
    vx, vy = newer.vx + (older.vx - newer.vx) * share, newer.vy + (older.vy - newer.vy) * share
    x = newer.x + (older.x - newer.x) * share + vx * lag
    y = newer.y + (older.y - newer.y) * share + vy * lag
    if weapon.speed and shooter.skill_level >= world.rules.aim.leads_from_skill:
        flight = length(x - shooter.x, y - shooter.y) / weapon.speed
        return x + vx * flight, y + vy * flight
    return x, y


@subroutine
def shoot(world: World) -> None:
    for agent in agents(world):
        if agent.alive:
            _pull_trigger(world, agent)


@compiled
def fly(world: World) -> None:
    index = 0
    while index < world.projectile_count:
        if _advance(world, world.projectiles[index]):
            index += 1
        else:
            world.projectile_count -= 1
            assign(world.projectiles[index], world.projectiles[world.projectile_count])


@compiled
def _pull_trigger(world: World, agent: Agent) -> None:
    if agent.owns[agent.command.weapon] and agent.command.weapon != agent.weapon:
        _switch_weapon(world, agent)
    weapon = world.weapons[agent.weapon]
    if weapon.magazine:
        _change_magazine(world, agent, weapon)
    if agent.energy < 1 and world.time - agent.fired_at >= world.rules.energy.rest_seconds:
        agent.energy = min(agent.energy + world.rules.energy.per_second * world.tick_seconds, 1.0)
        agent.drained &= agent.energy < 1
    agent.reload -= world.tick_seconds
    if agent.reload >= 0:
        return
    if agent.command.melee:
        _strike(world, agent)
        return
    if not (agent.command.fire and _is_ready(agent, weapon) and has_shot(world, agent)):
        agent.reload, agent.burst = 0.0, 0
        return
    # What is left of the tick carries over, so that a rate of fire need not be a whole number of ticks.
    while agent.reload < 0 and _is_ready(agent, weapon):
        _fire(world, agent, weapon)
        agent.reload += weapon.interval
        agent.ammo[agent.weapon] -= not agent.rules.endless_ammo
        agent.magazine[agent.weapon] -= weapon.magazine > 0
        agent.energy = max(agent.energy - world.rules.energy.per_shot, 0.0)
        agent.drained = agent.energy < world.rules.energy.per_shot
        agent.burst += 1
        agent.fired_at = world.time


@compiled
def _switch_weapon(world: World, agent: Agent) -> None:
    """A reload that was under way is lost."""
    agent.weapon, agent.burst, agent.reloading = agent.command.weapon, 0, 0.0
    if world.rules.switch_seconds:
        agent.reload = max(agent.reload, world.rules.switch_seconds)


@subroutine
def _change_magazine(world: World, agent: Agent, weapon: Weapon) -> None:
    asked = agent.command.reload or not agent.magazine[agent.weapon]
    if not agent.reloading and asked and can_reload(agent, agent.weapon):
        agent.reloading = weapon.reload_seconds
    if agent.reloading:
        agent.reloading -= world.tick_seconds
        if agent.reloading < world.tick_seconds / 2:
            agent.reloading, agent.magazine[agent.weapon] = 0.0, full_magazine(agent, agent.weapon)


@compiled
def _is_ready(agent: Agent, weapon: Weapon) -> bool:
    chambered = not weapon.magazine or (agent.magazine[agent.weapon] > 0 and not agent.reloading)
    return chambered and can_fire(agent, agent.weapon)


@subroutine
def _strike(world: World, agent: Agent) -> None:
    """A blow lands on the closest opponent that is in front and within reach."""
    rules, struck, least = agent.rules.melee, NOBODY, FAR
    for other in known_to(world, agent):
        dx, dy = other.x - agent.x, other.y - agent.y
        distance = length(dx, dy)
        in_front = agent.face_x * dx + agent.face_y * dy >= _BLOW_COSINE * distance
        exposed = other.alive and other.team != agent.team and in_front
        near = exposed and distance <= min(least, blow_reach(agent, other.kind.radius))
        if near and is_in_sight(world.level, agent.x, agent.y, other.x, other.y):
            struck, least = other.index, distance
    agent.reload, agent.burst = rules.interval, 0
    least = blow_reach(agent, world.rules.radius) if struck == NOBODY else least
    x, y = agent.x + agent.face_x * least, agent.y + agent.face_y * least
    report(world, Happening.BLOW.value, agent.index, struck, x, y, 0.0)
    if struck != NOBODY:
        report(world, Happening.STRIKE.value, agent.index, struck, x, y, world.time)
        hurt(world, world.agents[struck], agent, rules.damage, -agent.face_x, -agent.face_y)


@compiled
def has_shot(world: World, agent: Agent) -> bool:
    if agent.command.target == NOBODY:
        return True
    target = world.agents[agent.command.target]
    dx, dy = target.x - agent.x, target.y - agent.y
    ahead, cosine = agent.face_x * dx + agent.face_y * dy, world.aim_cone_cosine
    return ahead * abs(ahead) >= cosine * abs(cosine) * squared_length(dx, dy)


@compiled
def _fire(world: World, agent: Agent, weapon: Weapon) -> None:
    aim_x, aim_y = agent.face_x, agent.face_y
    if agent.command.target != NOBODY:
        aim_x, aim_y = aim(world, agent, world.agents[agent.command.target], weapon)
    spread = weapon.spread + weapon.burst_spread * min(agent.burst / world.rules.burst_shots, 1.0)
    for _ in range(weapon.pellets):
        sine = sin(uniform(agent.rng, -spread, spread))
        dx, dy = rotate(aim_x, aim_y, math.sqrt(max(1 - sine * sine, 0.0)), sine)
        # An instant shot borrows the slot after the last projectile, so one slot always stays free.
        shot = world.projectiles[world.projectile_count]
        shot.shooter, shot.weapon, shot.fired_at = agent.index, agent.weapon, world.time
        shot.x, shot.y, shot.dx, shot.dy = agent.x, agent.y, dx, dy
        shot.range_left = cast_ray(world.level, agent.x, agent.y, dx, dy, FAR) - _OFF_THE_WALL
        if not weapon.speed:
            _advance(world, shot)
            report(world, Happening.SHOT.value, agent.index, NOBODY, shot.x, shot.y, 0.0)
        elif world.projectile_count < MAX_PROJECTILES:
            world.projectile_count += 1
        else:
            world.halted = world.out_of_projectiles = True


@subroutine
def _advance(world: World, shot: Projectile) -> bool:
    """Fly a shot for one tick. Returns whether it is still in the air."""
    weapon = world.weapons[shot.weapon]
    step = min(weapon.speed * world.tick_seconds if weapon.speed else FAR, shot.range_left)
    shooter, struck = world.agents[shot.shooter], NOBODY
    for agent in known_to(world, shooter):
        aside = cross(shot.dx, shot.dy, agent.x - shot.x, agent.y - shot.y)
        if (abs(aside) <= agent.kind.radius) & (agent.index != shot.shooter) & agent.alive:
            reach = reach_to(agent.kind.radius, agent.x - shot.x, agent.y - shot.y, shot.dx, shot.dy)
            if reach < step:
                step, struck = reach, agent.index
    shot.x, shot.y, shot.range_left = shot.x + shot.dx * step, shot.y + shot.dy * step, shot.range_left - step
    if struck == NOBODY and shot.range_left > 0:
        return True
    if struck != NOBODY:
        report(world, Happening.STRIKE.value, shot.shooter, struck, shot.x, shot.y, shot.fired_at)
        hurt(world, world.agents[struck], shooter, weapon.damage, -shot.dx, -shot.dy)
    if weapon.splash:
        report(world, Happening.BLAST.value, shot.shooter, struck, shot.x, shot.y, weapon.splash)
        for agent in known_to(world, shooter):
            distance = max(distance_to(shot, agent) - (agent.kind.radius - world.rules.radius), 0.0)
            near = agent.alive and agent.index != struck and distance < weapon.splash
            if near and is_in_sight(world.level, shot.x, shot.y, agent.x, agent.y):
                damage = (weapon.splash_damage or weapon.damage) * (1 - distance / weapon.splash)
                hurt(world, agent, shooter, damage, -shot.dx, -shot.dy)
    return False
