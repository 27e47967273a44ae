"""Every number of the game, its weapons and supplies included, as a setting.

Times are seconds. As attributes, lengths are in arena units. They are read and written in the game's own.
"""

import itertools
import re
from collections.abc import Mapping
from enum import IntEnum
from functools import cached_property
from typing import Annotated, Any, NamedTuple, Self

from pydantic import (
    BeforeValidator,
    Field,
    SerializerFunctionWrapHandler,
    ValidationInfo,
    field_validator,
    model_serializer,
    model_validator,
)

from arena.errors import shorten, unknown
from arena.settings import ONE_OR_MANY, Settings, choice, flattened, merged
from arena.units import ARENA_UNITS, LENGTH, Unit, Units, with_lengths

MAX_SECONDS = 3600
MAX_WEAPONS = 9  # one for each number key
MAX_SUPPLIES = 12
MAX_KINDS = MAX_SUPPLIES + 2 * MAX_WEAPONS
MAX_TEAM = 8
MAX_BOTS = 2 * MAX_TEAM  # in a match. In a horde, each plays many agents
MAX_AGENTS = 64  # each is a bit of a whole number
MAX_UNITS = 12
MAX_WAVES = 100
MAX_WAVE_SIZE = 1000
DEFAULT_SECONDS = 120
SKILLS = 8
STANDARD_GAME = "unreal"
RESERVED_NAMES = ("wall", "floor", "pit", "spawn", "item", "ignore")  # maps have other uses for these
AMMO = "_ammo"
"""After a weapon's name, this names a box of its ammunition."""

Distance = Annotated[float, Field(ge=0, le=100_000), LENGTH]
Duration = Annotated[float, Field(ge=0, le=MAX_SECONDS)]
Amount = Annotated[float, Field(ge=0, le=10_000)]
Count = Annotated[int, Field(ge=0, le=10_000)]
Share = Annotated[float, Field(ge=0, le=1)]
Factor = Annotated[float, Field(ge=0, le=100)]
Interval = Annotated[float, Field(ge=0.01, le=60)]
Reach = Annotated[float, Field(ge=10, le=1000), LENGTH]
Speed = Annotated[float, Field(ge=10, le=20_000), LENGTH]
Arc = Annotated[float, Field(ge=1, le=360)]  # degrees
TurnRate = Annotated[float, Field(ge=1, le=1800)]  # degrees a second
Spread = Annotated[float, Field(ge=0, le=1.5)]  # radians
Seconds = Annotated[float, Field(ge=0.1, le=MAX_SECONDS)]
"""The length of a match."""

Scale = Annotated[float, Field(ge=0.001, le=10_000)]
"""The arena units to one of the game's own."""

EACH_SKILL = Field(min_length=SKILLS, max_length=SKILLS)


def _check_name(given: object) -> str:
    name = str(given).strip().lower()
    if not re.fullmatch(r"[^\W_]\w{0,39}", name):
        raise ValueError(f"a name is up to 40 letters, digits and _, as in rail_gun, not {shorten(name)!r}")
    return name


ItemName = Annotated[str, BeforeValidator(_check_name)]
Loadout = Annotated[tuple[ItemName, ...], ONE_OR_MANY, Field(max_length=MAX_WEAPONS)]

FoundWeapon = Annotated[str, choice("standard weapon", ("minigun", "shock", "flak", "rocket"))]
StandardSupply = Annotated[str, choice("standard supply", ("pack", "vial", "keg", "armour", "heavy_armour"))]


class Weapon(Settings):
    damage: Amount  # for each pellet
    interval: Interval
    aim_error: Annotated[float, Field(ge=0, le=90)]  # degrees, before the aim model's factors
    ammo_start: Count = 100  # these count the rounds in the magazine too
    ammo_most: Count = 200
    ammo_box: Count = 50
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


