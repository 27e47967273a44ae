"""Turning a map's geometry into the grids, links and tables that the engine reads."""

import logging
import math
import pickle
from collections.abc import Iterable
from dataclasses import replace
from itertools import product
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from arena.errors import InputError
from arena.jit import array_of, blank, layout
from arena.jit.lanes import WIDTH
from arena.maps.baked import BakedGrid, BakedMap
from arena.maps.clearances import MOST_CLEARANCE, find_clearances
from arena.maps.item_walks import find_vias
from arena.maps.layout import Floats, Mask, snapped
from arena.maps.level import LEDGE_MARGIN, Box, Clearance, Corner, ItemSite, Link, Onward, Point, Sight, Vias
from arena.maps.level_cache import remembered
from arena.maps.map import CLEARANCE, Map, Site
from arena.maps.routes import Route, Search, find_links, find_onward
from arena.maps.segments import FAR, Segment, SegmentGrid
from arena.maps.sight import BARRIERS, LISTS, MAX_VISIBLE_WALLS, WALLS
from arena.maps.visibility import find_in_view

MAX_WALLS = 600_000
LARGE_FROM = 5000  # walls: past this, trying every pair of corners would take too long
CACHED_FROM = 500  # walls
_CORNERS_PER_CELL = 2  # on a large map
_VISIBILITY_CELLS = 450
_MAX_SIGHTINGS = 1_000_000  # of a wall or a corner from a cell, which bounds the time to bake
_MAX_ONWARD = 2_000_000  # items times corners, which bounds the table of routes to them
_FINE_CELLS = 20_000
_MAX_CELLS = 100_000
_SLOW_FROM = 20_000  # walls
_TRIED_AS_ANCHORS = 0.5, 0.15, 0.85  # shares of a cell's side, along each axis

Tables = dict[str, NDArray[Any]]
log = logging.getLogger(__name__)


class Outline(NamedTuple):
    """Every vertex of an area, with its two neighbours. The area lies to the right."""

    points: Floats
    before: Floats
    after: Floats

    @classmethod
    def of(cls, area: BaseGeometry) -> "Outline":
        parts = shapely.get_parts(area.normalize())
        polygons = parts[shapely.get_type_id(parts) == shapely.GeometryType.POLYGON]
        outlines = shapely.get_rings(shapely.orient_polygons(polygons))
        points, rings = shapely.get_coordinates(outlines, return_index=True)
        points = snapped(points)
        # also drops each ring's start
        moved = (rings[1:] == rings[:-1]) & np.diff(points, axis=0).any(axis=1)
        points, rings = points[1:][moved], rings[1:][moved]
        whole = np.bincount(rings)[rings] >= 3
        points, rings = points[whole], rings[whole]
        first, size = np.searchsorted(rings, rings), np.bincount(rings)[rings]
        place = np.arange(len(points)) - first
        return cls(points, points[first + (place - 1) % size], points[first + (place + 1) % size])

    @property
    def edges(self) -> Floats:
        """Shape (edges, 2 ends, 2 axes)."""
        return np.stack([self.points, self.after], axis=1)

    @property
    def corners(self) -> Floats:
        """The fields of a `Corner`, for each vertex that juts into the area."""
        return np.hstack([self.points, *self._ways()])[self._juts_out()]

    def shifted_edges(self, distance: float) -> Floats:
        """The edges moved into the area, with each jutting corner cut across.

        Unlike a buffer's, they cross each other where the area is narrow, and they take no time to find.
        """
        back, on = self._ways()
        arriving = self.points + distance * back[:, ::-1] * [1, -1]
        aside = distance * on[:, ::-1] * [-1, 1]
        sides = np.stack([self.points + aside, self.after + aside], axis=1)
        cuts = np.stack([arriving, self.points + aside], axis=1)[self._juts_out()]
        edges = snapped(np.concatenate([sides, cuts]))
        return np.asarray(edges[(edges[:, 0] != edges[:, 1]).any(axis=1)])

    def _ways(self) -> list[Floats]:
        ways = self.before - self.points, self.after - self.points
        return [way / np.sqrt(way[:, :1] ** 2 + way[:, 1:] ** 2) for way in ways]

    def _juts_out(self) -> Mask:
        before, after = self.before - self.points, self.after - self.points
        return np.asarray(before[:, 0] * after[:, 1] > before[:, 1] * after[:, 0])


