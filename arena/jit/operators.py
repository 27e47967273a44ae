"""What the operators of an expression mean, in a bot's rules and in objectives alike."""

from arena.expressions import Op
from arena.jit.decorators import compiled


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
