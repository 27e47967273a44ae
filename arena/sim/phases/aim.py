"""The aim model. The engine aims, so a fight is won by movement, range, cover and timing."""

import math

from arena.bots.common import is_still
from arena.equipment import Weapon
from arena.game_rules import SKILLS
from arena.jit import (
    RADIANS_PER_DEGREE,
    clamp,
    compiled,
    cross,
    length,
    rotate,
    sin,
    subroutine,
    uniform,
    unit,
)
from arena.sim.agent import HISTORY, Agent
from arena.sim.world import World


@subroutine
def aim(world: World, shooter: Agent, target: Agent, weapon: Weapon) -> tuple[float, float]:
    """The direction of one shot at `target`."""
    rules = world.rules.aim
    x, y = aim_point(world, shooter, target, weapon)
    dx, dy = x - shooter.x, y - shooter.y
    distance = length(dx, dy)
    if distance == 0:
        return shooter.face_x, shooter.face_y
    error = aim_error(world, shooter, target, weapon)
    angle = clamp(uniform(shooter.rng, -error, error), -math.pi / 2, math.pi / 2)
    widest = min((rules.widest_projectile_miss if weapon.speed else rules.widest_miss) / distance, 1.0)
    sine = clamp(sin(angle), -widest, widest)
    return rotate(dx / distance, dy / distance, math.sqrt(1 - sine * sine), sine)


@compiled
def aim_point(world: World, shooter: Agent, target: Agent, weapon: Weapon) -> tuple[float, float]:
    """Where the target would be, had it kept the velocity that it had a moment ago."""
    rules, skill = world.rules.aim, shooter.skill.level
    lag = max(rules.lag - rules.lag_per_skill * skill, 0.0)
    ticks = int(lag * world.rules.tick_rate)
    share = lag * world.rules.tick_rate - ticks
    newer = target.history[(world.tick - ticks) % HISTORY]
    older = target.history[(world.tick - ticks - 1) % HISTORY]
    vx, vy = newer.vx + (older.vx - newer.vx) * share, newer.vy + (older.vy - newer.vy) * share
    x = newer.x + (older.x - newer.x) * share + vx * lag
    y = newer.y + (older.y - newer.y) * share + vy * lag
    if weapon.speed and skill >= rules.leads_from_skill:
        flight = length(x - shooter.x, y - shooter.y) / weapon.speed
        return x + vx * flight, y + vy * flight
    return x, y


@compiled
def aim_error(world: World, shooter: Agent, target: Agent, weapon: Weapon) -> float:
    """The most by which a shot can be off, in radians."""
    rules, skill = world.rules.aim, shooter.skill.level
    clumsiness = SKILLS - 1 - skill
    line_x, line_y = unit(target.x - shooter.x, target.y - shooter.y)
    error = weapon.aim_error * RADIANS_PER_DEGREE * max(rules.unskilled - rules.per_skill * skill, 0.0)
    error *= 1 + rules.motion * abs(cross(line_x, line_y, target.vx, target.vy)) / world.rules.run_speed
    if is_still(target.vx, target.vy, target.z):
        error *= rules.still + rules.still_per_clumsiness * clumsiness
    if shooter.z > 0 or target.z > 0:
        error *= max(rules.airborne - rules.airborne_per_skill * skill, 0.0)
    if world.time - shooter.hurt_at < rules.hurt_seconds:
        error *= rules.hurt
    in_view_for = world.time - shooter.contacts[target.index].sighted_at
    if in_view_for < rules.surprise_seconds + rules.surprise_seconds_per_clumsiness * clumsiness:
        error *= rules.surprise
    return error
