"""The whole game, one tick at a time."""

from arena.bots.controller import stream_of
from arena.jit import Table, compiled, entry, rows, seed_rng, uniform
from arena.sim import modes
from arena.sim.learners import show_learners, take_actions
from arena.sim.metrics.measure import measure, measure_company
from arena.sim.phases.control import control, perceive
from arena.sim.phases.items import pick_up
from arena.sim.phases.life import regenerate, respawn, settle_deaths
from arena.sim.phases.movement import move
from arena.sim.phases.weapons import fly, shoot
from arena.sim.world import World, agents


@compiled
def tick(world: World) -> None:
    look_around(world)
    if world.tick == world.next_decision:
        control(world)
    move(world)
    shoot(world)
    fly(world)
    pick_up(world)
    settle_deaths(world)
    regenerate(world)
    modes.referee(world.mode, world)
    measure(world)


@compiled
def look_around(world: World) -> None:
    """All that comes before the decisions. It happens once a tick, and may have been asked for early."""
    if world.looks > world.tick:
        return
    world.looks = world.tick + 1
    if world.tick == 0:
        seed_rngs(world)
    world.event_count = 0
    respawn(world)
    if world.tick == world.next_decision:
        perceive(world)
        measure_company(world)


@compiled
def seed_rngs(world: World) -> None:
    """Each agent draws from streams of its own, so that one bot's choices do not shift another's luck."""
    seed_rng(world.rng, world.tally.seed, 0)
    for agent in agents(world):
        seed_rng(agent.rng, world.tally.seed, 2 * agent.index + 1)
        seed_rng(agent.blackboard.rng, world.tally.seed, stream_of(agent.index))
    world.opening = uniform(world.rng, 0.0, 1.0)


@entry()
def advance(worlds: list[Table[World]], ticks: int, then_look: bool) -> bool:
    """Play so many more ticks of each, or to its end. Returns whether any has halted."""
    halted = False
    for each in worlds:
        world = rows(each)[0]
        end, world.apart_until = world.tick + ticks, 0  # Python may have moved anybody
        take_actions(world)
        while world.tick < min(end, world.last_tick) and not world.halted:
            tick(world)
            world.tick += 1
            world.time = world.tick / world.rules.tick_rate
        world.tally.ticks, world.tally.seconds = world.tick, world.time
        if then_look and world.tick < world.last_tick:
            look_around(world)
        if then_look and world.learners.length:
            show_learners(world)
        halted |= world.halted
    return halted
