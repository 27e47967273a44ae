"""What an editor's file holds, whichever editor it is from, and the layout that it makes.

Lengths are in tiles.
"""

import itertools
import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import shapely
import shapely.affinity
from shapely.geometry.base import BaseGeometry

from arena import (
    CELL,
    MAX_SIDE,
    PIT,
    SNAP,
    WALL,
    Floats,
    InputError,
    Layout,
    Mask,
    Site,
    area_of_cells,
    count_edges,
    grid_of,
    polygons_of,
    shorten,
    snapped,
)
from neuroevo.levels.limits import ENOUGH_SITES, MAX_POINTS, check_grid, check_polygons
from neuroevo.levels.map_file import BASE, MapSettings
from neuroevo.levels.names import IGNORED, Names, listed
from neuroevo.levels.notes import Doubt, LayerUse, Reading, Rival

MAX_DEPTH = 64
_LARGEST_NUMBER = 2**32

SQUARE = np.array([(0.0, 0.0), (1, 0), (1, 1), (0, 1)])
COVERED = "under shapes"  # the role of cells whose tiles are listed as shapes
AREAS = ("wall", "floor", "pit")
LIMITS = {"layers": 1000, "objects": 50_000, "chunks": 50_000, "tiles": 20_000_000, "points": MAX_POINTS}

DEALT = ("pack", "minigun", "armour", "shock", "rifle_ammo", "rocket", "vial", "flak")  # to items of no kind
MAX_OFFSETS = 16
LINE_THICKNESS = 16  # units
GROUND_SHARE = 0.5  # a layer that covers more of the floor than this is its ground
MOST_SHAPES_SHOWN = 5000
_LIKE_A_START = re.compile("player|hero|start|spawn", re.IGNORECASE)


@dataclass(frozen=True)
class Node:
    """A map, a layer, an object or the like."""

    values: dict[str, Any]
    place: str
    editor: str = "Tiled"

    def error(self, problem: str, advice: str = "") -> InputError:
        advice = advice or f"Open the map in {self.editor} and save it again"
        return InputError(f"{self.place}: {problem}. {advice}.")

    def check_limit(self, count: int, limit: int, what: str, advice: str = "Remove some") -> None:
        if count > limit:
            raise self.error(f"has more than {limit:,} {what}, which is the limit", advice)

    def text(self, key: str) -> str:
        return str(self.values.get(key) or "")

    def number(self, key: str, default: float | None = 0.0) -> float:
        if (value := self.values.get(key, default)) is None:
            raise self.error(f"has no {key}")
        try:
            number = float(value)
        except (ValueError, TypeError, OverflowError):
            number = math.nan
        if not abs(number) <= _LARGEST_NUMBER:
            raise self.error(f"{key} should be a number of ordinary size, not {shorten(repr(value))}")
        return number

    def pair(self, across: str, down: str, default: float = 0.0) -> Floats:
        return np.array([self.number(across, default), self.number(down, default)])

    def count(self, key: str) -> int:
        number = self.number(key, None)
        if number < 1 or number % 1:
            raise self.error(f"{key} should be a whole number above 0, not {number:g}")
        return int(number)

    def child(self, key: str) -> "Node":
        """Empty if there is none."""
        return replace(self, values=found if isinstance(found := self.values.get(key), dict) else {})

    def children(self, key: str, kind: str = "", named_by: str = "") -> list["Node"]:
        """A message calls each by its `kind`, and by its name, its id or its number."""
        tables = self.values.get(key, [])
        if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
            raise self.error(f"{key} should be a list of objects")
        labels = (
            repr(shorten(str(table.get(named_by, "")))) if named_by else shorten(str(table.get("id", number)))
            for number, table in enumerate(tables, start=1)
        )
        return [
            Node(table, f"{self.place}, {kind or key.removesuffix('s')} {label}", self.editor)
            for table, label in zip(tables, labels, strict=True)
        ]