def _item_kinds(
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


STANDARD_ITEMS = {name: kind for name, kind in _item_kinds(WEAPONS, SUPPLIES, 0).items() if name != "rifle"}
"""Those that any map may name, whatever the game."""


def _stand_ins(rules: "GameRules") -> dict[str, str]:
    """A game's own kind for each standard one, if it has one of the sort. Nobody finds a unit's weapon."""
    weapons, loadout, kinds = rules.weapons, rules.starting_weapons, rules.items
    of_units = {name for unit in rules.units.values() for name in unit.loadout or ()}
    armed = {"rifle": loadout[0]} | {old: new for new, each in weapons.items() for old in each.replaces}
    armed |= {name: name for name in WEAPONS if name in weapons}
    usable = [name for name in weapons if name in loadout or name not in of_units]
    found = [name for name in usable if name not in loadout] or usable
    in_turn = itertools.cycle(sorted(found, key=lambda name: name in armed.values()))
    armed |= {name: next(in_turn) for name in WEAPONS if name not in armed}
    own = armed | {old + AMMO: new + AMMO for old, new in armed.items()}
    for name, standard in SUPPLIES.items():
        alike = [each for each, kind in kinds.items() if kind.gives == STANDARD_ITEMS[name].gives]
        if alike:
            own[name] = min(alike, key=lambda each: abs(kinds[each].supply.amount - standard.amount))
    own |= {old: new for new, kind in kinds.items() for old in kind.supply.replaces}
    return own | {name: name for name in kinds}


class Aim(Settings):
    """The factors of the aim's error. "Clumsiness" is how far the shooter's skill is below 7."""

    unskilled: Factor = 3.2
    per_skill: Share = 0.38  # taken off `unskilled`
    motion: Factor = 3  # added for a target that crosses the line of fire at a run
    still: Factor = 0.2
    still_per_clumsiness: Factor = 0.1
    airborne: Factor = 1.6
    airborne_per_skill: Share = 0.04
    hurt: Factor = 1.3
    hurt_seconds: Duration = 0.2
    surprise: Factor = 1.5
    surprise_seconds: Duration = 0.5
    surprise_seconds_per_clumsiness: Duration = 0.5
    lag: Annotated[float, Field(ge=0, le=0.5)] = 0.3
    lag_per_skill: Share = 0.02
    leads_from_skill: Annotated[int, Field(ge=0, le=SKILLS)] = 4
    widest_miss: Distance = 125
    widest_projectile_miss: Distance = 345
    cone: Annotated[float, Field(ge=1, le=180)] = 15  # degrees off its facing within which an agent fires


class Melee(Settings):
    damage: Amount = 25
    interval: Interval = 0.5
    reach: Reach = 110  # between the centres of two bodies of the usual size


class Energy(Settings):
    """As shares of a full store. An agent that has drained it cannot fire until it is full again."""

    per_shot: Share = 0
    per_second: Factor = 0.5  # comes back
    rest_seconds: Duration = 1  # after a shot, before it starts to


class Regeneration(Settings):
    """Of health."""

    per_second: Amount = 0
    after_seconds: Duration = 5  # without being hurt
    up_to: Share = 1  # of what it spawns with


class Flags(Settings):
    """Only in capture the flag."""

    return_seconds: Duration = 20  # until a dropped flag goes home by itself
    respawn_delay: Duration = 2  # added to `respawn_seconds`
    half_time_from: Duration = 100  # in a match at least this long, the teams change ends halfway. 0 is never


class Revive(Settings):
    """Only in co-op."""

    seconds: Duration = 2  # for which a teammate must stay beside one that is down
    reach: Annotated[float, Field(ge=10, le=10_000), LENGTH] = 120
    health: Annotated[float, Field(ge=1, le=10_000)] = 50  # with which it gets up, at most its full health
    bleed_out: Duration = 30  # after so long it is dead, until the wave is cleared


class _Changes(Settings):
    """What it leaves out stays as the game has it."""

    @model_serializer(mode="wrap")
    def _write_what_is_given(self, plain: SerializerFunctionWrapHandler) -> Any:
        return {key: value for key, value in plain(self).items() if value is not None}


class UnitMelee(_Changes):
    damage: Amount | None = None
    interval: Interval | None = None
    reach: Reach | None = None


class UnitKind(_Changes):
    """A kind of agent. It picks nothing up, never runs out of ammunition, and does not regenerate."""

    bot: str | dict[str, Any] = "chaser"  # a name, or all that a bot's file holds, and its `name`
    health: Annotated[float, Field(ge=1, le=1_000_000)] | None = None
    run_speed: Speed | None = None
    # To shots and to other bodies. Walls take everybody for the game's size, so any unit fits any door.
    radius: Annotated[float, Field(ge=5, le=250), LENGTH] | None = None
    sight: Distance | None = None
    hearing: Distance | None = None
    field_of_view: Arc | None = None
    melee: UnitMelee | None = None
    loadout: Loadout | None = None


class Wave(Settings):
    units: Annotated[
        dict[ItemName, Annotated[int, Field(ge=0, le=MAX_WAVE_SIZE)]], Field(max_length=MAX_UNITS)
    ]
    pause: Duration = 4  # before its first enemy enters
    every: Duration = 0.3  # between one and the next

    @property
    def size(self) -> int:
        return sum(self.units.values())

    @field_validator("units")
    @classmethod
    def _of_some_size(cls, units: dict[str, int]) -> dict[str, int]:
        if not 1 <= (size := sum(units.values())) <= MAX_WAVE_SIZE:
            raise ValueError(f"a wave has 1 to {MAX_WAVE_SIZE:,} enemies, not {size:,}. Change their numbers")
        return units


Physics = Annotated[str, choice("physics", ("compiled", "pymunk"))]


class GameRules(Settings):
    """A table that has a `name` is a whole game. One without holds changes to the standard game."""

    name: Annotated[str, Field(max_length=100)] = STANDARD_GAME
    mode: Annotated[str, Field(max_length=100)] = ""  # that is played unless another is named
    unit: Unit = ARENA_UNITS
    scale: Scale = 1.0
    physics: Physics = "compiled"
    tick_rate: Annotated[int, Field(ge=10, le=60)] = 20
    ticks_per_decision: Annotated[int, Field(ge=1, le=20)] = 2
    radius: Annotated[float, Field(ge=5, le=100), LENGTH] = 25
    run_speed: Speed = 440
    acceleration: Annotated[float, Field(ge=10, le=1_000_000), LENGTH] = 2048
    jump_speed: Annotated[float, Field(ge=0, le=2000), LENGTH] = 340
    gravity: Annotated[float, Field(ge=100, le=10_000), LENGTH] = 950
    air_control: Share = 0.35
    spawn_health: Annotated[float, Field(ge=1, le=10_000)] = 100
    respawn: bool = True
    respawn_seconds: Duration = 1
    ammo_returns_after: Duration = 30
    endless_ammo: bool = False
    pickup_reach: Annotated[float, Field(ge=30, le=200), LENGTH] = 50
    burst_shots: Annotated[int, Field(ge=1, le=1000)] = 5  # until the spread is at its widest
    hearing: Distance = 1000
    friendly_fire: bool = False
    teammate_markers: bool = False
    aim: Aim = Aim()
    melee: Melee = Melee()
    energy: Energy = Energy()
    regeneration: Regeneration = Regeneration()
    ctf: Flags = Flags()
    revive: Revive = Revive()
    switch_seconds: Annotated[float, Field(ge=0, le=10)] = 0  # until another weapon can fire
    field_of_view: Annotated[tuple[Arc, ...], EACH_SKILL] = 62.5, 86, 109.5, 133, 156.5, 180, 191.5, 203
    turn_rate: Annotated[tuple[TurnRate, ...], EACH_SKILL] = 108, 149, 190, 231, 272, 313, 368, 423
    weapons: Annotated[dict[ItemName, Weapon], Field(min_length=1, max_length=MAX_WEAPONS)] = WEAPONS
    supplies: Annotated[dict[ItemName, Supply], Field(max_length=MAX_SUPPLIES)] = SUPPLIES
    # What an agent spawns with, holding the first. By default, that is the game's first weapon alone.
    loadout: Loadout = ()
    units: Annotated[dict[ItemName, UnitKind], Field(max_length=MAX_UNITS)] = {}  # noqa: RUF012
    wave: Annotated[tuple[Wave, ...], Field(max_length=MAX_WAVES)] = ()

    @property
    def lengths(self) -> Units:
        return Units(self.unit, self.scale)

    @property
    def starting_weapons(self) -> tuple[str, ...]:
        return self.loadout or self.weapon_names[:1]

    @property
    def weapon_names(self) -> tuple[str, ...]:
        """By slot."""
        return tuple(self.weapons)

    @cached_property
    def items(self) -> dict[str, ItemKind]:
        return _item_kinds(self.weapons, self.supplies, self.ammo_returns_after)

    @cached_property
    def stand_ins(self) -> dict[str, str]:
        """Its own kind of item, for each that a map or a bot may name."""
        return _stand_ins(self)

    def changes(self, base: "GameRules | None" = None) -> dict[str, Any]:
        """By dotted key, what makes these rules of `base`. For another game than that, it is all of them."""
        base, mine = base or STANDARD_RULES, self._by_key()
        own, other = ((each.name, each.lengths, *each.items, *each.units) for each in (self, base))
        if own != other:
            return mine if self.supplies else mine | {"supplies": {}}
        theirs = base._by_key()
        return {key: value for key, value in mine.items() if value != theirs.get(key)}

    def differences(self, other: "GameRules") -> list[str]:
        """The dotted keys by which the two would play differently."""
        mine, theirs = self._by_key(), other._by_key()
        return [key for key in mine | theirs if key != "name" and mine.get(key) != theirs.get(key)]

    def _by_key(self) -> dict[str, Any]:
        """Which physics moves the bodies is no part of a game."""
        return flattened(self.model_dump(mode="json", exclude={"physics"}))

    @model_validator(mode="before")
    @classmethod
    def _read(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        data = cls._in_arena_units(data) if data.keys() & {"unit", "scale"} else data
        if "name" in data:
            return data
        tables: dict[str, dict[str, Any]] = {"weapons": WEAPONS, "supplies": SUPPLIES}
        standard = {
            key: {name: dict(each) for name, each in tables[key].items()} for key in tables.keys() & data
        }
        return merged(standard, data)

    @classmethod
    def _in_arena_units(cls, data: dict[str, Any]) -> Any:
        given = _Scale.model_validate({key: data[key] for key in ("unit", "scale") if key in data})
        if given.unit == ARENA_UNITS and given.scale != 1:
            raise ValueError('`scale` is the arena units to one of the game\'s. Name that, as in unit = "m"')
        return with_lengths(cls, data, Units(given.unit, given.scale).to_arena)

    @model_serializer(mode="wrap")
    def _write_in_own_units(self, plain: SerializerFunctionWrapHandler) -> Any:
        written = plain(self)
        return written if self.scale == 1 else with_lengths(GameRules, written, self.lengths.from_arena)

    @field_validator("supplies")
    @classmethod
    def _each_gives_something(cls, supplies: dict[str, Supply]) -> dict[str, Supply]:
        for name, supply in supplies.items():
            if not (supply.gives or name in SUPPLIES):
                raise ValueError(f'say what {name} gives: gives = "health", or gives = "armour"')
            if supply.gives == "armour" and not supply.absorbs:
                raise ValueError(f"say what share of a hit {name} takes, as in absorbs = 0.5")
        return {
            name: supply if supply.gives else supply.model_copy(update={"gives": SUPPLIES[name].gives})
            for name, supply in supplies.items()
        }

    @field_validator("loadout")
    @classmethod
    def _of_its_weapons(cls, loadout: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        for name in loadout:
            if name not in (weapons := info.data.get("weapons", loadout)):
                raise ValueError(unknown("weapon", name, weapons))
        return loadout

    @field_validator("units")
    @classmethod
    def _armed_with_its_weapons(cls, units: dict[str, UnitKind], info: ValidationInfo) -> dict[str, UnitKind]:
        for unit, kind in units.items():
            for name in kind.loadout or ():
                if name not in (weapons := info.data.get("weapons", [name])):
                    raise ValueError(f"the loadout of {unit} has an {unknown('weapon', name, weapons)}")
        return units

    @field_validator("wave")
    @classmethod
    def _of_its_units(cls, waves: tuple[Wave, ...], info: ValidationInfo) -> tuple[Wave, ...]:
        for number, wave in enumerate(waves, start=1):
            for name in wave.units:
                if name not in (units := info.data.get("units", [name])):
                    advice = unknown("unit", name, units) if units else f"unknown unit {name}. Add [units]"
                    raise ValueError(f"wave {number} has an {advice}")
        return waves

    @model_validator(mode="after")
    def _names_apart(self) -> Self:
        names = [*RESERVED_NAMES, *self.supplies, *self.weapons, *(name + AMMO for name in self.weapons)]
        for name in names:
            if names.count(name) > 1:
                raise ValueError(f"the name {name} is taken, by another item or by a part of maps. Rename it")
        return self


class _Scale(Settings):
    """These are checked first, as every length depends on them."""

    unit: Unit = ARENA_UNITS
    scale: Scale = 1.0


STANDARD_RULES = GameRules()
