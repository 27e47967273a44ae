"""The candidates of an evolution strategy: mirrored pairs of vectors around a centre, made from a seed."""

import hashlib
import pickle
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from neuroevo.genomes.genome import Genome
from neuroevo.genomes.vectors import Vector, bounds, to_vector


@dataclass(frozen=True, eq=False)
class Cloud:
    centre: Genome
    sigmas: Vector
    seed: int
    pairs: int
    checks: int  # of the centre itself: its candidates play worse, and would misjudge the constraints

    @property
    def id(self) -> int:
        return self.centre.id

    def signs(self, pairs: range) -> NDArray[np.int8]:
        """A row of 1 and -1 for each pair. Unlike Gaussian noise, they have the same bits everywhere."""
        size = len(self.sigmas)
        drawn = b"".join(
            hashlib.shake_128(f"{self.seed} {pair}".encode()).digest(-(-size // 8)) for pair in pairs
        )
        bits = np.unpackbits(np.frombuffer(drawn, np.uint8).reshape(len(pairs), -1), 1, size)
        return 2 * bits.view(np.int8) - 1

    def vectors(self, pairs: range) -> Vector:
        """Shape (pairs, 2, size): each pair's vector, and its mirror image."""
        centre, offsets = to_vector(self.centre), self.signs(pairs) * self.sigmas
        return np.clip(np.stack([centre + offsets, centre - offsets], axis=1), *bounds(self.centre))

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpacked, (self._packed,)

    @cached_property
    def _packed(self) -> bytes:
        """Once, though it travels with every batch to every worker."""
        return pickle.dumps((self.centre, self.sigmas, self.seed, self.pairs, self.checks))


@lru_cache(maxsize=8)
def _unpacked(packed: bytes) -> Cloud:
    return Cloud(*pickle.loads(packed))  # from our own driver, never from a file