def json_tree(path: Path, text: str, editor: str, most_elements: int) -> Node:
    if not text.strip():
        raise InputError(f"{path}: is empty. Check that it was saved.")
    if text.count("{") + text.count("[") > most_elements:
        raise InputError(f"{path}: has more than {most_elements:,} elements, which is the limit.")
    try:
        tree = json.loads(text)
    except RecursionError:
        raise InputError(f"{path}: is nested more than {MAX_DEPTH} deep, which is the limit.") from None
    except ValueError as error:
        cause = "is not valid JSON" if text.rstrip().endswith("}") else "is cut short, or is not JSON"
        raise InputError(f"{path}: {cause}: {error}. Save it again from {editor}.") from None
    return Node(tree if isinstance(tree, dict) else {}, str(path), editor)


class Outline(NamedTuple):
    points: Floats
    closed: bool


@dataclass
class Shape:
    """An object, or a tile that is not one cell."""

    role: str | None
    outlines: list[Outline]
    place: str
    by_tileset: bool = False  # which gave it its role
    names: tuple[str, ...] = ()  # of an object: its kind first, and its layer last

    @property
    def middle(self) -> Floats:
        points = self.outlines[0].points
        return np.asarray((points.min(axis=0) + points.max(axis=0)) / 2)


class Tiles(NamedTuple):
    role: str | None
    corner: Floats
    filled: Mask  # trimmed of empty rows and columns
    place: str
    by_tileset: bool


@dataclass
class Layer:
    name: str
    holds: str  # what one of its things is called
    place: str
    scrolls: bool = False  # at a speed of its own, for parallax
    tiles: list[Tiles] = field(default_factory=list)
    shapes: list[Shape] = field(default_factory=list)

    def add_tiles(self, role: str | None, cells: Mask, corner: Floats, by_tileset: bool = False) -> None:
        rows, columns = (np.flatnonzero(cells.any(axis=axis)) for axis in (1, 0))
        if len(rows):
            filled = cells[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1].copy()
            corner = np.add(corner, (columns[0], rows[0]))
            self.tiles.append(Tiles(role, corner, filled, self.place, by_tileset))

    @property
    def roles(self) -> set[str | None]:
        return {each.role for each in self.tiles} | {each.role for each in self.shapes}

    def use(self, names: Names) -> LayerUse:
        if self.holds == "picture":
            return LayerUse(self.name, "a picture", "nothing")
        counts = Counter((each.role, each.by_tileset) for each in self.shapes)
        for each in (each for each in self.tiles if each.role != COVERED):
            counts[each.role, each.by_tileset] += int(each.filled.sum())
        taken = ", ".join(
            ("nothing" if role in (None, IGNORED) else str(role))
            + (" by the tileset" if by_tileset else "")
            + (f" ({number:,})" if len(counts) > 1 else "")
            for (role, by_tileset), number in counts.most_common()
        )
        if strangers := {each.names[0] for each in self.shapes if each.role is None and each.names[1:]}:
            taken += f". Unknown: {listed(sorted(strangers))}"
        change = names.adding("wall" if None in self.roles else IGNORED, self.name)
        holds = f"{counts.total():,} {self.holds}{'' if counts.total() == 1 else 's'}"
        return LayerUse(self.name, holds, taken or "nothing", change if self.roles - {IGNORED} else "")


