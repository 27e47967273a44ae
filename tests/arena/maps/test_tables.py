"""Each baked table against a slow, obvious twin. Rays and routes have outside answers in their own files."""

from functools import cache

import numpy as np
import pytest
import shapely
from numba import types

from arena.jit import blank, numba_type
from arena.jit.decorators import entry
from arena.maps.bake import bake, reachable_area
from arena.maps.bases import walks
from arena.maps.generator import generate
from arena.maps.item_walks import measure_item_walks
from arena.maps.level import Level
from arena.maps.routes import Route, Search
from arena.maps.segments import FAR
from arena.maps.sight import cast_body, cast_ray, find_barrier, is_in_sight
from neuroevo.levels.map_reader import load_map

NAMES = "foundry", "chasm", "generated-3"
ROW = types.float64[::1]


@cache
def prepared(name):
    level_map = generate(3) if name.startswith("generated") else load_map(name)
    return level_map, bake(level_map, 25)


def places(level_map, count):
    """Where a body can stand."""
    left, top, right, bottom = level_map.floor.bounds
    tried = np.random.default_rng(0).uniform((left, top), (right, bottom), (4 * count, 2))
    return tried[shapely.contains_xy(reachable_area(level_map, 25), *tried.T)][:count]


@entry(numba_type(Level), ROW, ROW)
def ask(level, line, out):
    x, y, dx, dy, reach = line[0], line[1], line[2], line[3], line[4]
    out[0], out[1] = cast_ray(level, x, y, dx, dy, FAR), cast_body(level, x, y, dx, dy, FAR)
    out[2] = is_in_sight(level, x, y, x + dx * reach, y + dy * reach)
    barrier = find_barrier(level, x, y, x + dx * reach, y + dy * reach)
    out[3] = barrier[2] == 0 and barrier[3] == 0


def first_hit(segments, x, y, dx, dy):
    """By trying every segment."""
    along_x, along_y, off_x, off_y = segments["dx"], segments["dy"], segments["x"] - x, segments["y"] - y
    facing = dx * along_y - dy * along_x
    reach, share = (off_x * along_y - off_y * along_x) / facing, (off_x * dy - off_y * dx) / facing
    return reach[(facing > 0) & (reach >= 0) & (share >= 0) & (share <= 1)].min()


@pytest.mark.parametrize("name", NAMES)
def test_the_lists_of_each_cell_give_what_trying_every_segment_does(name):
    (level_map, baked), chance, out = prepared(name), np.random.default_rng(1), np.zeros(4)
    for x, y in places(level_map, 1500):
        angle, reach = chance.uniform(0, 2 * np.pi), chance.uniform(10, 2000)
        line = x, y, np.cos(angle), np.sin(angle)
        ask(baked.level, np.array([*line, reach]), out)
        wall, barrier = (first_hit(baked.grids[grid].segments, *line) for grid in ("walls", "barriers"))
        assert out.tolist() == pytest.approx(
            [wall, barrier, int(wall > reach), int(barrier > reach)], abs=0.05
        )


@pytest.mark.parametrize("name", NAMES)
def test_nothing_is_nearer_than_a_cells_clearance_and_little_is_much_farther(name):
    level_map, baked = prepared(name)
    grid, spots = baked.grids["fine_cells"], places(level_map, 2000)
    column, line = ((spots - [grid.left, grid.top]) // grid.cell).astype(int).T
    cells = baked.tables["clearances"][line * grid.columns + column]
    items = shapely.multipoints([(site.x, site.y) for site in level_map.items])
    for field, shape, most in (
        ("wall", level_map.open_area.boundary, 26),
        ("pickup", items, 255),
        ("pit", level_map.pits, 0),
    ):
        truth = np.nan_to_num(shapely.distance(shapely.points(spots), shape), nan=FAR)
        assert (cells[field] <= truth + 0.02).all()
        assert (cells[field] >= np.minimum(truth, most) - 1.5 * grid.cell - 1).all()


@entry(numba_type(Level), numba_type(Search), numba_type(Route), types.float64, types.float64, ROW)
def walk_to_items(level, search, route, x, y, found):
    measure_item_walks(level, search, route, x, y, found)


@pytest.mark.parametrize("large", [False, True])
@pytest.mark.parametrize("name", NAMES)
def test_the_walks_to_all_items_are_near_the_lengths_of_their_routes(name, large, monkeypatch):
    level_map, exact = prepared(name)
    monkeypatch.setattr("arena.maps.bake.LARGE_FROM", 0 if large else 5000)
    monkeypatch.setattr("arena.maps.bake.CACHED_FROM", np.inf)
    baked, search, found = bake(level_map, 25), blank(Search), np.zeros(256)
    _scratch, spots, items = baked.make_scratch(search), places(level_map, 150), baked.tables["items"]
    errors = []
    for spot, truth in zip(spots, walks(exact, spots.tolist(), items[["x", "y"]].tolist()), strict=True):
        walk_to_items(baked.level, search, blank(Route), *spot, found)
        errors += list(abs(found[: len(items)] - truth))
    assert np.mean(errors) < (200 if large else 15)
    assert np.quantile(errors, 0.99) < (1000 if large else 2 * baked.grids["visibility"].cell)
