"""The offspring of the Lamarckian optimizer: what they inherit, how they mutate, and what they share."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena import Range, total
from neuroevo.evaluation.training import Floats
from neuroevo.genomes.breeding_settings import Breeding
from neuroevo.genomes.genome import tidied
from neuroevo.genomes.vectors import Vector
from neuroevo.learning.settings import Learning
from neuroevo.learning.wiring import Mask, Weights, Wiring
from neuroevo.search.prices import Prices, even_mixes

LEANING = 0.8  # the most that a genome cares for other objectives than the first
MIX_STEP = 0.1
# A child learns with a step in its numbers that is so many times the one that it passes on. Selection can
# then see the step's effect through the noise of matches, and its mistakes stay small (Rechenberg, 1994).
BOLDNESS = 4
TAKES_NEW_NODE, DROPS_NODE, REGAINS_LINK = 0.8, 0.1, 0.1  # chances


@dataclass
class Individual:
    weights: Weights  # as `Wiring` has them
    present: Mask
    numbers: tuple[float, ...]
    mix: Vector  # how much it cares for each objective that is no constraint
    prices: Prices
    evidence: Floats  # of one usual match, by its own and its forebears'
    gap: Floats  # what that gains when the bot does not explore
    bold_numbers: tuple[float, ...] = ()  # for its lessons, if they differ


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
        for parent in _anchored(_spaced(_pooled(parents), self.free), self.free):
            if not self.learning.selection:
                children.append(_grown(parent, wiring.touching(self.new), born))
                continue
            if rng.random() < self.breeding.crossover:
                parent = self._crossed(parent, parents[int(rng.integers(len(parents)))])
            steps = rng.choice([-1, 1], len(spans)) * (rng.random(len(spans)) < self.breeding.number_rate)
            leaning = rng.uniform(-MIX_STEP, MIX_STEP, len(self.free)) * self.free
            for sign in 1, -1:
                step = sign * self.breeding.number_power * spans * steps
                numbers = tidied(parent.numbers + step, self.ranges)
                bold = tidied(parent.numbers + BOLDNESS * step, self.ranges)
                mix = np.maximum(parent.mix + sign * leaning, 0)
                mix[0] = max(mix[0], (1 - LEANING) / LEANING * math.fsum(mix[1:]))
                child = replace(parent, numbers=numbers, bold_numbers=bold, mix=mix / (math.fsum(mix) or 1))
                children.append(self._restructured(child, born))
        return children

    def _crossed(self, parent: Individual, mate: Individual) -> Individual:
        """It gains the hidden nodes that only the mate has."""
        own, theirs = (each.present[self.wiring.links :] for each in (parent, mate))
        gained = self.wiring.touching(theirs & ~own) & mate.present
        weights = np.where(gained, mate.weights, parent.weights)
        return replace(parent, weights=weights, present=parent.present | gained)

    def _restructured(self, child: Individual, born: Vector) -> Individual:
        """A new gene has no say yet, and the genes that go are those that had least."""
        wiring, rng, links = self.wiring, self.rng, self.wiring.links
        nodes, sizes = child.present[links:] & wiring.hidden, abs(child.weights[:links])
        present = child.present.copy()
        if self.learning.pruning and nodes.any() and rng.random() < DROPS_NODE:
            say = np.bincount(wiring.ends[1], sizes, wiring.inputs + len(nodes))[wiring.inputs :]
            present &= ~wiring.touching(np.arange(len(nodes)) == np.where(nodes, say, np.inf).argmin())
        # A link from a node starts at 0, and would always go before it had learnt anything.
        had = np.flatnonzero(present[:links] & (wiring.ends[1] < wiring.inputs))
        count = int(self.learning.pruning * links)
        absent = np.flatnonzero(~(present | wiring.touching(~present[links:]))[:links])
        present[had[np.argsort(sizes[had], kind="stable")[:count]]] = False
        present[absent[rng.random(len(absent)) < REGAINS_LINK]] = True
        taken = wiring.touching(self.new & (rng.random(len(nodes)) < TAKES_NEW_NODE))
        return _grown(replace(child, present=present), taken, born)


def _pooled(parents: Sequence[Individual]) -> list[Individual]:
    """Their numbers move halfway to the mean, in which the mistakes of selection cancel (Beyer, 1995)."""
    numbers = np.array([each.numbers for each in parents])
    pooled = numbers + (total(numbers.T) / len(parents) - numbers) / 2 if numbers.size else numbers
    return [replace(each, numbers=tuple(own)) for each, own in zip(parents, pooled.tolist(), strict=True)]


def _spaced(parents: Sequence[Individual], free: Mask) -> list[Individual]:
    """Their mixes move halfway back to an even spread. One that stood alone would learn from few matches."""

    def place(mix: Vector) -> tuple[int, float]:
        return int(np.argmax(np.append(0, mix[1:]))), -mix[0]

    homes = sorted(even_mixes(len(parents), free, LEANING), key=place)
    ranked = sorted(parents, key=lambda parent: place(parent.mix))
    return [replace(each, mix=(each.mix + home) / 2) for each, home in zip(ranked, homes, strict=True)]


def _anchored(parents: Sequence[Individual], free: Mask) -> list[Individual]:
    """Whoever cares most for an objective goes all the way, or noise would let the front's ends drift in."""
    parents, axes, waiting = list(parents), np.eye(len(free)), list(range(len(parents)))
    for objective in np.flatnonzero(free)[: len(parents)]:
        place = waiting.pop(int(np.argmax([parents[each].mix[objective] for each in waiting])))
        parents[place] = replace(parents[place], mix=axes[0] + LEANING * (axes[objective] - axes[0]))
    return parents


