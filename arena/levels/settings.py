"""What a map's TOML file may hold."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from arena.inputs import Description, Settings, choice, format_up_to
from arena.maps.map import MAX_ITEMS, MAX_SIDE, MAX_SPAWNS
from arena.rules import ITEMS

FORMAT = 1
CELL = 64.0
SMALLEST_CELL = 8  # of a grid; a picture's pixel may be smaller
MAX_GRID_SIDE = 512
MAX_POLYGONS = 20_000
MAX_POINTS = 100_000  # in all of a map's polygons, which then fit in one TOML file
ROLES = ("wall", "floor", "pit", "spawn", "item", *ITEMS)


def _as_names(value: object) -> object:
    """One name needs no brackets, and a layer may be called `1`."""
    names = value if isinstance(value, list) else [value]
    return [str(name) if isinstance(name, int | float) else name for name in names]


Coordinate = Annotated[float, Field(ge=-MAX_SIDE, le=MAX_SIDE)]
Side = Annotated[float, Field(ge=100, le=MAX_SIDE)]
Ring = Annotated[tuple[tuple[Coordinate, Coordinate], ...], Field(min_length=3, max_length=MAX_POINTS)]
Names = Annotated[tuple[str, ...], Field(max_length=256), BeforeValidator(_as_names)]


class Polygon(Settings):
    points: Ring
    holes: tuple[Ring, ...] = ()


class Spawn(Settings):
    at: tuple[Coordinate, Coordinate]


class Item(Spawn):
    kind: Annotated[str, choice("item", ITEMS)]


class MapFile(Settings):
    format: Annotated[int, format_up_to(FORMAT)] = FORMAT
    description: Description = ""
    held_out: bool = False
    source: Annotated[str, Field(max_length=4096)] = ""
    layers: dict[str, Names] = Field(default_factory=dict)
    invert: bool = False
    cell: Annotated[float, Field(ge=0.1, le=1000)] | None = None
    grid: str = ""
    size: tuple[Side, Side] | None = None
    wall: Annotated[tuple[Polygon, ...], Field(max_length=MAX_POLYGONS)] = ()
    pit: Annotated[tuple[Polygon, ...], Field(max_length=MAX_POLYGONS)] = ()
    spawn: Annotated[tuple[Spawn, ...], Field(max_length=MAX_SPAWNS)] = ()
    item: Annotated[tuple[Item, ...], Field(max_length=MAX_ITEMS)] | None = None  # None: place some


def how_to_set(assignment: str) -> str:
    """The end of a message whose fix is a setting, which a level's own file has no place for."""
    return f"Try `neuroevo maps FILE --set '{assignment}'`, and keep the result with `--out FILE.toml`"
