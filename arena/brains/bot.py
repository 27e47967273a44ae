"""A bot: its skill, its tree of rules and its network, compiled to the arrays of a `Brain`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Annotated, Any

from numpy.typing import NDArray
from pydantic import AfterValidator, Field

from arena.brains.actions import ACTIONS, parameters
from arena.brains.facts import FACTS
from arena.brains.network import Network
from arena.brains.script import Script
from arena.compiled.records import array_of, point
from arena.expressions import parse_call, parse_expression
from arena.inputs import Settings, choice, unknown
from arena.rules import WEAPON_NAMES
from arena.state import brain as records
from arena.state.agent import NOTHING

FACT_NAMES = [fact.__name__ for fact in FACTS]
ACTION_NAMES = [action.__name__ for action in ACTIONS]
SELECTORS = {"order": records.BY_ORDER, "utility": records.BY_UTILITY}


def parse_action(text: str) -> tuple[int, list[float]]:
    """The action's position in `ACTIONS`, and all its arguments. Raises ValueError with advice."""
    return resolve_action(*parse_call(text))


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


def _check_expression(text: str) -> str:
    parse_expression(text, FACT_NAMES, "fact")
    return text


def _check_action(text: str) -> str:
    parse_action(text)
    return text


Expression = Annotated[str, AfterValidator(_check_expression)]
Selector = Annotated[str, choice("way of choosing", SELECTORS)]
Name = Annotated[str, Field(min_length=1, max_length=60), AfterValidator(lambda name: name.strip().lower())]


class Rule(Settings):
    """Either an action (`do`) or a group of further rules."""

    name: Name | None = None
    when: Expression | None = None
    score: Expression | None = None
    do: Annotated[str, AfterValidator(_check_action)] | None = None
    choose: Selector = "order"
    rule: Annotated[tuple["Rule", ...], Field(max_length=records.MAX_RULES)] = ()

    def walk(self) -> Iterator["Rule"]:
        """This rule and all below it, level by level, so that the rules of each group stay side by side."""
        level = [self]
        while level:
            yield from level
            level = [child for rule in level for child in rule.rule]

    @property
    def label(self) -> str:
        return self.name or (parse_call(self.do)[0] if self.do else "group")


@dataclass(frozen=True)
class Bot:
    """With no rules and no script, its agent is controlled from outside, by writing its command."""

    name: str
    description: str = ""
    skill: int = 5
    weapon: str | None = None  # used whenever it is loaded
    root: Rule | None = None
    network: Network | None = None
    reaction: float = 0
    role: str = "bot"
    held_out: bool = False
    script: Script | None = None  # in place of rules

    @property
    def uses_network(self) -> bool:
        return bool(self.network_rules or (self.script and self.network))

    @cached_property
    def network_rules(self) -> frozenset[int]:
        """The values of `Mind.rule` at which the network is acting."""
        actions = [rule.do and parse_call(rule.do)[0] for rule in self._rules]
        return frozenset(index for index, action in enumerate(actions) if action == "network")

    def rule_label(self, index: int) -> str:
        """The name of the rule that `Mind.rule` points at."""
        return "" if index == NOTHING else self._labels[index]

    def attach(self, brain: records.Brain) -> None:
        """Point `brain` at this bot's arrays. It is valid for as long as this object lives."""
        if self.uses_network and not self.network:
            raise ValueError(f"{self.name} has a rule that needs a network, and no network")
        brain.favourite_weapon = WEAPON_NAMES.index(self.weapon) if self.weapon else NOTHING
        brain.reaction = self.reaction
        for name, array in self._tables.items():
            point(getattr(brain if hasattr(brain, name) else brain.senses, name), array)
        if self.network:
            brain.input_count, brain.recurrent = len(self.network.sensors.names), self.network.recurrent

    @property
    def _rules(self) -> list[Rule]:
        return list(self.root.walk()) if self.root else []

    @cached_property
    def _labels(self) -> list[str]:
        return [rule.label for rule in self._rules]

    @cached_property
    def _tables(self) -> dict[str, NDArray[Any]]:
        tables = dict(_compile(self.root)) if self.root else {}
        return tables | self.network.tables() | self.network.sensors.tables() if self.network else tables


@lru_cache(maxsize=64)  # all the candidates of a run share their rules
def _compile(root: Rule) -> dict[str, NDArray[Any]]:
    steps: list[Any] = []

    def add(expression: str | None) -> tuple[int, int]:
        start = len(steps)
        steps.extend(parse_expression(expression, FACT_NAMES, "fact") if expression else ())
        return start, len(steps)

    rules, first_child = [], 1
    for rule in root.walk():
        action, arguments = parse_action(rule.do) if rule.do else (SELECTORS[rule.choose], [])
        arguments += [0.0] * (records.MAX_ARGUMENTS - len(arguments))
        children = first_child, first_child + len(rule.rule)
        rules.append((add(rule.when), add(rule.score), children, action, arguments))
        first_child = children[1]
    if len(rules) > records.MAX_RULES + 1:
        raise ValueError(f"a bot can have at most {records.MAX_RULES} rules")
    return {"rules": array_of(records.Rule, rules), "steps": array_of(records.Step, steps)}
