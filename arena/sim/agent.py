"""An agent: one body in a match. Distances are arena units, and times are seconds since it began."""

from typing import Annotated

from arena.bots.blackboard import Blackboard, Command
from arena.bots.observation import Observation
from arena.game_rules import MAX_AGENTS
from arena.jit import Rng, upcast
from arena.maps.level import Point

HISTORY = 32  # ticks: more than the longest aim lag at the highest tick rate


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
    turn_cosine: float  # of the most that it turns in a tick
    turn_sine: float


class Agent(Observation):
    """It begins with what its bot may know, so that nothing is copied for a decision. The rest is hidden."""

    team: int
    skill: Skill
    rng: Rng
    command: Command

    alive: bool
    respawn_at: float
    armour_absorbs: float
    killer: int

    vz: float
    history: Annotated[list[Pose], HISTORY]  # by tick, in a ring

    searched_from: Point  # no item is in reach until it has moved `nothing_within` from here
    nothing_within: float

    burst: int
    fired_at: float

    excited_at: float
    wounds: Annotated[list[Wound], MAX_AGENTS]
    anchor: Point  # where it last counted as getting somewhere, and the ticks on a route since
    anchored_ticks: int

    blackboard: Blackboard


observation_of = upcast(Observation)
