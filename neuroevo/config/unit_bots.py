"""The bots of a game's units. A game holds those that are not shipped, so that it stands alone."""

from pathlib import Path
from typing import Any

from arena import Bot, GameRules, Mode
from neuroevo.config.bot_file import Assembly, BotFile, bot_settings
from neuroevo.config.bots import load_bot
from neuroevo.storage.catalog import NotFoundError, is_shipped, load_named
from neuroevo.storage.documents import Document
from neuroevo.storage.toml_keys import Place


def with_own_bots(document: Document, rules: GameRules) -> GameRules:
    """`document` is the game's file."""
    units = dict(rules.units)
    for name, unit in units.items():
        bot = unit_bot(document, rules, name, ("units", name, "bot"))
        if isinstance(unit.bot, str):
            own = bot.name if is_shipped("bot", unit.bot) else {"name": bot.name} | bot_settings(bot, None)
            units[name] = unit.model_copy(update={"bot": own})
    return rules.model_copy(update={"units": units})


def usual_opponents(mode: Mode, rules: GameRules, document: Document | None = None) -> tuple[Bot, ...]:
    """The `document` has those rules."""
    if not mode.has_horde:
        return tuple(map(load_bot, mode.usual_opponents))
    blamed = document or Document(f"the game {rules.name}", {})
    return tuple(unit_bot(blamed, rules, unit, ("rules", "units", unit, "bot")) for unit in rules.units)


def unit_bot(document: Document, rules: GameRules, unit: str, place: Place) -> Bot:
    """A fault is blamed on that place."""
    if isinstance(given := rules.units[unit].bot, str):
        return load_named(document, place, given, _load)
    settings: dict[str, Any] = dict(given)
    name = str(settings.pop("name", unit))[:100].replace("/", "-")
    inner = Document(document.where(place), settings)
    if "network" in settings:
        raise inner.error(("network",), "a game holds only rules. Remove this")
    return Assembly(inner, (), Path(f"{name}.toml"), _shipped).bot(inner.validate(BotFile))


def _load(name: str, folder: Path) -> Bot:
    bot = load_bot(name, folder, stored=True)  # a game is data, so it approves no Python code
    if not bot.root or (bot.network and not is_shipped("bot", name)):
        advice = "To set an evolved bot against the team, name it among the opponents"
        raise NotFoundError(f"a unit's bot is a shipped one with rules, or a file with no network. {advice}.")
    return bot


def _shipped(name: str) -> Bot:
    if not is_shipped("bot", name):
        raise NotFoundError("a bot that is written inside a game can name only shipped bots")
    return _load(name, Path())
