"""The whole state of one match."""

from enum import IntEnum, auto
from typing import Annotated

from arena.bots.brain import Workspace
from arena.game_rules import ITEMS, WEAPONS, GameRules, Supply, Weapon
from arena.jit.decorators import compiled
from arena.jit.hooks import Hook
from arena.jit.records import Table
from arena.jit.rng import Rng
from arena.maps.level import Level, Point
from arena.maps.map import MAX_ITEMS
from arena.maps.routes import Search
from arena.sim.agent import Agent
from arena.sim.tally import MAX_AGENTS, Tally

# A match that would pass either limit is refused. The room costs nothing until it is used.
MAX_PROJECTILES = 100_000  # in the air at once
MAX_EVENTS = 100_000  # in one tick


class Happening(IntEnum):
    SHOT = auto()  # an instant shot, which ended at (x, y)
    BLOW = auto()
    BLAST = auto()
    STRIKE = auto()  # a shot met a body, whether or not it hurt; the amount is when it was fired
    DAMAGE = auto()
    DEATH = auto()


class Event:
    what: int
    actor: int
    victim: int
    x: float
    y: float
    amount: float


class Projectile:
    shooter: int
    weapon: int
    fired_at: float
    x: float
    y: float
    dx: float  # a unit vector
    dy: float
    range_left: float  # until the wall


class Pickup:
    """What one kind of item does, under this match's rules."""

    gives: int
    weapon: int
    supply: Supply


class Ending(IntEnum):
    """Each is a bit, since any of several can end a scenario."""

    GOALS = 1  # the player has them all
    COMPANION_DIES = 2
    PLAYER_DIES = 4
    ENEMIES_DIE = 8


class Mission:
    staged: bool  # the match is a scenario
    ends_when: int
    waypoints: Table[Point]


class Heat:
    counts: Table[int]  # none, unless a heat map is wanted; the matches of a batch add to the same
    left: float
    top: float
    side: float


class World:
    tick: int
    time: float
    last_tick: int
    looks: int  # the ticks that have begun
    halted: bool  # Python failed behind a hook, or a store is full
    out_of_projectiles: bool  # it is that store
    opening: float  # from 0 to 1: which of the spawns at their ends the teams start at
    agent_count: int
    rng: Rng
    tick_seconds: float  # these three follow from the rules
    substeps: int
    aim_cone_cosine: float
    rules: GameRules
    weapons: Annotated[list[Weapon], len(WEAPONS)]
    pickups: Annotated[list[Pickup], len(ITEMS)]
    move_bodies: Hook  # these two are attached under the second physics
    cast_rays: Hook
    level: Level
    mission: Mission
    tally: Tally
    heat: Heat
    pair_touching: bool

    item_back_at: Annotated[list[float], MAX_ITEMS]
    projectile_count: int
    event_count: int  # in this tick

    search: Search
    workspace: Workspace

    # These come last, so that a copy can leave out what is not in use. Past its count, a store holds junk.
    agents: Annotated[list[Agent], MAX_AGENTS]
    events: Annotated[list[Event], MAX_EVENTS]
    projectiles: Annotated[list[Projectile], MAX_PROJECTILES + 1]  # the spare is for the shot being fired


@compiled
def agents(world: World) -> list[Agent]:
    return world.agents[: world.agent_count]


@compiled
def report(world: World, what: int, actor: int, victim: int, x: float, y: float, amount: float) -> None:
    """Note something that happened in this tick, for the metrics and for recordings."""
    if world.event_count < MAX_EVENTS:
        event = world.events[world.event_count]
        event.what, event.actor, event.victim = what, actor, victim
        event.x, event.y, event.amount = x, y, amount
        world.event_count += 1
    else:
        world.halted = True
