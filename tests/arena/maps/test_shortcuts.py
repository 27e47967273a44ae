"""The engine's shortcuts against their slow twins. Rays, sight, routes and networks have outside answers."""

import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numba import types

from arena.bots.program import split_condition
from arena.expressions import Op, parse_expression
from arena.jit import maths
from arena.jit.decorators import entry
from arena.jit.lanes import WIDTH, first, least, load, store, where
from arena.jit.maths import operate

NAMES = ["a", "b", "c"]
ROW = types.float64[::1]

numbers = st.sampled_from(["0", "1", "2.5", "-1"])
operands = st.sampled_from(NAMES) | numbers | st.just("a + b")
comparisons = st.builds(
    "{} {} {}".format, operands, st.sampled_from(["<", "<=", ">", ">=", "==", "!="]), operands
)
conditions = st.recursive(
    comparisons | st.sampled_from(NAMES),
    lambda inner: (
        st.builds("({}) {} ({})".format, inner, st.sampled_from(["and", "and", "or"]), inner)
        | inner.map("not ({})".format)
    ),
    max_leaves=5,
)


def interpreted(steps, facts):
    stack = []
    for op, value in steps:
        if op in (Op.NUMBER, Op.NAME):
            stack.append(value if op == Op.NUMBER else facts[int(value)])
        else:
            stack[-2:] = [operate(op, *stack[-2:])]
    return bool(stack[0]) if stack else True


@given(conditions)
def test_gates_and_what_they_leave_hold_when_python_says_so(condition):
    gates, rest = split_condition(parse_expression(condition, NAMES, "fact", {}))
    for facts in np.random.default_rng(0).choice([-1, 0, 1, 2.5, 3], (60, 3)).tolist():
        passed = all((gate.low <= facts[gate.fact] <= gate.high) == gate.inside for gate in gates)
        assert (passed and interpreted(rest, facts)) == bool(
            eval(condition, dict(zip(NAMES, facts, strict=True)))
        )


def test_a_usual_condition_needs_no_interpreter():
    gates, rest = split_condition(parse_expression("a and not b and 3 > c", NAMES, "fact", {}))
    assert (len(gates), rest) == (3, [])


def in_lanes(values, out):
    x = load(values, 0)
    store(out, 0, where((x > 0) | (x == -1.0), maths.exp(x) / 3 - x, maths.tanh(-x) * abs(x)))
    out[WIDTH], out[WIDTH + 1] = least(abs(x)), first((x >= 2.0) & (x < 700.0))


compiled_in_lanes = entry(ROW, ROW)(in_lanes)


@given(st.lists(st.floats(-800, 800), min_size=WIDTH, max_size=WIDTH))
def test_each_lane_has_the_bits_of_a_plain_number(values):
    expected = [maths.exp(x) / 3 - x if x > 0 or x == -1 else maths.tanh(-x) * abs(x) for x in values]
    expected += [min(map(abs, values)), [*(2 <= x < 700 for x in values), True].index(True)]
    for function in compiled_in_lanes, in_lanes:
        function(np.array(values), out := np.full(WIDTH + 2, math.nan))
        assert out.tolist() == expected
