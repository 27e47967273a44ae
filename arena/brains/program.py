"""Turning a bot's rules into the arrays that the interpreter runs."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from numpy.typing import NDArray

from arena.brains.actions import ACTIONS, parameters
from arena.brains.facts import FACTS
from arena.brains.rule import CHANNELS, SELECTORS, Rule
from arena.compiled.records import array_of
from arena.expressions import Step, parse_call, parse_expression
from arena.inputs import unknown
from arena.state import brain as records

FACT_NAMES = [fact.__name__ for fact in FACTS]
ACTION_NAMES = [action.__name__ for action in ACTIONS]

Terms = tuple[tuple[str, str], ...]
"""A bot's own names, each with the expression that it stands for."""


class Program(NamedTuple):
    tables: dict[str, NDArray[Any]]
    firepower: tuple[int, int]  # a span of the steps


def parse_facts(text: str, terms: Terms) -> tuple[Step, ...]:
    """Raises ValueError with advice."""
    return parse_expression(text, FACT_NAMES, "fact", dict(terms))


def parse_action(text: str, terms: Terms) -> tuple[int, list[float]]:
    """The action's position in `ACTIONS`, and all its arguments. Raises ValueError with advice."""
    return resolve_action(*parse_call(text, dict(terms)))


def resolve_action(name: str, given: Mapping[str, float]) -> tuple[int, list[float]]:
    if name not in ACTION_NAMES:
        raise ValueError(unknown("action", name, ACTION_NAMES))
    action = ACTION_NAMES.index(name)
    accepted = parameters(ACTIONS[action])
    for key, value in given.items():
        if key not in accepted:
            raise ValueError(unknown("argument", key, accepted) if accepted else f"{name} takes no arguments")
        if not accepted[key].low <= value <= accepted[key].high:
            raise ValueError(
                f"{key} should be from {accepted[key].low} to {accepted[key].high}, not {value:g}"
            )
    return action, [given.get(key, parameter.default) for key, parameter in accepted.items()]


@lru_cache(maxsize=64)  # the candidates of a run share their rules
def compile_rules(root: Rule, terms: Terms, firepower: str | None) -> Program:
    steps: list[Step] = []

    def add(expression: str | None) -> tuple[int, int]:
        start = len(steps)
        steps.extend(parse_facts(expression, terms) if expression else ())
        return start, len(steps)

    rules, first_child = [], 1
    for lineage in root.lineages():
        rule = lineage[-1]
        action, arguments = parse_action(rule.do, terms) if rule.do else (SELECTORS[rule.choose], [])
        arguments += [0.0] * (records.MAX_ARGUMENTS - len(arguments))
        children = first_child, first_child + len(rule.rule)
        channel = next((each.channel for each in reversed(lineage) if each.channel != "both"), "both")
        rules.append((add(rule.when), add(rule.score), children, CHANNELS[channel], action, arguments))
        first_child = children[1]
    if len(rules) > records.MAX_RULES + 1:
        raise ValueError(f"a bot can have at most {records.MAX_RULES} rules")
    power = add(firepower)
    return Program({"rules": array_of(records.Rule, rules), "steps": array_of(records.Step, steps)}, power)
