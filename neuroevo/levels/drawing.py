"""What an editor's file holds, whichever editor it is from, and the layout that it makes.

Lengths are in tiles.
"""

import itertools
import json
import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from arena import (
    CELL,
    MAX_ITEMS,
    MAX_SIDE,
    MAX_SPAWNS,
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
from neuroevo.levels.limits import MAX_POINTS, check_grid, check_polygons
from neuroevo.levels.map_file import BASE, MapSettings
from neuroevo.levels.names import IGNORED, Names, listed
from neuroevo.levels.notes import Doubt, LayerUse, Reading, naming

MAX_DEPTH = 64
_LARGEST_NUMBER = 2**32

SQUARE = np.array([(0.0, 0.0), (1, 0), (1, 1), (0, 1)])
AREAS = ("wall", "floor", "pit")
LIMITS = {"layers": 1000, "objects": 50_000, "chunks": 50_000, "tiles": 20_000_000, "points": MAX_POINTS}

DEALT = ("pack", "minigun", "armour", "shock", "rifle_ammo", "rocket", "vial", "flak")  # to items of no kind
MAX_OFFSETS = 16
LINE_THICKNESS = 16  # units
GROUND_SHARE = 0.5  # a layer that covers more of the floor than this is its ground
MOST_SHAPES_SHOWN = 5000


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

    def pair(self, across: str, down: str) -> Floats:
        return np.array([self.number(across), self.number(down)])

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


@dataclass(eq=False)
class Layer:
    name: str
    holds: str  # what one of its things is called
    place: str
    roles: Counter[tuple[str | None, bool]] = field(default_factory=Counter)  # and whether a tileset gave it
    names: set[str] = field(default_factory=set)  # of the kinds of thing in it
    strangers: set[str] = field(default_factory=set)  # the names of its objects that have no role


def _use_of(layer: Layer, names: Names) -> LayerUse:
    if layer.holds == "picture":
        return LayerUse(layer.name, "a picture", "nothing")
    count = layer.roles.total()
    holds = f"{count:,} {layer.holds}{'' if count == 1 else 's'}"
    if layer.names:
        holds += f": {listed(sorted(layer.names))}"
    taken = ", ".join(
        ("nothing" if role in (None, IGNORED) else str(role))
        + (" by the tileset" if by_tileset else "")
        + (f" ({number:,})" if len(layer.roles) > 1 else "")
        for (role, by_tileset), number in layer.roles.most_common()
    )
    if (None, False) in layer.roles:
        change = _making_solid([layer.name], names)
    else:
        is_used = any(role != IGNORED for role, _ in layer.roles)
        change = naming(IGNORED, [*names.in_use(IGNORED), layer.name]) if is_used else ""
    strangers = f". Unknown: {listed(sorted(layer.strangers))}" if layer.strangers else ""
    return LayerUse(layer.name, holds, (taken or "nothing") + strangers, change)


def _making_solid(layers: list[str], names: Names) -> str:
    return naming("wall", [*names.in_use("wall"), *layers])


class Tiles(NamedTuple):
    role: str | None
    left: float
    top: float
    filled: Mask  # trimmed of empty rows and columns
    layer: Layer


class Shape(NamedTuple):
    role: str | None
    points: Floats
    closed: bool
    place: str
    layer: Layer


@dataclass
class Drawing:
    tree: Node
    names: Names
    settings: MapSettings
    tile_pixels: int  # across
    size: tuple[int, int] | None  # columns and rows. Without, it is as large as what is drawn
    layers: list[Layer] = field(default_factory=list)
    tiles: list[Tiles] = field(default_factory=list)
    shapes: list[Shape] = field(default_factory=list)  # those that have a role
    unused: list[Shape] = field(default_factory=list)
    entities: list[Floats] = field(default_factory=list)  # the middles of objects without a role
    like_bases: list[Shape] = field(default_factory=list)  # by their usual names; they have no other role
    doubts: list[Doubt] = field(default_factory=list)
    heeds_marks: bool = False  # something is solid by a mark, which naming the walls would turn off
    _counts: Counter[str] = field(default_factory=Counter)

    def __post_init__(self) -> None:
        self.cell = self.settings.cell_among(tiles=1, px=self.tile_pixels) or CELL
        if self.size:
            check_grid(self.tree.place, *self.size, self.cell, self.settings.units)

    @property
    def has_solids(self) -> bool:
        return any(role in ("wall", "floor") for layer in self.layers for role, _ in layer.roles)

    def add_layer(self, name: str, holds: str, place: str) -> Layer:
        self.layers.append(layer := Layer(shorten(name), holds, place))
        return layer

    def add_tiles(
        self,
        layer: Layer,
        role: str | None,
        cells: Mask,
        corner: Floats,
        by_tileset: bool = False,
        counted: bool = True,
    ) -> None:
        rows, columns = (np.flatnonzero(cells.any(axis=axis)).tolist() for axis in (1, 0))
        if rows:
            filled = cells[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1].copy()
            left, top = float(corner[0] + columns[0]), float(corner[1] + rows[0])
            self.tiles.append(Tiles(role, left, top, filled, layer))
            layer.roles.update({(role, by_tileset): int(filled.sum())} if counted else {})

    def add_shapes(
        self,
        layer: Layer,
        role: str | None,
        outlines: list[tuple[Floats, bool]],
        place: str,
        by_tileset: bool = False,
    ) -> None:
        """Those of one object, or of one tile."""
        layer.roles[role, by_tileset] += 1
        shapes = [Shape(role, points, closed, place, layer) for points, closed in outlines]
        if role is None:
            self.unused += [each for each in shapes if each.closed]
            self.entities += [_middle(each.points) for each in shapes[:1]]
        elif role != IGNORED:
            self.count("points", sum(len(each.points) for each in shapes))
            self.shapes += shapes

    def note_base(self, layer: Layer, points: Floats, place: str) -> None:
        """Of an object that was added without a role."""
        self.like_bases.append(Shape(BASE, points, False, place, layer))

    def credit_bases(self) -> None:
        """Two such objects are the bases. More are likelier to be decoration, and may be solid."""
        if len(self.like_bases) == 2:
            for base in self.like_bases:
                base.layer.roles -= Counter({(None, False): 1})
                base.layer.roles[BASE, False] += 1
                self.unused = [each for each in self.unused if each.place != base.place]

    def count(self, what: str, more: int) -> None:
        self._counts[what] += more
        self.tree.check_limit(self._counts[what], LIMITS[what], what)


def lay_out(drawing: Drawing) -> Reading:
    cell = drawing.cell
    drawing.names.check(drawing.tree.place, drawing.has_solids, drawing.doubts)
    origin, columns, rows = _extent(drawing)
    check_grid(drawing.tree.place, columns, rows, cell, drawing.settings.units)

    frame = shapely.box(0, 0, columns * cell, rows * cell)
    cells, polygons = {}, {}
    for role in AREAS:
        cells[role], shifted = _tiles(drawing, role, origin, (rows, columns), cell)
        outlines = [
            ((each.points - origin) * cell, each.closed) for each in drawing.shapes if each.role == role
        ]
        polygons[role] = _solids(drawing.tree.place, outlines, frame)
        polygons[role] += [part for area in shifted for part in polygons_of(area.intersection(frame))]
    grid = grid_of(cells["wall"])
    grid[cells["pit"] & ~cells["wall"]] = PIT
    if polygons["floor"]:
        ground = [area_of_cells(cells["floor"] | cells["pit"], cell), *polygons["floor"], *polygons["pit"]]
        polygons["wall"] += polygons_of(frame.difference(shapely.union_all(ground)))
    elif drawing.names.in_use("floor") or cells["floor"].any():
        grid[~(cells["floor"] | cells["pit"])] = WALL

    layout, kinds = Layout(grid, cell, polygons["wall"], polygons["pit"]), itertools.cycle(DEALT)
    decoration = set()
    from_tiles = tuple(f"{each.layer.place}, tile" for each in drawing.tiles if each.role == "item")
    for site in sorted(_sites(drawing, origin, cell), key=lambda site: (site.y, site.x, site.kind)):
        layout.add(dealt := site._replace(kind=next(kinds)) if site.kind == "item" else site)
        if site.kind == "item" and site.place.startswith(from_tiles):
            decoration.add(dealt)
    layout.bases = _bases(drawing, origin, grid.shape, cell)
    drawing.credit_bases()
    uses = [_use_of(layer, drawing.names) for layer in drawing.layers]
    reading = Reading(
        layout, uses, drawing.doubts, decoration=frozenset(decoration), heeds_marks=drawing.heeds_marks
    )
    reading.entities = [tuple((middle - origin) * cell) for middle in drawing.entities]
    painted = _roughly(drawing.tiles, origin, grid.shape)
    _note_unused(reading, drawing, origin, grid != WALL, painted)
    if not painted.all() and count_edges(painted) < MAX_POINTS and not drawing.names.in_use("floor"):
        reading.drawn = shapely.union_all([area_of_cells(painted, cell), *polygons["wall"], *polygons["pit"]])
    return reading.check_scale(drawing.settings, "tile", cell, "tiles", "px")


def _note_unused(reading: Reading, drawing: Drawing, origin: Floats, floor: Mask, painted: Mask) -> None:
    """What stands on the floor without a role may be solid in the game, whose code we cannot read."""
    cell, standing = reading.layout.cell, []
    ground = max((painted & floor).sum(), floor.sum() / 4)
    for layer in drawing.layers:
        own = [each for each in drawing.tiles if each.layer is layer and each.role is None]
        cells = _roughly(own, origin, floor.shape) & floor if own else np.zeros((1, 1), bool)
        shapes = [each.points for each in drawing.unused if each.layer is layer][:MOST_SHAPES_SHOWN]
        areas = [shapely.Polygon((points - origin) * cell) for points in shapes]
        is_ground = cells.sum() > GROUND_SHARE * ground
        if cells.any() and not is_ground and count_edges(cells) < MAX_POINTS:
            areas.append(area_of_cells(cells, cell))
        standing += [layer.name] if areas else []
        reading.unused += areas
    if standing and not drawing.names.were_chosen:
        what = f"what stands in {listed(dict.fromkeys(standing))} is not taken for solid"
        reading.doubts.append(Doubt(what, _making_solid(standing, drawing.names)))


def _roughly(tiles: Sequence[Tiles], origin: Floats, shape: tuple[int, ...]) -> Mask:
    """Each tile in its nearest cell."""
    cells = np.zeros(shape, bool)
    for _, left, top, filled, _ in tiles:
        _paste(cells, filled, round(left - origin[0]), round(top - origin[1]))
    return cells


def _paste(cells: Mask, filled: Mask, column: int, row: int) -> None:
    filled = filled[max(-row, 0) :, max(-column, 0) :]
    target = cells[max(row, 0) :, max(column, 0) :][: filled.shape[0], : filled.shape[1]]
    target |= filled[: target.shape[0], : target.shape[1]]


def _extent(drawing: Drawing) -> tuple[Floats, int, int]:
    """The top left corner, and the columns and rows. An infinite map is as large as what is drawn on it."""
    if drawing.size:
        return np.zeros(2), *drawing.size
    corners = [shape.points for shape in drawing.shapes]
    for _, left, top, filled, _ in drawing.tiles:
        corners.append(np.array([(left, top), (left + filled.shape[1], top + filled.shape[0])]))
    if not corners:
        raise drawing.tree.error("is empty", "Draw its walls")
    points = np.concatenate(corners)
    # The grid follows the tiles that matter, wherever their layer was moved to.
    anchors = (np.array([each.left, each.top]) for each in drawing.tiles if each.role in AREAS)
    anchor = next(anchors, points.min(axis=0))
    low = np.floor(np.round(points.min(axis=0) - anchor, 6))
    columns, rows = np.maximum(np.ceil(np.round(points.max(axis=0) - anchor, 6)) - low, 1)
    return anchor + low, int(columns), int(rows)


def _tiles(
    drawing: Drawing, role: str, origin: Floats, shape: tuple[int, int], cell: float
) -> tuple[Mask, list[shapely.Geometry]]:
    """The tiles that lie on the grid, and the areas of those whose layers are moved off it."""
    rows, columns = shape
    # The extra row and column come first, for tiles that reach in from above or from the left.
    by_shift = defaultdict[tuple[float, float], Mask](lambda: np.zeros((rows + 1, columns + 1), bool))
    for _, left, top, filled, _ in (each for each in drawing.tiles if each.role == role):
        x, y = round(left - origin[0], 6), round(top - origin[1], 6)
        cells = by_shift[round(x % 1, 6), round(y % 1, 6)]
        offsets = len(by_shift.keys() - {(0, 0)})
        drawing.tree.check_limit(offsets, MAX_OFFSETS, f"offsets of {role} tiles", "Merge some layers")
        _paste(cells, filled, math.floor(x) + 1, math.floor(y) + 1)
    aligned = by_shift[0, 0][1:, 1:]
    del by_shift[0, 0]
    sides = sum(count_edges(np.pad(cells, 1)) for cells in by_shift.values())
    advice = "Set their layers' offsets to 0"
    drawing.tree.check_limit(sides, MAX_POINTS, f"sides of {role} tiles that lie off the grid", advice)
    return aligned, [_moved(area_of_cells(cells, 1), shift, cell) for shift, cells in by_shift.items()]


def _moved(area: shapely.Geometry, shift: tuple[float, float], cell: float) -> shapely.Geometry:
    return shapely.transform(area, lambda points: snapped((points - 1 + shift) * cell))


def _sites(drawing: Drawing, origin: Floats, cell: float) -> list[Site]:
    """One at the middle of each object and each tile. Beyond the limits, the rest are not needed."""
    middles = (
        (role, _middle(points), place)
        for role, points, _, place, _ in drawing.shapes
        if role and role not in (*AREAS, BASE)
    )
    tiles = (
        (role, np.array([left + x + 0.5, top + y + 0.5]), f"{layer.place}, tile {left + x:g},{top + y:g}")
        for role, left, top, filled, layer in drawing.tiles
        if role and role not in (*AREAS, BASE, IGNORED)
        for y, x in np.argwhere(filled)
    )
    sites = []
    for role, middle, place in itertools.islice(itertools.chain(middles, tiles), MAX_SPAWNS + MAX_ITEMS + 1):
        x, y = snapped((middle - origin) * cell).tolist()
        if max(abs(x), abs(y)) > MAX_SIDE:
            raise InputError(f"{place}: this {role} is far outside the map. Move it onto the floor.")
        sites.append(Site(role, x, y, place))
    return sites


def _bases(drawing: Drawing, origin: Floats, shape: tuple[int, ...], cell: float) -> list[Site]:
    """One at the middle of each object, and of each group of tiles that touch."""
    objects = [each for each in drawing.shapes + drawing.like_bases if each.role == BASE]
    middles = [(_middle(each.points) - origin, each.place) for each in objects]
    if tiles := [each for each in drawing.tiles if each.role == BASE]:
        from scipy import ndimage  # it is slow to load

        groups = ndimage.find_objects(ndimage.label(_roughly(tiles, origin, shape))[0])
        middles += [
            (np.array([across.start + across.stop, down.start + down.stop]) / 2, tiles[0].layer.place)
            for down, across in groups
        ]
    spots = ((snapped(middle * cell).tolist(), place) for middle, place in middles)
    return [Site("base", x, y, place) for (x, y), place in spots]


def _middle(points: Floats) -> Floats:
    return np.asarray((points.min(axis=0) + points.max(axis=0)) / 2)


def _solids(place: str, outlines: list[tuple[Floats, bool]], frame: BaseGeometry) -> list[shapely.Polygon]:
    """Outlines in units, as valid polygons within the frame. Lines get a thickness, and points vanish."""
    drawn = [(snapped(points), closed) for points, closed in outlines if len(points) > 1]
    # Mending and thickening are slow for a tangle, so the limits come first.
    check_polygons(
        place, [shapely.Polygon(points if len(points) > 2 else points[[0, 1, 1]]) for points, _ in drawn]
    )
    shapes = [
        shapely.make_valid(shapely.Polygon(points))
        if closed
        else shapely.LineString(points).buffer(
            LINE_THICKNESS / 2, cap_style="square", join_style="mitre", mitre_limit=2
        )
        for points, closed in drawn
    ]
    areas = [polygon for shape in shapes for polygon in polygons_of(shape)]
    inside = shapely.intersection(areas, frame, grid_size=1 / SNAP)
    return [polygon for shape in shapely.set_precision(inside, 0) for polygon in polygons_of(shape)]
