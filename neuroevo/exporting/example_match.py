"""The match that an export's examples come from. It has the flags and the talk that the bot attends to."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace

from arena import (
    FLAG_FACTS,
    MESSAGE_FACTS,
    NAMED_MODES,
    SCORE_NAMES,
    BakedMap,
    Bot,
    GameRules,
    Op,
    Rule,
    Setup,
    Terms,
    parse_score,
)
from neuroevo.formats.bots.load_bot import load_bot
from neuroevo.formats.catalog import USUAL_OPPONENTS, USUAL_PARTNER

_TALK = (
    Rule(do="give_orders(every=3)"),
    Rule(do="call_carrier"),
    Rule(do="call_enemy"),
    Rule(when="health < 50", do="call_hurt"),
)


def example_setup(bot: Bot, level: BakedMap, rules: GameRules, mode: str) -> Setup:
    partner, against = load_bot(USUAL_PARTNER[mode]), tuple(map(load_bot, USUAL_OPPONENTS[mode]))
    if any_among(MESSAGE_FACTS, facts_used(bot)):
        assert partner.root is not None
        partner = replace(partner, root=Rule(rule=(*_TALK, partner.root)))
    return Setup(level, (bot, partner), against, rules, mode=NAMED_MODES[mode])


def senses_flags(bot: Bot) -> bool:
    return any_among(FLAG_FACTS, _facts_sensed(bot))


def facts_used(bot: Bot) -> set[str]:
    """By its rules, or by its network."""
    rules = bot.root.walk() if bot.root else ()
    texts = [text for rule in rules for text in (rule.when, rule.score, bot.firepower) if text]
    return _names_in(texts, bot.terms) | _facts_sensed(bot)


def any_among(functions: Iterable[Callable[..., object]], names: Collection[str | None]) -> bool:
    return any(each.__name__ in names for each in functions)


def _facts_sensed(bot: Bot) -> set[str]:
    return _names_in(bot.network.sensors.formulas.values(), ()) if bot.network else set()


def _names_in(texts: Iterable[str], terms: Terms) -> set[str]:
    steps = (step for text in texts for step in parse_score(text, terms))
    return {SCORE_NAMES[int(value)] for op, value in steps if op == Op.NAME}
