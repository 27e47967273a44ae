"""Turning a bot's rules into the tree that code is generated from, and an array of its numbers."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from arena.bots.actions import ACTIONS, FIRST_ASIDE, parameters
from arena.bots.actions.declarations import LONGEST
from arena.bots.brain import MAX_RULES
from arena.bots.facts import FACT_NAMES, SCORE_FACTS
from arena.bots.outputs import NAMES, SCORE
from arena.bots.rule import CHANNELS, SELECTORS, Rule
from arena.errors import unknown
from arena.expressions import UNIT_LENGTH, InGameUnits, Op, Step, parse_call, parse_expression
from arena.units import UNITS

_LENGTH = re.compile(rf"(?i)(?<![\w.])(\d*\.?\d+\s*|(?!(?:and|or|not)\s)[a-z_]\w*\s+)({'|'.join(UNITS)})\b")
_COMPARED_DISTANCE = re.compile(r"\b\w+_distance\s*[<>]=?\s*(\d*\.?\d+)(?=\s*($|\)|(and|or)\b))")
SCORE_NAMES = [*FACT_NAMES, *(fact.__name__ for fact in SCORE_FACTS)]
ACTION_NAMES = [action.__name__ for action in ACTIONS]
PREFACE_ACTIONS = frozenset(["obey", *ACTION_NAMES[FIRST_ASIDE:]])
Terms = tuple[tuple[str, str], ...]
"""A bot's own names, each with the expression that it stands for."""


Steps = tuple[Step, ...]


class Clause(NamedTuple):
    """A rule with its numbers taken out, so that bots that differ only in those share their code."""

    place: int  # in `Rule.walk`
    conditions: tuple[Steps, ...]  # all must hold
    score: Steps
    keep: Steps  # the seconds for which a utility group's choice stands
    output: int  # of the network, if its score asks for one
    channels: int
    any_mate: bool  # its mate is the closest teammate, and not its player
    action: int  # a position in `ACTIONS`, or how a group chooses
    arguments: tuple[tuple[int, bool], ...]  # each one's slot, and whether it is in the game's own unit
    children: tuple["Clause", ...]

    def walk(self) -> Iterator["Clause"]:
        yield self
        for child in self.children:
            yield from child.walk()

    @property
    def facts(self) -> frozenset[str]:
        """Those that its own conditions and score read."""
        steps = chain(*self.conditions, self.score)
        return frozenset(SCORE_NAMES[int(value)] for op, value in steps if op == Op.NAME)

    def actions(self) -> Iterator["Clause"]:
        """Itself, or all those in it that are not groups."""
        return (each for each in self.walk() if each.action >= 0)


class Program(NamedTuple):
    root: Clause | None = None
    firepower: Steps = ()
    numbers: tuple[float, ...] = ()  # by slot
    scores: tuple[str, ...] = ()  # the names of the outputs that its rules' scores read


def argument_limits(program: Program) -> dict[int, tuple[float, float]]:
    """For each slot that an action reads."""
    return {
        slot: (each.low, each.high)
        for clause in (program.root.actions() if program.root else ())
        for (slot, _), each in zip(clause.arguments, parameters(ACTIONS[clause.action]).values(), strict=True)
    }


def conjuncts(steps: Steps) -> tuple[Steps, ...]:
    """The parts that `and` joins, so that the first to fail can spare the rest."""
    if not steps or steps[-1][0] != Op.AND:
        return (steps,) if steps else ()
    middle, owed = len(steps) - 1, 1
    while owed:  # back to where the right-hand operand starts
        middle -= 1
        owed += -1 if steps[middle][0] in (Op.NUMBER, Op.NAME, Op.SLOT) else 1
    return conjuncts(steps[:middle]) + conjuncts(steps[middle:-1])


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
        _, low, high = accepted[key]
        if isinstance(value, InGameUnits) and high != LONGEST:
            raise ValueError(f"{key} is not a length. Remove its unit")
        if not low <= value <= high:
            raise ValueError(f"{key} should be from {low} to {high}, not {value:g}")
    return action, [given.get(key, parameter.default) for key, parameter in accepted.items()]


@lru_cache(maxsize=64)  # the candidates of a run share their rules
def compile_rules(root: Rule, terms: Terms, firepower: str | None) -> Program:
    lineages = list(root.lineages())
    if len(lineages) > MAX_RULES + 1:
        raise ValueError(f"a bot can have at most {MAX_RULES} rules")
    numbers: list[float] = []

    def slot(number: float) -> int:
        numbers.append(float(number))
        return len(numbers) - 1

    def parsed(expression: str | None) -> Steps:
        steps = parse_score(expression, terms) if expression else ()
        return tuple((Op.SLOT, slot(value)) if op == Op.NUMBER else (op, value) for op, value in steps)

    clauses, scores = list[Clause](), dict[str, int]()
    for place, lineage in enumerate(lineages):
        rule = lineage[-1]
        action, given = parse_action(rule.do, terms) if rule.do else (SELECTORS[rule.choose], [])
        arguments = tuple((slot(each), isinstance(each, InGameUnits)) for each in given)
        channel = next((each.channel for each in reversed(lineage) if each.channel != "both"), "both")
        conditions, score, output = conjuncts(parsed(rule.when)), parsed(rule.score), 0
        if (Op.NAME, SCORE_NAMES.index("network")) in score:
            output = scores.setdefault(rule.label + SCORE, len(NAMES) + len(scores))
        any_mate = next((each.mate for each in reversed(lineage) if each.mate), None) == "closest"
        keep, channels = parsed(rule.keep), CHANNELS[channel]
        clauses.append(
            Clause(place, conditions, score, keep, output, channels, any_mate, action, arguments, ())
        )
    for place in reversed(range(len(lineages))):  # the last group's rules come last
        first = len(clauses) - len(lineages[place][-1].rule)
        clauses[place], clauses[first:] = clauses[place]._replace(children=tuple(clauses[first:])), []
    power = parsed(firepower)
    return Program(clauses[0], power, tuple(numbers), tuple(scores))
