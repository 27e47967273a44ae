"""Random streams that live in a match's state: Doty-Humphrey's Small Fast Chaotic generator, 32-bit."""

from arena.jit.decorators import compiled

_WORD = 0xFFFFFFFF


class Rng:
    a: int
    b: int
    c: int
    counter: int


@compiled
def seed_rng(rng: Rng, seed: int, purpose: int) -> None:
    """Streams with the same seed and different purposes are independent."""
    rng.a, rng.b, rng.c, rng.counter = purpose, seed & _WORD, (seed >> 32) & _WORD, 1
    for _ in range(16):
        uniform(rng, 0.0, 1.0)


@compiled
def uniform(rng: Rng, low: float, high: float) -> float:
    word = (rng.a + rng.b + rng.counter) & _WORD
    rng.counter += 1
    rng.a = rng.b ^ (rng.b >> 9)
    rng.b = (rng.c + (rng.c << 3)) & _WORD
    rng.c = (((rng.c << 21) | (rng.c >> 11)) + word) & _WORD
    return low + (high - low) * (word / (_WORD + 1))


@compiled
def happens(rng: Rng, chance: float) -> bool:
    return uniform(rng, 0.0, 1.0) < chance
