"""The whole state of one match. Distances are arena units, and times are seconds since it began."""

from enum import IntEnum, auto
from typing import Annotated

from arena.bots.blackboard import Blackboard, Command, Workspace
from arena.bots.observation import Down, Game, Observation, Projectile
from arena.game_rules import MAX_AGENTS, MAX_BOTS
from arena.jit import Byte, Code, Float32, Hook, Rng, Room, Table, compiled, upcast
from arena.maps.level import Clearance, Point
from arena.maps.map import MAX_ITEMS
from arena.maps.segments import Segment
from arena.sim.tally import MAX_AVERAGES, PLAYER, Tally

PAST_PLACES = 4
HORDE_TURNS = 2  # one of a horde decides once in so many decisions
HISTORY = 32  # ticks: more than the longest aim lag at the highest tick rate


class Wound:
    """What the companion, or the player, has done to this one in its present life."""

    damage: float
    at: float
    shot_at: float  # when the last shot that struck was fired


class Pose:
    x: float
    y: float
    vx: float
    vy: float


class PairPlaces:
    companion: Point
    player: Point


class Skill:
    turn_cosine: float  # of the most that it turns in a tick
    turn_sine: float


class Agent(Observation):
    """It begins with what its bot may know, so that nothing is copied for a decision. The rest is hidden."""

    team: int
    bot: int  # its place among the match's, and so in the tally
    skill: Skill
    rng: Rng
    command: Command

    alive: bool
    respawn_at: float
    down: Down  # if it is down then, it gets up where it lies
    armour_absorbs: float
    killer: int

    vz: float
    history: Annotated[list[Pose], HISTORY]  # by tick, in a ring

    screens: Annotated[list[Segment], MAX_BOTS]  # the wall that last hid each earlier agent

    clearance: Clearance  # where its last move ended
    burst: int
    fired_at: float

    excited_at: float
    wounds: Annotated[list[Wound], PLAYER + 1]
    held_ticks: int  # since it last made headway along its route

    blackboard: Blackboard


observation_of = upcast(Observation)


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
    PICKUP = auto()  # of the item at (x, y); the amount is when it will be back
    MESSAGE = auto()  # an order or a call-out, perhaps about the victim; the amount is its `Say`
    NO_WAY = auto()  # an order to a place that the victim cannot reach, which so keeps its last one
    FLAG_TAKEN = auto()  # for these four, the amount is the team that owns the flag
    FLAG_DROPPED = auto()
    FLAG_RETURNED = auto()  # by the actor's touch, or by NOBODY
    FLAG_CAPTURED = auto()
    REVIVE = auto()
    HALF_TIME = auto()  # everyone leaves the field, and comes back at the other end in the next tick


class Event:
    what: int
    actor: int
    victim: int
    x: float
    y: float
    amount: float


class Heat:
    counts: Table[int]  # none, unless a heat map is wanted; the matches of a batch add to the same
    left: float
    top: float
    side: float


class Output:
    """Of a learner's network."""

    number: int  # among a brain's
    neuron: int
    menu: int  # for a score: its rule's group, that rule, and how many of the group come before it
    rule: int
    turn: int


class Learner:
    """An agent whose network is outside the match, and its rows of the arrays that pass between them."""

    agent: int
    steers: bool  # an action that carries on may read its network
    longest_menu: int
    outputs: Table[Output]
    action: Table[float]
    observation: Table[Float32]
    mask: Table[Byte]  # the outputs that can have an effect
    trial: Table[Blackboard]  # scratch
    lead: int  # its team's, and what that has gained in the last step
    reward: float
    alive: bool
    over: bool


class World(Game):
    tick: int
    time: float
    last_tick: int
    next_decision: int  # a tick
    looks: int  # the ticks that have begun
    first_of_horde: int  # or the number of agents
    fastest: float  # of their run speeds
    halted: bool  # Python failed behind a hook, or a store is full
    out_of_projectiles: bool  # it is that store
    opening: float  # from 0 to 1: which of the spawns at their ends the teams start at
    rng: Rng
    substeps: int  # of each tick's movement, and the length of one
    substep_seconds: float
    apart_until: int  # no two bodies can touch before this tick
    xs: Annotated[list[Float32], MAX_AGENTS]  # scratch, for finding the bodies that touch
    ys: Annotated[list[Float32], MAX_AGENTS]
    sizes: Annotated[list[Float32], MAX_AGENTS]
    move_bodies: Hook  # attached under the second physics
    mode: int  # a position in `MODES`
    mode_state: Room  # for the mode's own record
    tally: Tally
    past_tallies: Table[Tally]  # one for each step of a companion that is learning
    learners: Table[Learner]
    heat: Heat
    average_count: int
    averages: Code  # works out two `averaged` values for each
    averaged: Annotated[list[float], 2 * MAX_AVERAGES]
    pair_touching: bool
    pair_places: Annotated[list[PairPlaces], PAST_PLACES]  # in a ring, and the number taken so far
    places_taken: int
    places_due: float
    obeying: bool  # the companion, at its last decision under an order
    companion_shots: int  # counted only while the world mirrors another engine

    item_back_at: Annotated[list[float], MAX_ITEMS]
    projectile_count: int
    event_count: int  # in this tick

    workspace: Workspace

    # These come last, so that a copy can leave out what is not in use. Past its count, a store holds junk.
    agents: Annotated[list[Agent], MAX_AGENTS]
    events: Annotated[list[Event], MAX_EVENTS]
    projectiles: Annotated[list[Projectile], MAX_PROJECTILES + 1]  # the spare is for the shot being fired


@compiled
def agents(world: World) -> list[Agent]:
    return world.agents[: world.agent_count]


@compiled
def horde(world: World) -> list[Agent]:
    """Enemies that take no notice of each other, so that a tick costs in step with their number."""
    return world.agents[world.first_of_horde : world.agent_count]


@compiled
def known_to_all(world: World) -> list[Agent]:
    """All but the horde."""
    return world.agents[: world.first_of_horde]


@compiled
def known_to(world: World, agent: Agent) -> list[Agent]:
    """Those that it can perceive and hurt, and that can perceive and hurt it."""
    return world.agents[: agent.agent_count]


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