@dataclass
class Drawing:
    tree: Node
    names: Names
    settings: MapSettings
    tile_pixels: int  # across
    size: tuple[int, int] | None  # columns and rows. Without, it is as large as what is drawn
    doubts: list[Doubt] = field(default_factory=list)
    layers: list[Layer] = field(default_factory=list)
    heeds_marks: bool = False  # something is solid by a mark, which naming the walls would turn off
    misfits: set[str] = field(default_factory=set)  # layers whose marked tiles are not drawn on their cells
    _counts: Counter[str] = field(default_factory=Counter)

    def __post_init__(self) -> None:
        self.cell = self.settings.cell_among(tiles=1, px=self.tile_pixels) or CELL
        self.site_roles = "spawn", "item", *self.settings.kinds
        if self.size:
            check_grid(self.tree.place, *self.size, self.cell, self.settings.units)

    @property
    def has_solids(self) -> bool:
        return any(layer.roles & {"wall", "floor"} for layer in self.layers)

    def tiles(self, *roles: str) -> list[Tiles]:
        """All of them, if no role is given."""
        return [each for layer in self.layers for each in layer.tiles if each.role in roles or not roles]

    def shapes(self, *roles: str | None) -> list[Shape]:
        every = (each for layer in self.layers for each in layer.shapes)
        return [each for each in every if each.role in roles and each.outlines]

    def add_layer(self, name: str, holds: str, place: str, scrolls: bool = False) -> Layer:
        self.layers.append(layer := Layer(shorten(name), holds, place, scrolls))
        return layer

    def add_shape(self, layer: Layer, shape: Shape) -> None:
        if shape.role not in (None, IGNORED):
            self.count("points", sum(len(each.points) for each in shape.outlines))
        layer.shapes.append(shape)

    def stamp(self, layer: Layer, shape: Shape, corners: Floats) -> None:
        """Adds a copy of the shape at each."""
        for at in corners:
            moved = [Outline(points + at, closed) for points, closed in shape.outlines]
            self.add_shape(layer, replace(shape, outlines=moved))

    def count(self, what: str, more: int) -> None:
        self._counts[what] += more
        self.tree.check_limit(self._counts[what], LIMITS[what], what)

    def lay_out(self) -> Reading:
        self.names.check(self.tree.place, self.has_solids, self.doubts)
        reading = _Sheet(self).read()
        reading.layers = [layer.use(self.names) for layer in self.layers]
        if self.tiles("pit") or self.shapes("pit"):
            reading.doubts += self.names.doubt_of_pits()
        if moving := [each.name for each in self.layers if each.scrolls and each.roles - {None, IGNORED}]:
            what = f"{listed(moving)} has parallax, and so no fixed place, but is taken for part of the level"
            reading.doubts.append(Rival(what, self.names.adding(IGNORED, *moving)))
        if self.misfits and self.settings.solid_tiles is None:
            what = f"the marked tiles in {listed(sorted(self.misfits))} overhang, and block only their cells"
            reading.doubts.append(Doubt(what, "solid_tiles=true"))
        return reading.check_scale(self.settings, "tile", self.cell, "tiles", "px")


