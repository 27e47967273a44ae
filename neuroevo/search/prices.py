"""What each objective is worth to one character. A constraint's price is a Lagrange multiplier."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from neuroevo.genomes.vectors import Vector

MARGIN = 0.1  # it aims this many spreads inside a constraint, or noise would leave it outside half the time
ADAPTING = 0.05  # a price rises by this much in a generation, for each spread that is missing
DAMPING = 1.0  # a part of the price follows the gap at once, which keeps the rest from overshooting
HIGHEST = 4.0  # so that a constraint that cannot be kept does not silence all else
MEMORY = 0.9  # of the spreads


def even_mixes(count: int, free: NDArray[np.bool_], leaning: float) -> list[Vector]:
    """Each leans further than the last toward another of the `free` objectives, taking those in turn."""
    mixes, others = np.zeros((count, len(free))), np.flatnonzero(free)[1:]
    for place in range(1, count if len(others) else 0):
        mixes[place, others[(place - 1) % len(others)]] = leaning * place / (count - 1)
    mixes[:, 0] = 1 - mixes.max(axis=1)
    return list(mixes)


class Prices(NamedTuple):
    """An entry for each objective. Its unit is the objective's spread, so nobody has to guess a scale."""

    spreads: Vector  # the standard deviation from one candidate to another
    multipliers: Vector

    def after(self, spreads: Vector, fitness: Vector, floors: Vector, rate: float = ADAPTING) -> "Prices":
        """Given what one generation measured."""
        usual = np.where(self.spreads > 0, MEMORY * self.spreads + (1 - MEMORY) * spreads, spreads)
        gaps = self._replace(spreads=usual)._gaps(fitness, floors)
        return Prices(usual, np.clip(self.multipliers + rate * gaps, 0, HIGHEST))

    def weights(self, mix: Vector, fitness: Vector, floors: Vector, damping: float = DAMPING) -> Vector:
        """For each unit of each objective. `mix` holds the worth of those that are no constraints."""
        prices = np.clip(self.multipliers + damping * self._gaps(fitness, floors), 0, HIGHEST)
        return self.in_spreads(mix + prices)

    def _gaps(self, fitness: Vector, floors: Vector) -> Vector:
        known = np.isfinite(floors) & np.isfinite(fitness)
        missing = np.subtract(floors, fitness, out=np.zeros(len(floors)), where=known)
        return np.clip(self.in_spreads(missing + known * MARGIN * self.spreads), -1, 1)

    def in_spreads(self, values: Vector) -> Vector:
        return np.asarray(np.divide(values, self.spreads, out=np.zeros(values.shape), where=self.spreads > 0))