def _grown(child: Individual, taken: Mask, born: Vector) -> Individual:
    weights = np.where(taken, born, child.weights * child.present).astype(np.float32)
    return replace(child, weights=weights, present=child.present | taken)


def share(relatives: Sequence[Individual], sharing: float) -> None:
    """Crossover of the weights: each moves toward what its relatives' matching genes say of one with its mix.

    That is their mean, and their linear trend in the mix. So every match teaches all, and yet the modest
    do not hold back the bold, as they would if all took the mean.
    """
    weights = np.array([each.weights for each in relatives])
    present = np.array([each.present for each in relatives])
    mean = np.add.reduce(weights) / np.maximum(present.sum(axis=0), 1).astype(np.float32)
    surplus = _beyond_trends((weights - mean) * present, relatives)
    for each, own in zip(relatives, surplus, strict=True):
        each.weights = each.weights - np.float32(sharing) * own * each.present


def smoothed(values: Floats, relatives: Sequence[Individual]) -> Floats:
    """What all their values say of each: the mean, and the linear trend in the mix."""
    rows = values.reshape(len(values), -1)
    surplus = _beyond_trends(rows - np.add.reduce(rows) / len(rows), relatives)
    return np.asarray(rows - surplus).reshape(values.shape)


def _beyond_trends(surplus: NDArray[Any], relatives: Sequence[Individual]) -> NDArray[Any]:
    for trend in _trends(np.array([each.mix for each in relatives])):
        column = trend.astype(surplus.dtype)[:, None]
        surplus = surplus - column * np.add.reduce(column * surplus)
    return surplus


def _trends(mixes: Floats) -> list[Vector]:
    """An orthonormal basis of the ways in which they differ, by Gram and Schmidt."""
    basis = [np.full(len(mixes), 1 / math.sqrt(len(mixes)))]
    for column in mixes.T:
        for earlier in basis:
            column = column - earlier * total(earlier * column)
        if (size := math.sqrt(total(column * column))) > 1e-6:
            basis.append(column / size)
    return basis[1:]
