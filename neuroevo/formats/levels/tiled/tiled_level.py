"""From a Tiled map's contents to a layout."""

import itertools
import math
from pathlib import Path

import numpy as np
import shapely

from arena import (
    CELL,
    MAX_ITEMS,
    MAX_SIDE,
    MAX_SPAWNS,
    PIT,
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
from neuroevo.formats.levels.limits import MAX_POINTS, check_grid
from neuroevo.formats.levels.map_file import MapFile
from neuroevo.formats.levels.tiled.contents import Contents
from neuroevo.formats.levels.tiled.names import Names
from neuroevo.formats.levels.tiled.parsing import Node, read_tree
from neuroevo.formats.levels.tiled.shapes import solids

AREAS = ("wall", "floor", "pit")
DEALT = ("pack", "minigun", "armour", "shock", "rifle_ammo", "rocket", "vial", "flak")  # to items of no kind
MAX_OFFSETS = 16


def read_tiled(path: Path, settings: MapFile) -> Layout:
    tree, cell = read_tree(path), settings.cell or CELL
    if tree.text("type").lower() not in ("map", "") or not {"layers", "orientation"} & tree.values.keys():
        raise tree.error("is not a Tiled map", "Name the map's own file, rather than a tileset or a project")
    if (orientation := tree.text("orientation").lower()) not in ("orthogonal", ""):
        advice = "Only orthogonal maps can be read: change it under Map Properties"
        raise tree.error(f"its orientation is {shorten(orientation)!r}", advice)
    if tree.text("infinite").lower() not in ("1", "true"):
        check_grid(tree.place, tree.count("width"), tree.count("height"), cell)
    contents = Contents(tree, path, Names(settings.layers))
    origin, columns, rows = _extent(tree, contents)
    check_grid(tree.place, columns, rows, cell)

    frame = shapely.box(0, 0, columns * cell, rows * cell)
    cells, polygons = {}, {}
    for role in AREAS:
        cells[role], shifted = _tiles(tree, contents, role, origin, (rows, columns), cell)
        outlines = [
            ((each.points - origin) * cell, each.closed) for each in contents.shapes if each.role == role
        ]
        polygons[role] = solids(tree.place, outlines, frame)
        polygons[role] += [part for area in shifted for part in polygons_of(area.intersection(frame))]
    grid = grid_of(cells["wall"])
    grid[cells["pit"] & ~cells["wall"]] = PIT
    if polygons["floor"]:
        ground = [area_of_cells(cells["floor"] | cells["pit"], cell), *polygons["floor"], *polygons["pit"]]
        polygons["wall"] += polygons_of(frame.difference(shapely.union_all(ground)))
    elif settings.layers.get("floor"):
        grid[~(cells["floor"] | cells["pit"])] = WALL

    layout, kinds = Layout(grid, cell, polygons["wall"], polygons["pit"]), itertools.cycle(DEALT)
    for site in sorted(_sites(contents, origin, cell), key=lambda site: (site.y, site.x, site.kind)):
        layout.add(site._replace(kind=next(kinds)) if site.kind == "item" else site)
    return layout


def _extent(tree: Node, contents: Contents) -> tuple[Floats, int, int]:
    """The top left corner, and the columns and rows. An infinite map is as large as what is drawn on it."""
    if not contents.infinite:
        return np.zeros(2), tree.count("width"), tree.count("height")
    corners = [shape.points for shape in contents.shapes]
    for _, (left, top, filled), _ in contents.tiles:
        corners.append(np.array([(left, top), (left + filled.shape[1], top + filled.shape[0])]))
    if not corners:
        raise tree.error("is empty", "Draw its walls")
    points = np.concatenate(corners)
    # The grid follows the tiles that matter, wherever their layer was moved to.
    anchor = next(
        (np.array(each.patch[:2]) for each in contents.tiles if each.role in AREAS), points.min(axis=0)
    )
    low = np.floor(np.round(points.min(axis=0) - anchor, 6))
    columns, rows = np.maximum(np.ceil(np.round(points.max(axis=0) - anchor, 6)) - low, 1)
    return anchor + low, int(columns), int(rows)


def _tiles(
    tree: Node, contents: Contents, role: str, origin: Floats, shape: tuple[int, int], cell: float
) -> tuple[Mask, list[shapely.Geometry]]:
    """The tiles that lie on the grid, and the areas of those whose layers are moved off it."""
    rows, columns = shape
    by_shift: dict[tuple[float, float], Mask] = {(0, 0): np.zeros((rows + 1, columns + 1), bool)}
    for _, (left, top, filled), _ in (each for each in contents.tiles if each.role == role):
        x, y = round(left - origin[0], 6), round(top - origin[1], 6)
        # The extra row and column come first, for tiles that reach in from above or from the left.
        cells = by_shift.setdefault(
            (round(x % 1, 6), round(y % 1, 6)), np.zeros((rows + 1, columns + 1), bool)
        )
        if len(by_shift) > MAX_OFFSETS + 1:
            raise tree.error(
                f"has {role} tiles at more than {MAX_OFFSETS} offsets, which is the limit",
                "Merge some layers",
            )
        column, row = math.floor(x) + 1, math.floor(y) + 1
        filled = filled[max(-row, 0) :, max(-column, 0) :]
        target = cells[max(row, 0) :, max(column, 0) :][: filled.shape[0], : filled.shape[1]]
        target |= filled[: target.shape[0], : target.shape[1]]
    aligned = by_shift.pop((0, 0))[1:, 1:]
    if sum(count_edges(np.pad(cells, 1)) for cells in by_shift.values()) > MAX_POINTS:
        problem = f"its {role} tiles that lie off the grid have more than the limit of {MAX_POINTS:,} sides"
        raise tree.error(problem, "Set their layers' offsets to 0")
    return aligned, [_moved(area_of_cells(cells, 1), shift, cell) for shift, cells in by_shift.items()]


def _moved(area: shapely.Geometry, shift: tuple[float, float], cell: float) -> shapely.Geometry:
    return shapely.transform(area, lambda points: snapped((points - 1 + shift) * cell))


def _sites(contents: Contents, origin: Floats, cell: float) -> list[Site]:
    """One at the middle of each object and each tile. Beyond the limits, the rest are not needed."""
    middles = (
        (role, (points.min(axis=0) + points.max(axis=0)) / 2, place)
        for role, points, _, place in contents.shapes
        if role not in AREAS
    )
    tiles = (
        (role, np.array([left + x + 0.5, top + y + 0.5]), f"{place}, tile {left + x:g},{top + y:g}")
        for role, (left, top, filled), place in contents.tiles
        if role and role not in AREAS
        for y, x in np.argwhere(filled)
    )
    sites = []
    for role, middle, place in itertools.islice(itertools.chain(middles, tiles), MAX_SPAWNS + MAX_ITEMS + 1):
        x, y = snapped((middle - origin) * cell).tolist()
        if max(abs(x), abs(y)) > MAX_SIDE:
            raise InputError(f"{place}: this {role} is far outside the map. Move it onto the floor.")
        sites.append(Site(role, x, y, place))
    return sites
