"""The whole game, one tick at a time."""

from numba import types

from arena.brains.interpreter import decide
from arena.brains.sensors import sense
from arena.compiled.chance import start_stream, uniform
from arena.compiled.jit import compiled, entry
from arena.compiled.records import numba_type
from arena.engine.items import pick_up
from arena.engine.life import respawn, settle_deaths
from arena.engine.movement import move
from arena.engine.sight import perceive, sees_point
from arena.engine.weapons import fly, shoot
from arena.maps.segments import Segment
from arena.metrics.measure import measure, measure_company
from arena.state.brain import Senses
from arena.state.world import World, agents


@compiled
def tick(world: World) -> None:
    respawn(world)
    if world.tick % world.rules.ticks_per_decision == 0:
        perceive(world)
        measure_company(world)
        decide(world)
    move(world)
    shoot(world)
    fly(world)
    pick_up(world)
    settle_deaths(world)
    measure(world)


@compiled
def _start_streams(world: World) -> None:
    """Each agent draws from streams of its own, so that one bot's choices do not shift another's luck."""
    start_stream(world.chance, world.tally.seed, 0)
    for agent in agents(world):
        start_stream(agent.chance, world.tally.seed, 2 * agent.index + 1)
        start_stream(agent.mind.chance, world.tally.seed, 2 * agent.index + 2)
    world.opening = uniform(world.chance, 0.0, 1.0)


@entry(numba_type(World)[::1], types.int64)
def advance(worlds: list[World], ticks: int) -> None:
    """Play each match for so many more ticks, or to its end."""
    for world in worlds:
        for _ in range(min(ticks, world.last_tick - world.tick)):
            if world.tick == 0:
                _start_streams(world)
            world.event_count = 0
            tick(world)
            world.tick += 1
            world.time = world.tick / world.rules.tick_rate
        world.tally.ticks, world.tally.seconds = world.tick, world.time


@entry(numba_type(World), types.int64, numba_type(Senses), types.float64[::1])
def probe(world: World, agent: int, senses: Senses, inputs: list[float]) -> None:
    """Read any sensors of any agent, leaving the match as it is."""
    sense(world, world.agents[agent], senses, inputs)


@entry(numba_type(World), types.int64, types.float64, types.float64, numba_type(Segment))
def glance(world: World, agent: int, x: float, y: float, blocker: Segment) -> bool:
    """Whether an agent sees a point, leaving the match as it is."""
    return sees_point(world, world.agents[agent], x, y, blocker)
