"""Every number of the game, as a setting. Times are seconds.

As attributes, lengths are in arena units. They are read and written in the game's own.
"""

from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import (
    Field,
    SerializerFunctionWrapHandler,
    ValidationInfo,
    field_validator,
    model_serializer,
    model_validator,
)

from arena.equipment import (
    AMMO,
    MAX_SECONDS,
    MAX_SUPPLIES,
    MAX_WEAPONS,
    SUPPLIES,
    WEAPONS,
    Amount,
    Distance,
    Duration,
    Factor,
    ItemKind,
    ItemName,
    Share,
    Supply,
    Weapon,
    item_kinds,
    stand_ins,
)
from arena.errors import unknown
from arena.settings import ONE_OR_MANY, Settings, choice, flattened, merged
from arena.units import ARENA_UNITS, LENGTH, Unit, Units, with_lengths

MAX_TEAM = 8
MAX_AGENTS = 2 * MAX_TEAM
DEFAULT_SECONDS = 120
SKILLS = 8
STANDARD_GAME = "unreal"
RESERVED_NAMES = ("wall", "floor", "pit", "spawn", "item", "ignore")  # maps have other uses for these

Seconds = Annotated[float, Field(ge=0.1, le=MAX_SECONDS)]
"""The length of a match."""

Scale = Annotated[float, Field(ge=0.001, le=10_000)]
"""The arena units to one of the game's own."""

EACH_SKILL = Field(min_length=SKILLS, max_length=SKILLS)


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
    interval: Annotated[float, Field(ge=0.01, le=60)] = 0.5
    reach: Annotated[float, Field(ge=10, le=1000), LENGTH] = 110  # between the two centres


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


Physics = Annotated[str, choice("physics", ("compiled", "pymunk"))]


class GameRules(Settings):
    """A table that has a `name` is a whole game. One without holds changes to the standard game."""

    name: Annotated[str, Field(max_length=100)] = STANDARD_GAME
    unit: Unit = ARENA_UNITS
    scale: Scale = 1.0
    physics: Physics = "compiled"
    tick_rate: Annotated[int, Field(ge=10, le=60)] = 20
    ticks_per_decision: Annotated[int, Field(ge=1, le=20)] = 2
    radius: Annotated[float, Field(ge=5, le=100), LENGTH] = 25
    run_speed: Annotated[float, Field(ge=10, le=20_000), LENGTH] = 440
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
    switch_seconds: Annotated[float, Field(ge=0, le=10)] = 0  # until another weapon can fire
    # Degrees, and degrees a second, at each skill.
    field_of_view: Annotated[tuple[Annotated[float, Field(ge=1, le=360)], ...], EACH_SKILL] = (
        62.5, 86, 109.5, 133, 156.5, 180, 191.5, 203,
    )  # fmt: skip
    turn_rate: Annotated[tuple[Annotated[float, Field(ge=1, le=1800)], ...], EACH_SKILL] = (
        108, 149, 190, 231, 272, 313, 368, 423,
    )  # fmt: skip
    weapons: Annotated[dict[ItemName, Weapon], Field(min_length=1, max_length=MAX_WEAPONS)] = WEAPONS
    supplies: Annotated[dict[ItemName, Supply], Field(max_length=MAX_SUPPLIES)] = SUPPLIES
    # What an agent spawns with, holding the first. By default, that is the game's first weapon alone.
    loadout: Annotated[tuple[ItemName, ...], ONE_OR_MANY, Field(max_length=MAX_WEAPONS)] = ()

    @property
    def units(self) -> Units:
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
        return item_kinds(self.weapons, self.supplies, self.ammo_returns_after)

    @cached_property
    def stand_ins(self) -> dict[str, str]:
        """Its own kind of item, for each that a map or a bot may name."""
        return stand_ins(self.weapons, self.starting_weapons, self.items)

    def changes(self, base: "GameRules | None" = None) -> dict[str, Any]:
        """By dotted key, what makes these rules of `base`. For another game than that, it is all of them."""
        base, mine = base or STANDARD_RULES, self._by_key()
        if (self.name, self.units, list(self.items)) != (base.name, base.units, list(base.items)):
            return mine if self.supplies else mine | {"supplies": {}}
        theirs = base._by_key()
        return {key: value for key, value in mine.items() if value != theirs[key]}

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
        return plain(self) if self.scale == 1 else with_lengths(GameRules, plain(self), self.units.from_arena)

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
