"""Maps as TOML: a grid of characters, polygons, or both."""

import re
from pathlib import Path
from typing import Annotated

import shapely
from pydantic import Field
from shapely.geometry.base import BaseGeometry

from arena.inputs import Description, Document, InputError, Settings, choice, format_up_to
from arena.maps.map import MAX_ITEMS, MAX_SIDE, MAX_SPAWNS, Map, Site
from arena.rules import ITEMS

FORMAT = 1
MAX_GRID_SIDE = 512
MAX_POLYGONS = 2000
MAX_POINTS = 1000

WALL, FLOOR, PIT, SPAWN = "#", ".", "~", "S"
SITE_KINDS = {SPAWN: "spawn"} | {kind.symbol: name for name, kind in ITEMS.items()}
LEGEND = {WALL: "wall", FLOOR: "floor", PIT: "pit"} | SITE_KINDS

Coordinate = Annotated[float, Field(ge=-MAX_SIDE, le=MAX_SIDE)]
Side = Annotated[float, Field(ge=100, le=MAX_SIDE)]


class Polygon(Settings):
    points: Annotated[tuple[tuple[Coordinate, Coordinate], ...], Field(min_length=3, max_length=MAX_POINTS)]


class Spawn(Settings):
    at: tuple[Coordinate, Coordinate]


class Item(Spawn):
    kind: Annotated[str, choice("item", ITEMS)]


class MapFile(Settings):
    format: Annotated[int, format_up_to(FORMAT)] = FORMAT
    description: Description = ""
    held_out: bool = False
    cell: Annotated[float, Field(ge=8, le=1000)] = 64
    grid: str = ""
    size: tuple[Side, Side] | None = None
    wall: Annotated[tuple[Polygon, ...], Field(max_length=MAX_POLYGONS)] = ()
    pit: Annotated[tuple[Polygon, ...], Field(max_length=MAX_POLYGONS)] = ()
    spawn: Annotated[tuple[Spawn, ...], Field(max_length=MAX_SPAWNS)] = ()
    item: Annotated[tuple[Item, ...], Field(max_length=MAX_ITEMS)] = ()


def read_map(path: Path) -> Map:
    document = Document.from_toml(path)
    file = document.validate(MapFile)
    grid = _Grid(document, file)
    if bool(grid.rows) == bool(file.size):
        raise document.error(("size",), "give either a grid, or size = [width, height] for a map without one")

    ground = shapely.box(0, 0, *file.size) if file.size else grid.area(f"[^{WALL}]")
    open_area = ground.difference(_union(document, "wall", file.wall))
    pits = grid.area(PIT).union(_union(document, "pit", file.pit))
    sites = grid.sites()
    sites += [Site("spawn", *spawn.at, document.where(("spawn", n))) for n, spawn in enumerate(file.spawn)]
    sites += [Site(item.kind, *item.at, document.where(("item", n))) for n, item in enumerate(file.item)]
    spawns = tuple(site for site in sites if site.kind == "spawn")
    items = tuple(site for site in sites if site.kind != "spawn")

    if len(spawns) < 2:
        raise InputError(f"{path}: needs at least two spawns. Put {SPAWN} in the grid, or add [[spawn]].")
    for found, limit, what in ((spawns, MAX_SPAWNS, "spawns"), (items, MAX_ITEMS, "items")):
        if len(found) > limit:
            raise InputError(f"{path}: has {len(found)} {what}, and the limit is {limit}.")
    return Map(path.stem, file.description, open_area, pits, spawns, items, file.held_out, document.text)


def _union(document: Document, key: str, polygons: tuple[Polygon, ...]) -> BaseGeometry:
    shapes = [shapely.Polygon(polygon.points) for polygon in polygons]
    for index, shape in enumerate(shapes):
        if not shape.is_valid:
            problem = "the outline crosses itself or has no area. List its corners in order around it"
            raise document.error((key, index, "points"), problem)
    return shapely.union_all(shapes)


class _Grid:
    """The rows of a map's text grid. Letter case, indentation and blank lines do not matter."""

    def __init__(self, document: Document, file: MapFile) -> None:
        self._document, self._cell = document, file.cell
        # TOML drops a line break that directly follows the opening quotes.
        first = 1 if re.search(r"(?im)^\s*grid\s*=\s*(\"{3}|'{3})\n", document.text) else 0
        lines = [(below, line.strip()) for below, line in enumerate(file.grid.split("\n"), start=first)]
        self._lines_below = [below for below, line in lines if line]
        self.rows = [line.replace(" ", FLOOR).upper() for _, line in lines if line]
        if self.rows:
            self._check()

    def area(self, pattern: str) -> BaseGeometry:
        runs = [
            shapely.box(*(self._cell * edge for edge in (run.start(), y, run.end(), y + 1)))
            for y, row in enumerate(self.rows)
            for run in re.finditer(f"{pattern}+", row)
        ]
        return shapely.union_all(runs).simplify(0)

    def sites(self) -> list[Site]:
        return [
            Site(SITE_KINDS[mark], (x + 0.5) * self._cell, (y + 0.5) * self._cell, self._where(y, x))
            for y, row in enumerate(self.rows)
            for x, mark in enumerate(row)
            if mark in SITE_KINDS
        ][: MAX_SPAWNS + MAX_ITEMS + 1]

    def _where(self, y: int, x: int | None = None) -> str:
        column = "" if x is None else f", column {x + 1}"
        return f"{self._document.where(('grid',), self._lines_below[y])} row {y + 1}{column}"

    def _check(self) -> None:
        widths = [len(row) for row in self.rows]
        side = max(len(widths), *widths)
        if side > MAX_GRID_SIDE or side * self._cell > MAX_SIDE:
            limit = f"{MAX_GRID_SIDE} cells and {MAX_SIDE} units"
            raise self._document.error(("grid",), f"is larger than the limit of {limit} a side")
        usual = max(widths, key=widths.count)
        for y, row in enumerate(self.rows):
            for x, mark in enumerate(row):
                if mark not in LEGEND:
                    legend = ", ".join(f"{symbol} {meaning}" for symbol, meaning in LEGEND.items())
                    raise InputError(f"{self._where(y, x)}: unknown symbol {mark!r}. Choose from: {legend}.")
            if len(row) != usual:
                raise InputError(f"{self._where(y)}: has {len(row)} cells. Make it {usual}, like the others.")
