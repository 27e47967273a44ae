"""Keeping an export from replacing a file that a bot or a run is made of."""

from collections.abc import Iterator
from pathlib import Path

from arena.brains.bot_file import BotFile
from arena.inputs import Document, InputError
from neuroevo.bots import find_bot
from neuroevo.catalog import NotFoundError
from neuroevo.store.folder import RunFolder
from neuroevo.store.network_files import is_network_file


def check_destination(path: Path, bot_name: str) -> None:
    """The bot must have been loaded already, so that its files are known to be sound."""
    if _belongs_to_a_run(path.resolve()):
        raise InputError(f"--out {path}: is one of a run's own files. Give another name.")
    if path.exists() and any(path.samefile(file) for file in _files_of(bot_name, Path())):
        raise InputError(f"--out {path}: is one of the bot's own files. Give another name.")


def _belongs_to_a_run(path: Path) -> bool:
    run = RunFolder(path.parent)
    if run.exists:
        return path in (run.path / "run.json", run.status_file, run.champion_file.with_suffix(".json"))
    return path.exists() and path.parent.name == "bots" and RunFolder(path.parent.parent).exists


def _files_of(name: str, folder: Path) -> Iterator[Path]:
    try:
        path = find_bot(name, folder)
    except NotFoundError:  # one genome of a run
        return
    yield path
    if not is_network_file(path):
        file = Document.from_toml(path).validate(BotFile)
        uses = [rule.use for top in file.rule for rule in top.walk()]
        for other in filter(None, [file.network, file.extends, *uses]):
            yield from _files_of(other, path.parent)
