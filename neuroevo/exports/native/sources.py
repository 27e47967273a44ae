"""The platforms, and the header, wrappers and example.

No text of a user's goes into them but as a checked name.
"""

import platform
import re
from typing import Any, NamedTuple, get_args, get_type_hints

import jinja2

from arena import ARENA, MAX_AGENTS, MAX_WEAPONS, Machine, Setup, layout, reports, unknown
from neuroevo import __version__
from neuroevo.arguments import Argument
from neuroevo.exports.native.calls import NUMBERS, Kind

NAME = "neuroevo_bot"


class Target(NamedTuple):
    machine: Machine
    zig_name: str
    file: str
    flags: tuple[str, ...]


# A program finds the library beside itself, on every platform as on Windows.
_LINUX = f"lib{NAME}.so", ("-shared", "-lm", f"-Wl,-soname,$ORIGIN/lib{NAME}.so")
_MACOS = f"lib{NAME}.dylib", ("-shared", f"-Wl,-install_name,@loader_path/lib{NAME}.dylib")
# Zig takes over a minute to build MinGW's runtime. Windows itself has the few functions that a bot calls.
_CRT = "-lapi-ms-win-crt-heap-l1-1-0", "-lapi-ms-win-crt-math-l1-1-0"
_WINDOWS = f"{NAME}.dll", ("-shared", "-nostdlib", "-rtlib=compiler-rt", *_CRT)
_X86 = "x86-64-v2"  # from 2009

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
_OTHER_NAMES = {
    "darwin": "macos",
    "amd64": "x86_64",
    "aarch64": "arm64",
    "webassembly": "wasm",
    "wasm32": "wasm",
}


def target_named(given: str | None) -> Target:
    """By default this machine. A system alone stands for its first processor."""
    typed = f"{platform.system()}-{platform.machine()}" if given is None else given
    name = "-".join(_OTHER_NAMES.get(part, part) for part in typed.strip().lower().split("-"))
    for known, target in TARGETS.items():
        if name in (known, known.partition("-")[0]):
            return target
    raise Argument("target").error(unknown("target", typed, TARGETS))


MARK = "Written by `neuroevo export --native`"
_UNIT_NAMES = {ARENA.name: "arena units", "m": "metres", "mu": "map units"}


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


def render(name: str, setup: Setup, **more: Any) -> str:
    """For the first bot of the setup."""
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
        "radius": (rules.units.from_arena(rules.radius), f"of a body, which is solid, in {unit}"),
        "run_speed": (rules.units.from_arena(rules.run_speed), f"{unit} a second"),
        "acceleration": (rules.units.from_arena(rules.acceleration), f"{unit} a second, each second"),
        "turn_rate": (rules.turn_rate[bot.skill], "degrees a second"),
        "field_of_view": (rules.field_of_view[bot.skill], "degrees, from edge to edge"),
        "pickup_reach": (rules.units.from_arena(rules.pickup_reach), f"to take an item or a flag, in {unit}"),
        "hearing": (rules.units.from_arena(rules.hearing), unit),
    }
    return pages.get_template(f"{name}.jinja").render(
        more,
        mark=f"{MARK}, version {__version__}",
        bot=_identifier(bot.name),
        map=_identifier(setup.map.name),
        unit=unit,
        figures={key: (repr(float(value)), note) for key, (value, note) in figures.items()},
        bounds=[rules.units.number(edge) for edge in setup.map.bounds],
        weapons=_weapon_names(setup),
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


def _weapon_names(setup: Setup) -> list[str]:
    """One that C could not spell, or tell from another, goes by its slot."""
    names = setup.rules.weapon_names
    plain = [name.replace("_", "") for name in names]
    return [
        name
        if re.fullmatch("[a-z][a-z0-9_]*", name) and plain.count(bare) == 1 and not bare.startswith("slot")
        else f"slot_{slot}"
        for slot, (name, bare) in enumerate(zip(names, plain, strict=True))
    ]


def _record(kind: type, unit: str) -> Record:
    notes = {name: get_args(hint)[-1] for name, hint in get_type_hints(kind, include_extras=True).items()}
    fields = [
        Field(name, form.base.kind == "i", bool(form.shape), offset, notes[name].replace("LENGTH", unit))
        for name, (form, offset, *_) in (layout(kind).fields or {}).items()
    ]
    return Record(kind.__name__, kind.__doc__ or "", layout(kind).itemsize, fields)