class _Sheet:
    """A drawing on the level's grid, whose top left corner is at `origin`."""

    def __init__(self, drawing: Drawing) -> None:
        self.drawing, self.cell = drawing, drawing.cell
        self.origin, columns, rows = (np.zeros(2), *drawing.size) if drawing.size else self._extent()
        check_grid(drawing.tree.place, columns, rows, self.cell, drawing.settings.units)
        self.shape, self.frame = (rows, columns), shapely.box(0, 0, columns * self.cell, rows * self.cell)

    def read(self) -> Reading:
        reading = Reading(self._ground(), doubts=self.drawing.doubts, heeds_marks=self.drawing.heeds_marks)
        self._add_sites(reading)
        reading.layout.bases = self._bases()
        self._note_unused(reading)
        return reading

    def _extent(self) -> tuple[Floats, int, int]:
        """An infinite map is as large as what is drawn on it."""
        drawing = self.drawing
        shapes = drawing.shapes(*AREAS, BASE, *drawing.site_roles)
        corners = [points for shape in shapes for points, _ in shape.outlines]
        corners += [each.corner + SQUARE * each.filled.shape[::-1] for each in drawing.tiles()]
        if not corners:
            raise drawing.tree.error("is empty", "Draw its walls")
        points = np.concatenate(corners)
        # The grid follows the tiles that matter, wherever their layer was moved to.
        anchor = next((each.corner for each in drawing.tiles(*AREAS)), points.min(axis=0))
        low = np.floor(np.round(points.min(axis=0) - anchor, 6))
        columns, rows = np.maximum(np.ceil(np.round(points.max(axis=0) - anchor, 6)) - low, 1)
        return anchor + low, int(columns), int(rows)

    def _in_units(self, points: Floats) -> Floats:
        return (points - self.origin) * self.cell

    def _site(self, kind: str, middle: Floats, place: str) -> Site:
        x, y = snapped(self._in_units(middle)).tolist()
        return Site(kind, x, y, place)

    def _roughly(self, tiles: Iterable[Tiles]) -> Mask:
        """Each tile in its nearest cell."""
        cells = np.zeros(self.shape, bool)
        for each in tiles:
            _paste(cells, each.filled, *map(round, each.corner - self.origin))
        return cells

    def _ground(self) -> Layout:
        (wall_cells, walls), (floor_cells, floors), (pit_cells, pits) = map(self._area, AREAS)
        grid = grid_of(wall_cells)
        grid[pit_cells & ~wall_cells] = PIT
        if floors:
            ground = shapely.union_all([area_of_cells(floor_cells | pit_cells, self.cell), *floors, *pits])
            walls += polygons_of(self.frame.difference(ground))
        elif self.drawing.names.in_use("floor") or floor_cells.any():
            grid[~(floor_cells | pit_cells)] = WALL
        return Layout(grid, self.cell, walls, pits)

    def _area(self, role: str) -> tuple[Mask, list[shapely.Polygon]]:
        """Its tiles that lie on the grid, and as polygons its shapes and the tiles that lie off it."""
        tree = self.drawing.tree
        # The extra row and column come first, for tiles that reach in from above or from the left.
        by_shift = defaultdict[tuple[float, float], Mask](lambda: np.zeros(np.add(self.shape, 1), bool))
        for each in self.drawing.tiles(role):
            x, y = np.round(each.corner - self.origin, 6).tolist()
            _paste(
                by_shift[round(x % 1, 6), round(y % 1, 6)], each.filled, math.floor(x) + 1, math.floor(y) + 1
            )
            offsets = len(by_shift.keys() - {(0, 0)})
            tree.check_limit(offsets, MAX_OFFSETS, f"offsets of {role} tiles", "Merge some layers")
        aligned = by_shift[0, 0][1:, 1:]
        del by_shift[0, 0]
        sides = sum(count_edges(np.pad(cells, 1)) for cells in by_shift.values())
        advice = "Set their layers' offsets to 0"
        tree.check_limit(sides, MAX_POINTS, f"sides of {role} tiles that lie off the grid", advice)
        polygons = self._polygons(outline for each in self.drawing.shapes(role) for outline in each.outlines)
        for shift, cells in by_shift.items():
            moved = shapely.affinity.translate(area_of_cells(cells, 1), *np.subtract(shift, 1))
            polygons += polygons_of(shapely.transform(moved, lambda at: snapped(at * self.cell)) & self.frame)
        return aligned, polygons

    def _polygons(self, outlines: Iterable[Outline]) -> list[shapely.Polygon]:
        """Valid, and within the frame. Lines get a thickness, and points vanish."""
        drawn = [(snapped(self._in_units(points)), closed) for points, closed in outlines if len(points) > 1]
        rings = [shapely.Polygon(points if len(points) > 2 else points[[0, 1, 1]]) for points, _ in drawn]
        check_polygons(self.drawing.tree.place, rings)  # first, as mending and thickening a tangle is slow
        areas = []
        for ring, (points, closed) in zip(rings, drawn, strict=True):
            areas += polygons_of(shapely.make_valid(ring) if closed else _thick(shapely.LineString(points)))
        inside = shapely.intersection(areas, self.frame, grid_size=1 / SNAP)
        return [polygon for shape in shapely.set_precision(inside, 0) for polygon in polygons_of(shape)]

    def _add_sites(self, reading: Reading) -> None:
        """One at the middle of each object and each tile."""
        roles, kinds = self.drawing.site_roles, itertools.cycle(DEALT)
        objects = (
            self._site(str(each.role), each.middle, each.place) for each in self.drawing.shapes(*roles)
        )
        every_tile = (
            self._site(str(each.role), at + 0.5, "{}, tile {:g},{:g}".format(each.place, *at))
            for each in self.drawing.tiles(*roles)
            for at in np.argwhere(each.filled)[:, ::-1] + each.corner
        )
        tiles = list(itertools.islice(every_tile, ENOUGH_SITES))
        sites = [*itertools.islice(objects, ENOUGH_SITES), *tiles]
        for site in sorted(sites, key=lambda site: (site.y, site.x, site.kind)):
            if max(abs(site.x), abs(site.y)) > MAX_SIDE:
                problem = f"this {site.kind} is far outside the map"
                raise InputError(f"{site.place}: {problem}. Move it onto the floor.")
            reading.layout.add(dealt := site._replace(kind=next(kinds)) if site.kind == "item" else site)
            if site.kind == "item" and site in tiles:
                reading.decoration |= {dealt}
        others = [each for each in self.drawing.shapes(None) if each.names]
        starts = [each for each in others if any(map(_LIKE_A_START.search, each.names))]
        reading.entities = [tuple(self._in_units(each.middle)) for each in starts or others]

    def _bases(self) -> list[Site]:
        """One at the middle of each object, and of each group of tiles that touch."""
        drawing = self.drawing
        like_bases = (each for each in drawing.shapes(None) if drawing.names.sounds_like_base(*each.names))
        objects = [*drawing.shapes(BASE), *like_bases]
        bases = [self._site("base", each.middle, each.place) for each in objects]
        if len(objects) == 2:  # more are likelier to be decoration, and may be solid
            for each in objects:
                each.role = BASE
        if tiles := drawing.tiles(BASE):
            from scipy import ndimage  # it is slow to load

            for down, across in ndimage.find_objects(ndimage.label(self._roughly(tiles))[0]):
                middle = np.array([across.start + across.stop, down.start + down.stop]) / 2
                bases.append(self._site("base", self.origin + middle, tiles[0].place))
        return bases

    def _note_unused(self, reading: Reading) -> None:
        """The empty canvas, and what stands on the floor without a role, which a game may make solid."""
        names, layout, standing = self.drawing.names, reading.layout, []
        painted = self._roughly(self.drawing.tiles())
        if not painted.all() and count_edges(painted) < MAX_POINTS and not names.in_use("floor"):
            areas = [area_of_cells(painted, self.cell), *layout.walls, *layout.pits]
            reading.drawn = shapely.union_all(areas)
        floor = np.not_equal(layout.ground, WALL)
        ground = max((painted & floor).sum(), floor.sum() / 4)
        for layer in (each for each in self.drawing.layers if None in each.roles):
            cells = self._roughly(each for each in layer.tiles if each.role is None) & floor
            outlines = (outline for each in layer.shapes if each.role is None for outline in each.outlines)
            rings = [points for points, closed in outlines if closed][:MOST_SHAPES_SHOWN]
            areas = [shapely.Polygon(self._in_units(points)) for points in rings]
            if 0 < cells.sum() <= GROUND_SHARE * ground and count_edges(cells) < MAX_POINTS:
                areas.append(area_of_cells(cells, self.cell))
            standing += [layer.name] if areas else []
            reading.unused += areas
        if standing and not names.were_chosen:
            what = f"what stands in {listed(dict.fromkeys(standing))} is not taken for solid"
            reading.doubts.append(Doubt(what, names.adding("wall", *standing)))


def _paste(cells: Mask, filled: Mask, column: int, row: int) -> None:
    filled = filled[max(-row, 0) :, max(-column, 0) :]
    target = cells[max(row, 0) :, max(column, 0) :][: filled.shape[0], : filled.shape[1]]
    target |= filled[: target.shape[0], : target.shape[1]]


def _thick(line: shapely.LineString) -> BaseGeometry:
    return line.buffer(LINE_THICKNESS / 2, cap_style="square", join_style="mitre", mitre_limit=2)