def bake(level_map: Map, radius: float) -> BakedMap:
    """Raises InputError if a body of this radius could not walk between all the spawns and items."""
    walls = _count_walls(level_map)
    if walls > MAX_WALLS:
        raise InputError(f"{level_map.name}: has more than {MAX_WALLS} wall segments, which is the limit.")
    if walls < CACHED_FROM:
        return _bake(level_map, radius)
    sites = [site[:3] for site in level_map.sites], list(level_map.rules.items)
    inputs = level_map.open_area.wkb + level_map.pits.wkb + repr((sites, radius)).encode()
    # The cache is the one that holds our machine code, so it is trusted already.
    baked: BakedMap = pickle.loads(remembered(inputs, lambda: pickle.dumps(_bake(level_map, radius))))
    return replace(baked, name=level_map.name)


def _count_walls(level_map: Map) -> int:
    return int(shapely.get_num_coordinates([level_map.open_area, level_map.pits]).sum())


def _bake(level_map: Map, radius: float) -> BakedMap:
    def begin(step: int, what: str) -> None:
        if _count_walls(level_map) >= _SLOW_FROM:
            log.info("Preparing %s, which happens once. Step %d of 3: %s.", level_map.name, step, what)

    begin(1, "where a body fits")
    reachable = reachable_area(level_map, radius)
    corners = Outline.of(reachable).corners
    bounds = level_map.open_area.bounds
    walls = Outline.of(level_map.open_area).edges
    pit_sides = Outline.of(level_map.pits.intersection(level_map.open_area)).edges
    pit_edges = pit_sides[:, ::-1]
    begin(2, "its walls")
    large = len(walls) + len(pit_edges) > LARGE_FROM
    barriers = np.concatenate([_barriers(level_map.floor, radius, large), pit_edges])
    grids = {
        "walls": _grid(walls, bounds, 0.3),
        "barriers": _grid(barriers, bounds, 0.3),
        "pit_edges": _grid(pit_edges, bounds, 0.1),
        "pit_sides": _grid(pit_sides, bounds, 0.1),
        "collision_walls": _grid(walls, bounds, 16, margin=radius + 1),
        "near_pit_edges": _grid(pit_edges, bounds, 100, margin=LEDGE_MARGIN),
    }
    along = itemgetter(0, 1) if bounds[2] - bounds[0] >= bounds[3] - bounds[1] else itemgetter(1, 0)
    spawns = sorted(((site.x, site.y) for site in level_map.spawns), key=along)
    kinds = tuple(level_map.rules.items)
    tables = {
        "corners": _as_records(corners, Corner),
        "pit_bounds": array_of(Box, shapely.bounds(shapely.get_parts(level_map.pits))),
        "spawns": array_of(Point, spawns),
        "bases": array_of(Point, sorted(((x, y) for _, x, y, _ in level_map.bases), key=along)),
        "items": array_of(ItemSite, [(site.x, site.y, kinds.index(site.kind)) for site in level_map.items]),
    }
    tables["items_by_kind"] = np.argsort(tables["items"]["kind"], kind="stable").astype(np.int64)
    tables["kind_starts"] = _starts_of(tables["items"]["kind"], len(kinds))
    baked = BakedMap(level_map.name, radius, kinds, bounds, large, grids, tables)
    most_cells = min(_VISIBILITY_CELLS, _MAX_SIGHTINGS / (len(walls) + len(corners)))
    grids["visibility"] = _empty_grid(bounds, len(corners) / _CORNERS_PER_CELL if large else most_cells)
    grids["fine_cells"] = _empty_grid(bounds, _FINE_CELLS)
    # Each step reads what those before it have baked.
    tables |= _corners_by_cell(baked, corners[:, :2])
    tables |= _sights(baked, walls, barriers)
    tables["clearances"] = _clearances(baked, walls, pit_edges)
    begin(3, "its routes")
    tables |= _links(baked, corners)
    tables["onward"] = _onward(baked)
    if not large:
        tables |= _vias(baked, reachable)
    return baked


