"""Elementary functions made only of operations that IEEE 754 defines exactly.

A platform's own sin and exp differ in the last bit, which is enough to change a match.
"""

import math
from decimal import Decimal

import numpy as np

from arena.compiled.jit import compiled, subroutine

RADIANS_PER_DEGREE = math.pi / 180

# Each constant is split so that its high part times a small integer is exact.
_LN2_HIGH, _LN2_LOW = 0.6931471803691238, 1.9082149292705877e-10
_PI_HIGH, _PI_LOW = 3.1415926534682512, 1.2154201013012384e-10
_LARGEST_POWER = 1000
_POWERS_OF_TWO = np.ldexp(1.0, np.arange(-_LARGEST_POWER, _LARGEST_POWER + 1))
_STEP_BITS = 6
_STEPS = 1 << _STEP_BITS  # between powers of two; decimal arithmetic is the same everywhere
_ROOTS_OF_TWO = np.array([float(2 ** (Decimal(step) / _STEPS)) for step in range(_STEPS)])

# Taylor coefficients, highest power first.
_SIN_SERIES = np.array([(-1) ** n / math.factorial(2 * n + 1) for n in range(10, -1, -1)])
_ATANH_SERIES = np.array([1 / (2 * n + 1) for n in range(10, -1, -1)])


@compiled
def clamp(value: float, low: float, high: float) -> float:
    """`value` kept within the bounds. NaN becomes `low`, so it can never reach an index."""
    if value > high:
        return high
    return value if value >= low else low


@compiled
def length(x: float, y: float) -> float:
    return math.sqrt(x * x + y * y)


@compiled
def unit(x: float, y: float) -> tuple[float, float]:
    """The direction of a vector, or (0, 0) if it has none."""
    scale = 1 / max(length(x, y), 1e-300)
    return x * scale, y * scale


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
    x = clamp(x, -690.0, 690.0)
    # Counted from the least power, the steps are never negative, and truncating them is flooring.
    count = int(x * (_STEPS / _LN2_HIGH) + (_LARGEST_POWER * _STEPS + 0.5))
    steps = count - _LARGEST_POWER * _STEPS
    rest = x - steps * (_LN2_HIGH / _STEPS) - steps * (_LN2_LOW / _STEPS)
    square = rest * rest
    series = 1 + (rest + square * ((1 / 2 + rest * (1 / 6)) + square * (1 / 24 + rest * (1 / 120))))
    return float(series * (_ROOTS_OF_TWO[count & (_STEPS - 1)] * _POWERS_OF_TWO[count >> _STEP_BITS]))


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


@subroutine
def sin(x: float) -> float:
    half_turns = math.floor(x * (1 / math.pi) + 0.5)
    rest = x - half_turns * _PI_HIGH - half_turns * _PI_LOW
    total = 0.0
    for term in range(len(_SIN_SERIES)):
        total = total * (rest * rest) + _SIN_SERIES[term]
    return float(-rest * total if half_turns % 2 else rest * total)


@compiled
def cos(x: float) -> float:
    return sin(math.pi / 2 - abs(x))


@compiled
def tanh(x: float) -> float:
    decay = exp(-2 * abs(x))
    return math.copysign((1 - decay) / (1 + decay), x)
