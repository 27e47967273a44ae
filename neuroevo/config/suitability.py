"""Whether bots suit the game and the mode that they are about to play."""

import logging
from collections.abc import Iterable, Sequence

from arena import Bot, BuiltIn, CaptureTheFlag, Engine, GameRules

log = logging.getLogger(__name__)


def check_against_rules(bots: Iterable[Bot], rules: GameRules, engine: Engine | None = None) -> None:
    """Refuses a bot that cannot play under them, and says which were evolved under others."""
    for bot in {bot.name: bot for bot in bots}.values():
        bot.check_fit(rules, engine.name if engine else "")
        warn_of_tiny_lengths(bot, rules)
        if (origin := bot.training) and (keys := origin.game.differences(rules)):
            if origin.game.name != rules.name:
                keys = [f"the game {origin.game.name}, not {rules.name}"]
            log.warning("%s was evolved under other rules: %s.", bot.name, ", ".join(keys))


def warn_of_tiny_lengths(bot: Bot, rules: GameRules) -> None:
    for text in dict.fromkeys(bot.tiny_lengths(rules)):
        problem = f"`{text}` is in arena units, which makes it less than a body's width"
        log.warning("%s: %s. Did you mean `%s %s`?", bot.name, problem, text, rules.unit)


def warn_of_unsuited(bots: Sequence[Bot], mode: str) -> None:
    """For bots that are to be judged or trained against. A mere partner may ignore the flags."""
    warn_of_missing_flags(bots, mode)
    names = {bot.name: None for bot in bots if bot.ignores_flags or isinstance(bot.script, BuiltIn)}
    if mode == CaptureTheFlag.name and names:
        advice = "For rules that do, see `neuroevo bots filler`, or start from the experiment raider."
        log.warning("No rule goes for a flag in %s. %s", ", ".join(names), advice)


def warn_of_missing_flags(bots: Iterable[Bot], mode: str) -> None:
    if mode != CaptureTheFlag.name and (names := {bot.name: None for bot in bots if bot.goes_for_flags}):
        log.warning("This %s has no flags, and the rules of %s go for them.", mode, ", ".join(names))