def reachable_area(level_map: Map, radius: float) -> BaseGeometry:
    """The connected part of the map that holds its spawns. Raises InputError for a site outside it."""
    main, problems = _main_part(level_map, radius)
    for site, problem in problems.items():
        raise InputError(f"{site.place}: {problem}.")
    return main


def misplaced_sites(level_map: Map, radius: float) -> list[Site]:
    """Those that `reachable_area` would refuse."""
    return list(_main_part(level_map, radius)[1])


def _main_part(level_map: Map, radius: float) -> tuple[BaseGeometry, dict[Site, str]]:
    """The part that holds most of the sites, and what is wrong with each of the others."""
    floor, sites = level_map.floor, level_map.sites
    show = level_map.rules.lengths.show
    spots = shapely.points([(site.x, site.y) for site in sites])
    shapely.prepare(floor)
    roomy = shapely.contains(floor, spots) & ~shapely.dwithin(floor.boundary, spots, radius - 1e-6)
    advice = f"Move it onto the floor, at least {show(radius)} from any wall or pit"
    problems = {
        site: f"there is no room for a body at this {site.kind}. {advice}"
        for site, fits in zip(sites, roomy, strict=True)
        if not fits
    }
    parts = shapely.get_parts(level_map.roaming_area(radius))
    part_of, site_of = shapely.STRtree(spots).query(parts, "dwithin", distance=radius * 0.75)
    main = np.bincount(part_of, minlength=1).argmax()
    advice = f"Open a way to it over {show(2 * radius * CLEARANCE)} wide, or move it"
    for index, site in enumerate(sites):
        if index not in site_of[part_of == main]:
            problems.setdefault(site, f"this {site.kind} is walled in. {advice}")
    return parts[main] if len(parts) else floor, problems


def _barriers(floor: BaseGeometry, radius: float, large: bool) -> Floats:
    """A body that rests against a wall must still be on the open side of its barrier."""
    if large:
        return Outline.of(floor).shifted_edges(radius - 1)
    return Outline.of(floor.buffer(1 - radius, quad_segs=1)).edges


def _empty_grid(bounds: tuple[float, ...], cells: float) -> BakedGrid:
    """Of about so many cells."""
    left, top = math.floor(bounds[0]) - 1, math.floor(bounds[1]) - 1
    width, height = bounds[2] + 1 - left, bounds[3] + 1 - top
    cell = math.ceil(math.sqrt(width * height / min(max(cells, 1), _MAX_CELLS)))
    columns, lines = math.ceil(width / cell), math.ceil(height / cell)
    return BakedGrid(left, top, cell, columns, lines, array_of(int, []), array_of(Segment, []))


def _grid(edges: Floats, bounds: tuple[float, ...], cells_per_edge: float, margin: float = 0.01) -> BakedGrid:
    grid = _empty_grid(bounds, len(edges) * cells_per_edge)
    x, y = grid.origins
    boxes = shapely.box(x - margin, y - margin, x + grid.cell + margin, y + grid.cell + margin)
    cell_of, edge_of = shapely.STRtree(shapely.linestrings(edges)).query(boxes, "intersects")
    listed = edges[edge_of[np.lexsort((edge_of, cell_of))]]
    return grid._replace(starts=_starts_of(cell_of, len(boxes)), segments=_as_segments(listed))


