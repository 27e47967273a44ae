"""The offspring of the Lamarckian optimizer: what they inherit, how they mutate, and what they share."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from arena import Range
from neuroevo.evaluation.training import Floats
from neuroevo.genomes.breeding_settings import Breeding
from neuroevo.genomes.vectors import Vector
from neuroevo.learning.settings import Learning
from neuroevo.learning.wiring import Mask, Weights, Wiring
from neuroevo.search.prices import Prices

LEANING = 0.7  # the last founder cares this much for another objective than the first
MIX_STEP = 0.1
TAKES_NEW_NODE, DROPS_NODE = 0.8, 0.1  # chances


@dataclass
class Individual:
    weights: Weights  # as `Wiring` has them
    present: Mask
    numbers: tuple[float, ...]
    mix: Vector  # how much it cares for each objective that is no constraint
    prices: Prices
    evidence: Floats  # of one usual match, by its own and its forebears'


def founding_mixes(count: int, free: Mask) -> list[Vector]:
    """Each leans further than the last toward another objective, taking those in turn."""
    mixes, others = np.zeros((count, len(free))), np.flatnonzero(free)[1:]
    for place in range(1, count if len(others) else 0):
        mixes[place, others[(place - 1) % len(others)]] = LEANING * place / (count - 1)
    mixes[:, 0] = 1 - mixes.max(axis=1)
    return list(mixes)


@dataclass
class Breeder:
    wiring: Wiring
    new: Mask  # the nodes that are on offer for the first time
    ranges: Sequence[Range]
    free: Mask  # the objectives that are no constraints
    breeding: Breeding
    learning: Learning
    rng: np.random.Generator

    def children(self, parents: Sequence[Individual]) -> list[Individual]:
        """Two of each, whose numbers and mixes step opposite ways, so that selection can tell them apart."""
        wiring, rng, children = self.wiring, self.rng, []
        born = self.new[wiring.owners] * rng.uniform(-1, 1, wiring.size) / math.sqrt(wiring.inputs)
        spans = np.array([high - low for _, low, high in self.ranges])
        for parent in parents:
            if rng.random() < self.breeding.crossover:
                parent = self._crossed(parent, parents[rng.integers(len(parents))])
            steps = rng.choice([-1, 1], len(spans)) * (rng.random(len(spans)) < self.breeding.number_rate)
            leaning = rng.uniform(-MIX_STEP, MIX_STEP, len(self.free)) * self.free
            for sign in 1, -1:
                numbers = parent.numbers + sign * self.breeding.number_power * spans * steps
                mix = np.maximum(parent.mix + sign * leaning, 0)
                child = replace(parent, numbers=self._tidied(numbers), mix=mix / (math.fsum(mix) or 1))
                children.append(self._restructured(child, born))
        return children

    def _crossed(self, parent: Individual, mate: Individual) -> Individual:
        """It gains the hidden nodes that only the mate has, and meets it halfway in the numbers."""
        own, theirs = (each.present[self.wiring.links :] for each in (parent, mate))
        gained = self.wiring.touching(theirs & ~own) & mate.present
        numbers = tuple((one + other) / 2 for one, other in zip(parent.numbers, mate.numbers, strict=True))
        weights = np.where(gained, mate.weights, parent.weights)
        return replace(parent, weights=weights, present=parent.present | gained, numbers=numbers)

    def _restructured(self, child: Individual, born: Vector) -> Individual:
        """A new gene has no say yet, and the genes that go are those that had least."""
        wiring, rng, links = self.wiring, self.rng, self.wiring.links
        nodes, sizes = child.present[links:] & wiring.hidden, abs(child.weights[:links])
        present = child.present.copy()
        if self.learning.pruning and nodes.any() and rng.random() < DROPS_NODE:
            say = np.bincount(wiring.ends[1], sizes, wiring.inputs + len(nodes))[wiring.inputs :]
            present &= ~wiring.touching(np.arange(len(nodes)) == np.where(nodes, say, np.inf).argmin())
        had, count = np.flatnonzero(present[:links]), int(self.learning.pruning * links)
        absent = np.flatnonzero(~(present | wiring.touching(~present[links:]))[:links])
        present[had[np.argsort(sizes[had], kind="stable")[:count]]] = False
        present[rng.permutation(absent)[: count // 2]] = True
        taken = wiring.touching(self.new & (rng.random(len(nodes)) < TAKES_NEW_NODE))
        weights = np.where(taken, born, child.weights * present).astype(np.float32)
        return replace(child, weights=weights, present=present | taken)

    def _tidied(self, numbers: Vector) -> tuple[float, ...]:
        """Few digits read better in a bot's file."""
        pairs = zip(numbers.tolist(), self.ranges, strict=True)
        return tuple(min(max(float(f"{value:.4g}"), low), high) for value, (_, low, high) in pairs)


def share(relatives: Sequence[Individual], links: int, sharing: float) -> None:
    """Move each link toward its mean among those that have it. The biases stay their own.

    So every match teaches all, and the biases are enough to make each a character of its own mix.
    """
    weights, present = (
        np.array([getattr(each, name)[:links] for each in relatives]) for name in ("weights", "present")
    )
    mean = np.add.reduce(weights) / np.maximum(present.sum(axis=0), 1).astype(np.float32)
    for each in relatives:
        each.weights[:links] += np.float32(sharing) * (mean - each.weights[:links]) * each.present[:links]
