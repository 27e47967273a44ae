"""Facts, actions and a bot's rules in words, for people."""

from collections.abc import Callable
from typing import NamedTuple

from arena.bots.actions import ACTIONS, parameters
from arena.bots.bot import Bot
from arena.bots.facts import FACTS, SCORE_FACTS
from arena.bots.rule import Rule
from arena.bots.sensor_choice import FACT_GROUPS, Sensors
from arena.bots.sensors import GROUPS, STANDARD_GROUPS


class Entry(NamedTuple):
    place: int  # in the compiled rules, and so in a trace
    label: str
    lineage: tuple[Rule, ...]  # its groups, without the whole bot's, then itself
    names: frozenset[str]  # the facts that its own condition and score read

    @property
    def rule(self) -> Rule:
        return self.lineage[-1]

    @property
    def channel(self) -> str:
        return next((each.channel for each in reversed(self.lineage) if each.channel != "both"), "both")

    def row(self, indent: str) -> list[str]:
        """For a table: its name, when, and what it does."""
        rule = self.rule
        when = (rule.when or "always") + (f", scoring {rule.score}" if rule.score else "")
        kept = f", kept for {rule.keep} s" if rule.keep else ""
        does = rule.do or f"one of these, by {rule.choose}{kept}"
        only = "" if rule.channel == "both" else f" ({rule.channel} only)"
        whom = f" (its mate is the {rule.mate})" if rule.mate else ""
        return [indent * (len(self.lineage) - 1) + rule.label, when, does + only + whom]


def fact_rows() -> list[tuple[str, str]]:
    only_scores = [(fact.__name__, f"Only in a `score`. {_meaning(fact)}") for fact in SCORE_FACTS]
    return [(fact.__name__, _meaning(fact)) for fact in FACTS] + only_scores


def action_rows() -> list[tuple[str, str]]:
    """Each action as it is called, with the defaults of its arguments."""
    rows = []
    for action in ACTIONS:
        arguments = ", ".join(f"{name}={each.default:g}" for name, each in parameters(action).items())
        rows.append((f"{action.__name__}({arguments})".removesuffix("()"), _meaning(action)))
    return rows


def sensor_rows() -> list[tuple[str, str, str, str]]:
    """Each group's name, its places among the standard inputs, their names, and their meaning."""
    rows, start = [], 0
    for name, group in GROUPS.items():
        end = start + len(Sensors().names_in(name)) - 1
        places = f"{start}-{end}" if end > start else str(start)
        places = places if name in STANDARD_GROUPS else "optional"
        rows.append((name, places, group.names, _meaning(group.read)))
        start = end + 1
    of_facts = [(name, "optional", " ".join(each.inputs), each.meaning) for name, each in FACT_GROUPS.items()]
    return rows + of_facts


def _meaning(function: Callable[..., object]) -> str:
    return " ".join((function.__doc__ or "").split())


def outline(bot: Bot) -> list[Entry]:
    """Each group comes just before its rules."""
    if not bot.program.root:
        return []
    _, *clauses = bot.program.root.walk()
    labels, lineages = bot.labels, bot.lineages
    return [Entry(each.place, labels[each.place], lineages[each.place][1:], each.facts) for each in clauses]
