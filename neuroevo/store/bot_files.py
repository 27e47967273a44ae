"""Saving a bot as files that stand alone."""

from pathlib import Path

from arena.brains.bot import Bot
from arena.brains.bot_file import bot_settings
from neuroevo.store.files import write_json, write_toml


def write_bot(path: Path, bot: Bot) -> None:
    """Its network, if it has one, goes beside it under the same name."""
    network_file = path.with_suffix(".json")
    if bot.network:
        write_json(network_file, bot.network.to_json())
    write_toml(path, bot_settings(bot, network_file.name if bot.network else None))
