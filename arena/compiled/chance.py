"""Random streams that live in a match's state: Doty-Humphrey's Small Fast Chaotic generator, 32-bit."""

from arena.compiled.jit import compiled

_WORD = 0xFFFFFFFF


class Stream:
    a: int
    b: int
    c: int
    counter: int


@compiled
def start_stream(stream: Stream, seed: int, purpose: int) -> None:
    """Streams with the same seed and different purposes are independent."""
    stream.a, stream.b, stream.c, stream.counter = purpose, seed & _WORD, (seed >> 32) & _WORD, 1
    for _ in range(16):
        uniform(stream, 0.0, 1.0)


@compiled
def uniform(stream: Stream, low: float, high: float) -> float:
    word = (stream.a + stream.b + stream.counter) & _WORD
    stream.counter += 1
    stream.a = stream.b ^ (stream.b >> 9)
    stream.b = (stream.c + (stream.c << 3)) & _WORD
    stream.c = (((stream.c << 21) | (stream.c >> 11)) + word) & _WORD
    return low + (high - low) * (word / (_WORD + 1))


@compiled
def happens(stream: Stream, chance: float) -> bool:
    return uniform(stream, 0.0, 1.0) < chance
