"""Team deathmatch. Other modes inherit what they do not change."""

from arena.jit import compiled, length, rows, subroutine, uniform
from arena.maps.level import Point
from arena.maps.sight import is_in_sight
from arena.sim.modes.mode import Mode, end_of
from arena.sim.world import Agent, World, agents

SAFE_DISTANCE = 1500.0  # a spawn this far from every enemy is as good as any
_EXPOSED = 0.25  # the share of its distance that counts, for an enemy with a clear line to a spawn


class Deathmatch(Mode):
    name = "deathmatch"
    title = "team deathmatch"

    def aim(self) -> str:
        return "Outscore the opponents. Each kill scores a point."

    @staticmethod
    @subroutine
    def spawn(world: World, agent: Agent) -> Point:
        if world.tick:
            return safe_spawn(world, agent, rows(world.level.spawns))
        return opening_spawn(world, agent)

    @staticmethod
    @compiled
    def score(world: World, killer: Agent, victim: Agent) -> None:
        world.tally.score[killer.team] += 1 if killer.team != victim.team else -1

    @staticmethod
    @compiled
    def referee(world: World) -> None:
        """Only the clock ends it."""

    @staticmethod
    @compiled
    def brief(world: World, agent: Agent) -> None:
        """There is no goal but the enemy."""


@compiled
def opening_spawn(world: World, agent: Agent) -> Point:
    """Each team starts together, at one spawn near its own end of the map."""
    spawns = rows(world.level.spawns)
    place = int(world.opening * max(len(spawns) // 3, 1))
    return spawns[len(spawns) - 1 - place if end_of(world, agent.team) else place]


@compiled
def safe_spawn(world: World, agent: Agent, spawns: list[Point]) -> Point:
    best, best_safety = 0, -1.0
    for index in range(len(spawns)):
        spawn, safety = spawns[index], SAFE_DISTANCE
        for enemy in agents(world):
            if enemy.alive and enemy.team != agent.team:
                exposed = is_in_sight(world.level, spawn.x, spawn.y, enemy.x, enemy.y)
                distance = length(enemy.x - spawn.x, enemy.y - spawn.y)
                safety = min(safety, distance * (_EXPOSED if exposed else 1.0))
        safety *= uniform(world.rng, 0.7, 1.0)
        if safety > best_safety:
            best, best_safety = index, safety
    return spawns[best]
