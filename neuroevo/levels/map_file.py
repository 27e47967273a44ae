"""What a map's TOML file may hold."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from arena import (
    ARENA,
    LENGTH,
    MAP_FORMAT,
    MAX_ITEMS,
    MAX_SIDE,
    MAX_SPAWNS,
    STANDARD_ITEMS,
    GameRules,
    Settings,
    Unit,
    Units,
    choice,
    format_up_to,
)
from neuroevo.levels.limits import MAX_POINTS, MAX_POLYGONS
from neuroevo.storage.documents import Description


def _as_names(value: object) -> object:
    """One name needs no brackets, and a layer may be called `1`."""
    names = value if isinstance(value, list) else [value]
    return [str(name) if isinstance(name, int | float) else name for name in names]


BASE = "flag base"
"""The role of a base in a grid or a drawing. No item can have this name."""

READING_KEYS = "layers", "solid_tiles", "level", "outside", "invert", "cell", "part"  # of how a level is read

Coordinate = Annotated[float, Field(ge=-MAX_SIDE, le=MAX_SIDE), LENGTH]
Side = Annotated[float, Field(ge=100, le=MAX_SIDE), LENGTH]
Ring = Annotated[tuple[tuple[Coordinate, Coordinate], ...], Field(min_length=3, max_length=MAX_POINTS)]
Names = Annotated[tuple[str, ...], Field(max_length=256), BeforeValidator(_as_names)]
Kind = Annotated[str, BeforeValidator(lambda name: str(name).strip().lower())]  # checked against the game


class Polygon(Settings):
    points: Ring
    holes: tuple[Ring, ...] = ()


class Spawn(Settings):
    at: tuple[Coordinate, Coordinate]


class Item(Spawn):
    kind: Kind
    placed: bool = False  # by us, and not in the level itself


class MapFile(Settings):
    format: Annotated[int, format_up_to(MAP_FORMAT)] = MAP_FORMAT
    description: Description = ""
    held_out: bool = False
    unit: Unit = ARENA.name
    source: Annotated[str, Field(max_length=4096)] = ""
    layers: dict[str, Names] = Field(default_factory=dict)
    solid_tiles: bool | None = None  # None: unless the walls or the floor are named
    level: Annotated[str, BeforeValidator(str), Field(max_length=300)] | None = None
    outside: Annotated[str, choice("outside", ("wall", "floor"))] | None = None  # None: whichever it seems
    invert: bool | None = None  # None: no, though that may be in doubt
    part: Annotated[int, Field(ge=1)] | None = None  # of a floor that is in several
    cell: Annotated[float, Field(ge=0.1, le=MAX_SIDE), LENGTH] | None = None
    grid: str = ""
    legend: Annotated[dict[str, Kind], Field(max_length=64)] = Field(default_factory=dict)
    size: tuple[Side, Side] | None = None
    wall: Annotated[tuple[Polygon, ...], Field(max_length=MAX_POLYGONS)] = ()
    pit: Annotated[tuple[Polygon, ...], Field(max_length=MAX_POLYGONS)] = ()
    spawn: Annotated[tuple[Spawn, ...], Field(max_length=MAX_SPAWNS)] = ()
    item: Annotated[tuple[Item, ...], Field(max_length=MAX_ITEMS)] | None = None  # None: place some
    # None: its source's, if any
    base: Annotated[tuple[Spawn, ...], Field(max_length=MAX_SPAWNS)] | None = None


class MapSettings(MapFile):
    """A map's file, with the game that it is read for. Its lengths are in arena units."""

    rules: GameRules

    @property
    def units(self) -> Units:
        return self.rules.lengths

    def cell_among(self, **lengths: float) -> float | None:
        """`cell`, or else the level's own if it has the game's unit. `lengths` are a cell's, by unit."""
        own = lengths.get(self.units.name)
        return self.cell or (own and float(self.units.to_arena(own)))

    @property
    def kinds(self) -> list[str]:
        """Of item: the game's own, and the standard ones, for which it has stand-ins."""
        return list(self.rules.items | STANDARD_ITEMS)

    def meaning(self, name: str) -> str:
        """Of a role in `layers` or `legend`. A game's own item called base comes first."""
        return BASE if name == "base" and name not in self.kinds else name


def how_to_set(assignment: str) -> str:
    """The end of a message whose fix is a setting, which a level's own file has no place for."""
    return f"Try `neuroevo maps FILE --set '{assignment}'`, and keep the result with `--out FILE.toml`"
