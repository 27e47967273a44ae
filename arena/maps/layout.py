"""A level as every format delivers it, and as TOML holds it: a grid, polygons and sites.

Its areas have one canonical form, so that the way a level was drawn cannot change a match.
"""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import shapely
import tomli_w
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from arena.maps.map import Site
from arena.units import ARENA, Units

SNAP = 64  # corners are whole 64ths of a unit, which hides rounding in whatever computed them
WALL, FLOOR, PIT = b"#.~"
CELL = 64.0
MAP_FORMAT = 3

Mask = NDArray[np.bool_]
"""Shape (rows, columns)."""
Floats = NDArray[np.float64]
Grid = NDArray[np.uint8]
"""Shape (rows, columns): WALL, FLOOR or PIT."""


def snapped(points: Floats) -> Floats:
    return np.round(points * SNAP) / SNAP + 0.0  # the sum turns -0.0 into 0.0


def count_edges(cells: Mask) -> int:
    return int(np.count_nonzero(cells[1:] != cells[:-1]) + np.count_nonzero(cells[:, 1:] != cells[:, :-1]))


def polygons_of(area: BaseGeometry) -> list[shapely.Polygon]:
    parts = shapely.get_parts(shapely.get_parts(area))  # a collection may hold a multipolygon
    return [part for part in parts if part.geom_type == "Polygon" and not part.is_empty]


def canonical(area: BaseGeometry) -> BaseGeometry:
    """The area without corners that lie on a straight line, and with its rings in a fixed order."""
    if not (polygons := polygons_of(area)):
        return shapely.GeometryCollection()
    rings, owners = shapely.get_rings(polygons, return_index=True)
    points, ring_of = shapely.get_coordinates(rings, return_index=True)
    closing = np.diff(ring_of, append=-1) != 0
    points, ring_of = points[~closing], ring_of[~closing]
    following = np.arange(1, len(points) + 1)
    following[np.diff(ring_of, append=-1) != 0] = np.flatnonzero(np.diff(ring_of, prepend=-1))
    leaving = points[following] - points
    arriving = np.empty_like(leaving)
    arriving[following] = leaving
    turns = arriving[:, 0] * leaving[:, 1] != arriving[:, 1] * leaving[:, 0]
    return _assembled(shapely.linearrings(points[turns], indices=ring_of[turns]), owners)


def area_of_cells(cells: Mask, side: float) -> BaseGeometry:
    """The canonical union of a grid's squares, in a time proportional to the grid's size."""
    from scipy import ndimage

    if not cells.any():
        return shapely.GeometryCollection()
    parts = np.pad(ndimage.label(cells)[0], 1)
    # Around each point of the grid, clockwise from its top left.
    around = np.stack([parts[:-1, :-1], parts[:-1, 1:], parts[1:, 1:], parts[1:, :-1]], axis=-1)
    filled = around > 0
    y, x = np.nonzero((filled.sum(axis=-1) % 2 == 1) | (filled == np.roll(filled, 2, axis=-1)).all(axis=-1))
    # An outline keeps its area on the right. Heading up, right, down or left from a corner, it has
    # cell 0, 1, 2 or 3 on its left.
    corner, heading = np.nonzero(~filled[y, x] & np.roll(filled[y, x], -1, axis=-1))
    x, y = x[corner], y[corner]
    owner = around[y, x, (heading + 1) % 4]
    order, ring_of = _cycles(_successors(x, y, heading, around))
    rings = shapely.linearrings(np.column_stack([x, y])[order] * side, indices=ring_of)
    # Rings come in reading order, so each part's outer ring is its first.
    owners = owner[order[np.flatnonzero(np.diff(ring_of, prepend=-1))]] - 1
    by_owner = np.argsort(owners, kind="stable")
    return _assembled(rings[by_owner], owners[by_owner])


def _successors(
    x: NDArray[np.intp], y: NDArray[np.intp], heading: NDArray[np.intp], around: NDArray[np.intp]
) -> list[int]:
    """For each straight side, given in reading order of its start, the side that follows it."""
    height, width = around.shape[:2]
    along_rows, along_columns = y * width + x, x * height + y
    end_x, end_y = x.copy(), y.copy()
    for way, step in enumerate((-1, 1, 1, -1)):
        keys, length, end = (along_rows, width, end_x) if way % 2 else (along_columns, height, end_y)
        corners = np.unique(keys)
        end[heading == way] = corners[np.searchsorted(corners, keys[heading == way]) + step] % length
    ahead_left, behind_right = around[end_y, end_x, heading], around[end_y, end_x, (heading + 2) % 4]
    # Where two cells meet only at a point, crossing over just within one part keeps every ring simple.
    turned = (heading + np.where(ahead_left == behind_right, -1, 1)) % 4
    found = np.searchsorted(along_rows * 4 + heading, (end_y * width + end_x) * 4 + turned)
    return list(found.tolist())


