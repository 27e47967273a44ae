"""A compiled bot. It stays the same throughout a match."""

from typing import Annotated

from arena.jit import Code, Float32, Hook, Int32, Table
from arena.jit.lanes import WIDTH

MAX_RULES = 128
MAX_NEURONS = 1024  # inputs included

BY_ORDER, BY_UTILITY = -1, -2
"""The `action` of a group of rules: how it chooses among them."""


MOVE, ATTACK = 1, 2
"""The channels: the parts of a command that a rule can give."""


class Span:
    start: int
    end: int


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
    """Neighbouring neurons, computed as a dense layer over their sources. All sum, and most fire by tanh."""

    biases: Annotated[list[Float32], WIDTH]
    responses: Annotated[list[Float32], WIDTH]
    linear: Annotated[list[Float32], WIDTH]  # 1 for an output that gives its sum as it is
    first: int  # a neuron
    feeds: Span  # a multiple of four


class Feed:
    """The weights from one neuron to those of a bundle."""

    weights: Annotated[list[Float32], WIDTH]


class SensorGroup:
    kind: int
    inputs: Span


class Senses:
    count: int
    groups: Table[SensorGroup]
    spans: Table[Span]  # of the groups' inputs, joined where they meet, to be cleared together
    formulas: Code  # writes the inputs that are expressions over facts, unless the rules' code does
    ray_cosines: Table[float]  # of each ray's turn to the right, filled up to whole lanes
    ray_sines: Table[float]
    slice_edges: Table[float]  # cosines, from straight ahead to straight behind


class Brain:
    rules: Code  # none if the agent is controlled from outside
    rule_count: int  # with the group of all, which is the first
    numbers: Table[float]  # all that the rules' code reads, so that they can be tuned
    script: Hook  # a Python bot, in place of rules
    favourite_weapon: int
    plan_every: float  # seconds
    manners: bool
    takes_orders: bool
    reaction: float  # seconds before it notices a new enemy, or a first hit
    senses: Senses
    neurons: Table[Neuron]  # without the inputs
    synapses: Table[Synapse]
    bundles: Table[Bundle]  # the same network again, if all of it fits them
    feeds: Table[Feed]
    feed_sources: Table[Int32]  # the neuron of each
    outputs: Table[int]  # for each module, the neuron of each output that there can be
    output_count: int  # for each module
    recurrent: bool
    watches_supplies: bool  # its network reads `SUPPLY_FACTS`
    is_learner: bool  # its outputs are written from outside
    decides: bool  # its network scores rules, so it runs at every choice
