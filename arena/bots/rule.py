"""The rules of a bot, as its file writes them."""

import unicodedata
from collections.abc import Iterator
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from arena.bots.brain import ATTACK, BY_ORDER, BY_UTILITY, MAX_RULES, MOVE
from arena.settings import Settings, choice

SELECTORS = {"order": BY_ORDER, "utility": BY_UTILITY}
CHANNELS = {"both": MOVE | ATTACK, "move": MOVE, "attack": ATTACK}

Expression = Annotated[
    str, BeforeValidator(lambda given: str(given) if isinstance(given, int | float) else given)
]
Selector = Annotated[str, choice("way of choosing", SELECTORS)]
Name = Annotated[str, Field(min_length=1, max_length=60), AfterValidator(lambda name: name.strip().lower())]
Lines = Annotated[
    tuple[Annotated[str, Field(min_length=1, max_length=120)], ...],
    BeforeValidator(lambda given: [given] if isinstance(given, str) else given),
    Field(max_length=20),
]


class Rule(Settings):
    """An action (`do`), or a group of further rules. In a file, `use` can stand for another bot's."""

    name: Name | None = None
    when: Expression | None = None
    score: Expression | None = None
    do: str | None = None
    use: str | None = None
    channel: Annotated[str, choice("channel", CHANNELS)] = "both"
    mate: Annotated[str, choice("mate", ("player", "closest"))] | None = None
    say: Lines = ()
    choose: Selector = "order"
    keep: Expression | None = None
    rule: Annotated[tuple["Rule", ...], Field(max_length=MAX_RULES)] = ()

    def walk(self) -> Iterator["Rule"]:
        """This rule and all below it, level by level, so that the rules of each group stay side by side."""
        return (lineage[-1] for lineage in self.lineages())

    def lineages(self) -> Iterator[tuple["Rule", ...]]:
        """As `walk`, with each rule after the groups that it is in."""
        level: list[tuple[Rule, ...]] = [(self,)]
        while level:
            yield from level
            level = [(*lineage, child) for lineage in level for child in lineage[-1].rule]

    def labels(self) -> list[str]:
        """Those of the actions in it, as a file lists them."""
        return [label for child in self.rule for label in child.labels()] or [self.label]

    @property
    def action(self) -> str:
        """As the parser reads it, which takes full-width letters for plain ones."""
        return unicodedata.normalize("NFKC", self.do or "").partition("(")[0].strip().lower()

    @property
    def label(self) -> str:
        return self.name or self.action or "group"
