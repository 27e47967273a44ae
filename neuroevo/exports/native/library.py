"""Building the library, and the files that go with it."""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from arena import Bot, InputError, Setup, cache_root, freeze, guest_object
from neuroevo.arguments import Argument
from neuroevo.exports.native.calls import answered, calls_in
from neuroevo.exports.native.sources import MARK, NAME, TARGETS, Target, render
from neuroevo.storage.outputs import (
    back_up,
    check_empty,
    check_writable,
    has_mark,
    naming_the_file,
    write_bytes,
)

HEADER = f"{NAME}.h"
EXAMPLE_SECONDS = 60
_SOURCES = HEADER, f"{NAME}.mjs", "NeuroevoBot.cs", "example.c"  # each has the MARK
_BINARIES = "example.bin", f"{NAME}.lib", *dict.fromkeys(target.file for target in TARGETS.values())
_DRAFTS = f".{NAME}.draft"


def check_folder(folder: Path) -> None:
    """It may hold an earlier library, which is then replaced."""
    if not (has_mark(folder / HEADER, MARK.encode()) or (folder / _DRAFTS).is_dir()):
        check_empty(folder)
    check_writable(folder)


def replace_export(folder: Path, files: dict[str, bytes]) -> None:
    """Put these in place of all that an earlier export wrote, or else change nothing.

    Every old file leaves before a new one comes, so even a kill cannot leave the two mixed.
    """
    drafts = folder / _DRAFTS
    shutil.rmtree(drafts, ignore_errors=True)  # a killed export's
    drafts.mkdir(parents=True)
    try:
        for name, contents in files.items():
            with naming_the_file(folder / name):
                write_bytes(drafts / name, contents)
        earlier = [name for name in _SOURCES if has_mark(folder / name, MARK.encode())]
        earlier += [name for name in _BINARIES if (folder / name).is_file()]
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


def check_buildable(bot: Bot) -> None:
    if bot.script:
        raise InputError(
            f"{bot.name}: is a Python bot, which needs Python to run. Export a bot file or a run."
        )
    if not find_spec("ziglang"):
        raise Argument("native").error("needs a linker. Install it with: pip install ziglang")


def native_files(setup: Setup, target: Target) -> dict[str, bytes]:
    """By name, for the setup's first bot. The example is of that match."""
    calls = list(calls_in(replace(setup, seconds=EXAMPLE_SECONDS), seed=0))
    if setup.rules.scale != 1:  # a length loses its last bit on the way to the game's unit, and back
        calls = answered(calls, setup)
    wrapper = [f"{NAME}.mjs"] if target.file.endswith(".wasm") else ["NeuroevoBot.cs", "example.c"]
    files = {name: render(name, setup).encode() for name in (HEADER, *wrapper)}
    return files | _link(setup, target, files[HEADER]) | {"example.bin": b"".join(map(bytes, calls))}


def _link(setup: Setup, target: Target, header: bytes) -> dict[str, bytes]:
    frozen = freeze(setup.bots[0], setup.map, setup.rules)
    sources = {
        HEADER: header,
        "shell.c": render("shell.c", setup, frozen=frozen).encode(),
        "guest.bin": frozen.guest,
        "shared.bin": frozen.shared,
        "guest.o": guest_object(target.machine),
    }
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name, contents in sources.items():
            (folder / name).write_bytes(contents)
        # Zig keeps what it builds of each platform's C library. The rest is of no use again.
        kept = cache_root() / "zig" if os.access(cache_root(), os.W_OK) else folder / "zig"
        caches = {"ZIG_GLOBAL_CACHE_DIR": str(kept), "ZIG_LOCAL_CACHE_DIR": str(folder / "local")}
        command = [sys.executable, "-m", "ziglang", "cc", "-target", target.zig_name, *target.flags]
        command += ["-std=c23", "-O2", "-s", "-fvisibility=hidden", "shell.c", "guest.o", "-o", target.file]
        done = subprocess.run(command, cwd=folder, env=os.environ | caches, capture_output=True, text=True)
        if done.returncode:
            raise OSError(f"zig could not link the library: {done.stderr.strip()[-2000:]}")
        made = {target.file: (folder / target.file).read_bytes()}
        return made | {f"{NAME}.lib": each.read_bytes() for each in folder.glob("*.lib")}  # to link a DLL by
