"""One pass of proximal policy optimization over an offspring's matches, with a value for each objective."""

import math
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena import (
    TILE,
    Columns,
    Head,
    Learner,
    add_gradient,
    appraise,
    array_of,
    discounts,
    layout,
    look_ahead,
    point,
    total,
)
from neuroevo.evaluation.training import Floats
from neuroevo.genomes.vectors import Vector
from neuroevo.learning.settings import Learning
from neuroevo.learning.wiring import Mask, Weights, Wiring

CRITIC_NODES = 32
DECAY = 0.1  # of the links, as in AdamW, or those that do not matter would wander
# Times the rate. A choice is sharp in its output's links, a bias is one among many links, and any noise
# in the critic passes for the effect of a decision.
OUTPUT_RATE, BIAS_RATE, CRITIC_RATE, VALUE_RATE = 0.6, 10.0, 0.2, 0.06
# The network takes steps so many times too short, and their sum is then stretched. At full length their noise
# would trip the clip, whose pull back to the policy that played wipes out the links from hidden nodes.
STRETCH = 8
MEMORY = 0.99  # of the gradient's squares

Heads = list[tuple[int, int, int]]
"""For each output: its place among a brain's, its key, and its menu, which is 0 for one that steers."""


class Experience(NamedTuple):
    columns: Columns
    steps: Weights  # standardised
    rewards: Floats  # for each step and objective
    seconds: Vector  # until the next step, or infinity


class Adam(NamedTuple):
    """Without momentum: a round has few steps, and the mean over relatives smooths them instead."""

    squares: Weights
    mass: float = 0.0  # the sum of the weights in that mean


@lru_cache(maxsize=4)
def critic_wiring(inputs: int, values: int) -> Wiring:
    """Its hidden nodes come first."""
    hidden = list(range(values, values + CRITIC_NODES))
    return Wiring.joining(inputs, {key: [] for key in hidden} | dict.fromkeys(range(values), hidden))


def new_critic(inputs: int, values: int, rng: np.random.Generator) -> Weights:
    wiring = critic_wiring(inputs, values)
    weights = np.zeros(wiring.size, np.float32)
    weights[: CRITIC_NODES * inputs] = rng.uniform(-1, 1, CRITIC_NODES * inputs) / math.sqrt(inputs)
    return weights


class Gradients:
    """The compiled learner, and the arrays that it points at."""

    def __init__(
        self, wiring: Wiring, heads: Heads, experience: Experience, settings: Learning, curiosity: float
    ) -> None:
        columns, self.values = experience.columns, experience.rewards.shape[1]
        self.critic = critic_wiring(columns.first_block, self.values)
        self.record, self._arrays = np.zeros(1, layout(Learner)), list[NDArray[Any]]()
        record, nodes = self.record, max(len(wiring.keys), len(self.critic.keys))
        for name, each, first_linear in ("policy", wiring, nodes), ("critic", self.critic, CRITIC_NODES):
            table, (targets, sources) = record[name], each.ends
            table["first_node"], table["first_linear"] = columns.width, first_linear
            starts = np.searchsorted(targets, np.arange(len(each.keys) + 1))
            self._point(table["starts"], starts.astype(np.int32))
            shift = np.int32(columns.width - each.inputs)  # the nodes come after all of a step's columns
            self._point(table["sources"], sources + shift * (sources >= each.inputs))
        placed = [(at, wiring.keys.index(key), menu) for at, key, menu in heads]
        self._point(record["heads"], array_of(Head, placed))
        self._point(record["steps"], experience.steps.reshape(-1))
        self._point(record["tile"], _aligned((columns.width + nodes) * TILE))
        self._point(record["slopes"], _aligned(nodes * TILE))
        for name in "width", "first_block", "outputs":
            record[name] = getattr(columns, name)
        record["advantages"] = columns.width - columns.after
        record["noise"], record["temperature"] = settings.noise, settings.temperature
        record["curiosity"] = curiosity
        self._count = len(experience.steps)

    def appraise(self, critic: Weights) -> Floats:
        values = np.empty((self._count + TILE, self.values), np.float32)
        appraise(self.record, critic, values.reshape(-1))
        return values[: self._count].astype(float)

    def over(self, batch: NDArray[np.int32], weights: Weights) -> Weights:
        """The mean, uphill."""
        gradient = np.zeros(len(weights), np.float32)
        add_gradient(self.record, batch, weights, gradient)
        return gradient / np.float32(len(batch))

    def _point(self, table: Any, array: NDArray[Any]) -> None:
        self._arrays.append(array)
        point(table, array)


