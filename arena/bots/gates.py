"""Taking from a condition the comparisons that the engine can make without its interpreter."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from arena.expressions import Op, Step

_MIRRORED = {Op.LESS: Op.MORE, Op.AT_MOST: Op.AT_LEAST, Op.MORE: Op.LESS, Op.AT_LEAST: Op.AT_MOST}


class Gate(NamedTuple):
    fact: int
    low: float
    high: float
    inside: bool


def split_condition(steps: Sequence[Step]) -> tuple[list[Gate], list[Step]]:
    """Gates and a program, which all hold exactly when `steps` does."""
    if gate := _as_gate(steps):
        return [gate], []
    if not steps or steps[-1][0] != Op.AND:
        return [], list(steps)
    middle, owed = len(steps) - 1, 1
    while owed:  # back to where the right-hand operand starts
        middle -= 1
        owed += -1 if steps[middle][0] in (Op.NUMBER, Op.NAME) else 1
    (gates, left), (more, right) = split_condition(steps[:middle]), split_condition(steps[middle:-1])
    return gates + more, left + right + [steps[-1]] * bool(left and right)


def _as_gate(steps: Sequence[Step]) -> Gate | None:
    match steps:
        case [(Op.NAME, fact)]:
            return _comparing(int(fact), Op.UNEQUAL, 0.0)
        case [(Op.NAME, fact), (Op.NUMBER, number), (op, _)]:
            return _comparing(int(fact), op, number)
        case [(Op.NUMBER, number), (Op.NAME, fact), (op, _)]:
            return _comparing(int(fact), _MIRRORED.get(op, op), number)
    return None


def _comparing(fact: int, op: Op, number: float) -> Gate | None:
    return {
        Op.LESS: Gate(fact, number, math.inf, False),
        Op.AT_LEAST: Gate(fact, number, math.inf, True),
        Op.MORE: Gate(fact, -math.inf, number, False),
        Op.AT_MOST: Gate(fact, -math.inf, number, True),
        Op.EQUAL: Gate(fact, number, number, True),
        Op.UNEQUAL: Gate(fact, number, number, False),
    }.get(op)