def _corners_by_cell(baked: BakedMap, corners: Floats) -> Tables:
    """On a small map, those that each cell might see. On a large one, those that lie in it."""
    grid = baked.grids["visibility"]
    if baked.large:
        column, line = ((corners - [grid.left, grid.top]) // grid.cell).astype(np.int64).T
        cells = line * grid.columns + column
        listed = np.argsort(cells, kind="stable").astype(np.int64)
    else:
        cells, listed = _in_view(grid, baked.as_level().barriers, np.stack([corners] * 2, axis=1))
    return {"corner_starts": _starts_of(cells, grid.columns * grid.lines), "corners_by_cell": listed}


def _sights(baked: BakedMap, walls: Floats, barriers: Floats) -> Tables:
    grid, level = baked.grids["visibility"], baked.as_level()
    count = LISTS * grid.columns * grid.lines
    if baked.large:
        walls, barriers = walls[:0], barriers[:0]
    parts = _sightings(grid, level.walls, walls, WALLS), _sightings(grid, level.barriers, barriers, BARRIERS)
    lists, distances, edges = map(np.concatenate, zip(*parts, strict=True))
    (short,) = np.nonzero(np.bincount(lists)[lists] <= MAX_VISIBLE_WALLS)
    order = short[np.lexsort((distances[short], lists[short]))]
    lists, distances, edges = lists[order], distances[order], edges[order]

    block, lane = np.divmod(np.arange(len(lists)) - _starts_of(lists, count)[lists], WIDTH)
    starts = _starts_of(lists[lane == 0], count)
    rows, found = starts[lists] + block, np.zeros(starts[-1], layout(Sight))
    for field, column in zip(("xs", "ys", "end_xs", "end_ys"), edges.reshape(-1, 4).T, strict=True):
        found[field][rows, lane] = column
    later = (lane == 0) & (block > 0)
    found["beyond"] = FAR
    found["beyond"][rows[later] - 1] = distances[later]
    return {"sight_starts": starts.astype(np.int32), "sights": found}


def _sightings(grid: BakedGrid, screens: SegmentGrid, edges: Floats, first: int) -> tuple[NDArray[Any], ...]:
    """Each edge in each list: that list, the least distance from its cell, and the edge."""
    cells, seen = _in_view(grid, screens, edges)
    # Shapes are (sightings, 2 axes), from the middle of the cell.
    middles = np.stack(grid.origins, axis=1)[cells] + grid.cell / 2
    start, end = edges[seen, 0] - middles, edges[seen, 1] - middles
    low, high, along = np.minimum(start, end), np.maximum(start, end), end - start
    gaps, reach = np.maximum(np.maximum(low, -high) - grid.cell / 2, 0), grid.cell / 2 + 1
    sides = {1: high >= -reach, -1: low <= reach}
    chosen = [
        sides[right][:, 0] & sides[down][:, 1] & ((right * along[:, 1] > 0) | (down * along[:, 0] < 0))
        for down, right in product((1, -1), repeat=2)
    ]
    which, picked = np.nonzero([*chosen, np.full(len(cells), first == WALLS)])
    distances = np.sqrt(gaps[:, 0] ** 2 + gaps[:, 1] ** 2)
    return LISTS * cells[picked] + first + which, distances[picked], edges[seen[picked]]


def _clearances(baked: BakedMap, walls: Floats, pit_edges: Floats) -> NDArray[Any]:
    grid, level, sites = baked.grids["fine_cells"], baked.as_level(), baked.tables["items"]
    items = np.stack([sites["x"], sites["y"]], axis=1)
    table, found = np.zeros(grid.columns * grid.lines, layout(Clearance)), np.empty(grid.columns * grid.lines)
    for field, edges, most in (
        ("wall", walls, baked.radius + 1),
        ("pit", pit_edges, MOST_CLEARANCE),
        ("pickup", np.stack([items] * 2, axis=1), MOST_CLEARANCE),
    ):
        find_clearances(level.fine_cells, _as_segments(edges), float(min(most, MOST_CLEARANCE)), found)
        table[field] = found
    pits = table.reshape(grid.lines, grid.columns)["pit"]
    for left, top, right, bottom in baked.tables["pit_bounds"].tolist():
        if left < right:  # an empty area's bounds are NaN
            lines = _cells(top - grid.top, bottom - grid.top, grid.cell)
            pits[lines, _cells(left - grid.left, right - grid.left, grid.cell)] = 0
    return table


def _cells(start: float, end: float, side: float) -> slice:
    return slice(max(int(start // side), 0), max(int(end // side) + 1, 0))


def _links(baked: BakedMap, corners: Floats) -> Tables:
    level, search, found = baked.as_level(), blank(Search), np.empty(len(corners), np.int64)
    _scratch, sweep = baked.make_scratch(search), search.sweep
    one, other = _pairs(found[: find_links(level, sweep, index, found)] for index in range(len(corners)))
    pairs = np.sort(np.concatenate([one * len(corners) + other, other * len(corners) + one]))
    source, target = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], max(len(corners), 1))
    dx, dy = (corners[target, axis] - corners[source, axis] for axis in (0, 1))
    links = np.zeros(len(target), layout(Link))
    links["corner"], links["distance"] = target, np.sqrt(dx * dx + dy * dy)
    return {"link_starts": _starts_of(source, len(corners)), "links": links}


def _onward(baked: BakedMap) -> NDArray[Any]:
    items, corners = len(baked.tables["items"]), len(baked.tables["corners"])
    found = np.zeros((0 if items * corners > _MAX_ONWARD else items, corners), layout(Onward))
    level, search, route = baked.as_level(), blank(Search), blank(Route)
    _scratch = baked.make_scratch(search)
    for item, row in enumerate(found):
        find_onward(level, search, route, item, row)
    return found.reshape(-1)


def _vias(baked: BakedMap, reachable: BaseGeometry) -> Tables:
    grid = baked.grids["visibility"]
    origins = np.stack(grid.origins, axis=1)
    places = np.full(origins.shape, FAR)
    shapely.prepare(reachable)
    for shares in product(_TRIED_AS_ANCHORS, repeat=2):
        (missing,) = np.nonzero(places[:, 0] == FAR)
        tried = origins[missing] + grid.cell * np.array(shares)
        fits = shapely.contains_xy(reachable, *tried.T)
        places[missing[fits]] = tried[fits]
    anchors, search = _as_records(places, Point), blank(Search)
    found = np.zeros(len(anchors) * -(-len(baked.tables["items"]) // WIDTH), layout(Vias))
    found["corners"] = -1
    _scratch = baked.make_scratch(search)
    find_vias(baked.as_level(), search, blank(Route), anchors, found)
    return {"anchors": anchors, "vias": found}


def _in_view(grid: BakedGrid, screens: SegmentGrid, edges: Floats) -> tuple[NDArray[Any], NDArray[Any]]:
    """Each pair of a cell and an edge that it might see."""
    targets, found = _as_segments(edges), np.empty(len(edges), np.int64)
    squares = zip(*grid.origins, strict=True) if len(edges) else ()
    return _pairs(found[: find_in_view(screens, targets, x, y, float(grid.cell), found)] for x, y in squares)


def _pairs(lists: Iterable[NDArray[np.int64]]) -> tuple[NDArray[Any], NDArray[Any]]:
    """The place of the list that each member is in, and all the members. The lists may share one buffer."""
    kept = [each.copy() for each in lists]
    owners = np.repeat(np.arange(len(kept)), [len(each) for each in kept] or 0)
    return owners, np.concatenate([np.empty(0, np.int64), *kept])


def _starts_of(owners: NDArray[Any], count: int) -> NDArray[np.int64]:
    """Where each owner's rows begin, once they are sorted by owner."""
    return np.concatenate([[0], np.cumsum(np.bincount(owners, minlength=count))]).astype(np.int64)


def _as_segments(edges: Floats) -> NDArray[Any]:
    return _as_records(np.hstack([edges[:, 0], edges[:, 1] - edges[:, 0]]), Segment)


def _as_records(values: Floats, kind: type) -> NDArray[Any]:
    return np.ascontiguousarray(values).reshape(-1).view(layout(kind))
