"""A bot that plays as one, and later in the match as another."""

import re
from dataclasses import replace

from arena import MAX_RULES, Bot, Rule
from neuroevo.config.bot_file import MAX_TERMS
from neuroevo.storage.catalog import NotFoundError

CHANGE_AT = 60  # seconds


def one_then_another(first: Bot, second: Bot, seconds: float) -> Bot:
    """It changes its rules, and keeps the first one's skill."""
    if not (first.root and second.root) or (first.uses_network and second.uses_network):
        raise NotFoundError("`then` joins two bots that have rules, of which at most one has a network.")
    terms = dict(first.terms) | {f"{name}_later": _renamed(text, second) for name, text in second.terms}
    early = first.root.model_copy(update={"name": first.name[:60].lower(), "when": f"time < {seconds:g}"})
    late = _with_later_terms(second.root, second).model_copy(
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
        ranges=(),
        parts=(first, second),
        changes_at=seconds,
    )


def _with_later_terms(rule: Rule, bot: Bot) -> Rule:
    texts = {key: _renamed(text, bot) for key in ("when", "score", "keep") if (text := getattr(rule, key))}
    action, bracket, arguments = (rule.do or "").partition("(")
    texts |= {"do": action + bracket + _renamed(arguments, bot)} if rule.do else {}
    return rule.model_copy(update=texts | {"rule": tuple(_with_later_terms(each, bot) for each in rule.rule)})


def _renamed(text: str, bot: Bot) -> str:
    """Its terms, which may share names with the other's. A name before one = is an argument's."""
    terms = dict(bot.terms)
    return re.sub(r"\b\w+\b(?!\s*=[^=])", lambda word: word[0] + "_later" * (word[0].lower() in terms), text)
