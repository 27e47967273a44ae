"""Writing a library's header, shell and wrappers. A user's text goes in only as an identifier, or escaped."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, get_args, get_type_hints

import jinja2

from arena import (
    ARENA,
    MAX_AGENTS,
    MAX_CASTS,
    MAX_ROUTES,
    MAX_WEAPONS,
    BakedMap,
    Bot,
    GameRules,
    bot_objects,
    freeze,
    guest_object,
    layout,
    reports,
)
from neuroevo import __version__
from neuroevo.exports.native.calls import NUMBERS, Kind
from neuroevo.exports.native.interface import FUNCTIONS
from neuroevo.exports.native.targets import Target, link

USUAL_PREFIX = "neuroevo"
MARK = "Written by `neuroevo export"
_UNIT_NAMES = {ARENA.name: "arena units", "m": "metres", "mu": "map units"}
_LIMITS = {"agents": MAX_AGENTS, "weapons": MAX_WEAPONS, "projectiles": reports.MAX_REPORTED_PROJECTILES}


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

    @property
    def numbers(self) -> int:
        return sum(MAX_WEAPONS if field.per_weapon else 1 for field in self.fields)


@dataclass(frozen=True)
class Library:
    bot: Bot
    rules: GameRules
    level: BakedMap | None
    prefix: str = USUAL_PREFIX  # of its calls and its files
    godot: bool = False

    def render(self, template: str, **more: Any) -> bytes:
        return _PAGES.get_template(f"{template}.jinja").render(self._values | more).encode()

    def build(self, target: Target) -> dict[str, bytes]:
        frozen = freeze(self.bot, self.level, self.rules)
        sources = {
            f"{self.prefix}_bot.h": self.render("neuroevo_bot.h"),
            "shell.c": self.render("shell.c", frozen=frozen, static=target.is_static),
            "guest.bin": frozen.guest,
            "shared.bin": frozen.shared,
            "guest.o": guest_object(target.machine),
            **bot_objects(self.bot, f"{self.prefix}_code_", target.machine),
        }
        return link(target, target.file(self.prefix), sources)

    def _figures(self, unit: str) -> dict[str, tuple[float, str]]:
        rules, skill, own = self.rules, self.bot.skill, self.rules.lengths.from_arena
        return {
            "decision_seconds": (rules.ticks_per_decision / rules.tick_rate, "between decisions"),
            "spawn_health": (rules.spawn_health, "points"),
            "radius": (own(rules.radius), f"of a body, which is solid, in {unit}"),
            "run_speed": (own(rules.run_speed), f"{unit} a second"),
            "acceleration": (own(rules.acceleration), f"{unit} a second, each second"),
            "turn_rate": (rules.turn_rate[skill], "degrees a second"),
            "field_of_view": (rules.field_of_view[skill], "degrees, from edge to edge"),
            "pickup_reach": (own(rules.pickup_reach), f"to take an item or a flag, in {unit}"),
            "hearing": (own(rules.hearing), unit),
            "revive_reach": (own(rules.revive.reach), f"to a teammate that is down, in {unit}"),
        }

    @cached_property
    def _values(self) -> dict[str, Any]:
        bot, rules, level = self.bot, self.rules, self.level
        unit, rule_names = _UNIT_NAMES.get(rules.unit, rules.unit), ["", *bot.labels[1:]]
        figures = self._figures(unit)
        described = {name: value for name, (value, _) in figures.items()} | {
            "bleed_out": rules.revive.bleed_out,
            "weapons": rules.weapon_names,
            "loadout": rules.starting_weapons,
            "magazines": [weapon.magazine for weapon in rules.weapons.values()],
            "units": list(rules.units),
            "items": list(rules.items),
            "returns_after": [kind.supply.returns_after for kind in rules.items.values()],
            "rules": rule_names,
            "ammo_start": [max(weapon.ammo_start, 1) for weapon in rules.weapons.values()],
            "version": identifier(__version__),
        }
        return {
            "mark": f"{MARK} {'--godot' if self.godot else '--native'}`, version {__version__}",
            "version": identifier(__version__),
            "prefix": self.prefix,
            "godot": self.godot,
            "description": json.dumps(described),
            "bot": identifier(bot.name),
            "map": identifier(level.name) or "_" if level else "",
            "bounds": [rules.lengths.number(edge) for edge in level.bounds] if level else [],
            "unit": unit,
            "figures": {key: (repr(float(value)), note) for key, (value, note) in figures.items()},
            "weapons": _constants(rules.weapon_names, "slot", 0),
            "units": _constants(tuple(rules.units), "number", 1),
            "items": _constants(tuple(rules.items), "number", 0),
            "arms": list(rules.model_dump()["weapons"].values()),
            "rules": rule_names,
            "settable": bot.settable(),
            "limits": _LIMITS | {"casts": MAX_CASTS, "routes": MAX_ROUTES},
            "records": [_record(each, unit) for each in reports.REPORTS],
            "functions": FUNCTIONS,
            "statuses": reports.STATUS_TEXTS,
            "flag_states": reports.FLAG_TEXTS,
            "sayings": reports.SAY_TEXTS,
            "kinds": list(Kind),
            "numbers": NUMBERS,
        }


def identifier(text: str) -> str:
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


def pascal(name: str) -> str:
    return "".join(part.title() for part in name.split("_"))


def _c_text(text: str) -> str:
    """A string literal of its UTF-8."""
    return '"' + re.sub(rb"[^\w ]", lambda byte: b"\\%03o" % byte[0][0], text.encode()).decode() + '"'


_PAGES = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)
_PAGES.filters |= {
    "pascal": pascal,
    "camel": lambda name: name[0] + pascal(name)[1:],
    "identifier": identifier,
    "c_text": _c_text,
}
