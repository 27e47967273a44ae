"""Which orders a bot can heed, as far as its rules, its inputs or its Python source show."""

from collections.abc import Iterator
from functools import lru_cache

from arena.bots.actions.talk import obey
from arena.bots.observation import FIRST_CALL, Say
from arena.bots.program import ACTION_NAMES, SCORE_NAMES, Clause

EVERY_ORDER = frozenset(Say(kind).name.lower() for kind in range(Say.FREE, FIRST_CALL))
_ORDER_FACTS = frozenset(name for name in SCORE_NAMES if name.startswith("order"))


@lru_cache(maxsize=64)
def heeded_by(root: Clause | None, names: frozenset[str]) -> frozenset[str]:
    """Those that an `obey` rule carries out, or that it can tell it has. `names` are read outside rules."""
    heeded = _told_by(names).union(
        EVERY_ORDER if obey.__name__ in names else (), *_in_rules(root, frozenset())
    )
    return heeded | {"free"} if heeded else heeded


def _in_rules(clause: Clause | None, guarded: frozenset[str]) -> Iterator[frozenset[str]]:
    """`guarded` are the orders that its groups ask about."""
    if clause is None:
        return
    guarded |= _told_by(clause.facts)
    yield guarded or (EVERY_ORDER if clause.action == ACTION_NAMES.index(obey.__name__) else guarded)
    for child in clause.children:
        yield from _in_rules(child, guarded)


def _told_by(names: frozenset[str]) -> frozenset[str]:
    """A fact such as `ordered_to_hold` tells of one order, and one such as `order_distance` of all."""
    facts = names & _ORDER_FACTS | ({"ordered_to_hunt"} if "quarry_visible" in names else set())
    if any(not fact.startswith("ordered_to_") for fact in facts):
        return EVERY_ORDER
    return frozenset(fact.removeprefix("ordered_to_") for fact in facts)
