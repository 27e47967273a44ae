"""Building the library for a platform, with its header, wrappers and example."""

import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple, get_args, get_type_hints

import jinja2

from arena import (
    ARENA,
    MAX_AGENTS,
    MAX_WEAPONS,
    Bot,
    Deathmatch,
    InputError,
    Machine,
    Mode,
    Setup,
    bot_objects,
    cache_root,
    freeze,
    guest_object,
    layout,
    reports,
    unknown,
)
from neuroevo import __version__
from neuroevo.arguments import Argument
from neuroevo.exports.native.calls import NUMBERS, Kind, answered, calls_in
from neuroevo.storage.outputs import (
    back_up,
    check_empty,
    check_writable,
    has_mark,
    naming_the_file,
    write_bytes,
)

NAME = "neuroevo_bot"

# A program finds the library beside itself, on every platform as on Windows.
_LINUX = f"lib{NAME}.so", ("-shared", "-lm", f"-Wl,-soname,$ORIGIN/lib{NAME}.so")
_MACOS = f"lib{NAME}.dylib", ("-shared", f"-Wl,-install_name,@loader_path/lib{NAME}.dylib")
# Zig takes over a minute to build MinGW's runtime. Windows itself has the few functions that a bot calls.
_CRT = "-lapi-ms-win-crt-heap-l1-1-0", "-lapi-ms-win-crt-math-l1-1-0"
_WINDOWS = f"{NAME}.dll", ("-shared", "-nostdlib", "-rtlib=compiler-rt", *_CRT)
_X86 = "x86-64-v2"  # from 2009

_OTHER_NAMES = {
    "darwin": "macos",
    "amd64": "x86_64",
    "aarch64": "arm64",
    "webassembly": "wasm",
    "wasm32": "wasm",
}

MARK = "Written by `neuroevo export --native`"
_UNIT_NAMES = {ARENA.name: "arena units", "m": "metres", "mu": "map units"}

HEADER = f"{NAME}.h"
EXAMPLE_SECONDS = 60
_SOURCES = HEADER, f"{NAME}.mjs", "NeuroevoBot.cs", "example.c"  # each has the MARK
_DRAFTS = f".{NAME}.draft"


class Target(NamedTuple):
    machine: Machine
    zig_name: str
    file: str
    flags: tuple[str, ...]


TARGETS = {
    "linux-x86_64": Target(Machine("x86_64-unknown-linux-gnu", _X86), "x86_64-linux-gnu.2.17", *_LINUX),
    "linux-arm64": Target(Machine("aarch64-unknown-linux-gnu"), "aarch64-linux-gnu.2.17", *_LINUX),
    "windows-x86_64": Target(Machine("x86_64-w64-windows-gnu", _X86), "x86_64-windows-gnu", *_WINDOWS),
    "macos-arm64": Target(Machine("arm64-apple-macosx11.0", "apple-m1"), "aarch64-macos.11.0", *_MACOS),
    "macos-x86_64": Target(Machine("x86_64-apple-macosx11.0", _X86), "x86_64-macos.11.0", *_MACOS),
    "wasm": Target(
        Machine("wasm32-unknown-wasi", features="+simd128,+nontrapping-fptoint"),
        "wasm32-wasi",
        f"{NAME}.wasm",
        ("-mexec-model=reactor", "-rdynamic", "-Wl,--export=malloc", "-Wl,--export=free"),
    ),
}


def target_named(given: str | None) -> Target:
    """By default this machine. A system alone stands for its first processor."""
    typed = f"{platform.system()}-{platform.machine()}" if given is None else given
    name = "-".join(_OTHER_NAMES.get(part, part) for part in typed.strip().lower().split("-"))
    for known, target in TARGETS.items():
        if name in (known, known.partition("-")[0]):
            return target
    raise Argument("target").error(unknown("target", typed, TARGETS))


class Field(NamedTuple):
    name: str
    whole: bool
    per_weapon: bool
    offset: int
    note: str


class Record(NamedTuple):
    name: str
    note: str
    size: int
    fields: list[Field]


