"""A compiled bot (`Brain`, constant), and what it keeps in mind while it plays (`Blackboard`)."""

from typing import Annotated

from arena.expressions import MAX_STEPS
from arena.jit.hooks import Hook
from arena.jit.lanes import WIDTH
from arena.jit.records import Table
from arena.jit.rng import Rng
from arena.maps.level import Point
from arena.maps.map import MAX_ITEMS
from arena.maps.routes import Route
from arena.maps.segments import Segment
from arena.maps.visibility import Fan

MAX_RULES = 128
MAX_ARGUMENTS = 5
MAX_RAYS = 72
MAX_NEURONS = 1024  # inputs included

BY_ORDER, BY_UTILITY = -1, -2
"""The `action` of a group of rules: how it chooses among them."""


MOVE, ATTACK = 1, 2
"""The channels: the parts of a command that a rule can give."""


class Step:
    op: int
    value: float


class Span:
    start: int
    end: int


class Gate:
    """A part of a condition that compares one fact with numbers, which takes no interpreter."""

    fact: int
    low: float
    high: float
    inside: bool  # whether it is passed by a value from low to high, or by any other


class Rule:
    gates: Span
    condition: Span  # of steps: what the gates leave of it, if anything
    score: Span
    children: Span  # of rules
    next: int  # the rule after it in a group that goes by order, or else 0
    channels: int
    action: int
    arguments: Annotated[list[float], MAX_ARGUMENTS]


class Synapse:
    source: int  # a neuron: the inputs come first
    weight: float


class Neuron:
    activation: int
    aggregation: int
    bias: float
    response: float
    synapses: Span


class Bundle:
    """Neighbouring neurons that are computed together, as lanes. All of them sum, and fire by tanh."""

    biases: Annotated[list[float], WIDTH]
    responses: Annotated[list[float], WIDTH]
    first: int  # a neuron
    feeds: Span  # an even number of them


class Feed:
    """The weights from one neuron to those of a bundle."""

    weights: Annotated[list[float], WIDTH]
    source: int


class SensorGroup:
    kind: int
    inputs: Span


class Senses:
    groups: Table[SensorGroup]
    ray_cosines: Table[float]  # of each ray's turn to the right, filled up to whole lanes
    ray_sines: Table[float]
    slice_edges: Table[float]  # cosines, from straight ahead to straight behind


class Brain:
    rules: Table[Rule]  # the first is the group of all; none if the agent is controlled from outside
    gates: Table[Gate]
    steps: Table[Step]
    script: Hook  # a Python bot, in place of rules
    firepower: Span  # of steps
    favourite_weapon: int
    reaction: float  # seconds before it notices a new enemy, or a first hit
    senses: Senses
    input_count: int
    neurons: Table[Neuron]  # without the inputs
    synapses: Table[Synapse]
    bundles: Table[Bundle]  # the same network again, if all of it fits them
    feeds: Table[Feed]
    outputs: Table[int]  # for each module, the neuron of each output that there can be
    recurrent: bool


class Blackboard:
    """Times are seconds since the match began."""

    rng: Rng
    rule: int  # those that are acting; mostly they are the same one
    attack_rule: int
    target: int  # an enemy that it has chosen
    following: int  # an agent; its teammates are told
    followed_back_since: float
    followed: bool  # ever, in this match

    route: Route
    on_route: bool
    progress: Point  # where the agent last got somewhere, and when
    progress_at: float
    shuffle: Point  # the way in which it is trying to get free, and until when
    shuffle_until: float

    errand: int  # the item that it is fetching
    errand_gives: int
    errand_at: int  # the tick on which it last pursued that
    tour_stop: int
    empty_until: Annotated[list[float], MAX_ITEMS]  # as it believes
    visited_at: Annotated[list[float], MAX_ITEMS]
    blockers: Annotated[list[Segment], MAX_ITEMS]  # the wall that last hid each item

    strafe: float  # -1 left, 1 right
    standing: bool
    leg_until: float

    spot: Point  # a place that it picked to go to, and until when
    spot_until: float

    post: int  # the stop of a tour that it holds
    post_until: float
    pause_at: float
    pause_until: float
    gaze: Point
    crumb: Point  # where it will double back to: its place at `crumb_at`
    crumb_at: float
    turn_back_at: float

    misfits: Annotated[list[float], MAX_ITEMS]  # how badly each site fits the distances to a lost teammate
    guess: int
    sought_at: int  # a tick

    module: int  # of its network: the one that acted last
    activity: Annotated[list[float], MAX_NEURONS]


class Workspace:
    """Scratch space that all the bots of a match share. It holds nothing between decisions."""

    values: Annotated[list[float], MAX_STEPS]
    pending: Annotated[list[int], MAX_RULES + 1]
    ray_count: int
    ray_reach: Annotated[list[float], MAX_RAYS]
    ray_reach_back: Annotated[list[float], MAX_RAYS]
    fan: Fan
    ray_x: Annotated[list[float], MAX_RAYS]
    ray_y: Annotated[list[float], MAX_RAYS]
    scores: Annotated[list[float], MAX_RULES + 1]
    activity: Annotated[list[float], MAX_NEURONS]
