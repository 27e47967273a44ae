"""A bot's rules as its file lists them, for showing to people."""

from collections.abc import Iterator
from typing import NamedTuple

from arena.bots.bot import Bot
from arena.bots.program import SCORE_NAMES, parse_score
from arena.bots.rule import Rule
from arena.expressions import Op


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
        does = rule.do or f"one of these, by {rule.choose}"
        only = "" if rule.channel == "both" else f" ({rule.channel} only)"
        return [indent * (len(self.lineage) - 1) + rule.label, when, does + only]


def outline(bot: Bot) -> list[Entry]:
    """Each group comes just before its rules."""
    lineages = list(bot.root.lineages()) if bot.root else []
    children = bot.program.tables["rules"]["children"].tolist() if bot.root else []

    def under(group: int) -> Iterator[Entry]:
        for place in range(*children[group]):
            rule = lineages[place][-1]
            steps = (
                step for text in (rule.when, rule.score) if text for step in parse_score(text, bot.terms)
            )
            names = frozenset(SCORE_NAMES[int(value)] for op, value in steps if op == Op.NAME)
            yield Entry(place, bot.labels[place], lineages[place][1:], names)
            yield from under(place)

    return list(under(0)) if lineages else []
