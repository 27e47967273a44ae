"""The small language of conditions, scores and objectives. It is parsed, and never run as Python."""

import ast
import warnings
from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum, auto
from functools import lru_cache
from typing import NamedTuple

from arena.errors import shorten, unknown

MAX_LENGTH = 400
MAX_STEPS = 128
MAX_NUMBER = 1e12
MAX_POWER = 8  # a power is multiplied out, which gives the same bits everywhere
MAX_NESTING = 16  # of names that stand for expressions
UNIT_LENGTH = "unit_length"  # the fact that a length in the game's own unit is multiplied by


class Op(IntEnum):
    """A step of a postfix program. NUMBER, NAME and SLOT push a value; the rest combine the top two."""

    NUMBER = auto()
    NAME = auto()
    ADD = auto()
    SUBTRACT = auto()
    MULTIPLY = auto()
    DIVIDE = auto()
    LESS = auto()
    AT_MOST = auto()
    MORE = auto()
    AT_LEAST = auto()
    EQUAL = auto()
    UNEQUAL = auto()
    AND = auto()
    OR = auto()
    MIN = auto()
    MAX = auto()
    DISTANCE = auto()
    REMAINDER = auto()
    SLOT = auto()  # pushes a number from a bot's array, by its place there


Step = tuple[Op, float]
"""An operation, with its number or the index of its name."""

_OPERATORS: dict[type[ast.AST], Op] = {
    ast.Add: Op.ADD,
    ast.Sub: Op.SUBTRACT,
    ast.Mult: Op.MULTIPLY,
    ast.Div: Op.DIVIDE,
    ast.Mod: Op.REMAINDER,
    ast.Lt: Op.LESS,
    ast.LtE: Op.AT_MOST,
    ast.Gt: Op.MORE,
    ast.GtE: Op.AT_LEAST,
    ast.Eq: Op.EQUAL,
    ast.NotEq: Op.UNEQUAL,
    ast.And: Op.AND,
    ast.Or: Op.OR,
}
_ZERO = ast.Constant(0)
_WORDS = {"true": 1.0, "false": 0.0}
_SYNTAX = "Use names, numbers, + - * / %, ** 2 to ** 8, comparisons, and, or, not, min, max, mean and abs"


def parse_expression(
    text: str, names: Sequence[str], what: str, terms: Mapping[str, str] | None = None
) -> tuple[Step, ...]:
    """The postfix program for `text`, over these names and the `terms` that stand for expressions.

    Raises ValueError with advice.
    """
    steps: list[Step] = []
    for step in _postfix(_syntax_tree(text, _SYNTAX), _Scope(names, what, terms or {})):
        steps.append(step)
        if len(steps) > MAX_STEPS:
            raise ValueError(f"has more than {MAX_STEPS} names, numbers and operators. Split it")
    return tuple(steps)


def averages_named(text: str) -> list[str]:
    """Each `average(...)` in an expression, as a name that `parse_expression` can be given."""
    calls = (node for node in ast.walk(_syntax_tree(text, _SYNTAX)) if _inside_average(node))
    return list(dict.fromkeys(map(ast.unparse, calls)))


def averaged(name: str) -> list[str]:
    """The expression in `average(A)`, or both in `average(A) / average(B)`. Raises ValueError with advice."""
    match _syntax_tree(name, _SYNTAX):
        case ast.BinOp(left=above, op=ast.Div(), right=below):
            insides = [_inside_average(above), _inside_average(below)]
        case whole:
            insides = [_inside_average(whole)]
    return [ast.unparse(each) for each in insides if each] if all(insides) else []


def _inside_average(node: ast.AST) -> ast.expr | None:
    match node:
        case ast.Call(func=ast.Name(id="average"), args=[inside], keywords=[]):
            return inside
    return None


class InGameUnits(float):
    """An argument that the engine must multiply by the game's scale."""


