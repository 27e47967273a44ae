"""The folder of a native library: what goes in it, and replacing an earlier one whole."""

import re
import shutil
from contextlib import ExitStack
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from arena import Bot, Deathmatch, InputError, Mode, Setup
from neuroevo.arguments import Argument
from neuroevo.exports.native.calls import answered, calls_in, with_world
from neuroevo.exports.native.sources import MARK, Library, pascal
from neuroevo.exports.native.targets import TARGETS, Target
from neuroevo.storage.outputs import (
    back_up,
    check_empty,
    check_writable,
    has_mark,
    naming_the_file,
    write_bytes,
)

EXAMPLE_SECONDS = 60
_DRAFTS = ".neuroevo_bot.draft"


def checked_name(name: str) -> str:
    if not re.fullmatch("[a-z][a-z0-9_]{0,39}", plain := name.strip().lower()):
        raise Argument("name", name).error("should be a letter, and then up to 39 of a to z, digits and _.")
    return plain


def check_buildable(bot: Bot, mode: Mode) -> None:
    if bot.script:
        raise InputError(
            f"{bot.name}: is a Python bot, which needs Python to run. Export a bot file or a run."
        )
    if not (mode.brief is Deathmatch.brief or mode.game_can_brief):
        problem = f"a library has no call by which a game could tell a bot its goal in {mode.title}"
        raise Argument("mode", mode.name).error(f"{problem}. Export its network as a .json instead.")
    if not find_spec("ziglang"):
        raise InputError("Building a library needs a linker. Install it with: pip install ziglang")


def native_files(library: Library, example: Setup, target: Target) -> dict[str, bytes]:
    """By name. Without a map of its own, the example's answers for the world."""
    calls = list(calls_in(replace(example, seconds=EXAMPLE_SECONDS), seed=0))
    if not library.level:
        calls = answered(with_world(calls, example), example)
    elif example.rules.scale != 1:  # a length loses its last bit on the way to the game's unit, and back
        calls = answered(calls, example)
    names = _sources(library.prefix)
    wanted = ["neuroevo_bot.mjs"] if target is TARGETS["wasm"] else ["NeuroevoBot.cs", "example.c"]
    files = {names[template]: library.render(template) for template in ("neuroevo_bot.h", *wanted)}
    return files | library.build(target) | {"example.bin": b"".join(map(bytes, calls))}


def _sources(prefix: str) -> dict[str, str]:
    """The file that each template makes."""
    own = {f"neuroevo_bot.{suffix}": f"{prefix}_bot.{suffix}" for suffix in ("h", "mjs")}
    return own | {"NeuroevoBot.cs": f"{pascal(prefix)}Bot.cs", "example.c": "example.c"}


def earlier_files(folder: Path) -> list[str]:
    """All that an export wrote there."""
    found = set[str]()
    for header in folder.glob("*_bot.h"):
        if has_mark(header, MARK.encode()):
            prefix = header.name.removesuffix("_bot.h")
            found |= {name for name in _sources(prefix).values() if has_mark(folder / name, MARK.encode())}
            found |= {"example.bin", f"{prefix}_bot.lib", *(each.file(prefix) for each in TARGETS.values())}
    return [name for name in sorted(found) if (folder / name).is_file()]


def check_folder(folder: Path) -> None:
    """It may hold an earlier library, which is then replaced."""
    if not (earlier_files(folder) or (folder / _DRAFTS).is_dir()):
        check_empty(folder)
    check_writable(folder)


def replace_export(folder: Path, files: dict[str, bytes], earlier: list[str]) -> None:
    """Put these in place of the files of an earlier export, or else change nothing.

    Every old file leaves before a new one comes, so even a kill cannot leave the two mixed.
    """
    drafts = folder / _DRAFTS
    shutil.rmtree(drafts, ignore_errors=True)  # a killed export's
    drafts.mkdir(parents=True)
    try:
        for name, contents in files.items():
            with naming_the_file(folder / name):
                write_bytes(drafts / name, contents)
        for name in files.keys() - earlier:  # a user's own file may have one of our names
            back_up(folder / name)
        moves = [(folder / name, drafts / f"{name}.old") for name in earlier]
        moves += [(drafts / name, folder / name) for name in files]
        with ExitStack() as undo:
            for source, target in moves:
                source.replace(target)
                undo.callback(target.replace, source)
            undo.pop_all()
    finally:
        shutil.rmtree(drafts, ignore_errors=True)  # Windows keeps a DLL that a game has loaded