def improve(
    wiring: Wiring,
    present: Mask,
    heads: Heads,
    weights: Weights,
    adam: Adam,
    experience: Experience,
    worth: Vector,
    settings: Learning,
    cooling: float,
    rng: np.random.Generator,
) -> tuple[Weights, Adam]:
    """The weights are the network's, and then the critic's."""
    count = len(experience.steps)
    if count < TILE:
        return weights, adam
    gradients = Gradients(wiring, heads, experience, settings, settings.curiosity * cooling)
    note_advantages(experience, gradients.appraise(weights[wiring.size :]), worth, settings)
    rates = _rates(wiring, present, gradients.critic) * np.float32(settings.rate * cooling)
    order, tiles, (squares, mass) = rng.permutation(count).astype(np.int32), count // TILE, adam
    edges = np.unique(np.arange(settings.batches + 1) * tiles // settings.batches) * TILE
    before = weights[: wiring.size]
    for batch in np.split(order, edges[1:])[:-1]:
        gradient = gradients.over(batch, weights)
        squares, mass = MEMORY * squares + (1 - MEMORY) * gradient * gradient, MEMORY * mass + (1 - MEMORY)
        weights = weights + rates * gradient / (np.sqrt(squares / mass) + 1e-6)
    weights[: wiring.size] = before + STRETCH * (weights[: wiring.size] - before)
    weights[: wiring.links] *= 1 - DECAY * settings.rate * cooling * (len(edges) - 1)
    return weights, Adam(squares, mass)


def note_advantages(experience: Experience, values: Floats, worth: Vector, settings: Learning) -> None:
    """Generalized advantage estimation (Schulman and others, 2016), with discounts that go by time."""
    columns, steps, rewards, seconds = experience
    fading = np.empty(len(seconds))
    discounts(seconds, settings.horizon, fading)
    surprises = rewards + fading[:, None] * np.roll(values, -1, axis=0) - values

    def summed(surprises: Floats, trace: float) -> Floats:
        advantages, reach = np.empty(surprises.shape), 1 / (1 / trace + 1 / settings.horizon)
        look_ahead(surprises.reshape(-1), seconds, reach, advantages.reshape(-1))
        return advantages

    own, mixed = steps[:, -columns.after :], np.ascontiguousarray(total(surprises * worth))
    for column, trace in enumerate([settings.steering_trace, settings.choice_trace]):
        advantages = summed(mixed, trace)
        advantages -= total(advantages) / len(steps)
        own[:, column] = advantages / (math.sqrt(total(advantages * advantages) / len(steps)) or 1)
    own[:, 2:] = values + summed(surprises, settings.choice_trace)


def _rates(wiring: Wiring, present: Mask, critic: Wiring) -> Weights:
    own = np.where(wiring.hidden[wiring.owners], 1, OUTPUT_RATE) * present / STRETCH
    own[wiring.links :] *= BIAS_RATE
    return np.append(own, np.where(critic.owners < CRITIC_NODES, CRITIC_RATE, VALUE_RATE)).astype(np.float32)


def _aligned(size: int) -> Weights:
    """Zeros that start on a line of the cache, or each load would touch two."""
    spare = np.zeros(size + 16, np.float32)
    start = -spare.ctypes.data % 64 // 4
    return spare[start : start + size]
