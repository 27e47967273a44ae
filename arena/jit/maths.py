"""Elementary functions and random streams, made only of operations that IEEE 754 defines exactly.

A platform's own sin and exp differ in the last bit, which is enough to change a match.
"""

import math
from typing import Protocol

import numpy as np

from arena.expressions import Op
from arena.jit.decorators import compiled, subroutine
from arena.jit.lanes import Lanes, nearest_whole, power_of_two, where

RADIANS_PER_DEGREE = math.pi / 180

# Each constant is split so that its high part times a small integer is exact.
_LN2_HIGH, _LN2_LOW = 0.6931471803691238, 1.9082149292705877e-10
_PI_HIGH, _PI_LOW = 3.1415926534682512, 1.2154201013012384e-10
_ROUNDER = 1.5 * 2.0**52  # adding it leaves no bits for a fraction

_SIN_SERIES: tuple[float, ...] = tuple((-1) ** n / math.factorial(2 * n + 1) for n in range(11))
_ATANH_SERIES = np.array([1 / (2 * n + 1) for n in range(10, -1, -1)])  # highest power first
_WORD = 0xFFFFFFFF


class Placed(Protocol):
    x: float
    y: float


@compiled
def clamp(value: float, low: float, high: float) -> float:
    """`value` kept within the bounds. NaN becomes `low`, so it can never reach an index."""
    value = value if value > low else low
    return value if value < high else high


@compiled
def square(x: float) -> float:
    """Numba's `x**2` is a loop."""
    return x * x


@compiled
def squared_length(x: float, y: float) -> float:
    return x * x + y * y


@compiled
def length(x: float, y: float) -> float:
    return math.sqrt(x * x + y * y)


@compiled
def unit(x: float, y: float) -> tuple[float, float]:
    """The direction of a vector, or (0, 0) if it has none."""
    scale = 1 / max(length(x, y), 1e-300)
    return x * scale, y * scale


@compiled
def distance_to(start: Placed, end: Placed) -> float:
    return length(end.x - start.x, end.y - start.y)


@compiled
def direction_to(start: Placed, end: Placed) -> tuple[float, float]:
    return unit(end.x - start.x, end.y - start.y)


@compiled
def at_most(x: float, y: float, limit: float) -> tuple[float, float]:
    """The vector, shortened to `limit` if it is longer."""
    scale = limit / max(length(x, y), limit, 1e-300)  # no branch: it could not be predicted
    return x * scale, y * scale


@compiled
def cross(ax: float, ay: float, bx: float, by: float) -> float:
    """Positive when b points to the right of a, as y grows downward."""
    return ax * by - ay * bx


@compiled
def rotate(x: float, y: float, cosine: float, sine: float) -> tuple[float, float]:
    """The vector turned to the right."""
    return x * cosine - y * sine, x * sine + y * cosine


@compiled
def exp(x: float) -> float:
    """Its series is summed in pairs, so that few steps wait for another."""
    x = where(x < 690.0, x, 690.0)
    x = where(x > -690.0, x, -690.0)
    power = (x * (1 / _LN2_HIGH) + _ROUNDER) - _ROUNDER
    r = x - power * _LN2_HIGH - power * _LN2_LOW
    r2 = r * r
    r4 = r2 * r2
    low = (1 / 2 + r * (1 / 6)) + r2 * (1 / 24 + r * (1 / 120))
    middle = (1 / 720 + r * (1 / 5040)) + r2 * (1 / 40320 + r * (1 / 362880))
    high = (1 / 3628800 + r * (1 / 39916800)) + r2 * (1 / 479001600)
    return (1 + (r + r2 * (low + r4 * middle + (r4 * r4) * high))) * power_of_two(power)


@compiled
def decay(x: float) -> float:
    """exp(-x) of a number that is not negative, or of lanes of them, to the precision of lanes."""
    halvings = where(x < 80.0, x, 80.0) * (-1 / _LN2_HIGH)
    power = nearest_whole(halvings)
    r = (halvings - power) * _LN2_HIGH
    r2 = r * r
    rest = (1 / 2 + r * (1 / 6)) + r2 * ((1 / 24 + r * (1 / 120)) + r2 * (1 / 720))
    return (1 + (r + r2 * rest)) * power_of_two(power)


@subroutine
def log(x: float) -> float:
    fraction, power = math.frexp(x)
    if fraction < 0.7071:
        fraction, power = 2 * fraction, power - 1
    ratio = (fraction - 1) / (fraction + 1)
    total = 0.0
    for term in range(len(_ATANH_SERIES)):
        total = total * (ratio * ratio) + _ATANH_SERIES[term]
    return float(power * _LN2_HIGH + (2 * ratio * total + power * _LN2_LOW))


@compiled
def sin(x: float) -> float:
    half_turns = math.floor(x * (1 / math.pi) + 0.5)
    r = x - half_turns * _PI_HIGH - half_turns * _PI_LOW
    r2, c = r * r, _SIN_SERIES
    r4 = r2 * r2
    r8 = r4 * r4
    low = (c[1] + r2 * c[2]) + r4 * (c[3] + r2 * c[4])
    middle = (c[5] + r2 * c[6]) + r4 * (c[7] + r2 * c[8])
    sine = r + r * r2 * (low + r8 * middle + (r8 * r8) * (c[9] + r2 * c[10]))
    return -sine if half_turns & 1 else sine


@compiled
def cos(x: float) -> float:
    return sin(math.pi / 2 - abs(x))


@compiled
def tanh(x: float) -> float:
    return _tanh_from(x, exp(-2 * abs(x)))


@compiled
def tanh_of_lanes(x: Lanes) -> Lanes:
    return _tanh_from(x, decay(2 * abs(x)))


@compiled
def _tanh_from(x: float, decayed: float) -> float:
    size = (1 - decayed) / (1 + decayed)
    return where(x < 0, -size, size)


@compiled
def operate(op: int, a: float, b: float) -> float:
    """True is 1 and false is 0. Dividing by zero gives 0, so that a ratio of counts is always a number."""
    if op == Op.ADD:
        return a + b
    if op == Op.SUBTRACT:
        return a - b
    if op == Op.MULTIPLY:
        return a * b
    if op == Op.DIVIDE:
        return a / b if b != 0 else 0.0
    if op == Op.REMAINDER:
        return a % b if b != 0 else 0.0
    if op == Op.MIN:
        return min(a, b)
    if op == Op.MAX:
        return max(a, b)
    if op == Op.DISTANCE:
        return abs(a - b)
    return 1.0 if _holds(op, a, b) else 0.0


@compiled
def _holds(op: int, a: float, b: float) -> bool:
    if op == Op.LESS:
        return a < b
    if op == Op.AT_MOST:
        return a <= b
    if op == Op.MORE:
        return a > b
    if op == Op.AT_LEAST:
        return a >= b
    if op == Op.EQUAL:
        return a == b
    if op == Op.UNEQUAL:
        return a != b
    if op == Op.AND:
        return a != 0 and b != 0
    return a != 0 or b != 0


class Rng:
    """A stream that lives in a match's state: Doty-Humphrey's Small Fast Chaotic generator, 32-bit."""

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
