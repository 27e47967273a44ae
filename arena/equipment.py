"""Weapons and supplies, the standard ones, and the kinds of item that a game has of them."""

import itertools
import re
from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import Annotated, NamedTuple, Self

from pydantic import BeforeValidator, Field, model_validator

from arena.errors import shorten
from arena.settings import ONE_OR_MANY, Settings, choice
from arena.units import LENGTH

MAX_SECONDS = 3600
MAX_WEAPONS = 9  # one for each number key
MAX_SUPPLIES = 12
MAX_KINDS = MAX_SUPPLIES + 2 * MAX_WEAPONS
AMMO = "_ammo"
"""After a weapon's name, this names a box of its ammunition."""

Distance = Annotated[float, Field(ge=0, le=100_000), LENGTH]
Duration = Annotated[float, Field(ge=0, le=MAX_SECONDS)]
Amount = Annotated[float, Field(ge=0, le=10_000)]
Count = Annotated[int, Field(ge=0, le=10_000)]
Share = Annotated[float, Field(ge=0, le=1)]
Factor = Annotated[float, Field(ge=0, le=100)]
Spread = Annotated[float, Field(ge=0, le=1.5)]  # radians


def _check_name(given: object) -> str:
    name = str(given).strip().lower()
    if not re.fullmatch(r"[^\W_]\w{0,39}", name):
        raise ValueError(f"a name is up to 40 letters, digits and _, as in rail_gun, not {shorten(name)!r}")
    return name


ItemName = Annotated[str, BeforeValidator(_check_name)]

FoundWeapon = Annotated[str, choice("standard weapon", ("minigun", "shock", "flak", "rocket"))]
StandardSupply = Annotated[str, choice("standard supply", ("pack", "vial", "keg", "armour", "heavy_armour"))]


class Weapon(Settings):
    damage: Amount  # for each pellet
    interval: Annotated[float, Field(ge=0.01, le=60)]
    aim_error: Annotated[float, Field(ge=0, le=90)]  # degrees, before the aim model's factors
    ammo_start: Count  # these count the rounds in the magazine too
    ammo_most: Count
    ammo_box: Count
    best_range: Annotated[float, Field(ge=1, le=100_000), LENGTH]
    rating: Factor  # how much bots like it at that range
    speed: Distance = 0  # 0 strikes at once
    pellets: Annotated[int, Field(ge=1, le=16)] = 1
    spread: Spread = 0  # either side
    burst_spread: Spread = 0  # added over a long burst
    splash: Distance = 0
    splash_damage: Amount = 0  # at its centre; 0 for the same as `damage`
    magazine: Count = 0  # 0 never reloads
    reload_seconds: Annotated[float, Field(ge=0, le=60)] = 0
    replaces: Annotated[tuple[FoundWeapon, ...], ONE_OR_MANY, Field(max_length=8)] = ()

    @model_validator(mode="after")
    def _reloads_a_magazine(self) -> Self:
        if bool(self.magazine) != bool(self.reload_seconds):
            raise ValueError("`magazine` and `reload_seconds` go together. Give both, or make both 0")
        return self


# fmt: off
WEAPONS = {
    "rifle": Weapon(damage=7, interval=0.16, aim_error=4.4, spread=0.02, burst_spread=0.1,
                    ammo_start=100, ammo_most=200, ammo_box=50, best_range=500, rating=1),
    "minigun": Weapon(damage=7.5, interval=0.067, aim_error=4.9, spread=0.08,
                      ammo_start=150, ammo_most=300, ammo_box=50, best_range=500, rating=3),
    "shock": Weapon(damage=45, interval=0.7, aim_error=3.8,
                    ammo_start=20, ammo_most=50, ammo_box=10, best_range=900, rating=3),
    "flak": Weapon(damage=13, pellets=9, interval=0.9, aim_error=3.3, speed=2500, spread=0.0672,
                   ammo_start=15, ammo_most=35, ammo_box=10, best_range=300, rating=4),
    "rocket": Weapon(damage=90, interval=0.9, aim_error=3.3, speed=1350, splash=220,
                     ammo_start=12, ammo_most=30, ammo_box=9, best_range=600, rating=3.5),
}
# fmt: on


class Supply(Settings):
    amount: Amount
    limit: Amount  # it raises health or armour no higher than this
    returns_after: Duration
    absorbs: Share = 0
    gives: Annotated[str, choice("kind of supply", ("health", "armour"))] = ""  # a standard one need not say
    replaces: Annotated[tuple[StandardSupply, ...], ONE_OR_MANY, Field(max_length=8)] = ()


SUPPLIES = {
    "pack": Supply(amount=25, limit=100, returns_after=30, gives="health"),
    "vial": Supply(amount=5, limit=199, returns_after=30, gives="health"),
    "keg": Supply(amount=100, limit=199, returns_after=60, gives="health"),
    "armour": Supply(amount=50, limit=150, returns_after=30, absorbs=0.5, gives="armour"),
    "heavy_armour": Supply(amount=100, limit=150, returns_after=60, absorbs=0.75, gives="armour"),
}


class Gives(IntEnum):
    """What an item gives. Each is a bit, so that a bot can look for several at once."""

    HEALTH = 1
    ARMOUR = 2
    WEAPON = 4
    AMMO = 8


class ItemKind(NamedTuple):
    gives: Gives
    supply: Supply
    weapon: str = ""


def item_kinds(
    weapons: Mapping[str, Weapon], supplies: Mapping[str, Supply], ammo_returns_after: float
) -> dict[str, ItemKind]:
    """Of two that are equally near, a bot takes the later, so their order is a rule of the game."""
    kinds = {}
    for name, supply in supplies.items():
        kinds[name] = ItemKind(Gives[supply.gives.upper()], supply)
    for name, weapon in weapons.items():
        rounds = Supply(amount=weapon.ammo_start, limit=weapon.ammo_most, returns_after=0)
        kinds[name] = ItemKind(Gives.WEAPON, rounds, name)
    for name, weapon in weapons.items():
        box = Supply(amount=weapon.ammo_box, limit=weapon.ammo_most, returns_after=ammo_returns_after)
        kinds[name + AMMO] = ItemKind(Gives.AMMO, box, name)
    return kinds


STANDARD_ITEMS = {name: kind for name, kind in item_kinds(WEAPONS, SUPPLIES, 0).items() if name != "rifle"}
"""Those that any map may name, whatever the game."""


def stand_ins(
    weapons: Mapping[str, Weapon], loadout: Sequence[str], kinds: Mapping[str, ItemKind]
) -> dict[str, str]:
    """A game's own kind for each standard one, if it has anything of the sort."""
    armed = {"rifle": loadout[0]} | {old: new for new, each in weapons.items() for old in each.replaces}
    armed |= {name: name for name in WEAPONS if name in weapons}
    found = [name for name in weapons if name not in loadout] or list(weapons)
    in_turn = itertools.cycle(sorted(found, key=lambda name: name in armed.values()))
    armed |= {name: next(in_turn) for name in WEAPONS if name not in armed}
    own = armed | {old + AMMO: new + AMMO for old, new in armed.items()}
    for name, standard in SUPPLIES.items():
        alike = [each for each, kind in kinds.items() if kind.gives == STANDARD_ITEMS[name].gives]
        if alike:
            own[name] = min(alike, key=lambda each: abs(kinds[each].supply.amount - standard.amount))
    own |= {old: new for new, kind in kinds.items() for old in kind.supply.replaces}
    return own | {name: name for name in kinds}
