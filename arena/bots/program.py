"""Turning a bot's rules into the arrays that the interpreter runs."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from numpy.typing import NDArray

from arena.bots import brain as records
from arena.bots.actions import ACTIONS, parameters
from arena.bots.actions.declarations import LONGEST
from arena.bots.expressions import SCORE_FACTS, folded
from arena.bots.facts import FACT_NAMES
from arena.bots.outputs import NAMES, SCORE
from arena.bots.rule import CHANNELS, SELECTORS, Rule
from arena.errors import unknown
from arena.expressions import UNIT_LENGTH, InGameUnits, Op, Step, parse_call, parse_expression
from arena.jit import array_of
from arena.units import UNITS

_MIRRORED = {Op.LESS: Op.MORE, Op.AT_MOST: Op.AT_LEAST, Op.MORE: Op.LESS, Op.AT_LEAST: Op.AT_MOST}
_LENGTH = re.compile(rf"(?i)(?<![\w.])(\d*\.?\d+\s*|(?!(?:and|or|not)\s)[a-z_]\w*\s+)({'|'.join(UNITS)})\b")
_COMPARED_DISTANCE = re.compile(r"\b\w+_distance\s*[<>]=?\s*(\d*\.?\d+)(?=\s*($|\)|(and|or)\b))")
SCORE_NAMES = [*FACT_NAMES, *(fact.__name__ for fact in SCORE_FACTS)]
ACTION_NAMES = [action.__name__ for action in ACTIONS]
Terms = tuple[tuple[str, str], ...]
"""A bot's own names, each with the expression that it stands for."""


class Gate(NamedTuple):
    fact: int
    low: float
    high: float
    inside: bool


class Program(NamedTuple):
    tables: dict[str, NDArray[Any]]
    firepower: tuple[int, int]  # a span of the steps
    scores: tuple[str, ...] = ()  # the names of the outputs that its rules' scores read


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
    return gates + more, [*left, *right, steps[-1]] if left and right else left + right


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


def spelt_out(text: str) -> str:
    """With each such length as a product, which the parser of expressions can read."""
    return _LENGTH.sub(rf"(\1 * {UNIT_LENGTH})", text)


def units_in(texts: Iterable[str | None]) -> frozenset[str]:
    return frozenset(found[2].lower() for text in texts for found in _LENGTH.finditer(text or ""))


def bare_lengths(texts: Iterable[str | None], below: float) -> list[str]:
    """The comparisons of a distance with a number that has no unit, and is above 0 but under `below`."""
    found = (each for text in texts for each in _COMPARED_DISTANCE.finditer(text or ""))
    return [each[0] for each in found if 0 < float(each[1]) < below]


def parse_facts(text: str, terms: Terms) -> tuple[Step, ...]:
    """Raises ValueError with advice."""
    return parse_expression(spelt_out(text), FACT_NAMES, "fact", _spelt_out(terms))


def parse_score(text: str, terms: Terms) -> tuple[Step, ...]:
    """Raises ValueError with advice."""
    return parse_expression(spelt_out(text), SCORE_NAMES, "fact", _spelt_out(terms))


def parse_action(text: str, terms: Terms) -> tuple[int, list[float]]:
    """The action's position in `ACTIONS`, and all its arguments. Raises ValueError with advice."""
    return resolve_action(*parse_call(spelt_out(text), _spelt_out(terms)))


@lru_cache(maxsize=64)
def _spelt_out(terms: Terms) -> dict[str, str]:
    return {name: spelt_out(text) for name, text in terms}


def resolve_action(name: str, given: Mapping[str, float]) -> tuple[int, list[float]]:
    if name not in ACTION_NAMES:
        raise ValueError(unknown("action", name, ACTION_NAMES))
    action = ACTION_NAMES.index(name)
    accepted = parameters(ACTIONS[action])
    for key, value in given.items():
        if key not in accepted:
            raise ValueError(unknown("argument", key, accepted) if accepted else f"{name} takes no arguments")
        if isinstance(value, InGameUnits) and accepted[key].high != LONGEST:
            raise ValueError(f"{key} is not a length. Remove its unit")
        if not accepted[key].low <= value <= accepted[key].high:
            raise ValueError(
                f"{key} should be from {accepted[key].low} to {accepted[key].high}, not {value:g}"
            )
    return action, [given.get(key, parameter.default) for key, parameter in accepted.items()]


@lru_cache(maxsize=64)  # the candidates of a run share their rules
def compile_rules(root: Rule, terms: Terms, firepower: str | None) -> Program:
    steps: list[Any] = []
    gates: list[Gate] = []

    def add(table: list[Any], more: Sequence[Any]) -> tuple[int, int]:
        table.extend(more)
        return len(table) - len(more), len(table)

    def parsed(expression: str | None) -> tuple[Step, ...]:
        return parse_score(expression, terms) if expression else ()

    rules: list[Any] = []
    first_child, followed, parents, scores = 1, set[int](), [0], dict[str, int]()
    for place, lineage in enumerate(root.lineages()):
        rule = lineage[-1]
        action, arguments = parse_action(rule.do, terms) if rule.do else (SELECTORS[rule.choose], [])
        arguments += [0.0] * (records.MAX_ARGUMENTS - len(arguments))
        children = first_child, first_child + len(rule.rule)
        followed.update(range(first_child, children[1] - 1) if action == records.BY_ORDER else ())
        channel = next((each.channel for each in reversed(lineage) if each.channel != "both"), "both")
        simple, rest = split_condition(parsed(rule.when))
        score, output = parsed(rule.score), 0
        if (Op.NAME, SCORE_NAMES.index("network")) in score:
            output = scores.setdefault(rule.label + SCORE, len(NAMES) + len(scores))
        spans = add(gates, simple), add(steps, folded(rest)), add(steps, folded(score)), children
        links = place + 1 if place in followed else 0, parents[place], output
        in_game_units = sum(isinstance(each, InGameUnits) << bit for bit, each in enumerate(arguments))
        rules.append((*spans, *links, CHANNELS[channel], action, arguments, in_game_units))
        first_child, parents = children[1], parents + [place] * len(rule.rule)
    if len(rules) > records.MAX_RULES + 1:
        raise ValueError(f"a bot can have at most {records.MAX_RULES} rules")
    power = add(steps, folded(parsed(firepower)))
    tables = {"rules": (records.Rule, rules), "gates": (records.Gate, gates), "steps": (records.Step, steps)}
    return Program({name: array_of(*table) for name, table in tables.items()}, power, tuple(scores))
