"""Every random number of a run comes from its seed and a position, never from who ran first."""

import hashlib
from enum import IntEnum


class SeedSplit(IntEnum):
    """Matches for different uses never share a seed, nor use one under 2**50, as typed seeds mostly are."""

    TRAINING = 1
    CHOOSING = 2
    REPORTING = 3
    COMPARING = 4
    REHEARSING = 5  # what `complementary` and `mimic` learn from
    PICKING = 6
    RATING = 7
    WATCHING = 8  # the learning curve


def stable_hash(*parts: int | str) -> int:
    """48 bits that are the same on every machine and in every process."""
    return int.from_bytes(hashlib.blake2b(repr(parts).encode(), digest_size=6).digest())


def first_match_seed(run_seed: int, split: SeedSplit) -> int:
    """It is even, so that the seeds that follow it take turns at the two ends of the map."""
    if split == SeedSplit.WATCHING:  # a range of its own would pass MAX_SEED, so it has the top of the last
        return (split << 50) - 2**48 + 2 * (stable_hash(run_seed, split.name) >> 2)
    return (split << 50) + 2 * stable_hash(run_seed, split.name)
