"""Reading a bot's file with those that it names, or a network as a whole bot, and saving a bot."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import AliasPath, BaseModel, Field

from arena import Bot, InputError, format_up_to
from neuroevo.config.bot_file import bot_in, bot_settings
from neuroevo.config.calls import check_out_path
from neuroevo.config.network_file import network_in, network_json
from neuroevo.storage.catalog import NotFoundError, find, stored_in
from neuroevo.storage.documents import Document
from neuroevo.storage.outputs import check_new, check_writable, write_json, write_toml
from neuroevo.storage.run_folder import RunFolder
from neuroevo.storage.text import MAX_NETWORK_BYTES

GUIDE_FORMAT = 1
MAX_ANCESTORS = 16
MAX_RELATIVES = 200
NETWORKS_BOT = "hybrid"  # gives its rules to a network that comes without any


class _Guide(BaseModel):
    """What `neuroevo export` adds. Its other keys are for people."""

    format: Annotated[int, format_up_to(GUIDE_FORMAT)]
    bot: dict[str, Any]


class _Export(BaseModel):
    neuroevo: Annotated[_Guide | None, Field(validation_alias=AliasPath("metadata", "neuroevo"))] = None


def _read_network_bot(path: Path, template: Bot) -> Bot:
    """It has the rules of `template`, unless it is an export of ours, which brings its own."""
    document = Document.from_json(path, MAX_NETWORK_BYTES)
    guide, network = document.validate(_Export).neuroevo, network_in(document)
    if guide:
        settings = Document(document.where(("metadata", "neuroevo", "bot")), guide.bot)
        return replace(bot_in(settings, path, _no_relatives), network=network)
    description = f"The network in {path.name}, with the rules of {template.name}."
    return replace(template, name=path.stem, description=description, network=network)


def _no_relatives(name: str) -> Bot:
    raise LookupError("an export stands alone, and cannot name another bot. Remove this")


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

        if path.name.lower().endswith((".json", ".json.gz")):
            return _read_network_bot(path, self.read(find("bot", NETWORKS_BOT)))
        return bot_in(Document.from_toml(path), path, relative)


def check_bot_path(path: Path, overwrite: bool = False, advice: str = "Give another name") -> None:
    """For `write_bot`, before the work that makes the bot."""
    check_out_path(path, ".toml")
    check_writable(path.parent)
    for each in () if overwrite else (path, path.with_suffix(".json")):
        check_new("out", each, advice)


def write_bot(path: Path, bot: Bot) -> None:
    """Its network, if it has one, goes beside it under the same name."""
    network_file = path.with_suffix(".json")
    if bot.network:
        write_json(network_file, network_json(bot.network))
    write_toml(path, bot_settings(bot, network_file.name if bot.network else None))