def parse_call(text: str, terms: Mapping[str, str]) -> tuple[str, dict[str, float]]:
    """The name and arguments of `name` or `name(key=number, ...)`. Raises ValueError with advice."""
    advice = "Write a name with numbers by key, such as follow(distance=250)"

    def meaning(node: ast.expr) -> ast.expr:
        named = isinstance(node, ast.Name) and terms.get(node.id)
        return _syntax_tree(named, advice) if named else node

    def number(node: ast.expr) -> float | None:
        match meant := meaning(node):
            case ast.BinOp(left=left, op=ast.Mult(), right=ast.Name(id=name)) if name == UNIT_LENGTH:
                return None if (length := _number(meaning(left))) is None else InGameUnits(length)
        return _number(meant)

    match _syntax_tree(text, advice):
        case ast.Name(id=name):
            return name, {}
        case ast.Call(func=ast.Name(id=name), args=[], keywords=keywords):
            numbers = {word.arg: number(word.value) for word in keywords}
            arguments = {key: value for key, value in numbers.items() if key and value is not None}
            if len(arguments) == len(keywords):
                return name, arguments
    raise ValueError(f"cannot read {shorten(text)!r}. {advice}")


class _Scope(NamedTuple):
    names: Sequence[str]
    what: str
    terms: Mapping[str, str]
    within: tuple[str, ...] = ()  # the terms that are being expanded


@lru_cache(maxsize=1024)
def _syntax_tree(text: str, advice: str) -> ast.expr:
    if len(text) > MAX_LENGTH:
        raise ValueError(f"is longer than the limit of {MAX_LENGTH} characters")
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(" ".join(text.lower().split()), mode="eval").body
    except (SyntaxError, ValueError, MemoryError, RecursionError):
        raise ValueError(f"cannot read {shorten(text)!r}. {advice}") from None


def _number(node: ast.expr) -> float | None:
    match node:
        case ast.Constant(value=int() | float() as value) if abs(value) <= MAX_NUMBER:
            return float(value)
        case ast.Name(id=word):
            return _WORDS.get(word)
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant() as operand):
            positive = _number(operand)
            return None if positive is None else -positive
    return None


def _postfix(node: ast.expr, scope: _Scope) -> Iterator[Step]:
    def fold(op: Op, operands: Sequence[ast.expr]) -> Iterator[Step]:
        yield from _postfix(operands[0], scope)
        for operand in operands[1:]:
            yield from _postfix(operand, scope)
            yield op, 0.0

    if (number := _number(node)) is not None:
        yield Op.NUMBER, number
        return
    match node:
        case ast.Name(id=name) if name in scope.terms:
            if name in scope.within or len(scope.within) == MAX_NESTING:
                raise ValueError(f"{name} is defined by itself, or through over {MAX_NESTING} other names")
            inside = scope._replace(within=(*scope.within, name))
            yield from _postfix(_syntax_tree(scope.terms[name], _SYNTAX), inside)
        case ast.Name(id=name):
            if name not in scope.names:
                raise ValueError(unknown(scope.what, name, [*scope.names, *scope.terms]))
            yield Op.NAME, float(scope.names.index(name))
        case ast.Call(func=ast.Name(id="average")) if ast.unparse(node) in scope.names:
            yield Op.NAME, float(scope.names.index(ast.unparse(node)))
        case ast.BinOp(left=base, op=ast.Pow(), right=ast.Constant(value=int() as power)) if (
            2 <= power <= MAX_POWER
        ):
            yield from fold(Op.MULTIPLY, [base] * power)
        case ast.Call(func=ast.Name(id="mean"), args=[_, *_] as values, keywords=[]):
            yield from fold(Op.ADD, values)
            yield from ((Op.NUMBER, float(len(values))), (Op.DIVIDE, 0.0))
        case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
            yield from fold(_OPERATORS[type(op)], [left, right])
        case ast.BoolOp(op=op, values=values):
            yield from fold(_OPERATORS[type(op)], values)
        case ast.UnaryOp(op=ast.USub() | ast.Not() as op, operand=operand):
            yield from fold(Op.EQUAL if isinstance(op, ast.Not) else Op.SUBTRACT, [_ZERO, operand])
        case ast.Compare(left=left, ops=ops, comparators=rest) if all(type(op) in _OPERATORS for op in ops):
            for place, pair in enumerate(zip([left, *rest], rest, strict=False)):
                yield from fold(_OPERATORS[type(ops[place])], pair)
                if place:
                    yield Op.AND, 0.0
        case ast.Call(func=ast.Name(id="min" | "max" as name), args=[_, _, *_] as values, keywords=[]):
            yield from fold(Op[name.upper()], values)
        case ast.Call(func=ast.Name(id="abs"), args=[value], keywords=[]):
            yield from fold(Op.DISTANCE, [value, _ZERO])
        case _:
            raise ValueError(f"cannot use {shorten(ast.unparse(node))!r}. {_SYNTAX}")
