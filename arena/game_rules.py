"""Every number of the game, as a setting. Distances are Unreal units, and times are seconds."""

from enum import IntEnum
from typing import Annotated, Any, NamedTuple

from pydantic import Field, ValidationInfo, field_validator

from arena.errors import unknown
from arena.settings import Settings, choice, flattened, merged

MAX_TEAM = 8
MAX_AGENTS = 2 * MAX_TEAM
DEFAULT_SECONDS, MAX_SECONDS = 120, 3600
SKILLS = 8

Distance = Annotated[float, Field(ge=0, le=100_000)]
Duration = Annotated[float, Field(ge=0, le=MAX_SECONDS)]
Amount = Annotated[float, Field(ge=0, le=10_000)]
Count = Annotated[int, Field(ge=0, le=10_000)]
Share = Annotated[float, Field(ge=0, le=1)]
Factor = Annotated[float, Field(ge=0, le=100)]
Spread = Annotated[float, Field(ge=0, le=1.5)]  # radians
Seconds = Annotated[float, Field(ge=0.1, le=MAX_SECONDS)]
"""The length of a match."""

EACH_SKILL = Field(min_length=SKILLS, max_length=SKILLS)


class Weapon(Settings):
    damage: Amount  # for each pellet
    interval: Annotated[float, Field(ge=0.01, le=60)]
    aim_error: Annotated[float, Field(ge=0, le=90)]  # degrees, before the aim model's factors
    ammo_start: Count
    ammo_most: Count
    ammo_box: Count
    best_range: Annotated[float, Field(ge=1, le=100_000)]
    rating: Factor  # how much bots like it at that range
    speed: Distance = 0  # 0 strikes at once
    pellets: Annotated[int, Field(ge=1, le=16)] = 1
    spread: Spread = 0  # either side
    burst_spread: Spread = 0  # added over a long burst
    splash: Distance = 0


# A new one goes last, since stored maps and recordings know each by its place.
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
WEAPON_NAMES = tuple(WEAPONS)
STARTING_WEAPON = WEAPON_NAMES.index("rifle")


class Supply(Settings):
    amount: Amount
    limit: Amount  # it raises health or armour no higher than this
    returns_after: Duration
    absorbs: Share = 0


SUPPLIES = {
    "pack": Supply(amount=25, limit=100, returns_after=30),
    "vial": Supply(amount=5, limit=199, returns_after=30),
    "keg": Supply(amount=100, limit=199, returns_after=60),
    "armour": Supply(amount=50, limit=150, returns_after=30, absorbs=0.5),
    "heavy_armour": Supply(amount=100, limit=150, returns_after=60, absorbs=0.75),
}


class Gives(IntEnum):
    """What an item gives. Each is a bit, so that a bot can look for several at once."""

    HEALTH = 1
    ARMOUR = 2
    WEAPON = 4
    AMMO = 8


class ItemKind(NamedTuple):
    symbol: str  # in a map's grid
    gives: Gives
    weapon: str = "rifle"


ITEMS = {
    "pack": ItemKind("H", Gives.HEALTH),
    "vial": ItemKind("V", Gives.HEALTH),
    "keg": ItemKind("K", Gives.HEALTH),
    "armour": ItemKind("A", Gives.ARMOUR),
    "heavy_armour": ItemKind("B", Gives.ARMOUR),
    "minigun": ItemKind("M", Gives.WEAPON, "minigun"),
    "shock": ItemKind("Z", Gives.WEAPON, "shock"),
    "flak": ItemKind("F", Gives.WEAPON, "flak"),
    "rocket": ItemKind("R", Gives.WEAPON, "rocket"),
} | {f"{name}_ammo": ItemKind(str(slot), Gives.AMMO, name) for slot, name in enumerate(WEAPONS, start=1)}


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
    reach: Annotated[float, Field(ge=10, le=1000)] = 110  # between the two centres


class Energy(Settings):
    """As shares of a full store. An agent that has drained it cannot fire until it is full again."""

    per_shot: Share = 0
    per_second: Factor = 0.5  # comes back
    rest_seconds: Duration = 1  # after a shot, before it starts to


Physics = Annotated[str, choice("physics", ("compiled", "pymunk"))]


class GameRules(Settings):
    physics: Physics = "compiled"
    tick_rate: Annotated[int, Field(ge=10, le=60)] = 20
    ticks_per_decision: Annotated[int, Field(ge=1, le=20)] = 2
    radius: Annotated[float, Field(ge=5, le=100)] = 25
    run_speed: Annotated[float, Field(ge=10, le=20_000)] = 440
    acceleration: Annotated[float, Field(ge=10, le=1_000_000)] = 2048
    jump_speed: Annotated[float, Field(ge=0, le=2000)] = 340
    gravity: Annotated[float, Field(ge=100, le=10_000)] = 950
    air_control: Share = 0.35
    spawn_health: Annotated[float, Field(ge=1, le=10_000)] = 100
    respawn: bool = True
    respawn_seconds: Duration = 1
    ammo_returns_after: Duration = 30
    endless_ammo: bool = False
    pickup_reach: Annotated[float, Field(ge=30, le=200)] = 50
    burst_shots: Annotated[int, Field(ge=1, le=1000)] = 5  # until the spread is at its widest
    hearing: Distance = 1000
    friendly_fire: bool = False
    teammate_markers: bool = False
    aim: Aim = Aim()
    melee: Melee = Melee()
    energy: Energy = Energy()
    # Degrees, and degrees a second, at each skill.
    field_of_view: Annotated[tuple[Annotated[float, Field(ge=1, le=360)], ...], EACH_SKILL] = (
        62.5, 86, 109.5, 133, 156.5, 180, 191.5, 203,
    )  # fmt: skip
    turn_rate: Annotated[tuple[Annotated[float, Field(ge=1, le=1800)], ...], EACH_SKILL] = (
        108, 149, 190, 231, 272, 313, 368, 423,
    )  # fmt: skip
    weapons: dict[str, Weapon] = WEAPONS
    supplies: dict[str, Supply] = SUPPLIES

    @field_validator("weapons", "supplies", mode="before")
    @classmethod
    def _change_only_what_is_named(cls, changes: Any, info: ValidationInfo) -> Any:
        if not isinstance(changes, dict):
            return changes
        standard = cls.model_fields[str(info.field_name)].default
        for name in changes:
            if name not in standard:
                raise ValueError(unknown("key", name, standard))
        return merged({name: entry.model_dump() for name, entry in standard.items()}, changes)

    def changes(self) -> dict[str, Any]:
        """The settings that differ from the standard rules, by dotted key."""
        standard = flattened(GameRules().model_dump(mode="json"))
        mine = flattened(self.model_dump(mode="json"))
        return {key: value for key, value in mine.items() if value != standard[key]}
