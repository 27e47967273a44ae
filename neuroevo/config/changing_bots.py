"""A bot that plays as one, and later in the match as another."""

import re
from collections.abc import Mapping
from dataclasses import replace

from arena import FACT_NAMES, MAX_RULES, Bot, Rule
from neuroevo.config.bot_file import MAX_TERMS
from neuroevo.storage.catalog import NotFoundError

CHANGE_AT = 60  # seconds


def one_then_another(first: Bot, second: Bot, seconds: float) -> Bot:
    """Only its rules change. It keeps the first one's skill."""
    if not (first.root and second.root) or (first.uses_network and second.uses_network):
        raise NotFoundError("`then` joins two bots that have rules, of which at most one has a network.")
    # Neither's terms may hide the other's, or a fact that the other reads.
    earlier = {name: f"{name}_earlier" for name, _ in first.terms if name in FACT_NAMES}
    later = {name: f"{name}_later" for name, _ in second.terms}
    terms = {
        names.get(name, name): _renamed(text, names)
        for bot, names in ((first, earlier), (second, later))
        for name, text in bot.terms
    }
    early = _with_names(first.root, earlier).model_copy(
        update={"name": first.name[:60].lower(), "when": f"time < {seconds:g}"}
    )
    late = _with_names(second.root, later).model_copy(
        update={"name": f"then {second.name}"[:60].lower(), "when": f"time >= {seconds:g}"}
    )
    root = Rule(rule=(early, late))
    if len(list(root.walk())) - 1 > MAX_RULES or len(terms) > MAX_TERMS:
        limit = f"the limit of {MAX_RULES} rules, or of {MAX_TERMS} names under `let`"
        raise NotFoundError(f"{first.name} and {second.name} together pass {limit}. Join smaller bots.")
    return replace(
        first,
        name=f"{first.name} then {second.name}" + f" at {seconds:g}" * (seconds != CHANGE_AT),
        description=f"It plays as {first.name} for {seconds:g} s, and then as {second.name}.",
        root=root,
        network=first.network if first.uses_network else second.network,
        terms=tuple(terms.items()),
        firepower=first.firepower and _renamed(first.firepower, earlier),
        ranges=(),
        parts=(first, second),
        changes_at=seconds,
    )


def _with_names(rule: Rule, names: Mapping[str, str]) -> Rule:
    texts = {key: _renamed(text, names) for key in ("when", "score", "keep") if (text := getattr(rule, key))}
    action, bracket, arguments = (rule.do or "").partition("(")
    texts |= {"do": action + bracket + _renamed(arguments, names)} if rule.do else {}
    return rule.model_copy(update=texts | {"rule": tuple(_with_names(each, names) for each in rule.rule)})


def _renamed(text: str, names: Mapping[str, str]) -> str:
    """A name before one = is an argument's."""
    return re.sub(r"\b\w+\b(?!\s*=[^=])", lambda word: names.get(word[0].lower(), word[0]), text)
