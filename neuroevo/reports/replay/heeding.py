"""Which orders a bot can heed at all, so that it never promises what it cannot do."""

import re

from arena import FACT_NAMES, Bot, outline
from neuroevo.formats.recording import ORDERS, OrderName

_ORDER_FACTS = frozenset(name for name in FACT_NAMES if name.startswith("order"))


def heeded_orders(bot: Bot) -> frozenset[OrderName]:
    """Those that an `obey` rule carries out, or that its rules, inputs or Python source can tell it has."""
    heeded: set[OrderName] = set()
    read = set(re.findall(r"\.(\w+)", bot.script.source) if bot.script else ())  # facts and actions
    heeded.update(ORDERS if "obey" in read else ())
    if bot.network and bot.uses_network:
        read |= set(re.findall(r"\w+", " ".join(bot.network.sensors.formulas.values())))
    entries = outline(bot)
    for entry in entries:
        read |= entry.names
        if entry.rule.action == "obey":
            guards = (each.names for each in entries if any(each.rule is rule for rule in entry.lineage))
            heeded |= _told_by(set().union(*guards)) or set(ORDERS)
    heeded |= _told_by(read)
    return frozenset(heeded | {"free"} if heeded else ())


def _told_by(names: set[str]) -> set[OrderName]:
    """A fact such as `ordered_to_hold` tells of one order, and one such as `order_distance` of all."""
    facts = names & _ORDER_FACTS | ({"ordered_to_hunt"} if "quarry_visible" in names else set())
    of_all = any(not fact.startswith("ordered_to_") for fact in facts)
    return {order for order in ORDERS if of_all or f"ordered_to_{order}" in facts}
