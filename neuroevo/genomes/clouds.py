"""The candidates of an evolution strategy: mirrored pairs of vectors around a centre, made from a seed."""

import hashlib
from typing import NamedTuple

import numpy as np

from neuroevo.genomes.genome import Genome
from neuroevo.genomes.vectors import Vector, bounds, to_vector


class Cloud(NamedTuple):
    centre: Genome
    sigmas: Vector
    seed: int
    pairs: int
    checks: int  # of the centre itself: its candidates play worse, and would misjudge the constraints

    @property
    def id(self) -> int:
        return self.centre.id

    def signs(self, pairs: range) -> Vector:
        """A row of 1 and -1 for each pair. Unlike Gaussian noise, they have the same bits everywhere."""
        size = len(self.sigmas)
        drawn = b"".join(
            hashlib.shake_128(f"{self.seed} {pair}".encode()).digest(-(-size // 8)) for pair in pairs
        )
        return 2.0 * np.unpackbits(np.frombuffer(drawn, np.uint8).reshape(len(pairs), -1), 1, size) - 1

    def vectors(self, pairs: range) -> Vector:
        """Shape (pairs, 2, size): each pair's vector, and its mirror image."""
        centre, offsets = to_vector(self.centre), self.signs(pairs) * self.sigmas
        return np.clip(np.stack([centre + offsets, centre - offsets], axis=1), *bounds(self.centre))