def _cycles(successors: list[int]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The sides in order around their rings, and the ring of each."""
    cycles, seen = [], [False] * len(successors)
    for side in range(len(successors)):
        cycle = []
        while not seen[side]:
            seen[side] = True
            cycle.append(side)
            side = successors[side]
        if cycle:
            cycles.append(cycle)
    order = np.fromiter(itertools.chain.from_iterable(cycles), np.intp)
    return order, np.repeat(np.arange(len(cycles)), [len(cycle) for cycle in cycles])


def _assembled(rings: NDArray[np.object_], owners: NDArray[np.intp]) -> BaseGeometry:
    polygons = shapely.polygons(rings, indices=owners)
    return shapely.normalize(polygons[0] if len(polygons) == 1 else shapely.multipolygons(polygons))


@dataclass
class Layout:
    ground: Grid | tuple[float, float]  # the cells, or the width and height of a plain floor
    cell: float = CELL
    walls: list[shapely.Polygon] = field(default_factory=list)
    pits: list[shapely.Polygon] = field(default_factory=list)
    spawns: list[Site] = field(default_factory=list)
    items: list[Site] = field(default_factory=list)
    bases: list[Site] = field(default_factory=list)
    placed: set[tuple[float, float]] = field(default_factory=set)  # where the items are that we added

    def add(self, site: Site) -> None:
        """A spawn or an item. A game may have an item called base."""
        (self.spawns if site.kind == "spawn" else self.items).append(site)

    def areas(self) -> tuple[BaseGeometry, BaseGeometry]:
        """All that is not wall, and the pits."""
        if isinstance(self.ground, tuple):
            open_area, pits = shapely.box(0, 0, *self.ground).normalize(), shapely.GeometryCollection()
        else:
            open_area = area_of_cells(self.ground != WALL, self.cell)
            pits = area_of_cells(self.ground == PIT, self.cell)
        if self.walls:
            open_area = _tidy(open_area.difference(shapely.union_all(self.walls)))
        if self.pits:
            pits = _tidy(shapely.union_all([pits, *self.pits]))
        return open_area, pits


def grid_of(walls: NDArray[np.bool_]) -> Grid:
    return np.where(walls, WALL, FLOOR).astype(np.uint8)


def _tidy(area: BaseGeometry) -> BaseGeometry:
    points = shapely.get_coordinates(area) * SNAP
    if (points != np.round(points)).any():
        area = shapely.set_precision(shapely.set_precision(area, 1 / SNAP), 0)
    return canonical(area)


def write_layout(layout: Layout, description: str, held_out: bool = False, units: Units = ARENA) -> str:
    """As a TOML map that stands alone. In arena units, it reads back exactly."""

    def number(length: float) -> str:
        return repr(float(units.from_arena(length))).removesuffix(".0")

    def pair(lengths: Iterable[float]) -> str:
        return f"[{', '.join(map(number, lengths))}]"

    def shape(polygon: shapely.Polygon) -> str:
        outer, *holes = (
            f"[{', '.join(map(pair, shapely.get_coordinates(ring)[:-1].tolist()))}]"
            for ring in shapely.get_rings(polygon)
        )
        return f"points = {outer}" + (f", holes = [{', '.join(holes)}]" if holes else "")

    def item(site: Site) -> str:
        mark = ", placed = true" if (site.x, site.y) in layout.placed else ""
        return f'kind = "{site.kind}", at = {pair((site.x, site.y))}{mark}'

    unit = "" if units == ARENA else units.name
    labels = {"format": MAP_FORMAT, "description": description, "held_out": held_out, "unit": unit}
    parts = [tomli_w.dumps({key: value for key, value in labels.items() if value})]
    if isinstance(layout.ground, tuple):
        parts.append(f"size = {pair(layout.ground)}\n")
    else:
        rows = "\n".join(row.tobytes().decode() for row in layout.ground)
        parts.append(f'cell = {number(layout.cell)}\n\ngrid = """\n{rows}\n"""\n')
    parts.append(_tables("spawn", [f"at = {pair((site.x, site.y))}" for site in layout.spawns]))
    if layout.bases:
        parts.append(_tables("base", [f"at = {pair((site.x, site.y))}" for site in layout.bases]))
    parts.append(_tables("item", list(map(item, layout.items))))
    for key, polygons in ("wall", layout.walls), ("pit", layout.pits):
        if polygons:
            parts.append(_tables(key, list(map(shape, polygons))))
    return "\n".join(filter(None, parts))


def _tables(key: str, tables: list[str]) -> str:
    lines = "".join(f"    {{ {table} }},\n" for table in tables)
    return f"{key} = [\n{lines}]\n" if tables else f"{key} = []\n"
