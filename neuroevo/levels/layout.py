"""From an editor's drawing to a layout."""

import itertools
import math
from collections.abc import Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from arena import (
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
    snapped,
)
from neuroevo.levels.editor import AREAS, Drawing, Tiles, making_solid, use_of
from neuroevo.levels.limits import MAX_POINTS, check_grid, check_polygons
from neuroevo.levels.map_file import BASE
from neuroevo.levels.names import IGNORED, listed
from neuroevo.levels.notes import Doubt, Reading

DEALT = ("pack", "minigun", "armour", "shock", "rifle_ammo", "rocket", "vial", "flak")  # to items of no kind
MAX_OFFSETS = 16
LINE_THICKNESS = 16  # units
GROUND_SHARE = 0.5  # a layer that covers more of the floor than this is its ground
MOST_SHAPES_SHOWN = 5000


def lay_out(drawing: Drawing, cell: float) -> Reading:
    drawing.names.check(drawing.tree.place, drawing.has_solids, drawing.doubts)
    origin, columns, rows = _extent(drawing)
    check_grid(drawing.tree.place, columns, rows, cell, drawing.units)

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
    uses = [use_of(layer, drawing.names) for layer in drawing.layers]
    reading = Reading(
        layout, uses, drawing.doubts, decoration=frozenset(decoration), heeds_marks=drawing.heeds_marks
    )
    painted = _roughly(drawing.tiles, origin, grid.shape)
    _note_unused(reading, drawing, origin, grid != WALL, painted)
    if not painted.all() and count_edges(painted) < MAX_POINTS and not drawing.names.in_use("floor"):
        reading.drawn = shapely.union_all([area_of_cells(painted, cell), *polygons["wall"], *polygons["pit"]])
    return reading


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
        standing += [layer.name] * bool(areas)
        reading.unused += areas
    if standing and not drawing.names.were_chosen:
        what = f"what stands in {listed(dict.fromkeys(standing))} is not taken for solid"
        reading.doubts.append(Doubt(what, making_solid(standing, drawing.names)))


def _roughly(tiles: Sequence[Tiles], origin: Floats, shape: tuple[int, ...]) -> Mask:
    """Each tile in its nearest cell."""
    cells = np.zeros(shape, bool)
    for _, (left, top, filled), _ in tiles:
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
    for _, (left, top, filled), _ in drawing.tiles:
        corners.append(np.array([(left, top), (left + filled.shape[1], top + filled.shape[0])]))
    if not corners:
        raise drawing.tree.error("is empty", "Draw its walls")
    points = np.concatenate(corners)
    # The grid follows the tiles that matter, wherever their layer was moved to.
    anchor = next(
        (np.array(each.patch[:2]) for each in drawing.tiles if each.role in AREAS), points.min(axis=0)
    )
    low = np.floor(np.round(points.min(axis=0) - anchor, 6))
    columns, rows = np.maximum(np.ceil(np.round(points.max(axis=0) - anchor, 6)) - low, 1)
    return anchor + low, int(columns), int(rows)


def _tiles(
    drawing: Drawing, role: str, origin: Floats, shape: tuple[int, int], cell: float
) -> tuple[Mask, list[shapely.Geometry]]:
    """The tiles that lie on the grid, and the areas of those whose layers are moved off it."""
    rows, columns = shape
    by_shift: dict[tuple[float, float], Mask] = {(0, 0): np.zeros((rows + 1, columns + 1), bool)}
    for _, (left, top, filled), _ in (each for each in drawing.tiles if each.role == role):
        x, y = round(left - origin[0], 6), round(top - origin[1], 6)
        # The extra row and column come first, for tiles that reach in from above or from the left.
        cells = by_shift.setdefault(
            (round(x % 1, 6), round(y % 1, 6)), np.zeros((rows + 1, columns + 1), bool)
        )
        if len(by_shift) > MAX_OFFSETS + 1:
            raise drawing.tree.error(
                f"has {role} tiles at more than {MAX_OFFSETS} offsets, which is the limit",
                "Merge some layers",
            )
        _paste(cells, filled, math.floor(x) + 1, math.floor(y) + 1)
    aligned = by_shift.pop((0, 0))[1:, 1:]
    if sum(count_edges(np.pad(cells, 1)) for cells in by_shift.values()) > MAX_POINTS:
        problem = f"its {role} tiles that lie off the grid have more than the limit of {MAX_POINTS:,} sides"
        raise drawing.tree.error(problem, "Set their layers' offsets to 0")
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
        for role, (left, top, filled), layer in drawing.tiles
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
