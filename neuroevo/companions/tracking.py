"""Guessing where an unseen teammate is. A bot is told only how far away it is."""

import numpy as np
from numpy.typing import NDArray

from arena import Setup, Vector

MAX_SPOTS = 256
INTERVAL = 0.5  # seconds between readings
_SLACK = 150.0  # the teammate is seldom right on a spot
_FADING = 0.9


class Tracker:
    """For each of some spots on the floor, how badly the best path that ends there fits the distances."""

    def __init__(self, setup: Setup) -> None:
        tables = (setup.map.tables[name][["x", "y"]].tolist() for name in ("spawns", "items", "corners"))
        spots = np.array([spot for table in tables for spot in table])
        self._spots = spots[:: -(-len(spots) // MAX_SPOTS)]
        stride = setup.rules.run_speed * INTERVAL + _SLACK
        self._leaps = np.maximum([self._distances(spot) - stride for spot in self._spots], 0)
        self._misfit = np.zeros(len(self._spots))
        self._due = 0.0

    def read(self, time: float, here: Vector, distance: float, there: Vector | None) -> None:
        """`there` is where the teammate is, if it is perceived."""
        if there:
            self._misfit = 2 * self._distances(there)
        elif time >= self._due:
            self._due = time + INTERVAL
            arriving = (_FADING * self._misfit + self._leaps).min(axis=1)
            self._misfit = arriving + np.abs(self._distances(here) - distance)

    @property
    def guess(self) -> Vector:
        x, y = self._spots[self._misfit.argmin()].tolist()
        return x, y

    def _distances(self, point: Vector) -> NDArray[np.float64]:
        return np.asarray(np.sqrt(np.square(self._spots - point).sum(axis=1)))
