"""A compiled bot. It stays the same throughout a match."""

from typing import Annotated

from arena.jit import Hook, Table
from arena.jit.lanes import WIDTH

MAX_RULES = 128
MAX_ARGUMENTS = 5
MAX_RAYS = 72
MAX_NEURONS = 1024  # inputs included

BY_ORDER, BY_UTILITY = -1, -2
"""The `action` of a group of rules: how it chooses among them."""


MOVE, ATTACK = 1, 2
"""The channels: the parts of a command that a rule can give."""


class Step:
    """It brings a number or a fact, or combines the last result with another operand."""

    op: int
    value: float
    popped: bool  # that operand is the result before, and not `value`
    on_right: bool  # of the operator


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
    parent: int  # its group
    output: int  # of the network, if its score asks for one
    channels: int
    action: int
    arguments: Annotated[list[float], MAX_ARGUMENTS]
    in_game_units: int  # a bit for each of those that is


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


class Formula:
    """An input that is an expression over facts."""

    steps: Span
    input: int


class Senses:
    count: int
    groups: Table[SensorGroup]
    formulas: Table[Formula]
    formula_steps: Table[Step]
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
    neurons: Table[Neuron]  # without the inputs
    synapses: Table[Synapse]
    bundles: Table[Bundle]  # the same network again, if all of it fits them
    feeds: Table[Feed]
    outputs: Table[int]  # for each module, the neuron of each output that there can be
    output_count: int  # for each module
    recurrent: bool
    decides: bool  # its network scores rules, so it runs at every decision
