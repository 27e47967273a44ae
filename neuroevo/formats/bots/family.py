"""Reading a bot's file with those that it names, and saving a bot as files that stand alone."""

from collections.abc import Callable
from pathlib import Path

from arena import Bot, InputError
from neuroevo.formats.bots.bot_file import bot_settings, read_bot
from neuroevo.formats.bots.network_bots import is_network_file, read_network_bot
from neuroevo.formats.bots.network_file import network_json
from neuroevo.formats.catalog import NotFoundError, find, stored_in
from neuroevo.formats.run.run_folder import RunFolder
from neuroevo.formats.writing import write_json, write_toml

MAX_ANCESTORS = 16
MAX_RELATIVES = 200
NETWORKS_BOT = "hybrid"  # gives its rules to a network that comes without any


class Family:
    """The files that one bot is made from. `locate` gives the file of a name, as seen from a folder."""

    def __init__(self, locate: Callable[[str, Path], Path]) -> None:
        self._locate = locate
        self._bots: dict[Path, Bot] = {}

    def read(self, path: Path, heirs: tuple[Path, ...] = ()) -> Bot:
        """`heirs` are the files that led here."""
        run = RunFolder(path.parent)
        if not (path == run.champion_file and run.exists):
            return self._bots.setdefault(path.resolve(), self._read(path, heirs))
        try:
            with stored_in(run.path):
                bot = self._read(path, heirs)
        except InputError as damage:
            raise run.remakeable(damage) from None
        origin = run.manifest().origin(bot.training.genome if bot.training else 0)
        return self._bots.setdefault(path.resolve(), bot.with_origin(origin))

    def _read(self, path: Path, heirs: tuple[Path, ...]) -> Bot:
        line = (*heirs, path.resolve())

        def relative(name: str) -> Bot:
            other = self._locate(name, path.parent)
            if other.resolve() in line:
                circle = " -> ".join(file.name for file in (*line, other))
                raise NotFoundError(f"the bots extend each other in a circle ({circle}). Break it")
            if len(line) > MAX_ANCESTORS or len(self._bots) > MAX_RELATIVES:
                limit = f"{MAX_ANCESTORS} bots in a line of `extends`, and {MAX_RELATIVES} files for one bot"
                raise NotFoundError(f"the limit is {limit}")
            return self._bots.get(other.resolve()) or self.read(other, line)

        if is_network_file(path):
            bot = read_network_bot(path, self.read(find("bot", NETWORKS_BOT)))
        else:
            bot = read_bot(path, relative)
        return bot


def write_bot(path: Path, bot: Bot) -> None:
    """Its network, if it has one, goes beside it under the same name."""
    network_file = path.with_suffix(".json")
    if bot.network:
        write_json(network_file, network_json(bot.network))
    write_toml(path, bot_settings(bot, network_file.name if bot.network else None))
