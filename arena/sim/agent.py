"""An agent: one body in a match. Distances are Unreal units, and times are seconds since it began."""

from typing import Annotated

from arena.bots.brain import Blackboard, Brain, Span
from arena.game_rules import WEAPONS
from arena.jit.rng import Rng
from arena.maps.level import Point
from arena.maps.segments import Segment
from arena.sim.tally import MAX_AGENTS

NOBODY = NOTHING = -1
NEVER = -1e6
ALARM_SECONDS = 1.5  # hits closer together than this are one attack
HISTORY = 32  # ticks: more than the longest aim lag at the highest tick rate


class Command:
    """All that any controller can tell its agent. It stands until the next decision."""

    move_x: float  # a share of the run speed
    move_y: float
    face_x: float  # zero faces the way that it is going
    face_y: float
    target: int  # the engine faces and aims at it; with NOBODY, shots go straight ahead
    fire: bool
    melee: bool  # in place of firing
    jump: bool
    weapon: int


class Contact:
    """What an agent knows of another: how it was when last perceived."""

    seen: bool  # now
    sensed: bool  # now: seen or heard
    searched: bool  # there is no use in going to this place any more
    firing: bool
    x: float
    y: float
    z: float
    vx: float
    vy: float
    face_x: float
    face_y: float
    distance: float  # along the ground
    blocker: Segment  # the wall that last hid it
    hidden_at: float  # when it was last out of view
    sighted_at: float  # when it was last noticed coming into view
    seen_at: float
    sensed_at: float
    firing_at: float  # when it was last perceived to be firing
    harm_by_me: float  # the damage that it has dealt to this enemy, and that its teammates have
    harm_by_mates: float
    mate_hit_at: float


class Wound:
    """What one other agent has done to this one in its present life."""

    damage: float
    at: float
    shot_at: float  # when the last shot that struck was fired


class Pose:
    x: float
    y: float
    vx: float
    vy: float


class Skill:
    level: int
    view_cosine: float  # of half the field of view
    turn_cosine: float  # of the most that it turns in a tick
    turn_sine: float


class Station:
    """An agent's part in a scenario."""

    start: Point
    health: float
    waypoints: Span
    reached: int


class Agent:
    index: int
    team: int
    skill: Skill
    station: Station
    rng: Rng
    command: Command

    alive: bool
    respawn_at: float
    health: float
    armour: float
    armour_absorbs: float
    killer: int

    x: float
    y: float
    z: float
    vx: float
    vy: float
    vz: float
    face_x: float  # a unit vector
    face_y: float
    touching_wall: bool
    touching: int  # a bit for each agent
    history: Annotated[list[Pose], HISTORY]  # by tick, in a ring

    searched_from: Point  # no item is in reach until it has moved `nothing_within` from here
    nothing_within: float

    weapon: int
    owns: Annotated[list[int], len(WEAPONS)]  # 0 or 1: Numba cannot nest an array of booleans
    ammo: Annotated[list[int], len(WEAPONS)]
    reload: float  # seconds until it can fire
    burst: int
    energy: float  # from 0 to 1
    drained: bool
    firepower: float  # its damage is multiplied by this
    fired_at: float
    dealt_at: float
    hurt_at: float
    attacker: int  # the last other agent that hurt it, when, and from which direction
    attacked_at: float
    attacked_from: Point
    alarmed_at: float  # the first hit of that attack

    enemy: int  # the closest that it sees
    mate: int
    contacts: Annotated[list[Contact], MAX_AGENTS]

    intensity: float
    excited_at: float
    wounds: Annotated[list[Wound], MAX_AGENTS]
    anchor: Point  # where it last counted as getting somewhere, and the ticks on a route since
    anchored_ticks: int

    brain: Brain
    mind: Blackboard