def _render(name: str, setup: Setup, **more: Any) -> str:
    """For the first bot of the setup. No text of a user's goes in but as a checked name."""
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    pages.filters["pascal"] = lambda name: "".join(part.title() for part in name.split("_"))
    bot, rules = setup.bots[0], setup.rules
    unit = _UNIT_NAMES.get(rules.unit, rules.unit)
    figures = {
        "decision_seconds": (rules.ticks_per_decision / rules.tick_rate, "between decisions"),
        "spawn_health": (rules.spawn_health, "points"),
        "radius": (rules.lengths.from_arena(rules.radius), f"of a body, which is solid, in {unit}"),
        "run_speed": (rules.lengths.from_arena(rules.run_speed), f"{unit} a second"),
        "acceleration": (rules.lengths.from_arena(rules.acceleration), f"{unit} a second, each second"),
        "turn_rate": (rules.turn_rate[bot.skill], "degrees a second"),
        "field_of_view": (rules.field_of_view[bot.skill], "degrees, from edge to edge"),
        "pickup_reach": (
            rules.lengths.from_arena(rules.pickup_reach),
            f"to take an item or a flag, in {unit}",
        ),
        "hearing": (rules.lengths.from_arena(rules.hearing), unit),
        "revive_reach": (
            rules.lengths.from_arena(rules.revive.reach),
            f"to a teammate that is down, in {unit}",
        ),
    }
    return pages.get_template(f"{name}.jinja").render(
        more,
        mark=f"{MARK}, version {__version__}",
        bot=_identifier(bot.name),
        map=_identifier(setup.map.name),
        unit=unit,
        figures={key: (repr(float(value)), note) for key, (value, note) in figures.items()},
        bounds=[rules.lengths.number(edge) for edge in setup.map.bounds],
        weapons=_constants(rules.weapon_names, "slot", 0),
        units=_constants(tuple(rules.units), "number", 1),
        arms=list(rules.model_dump()["weapons"].values()),
        limits={
            "agents": MAX_AGENTS,
            "weapons": MAX_WEAPONS,
            "projectiles": reports.MAX_REPORTED_PROJECTILES,
        },
        records=[_record(each, unit) for each in reports.REPORTS],
        statuses=reports.STATUS_TEXTS,
        flag_states=reports.FLAG_TEXTS,
        sayings=reports.SAY_TEXTS,
        kinds=list(Kind),
        numbers=NUMBERS,
    )


def _identifier(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9]+", "_", text).strip("_")


def _constants(names: tuple[str, ...], word: str, first: int) -> list[str]:
    """One that C could not spell, or tell from another, goes by that word and its number."""
    plain = [name.replace("_", "") for name in names]
    return [
        name
        if re.fullmatch("[a-z][a-z0-9_]*", name)
        and plain.count(bare) == 1
        and not bare.startswith((word, "ordinary"))
        else f"{word}_{number}"
        for number, (name, bare) in enumerate(zip(names, plain, strict=True), start=first)
    ]


def _record(kind: type, unit: str) -> Record:
    notes = {name: get_args(hint)[-1] for name, hint in get_type_hints(kind, include_extras=True).items()}
    fields = [
        Field(name, form.base.kind == "i", bool(form.shape), offset, notes[name].replace("LENGTH", unit))
        for name, (form, offset, *_) in (layout(kind).fields or {}).items()
    ]
    return Record(kind.__name__, kind.__doc__ or "", layout(kind).itemsize, fields)


_BINARIES = "example.bin", f"{NAME}.lib", *dict.fromkeys(target.file for target in TARGETS.values())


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


def check_buildable(bot: Bot, mode: Mode) -> None:
    if bot.script:
        raise InputError(
            f"{bot.name}: is a Python bot, which needs Python to run. Export a bot file or a run."
        )
    if not (mode.brief is Deathmatch.brief or mode.game_can_brief):
        problem = f"a library has no call by which a game could tell a bot its goal in {mode.title}"
        raise Argument("mode", mode.name).error(f"{problem}. Export its network as a .json instead.")
    if not find_spec("ziglang"):
        raise Argument("native").error("needs a linker. Install it with: pip install ziglang")


def native_files(setup: Setup, target: Target) -> dict[str, bytes]:
    """By name, for the setup's first bot. The example is of that match."""
    calls = list(calls_in(replace(setup, seconds=EXAMPLE_SECONDS), seed=0))
    if setup.rules.scale != 1:  # a length loses its last bit on the way to the game's unit, and back
        calls = answered(calls, setup)
    wrapper = [f"{NAME}.mjs"] if target.file.endswith(".wasm") else ["NeuroevoBot.cs", "example.c"]
    files = {name: _render(name, setup).encode() for name in (HEADER, *wrapper)}
    frozen = freeze(setup.bots[0], setup.map, setup.rules)
    sources = {
        HEADER: files[HEADER],
        "shell.c": _render("shell.c", setup, frozen=frozen).encode(),
        "guest.bin": frozen.guest,
        "shared.bin": frozen.shared,
        "guest.o": guest_object(target.machine),
        **bot_objects(setup.bots[0], target.machine),
    }
    return files | _link(target, sources) | {"example.bin": b"".join(map(bytes, calls))}


def _link(target: Target, sources: dict[str, bytes]) -> dict[str, bytes]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name, contents in sources.items():
            (folder / name).write_bytes(contents)
        # Zig keeps what it builds of each platform's C library. The rest is of no use again.
        kept = cache_root() / "zig" if os.access(cache_root(), os.W_OK) else folder / "zig"
        caches = {"ZIG_GLOBAL_CACHE_DIR": str(kept), "ZIG_LOCAL_CACHE_DIR": str(folder / "local")}
        command = [sys.executable, "-m", "ziglang", "cc", "-target", target.zig_name, *target.flags]
        command += ["-std=c23", "-O2", "-s", "-fvisibility=hidden", "shell.c", "-o", target.file]
        command += [name for name in sources if name.endswith(".o")]
        done = subprocess.run(command, cwd=folder, env=os.environ | caches, capture_output=True, text=True)
        if done.returncode:
            raise OSError(f"zig could not link the library: {done.stderr.strip()[-2000:]}")
        made = {target.file: (folder / target.file).read_bytes()}
        return made | {f"{NAME}.lib": each.read_bytes() for each in folder.glob("*.lib")}  # to link a DLL by
