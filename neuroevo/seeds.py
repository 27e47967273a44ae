"""Every random number of a run comes from its seed and a position, never from who ran first."""

import hashlib
import math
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
    return (split + 1 << 49) + 2 * (stable_hash(run_seed, split.name) >> 1)


def is_for(seed: int, split: SeedSplit) -> bool:
    return seed >> 49 == split + 1


def line_up(seed: int, *counts: int) -> tuple[int, ...]:
    """The one schedule: which of so many partners, rivals, maps and so on a match's seed stands for.

    Seeds in a row spread over each list about evenly. A lap of `prod(counts)` seeds has every
    mix once, and the next has each from the other end of the map, which a seed's parity picks.
    """
    mix = _beside(seed, 2, math.prod(counts))
    return tuple(_beside(mix, math.prod(counts[:place]), count) for place, count in enumerate(counts))


def laps(run_seed: int, split: SeedSplit, count: int, mixes: int) -> range:
    """So many seeds, from the start of a lap."""
    first = first_match_seed(run_seed, split)
    first += -first % (2 * mixes)
    return range(first, first + count)


def _beside(number: int, others: int, count: int) -> int:
    """It steps through `count`, and skips one wherever it would fall into step with a cycle of `others`."""
    number %= others * count
    return (number + number // math.lcm(others, count)) % count
