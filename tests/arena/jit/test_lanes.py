"""Compiled lanes against NumPy's float32, and against the platform's own functions."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numba import types

from arena.jit import maths
from arena.jit.decorators import entry
from arena.jit.lanes import WIDTH, bits_of, first, greatest, least, load, lowest_bit, root, store, where

ROW = types.float64[::1]
lanes = st.lists(st.floats(-800, 800, width=32), min_size=WIDTH, max_size=WIDTH)


def in_lanes(values, out):
    x = load(values, 0)
    store(out, 0, maths.decay(abs(x)))
    store(out, WIDTH, maths.tanh_of_lanes(x))
    store(out, 2 * WIDTH, where((x > 0) | (x == -1.0), x / 3 - x, root(abs(x))))
    large = (x >= 2.0) & (x < 700.0)
    out[3 * WIDTH], out[3 * WIDTH + 1], out[3 * WIDTH + 2] = least(abs(x)), greatest(abs(x)), first(large)
    out[3 * WIDTH + 3] = lowest_bit(bits_of(large) | 1 << WIDTH)


compiled_in_lanes = entry(ROW, ROW)(in_lanes)


def answers(function, values):
    function(np.array(values), out := np.full(3 * WIDTH + 4, math.nan))
    return out.tolist()


@given(lanes)
def test_each_lane_has_the_bits_that_numpy_gives(values):
    assert answers(compiled_in_lanes, values) == answers(in_lanes, values)


@given(lanes)
def test_lanes_are_as_exact_as_float32_allows(values):
    found, place = answers(compiled_in_lanes, values), [*(2 <= x < 700 for x in values), True].index(True)
    expected = [math.exp(-abs(x)) for x in values] + [math.tanh(x) for x in values]
    assert found[: 2 * WIDTH] == pytest.approx(expected, abs=3e-7)
    assert found[3 * WIDTH :] == [min(map(abs, values)), max(map(abs, values)), place, place]
