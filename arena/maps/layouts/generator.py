"""A new level for every seed."""

import numpy as np
import shapely
from scipy import ndimage

from arena.maps.layouts.fairness import choose_items, choose_spawns
from arena.maps.layouts.lattice import lattice_of_cells
from arena.maps.layouts.layout import FLOOR, PIT, WALL, Grid, Layout
from arena.maps.layouts.map_text import write_layout
from arena.maps.layouts.styles import STYLES, LevelRng, free_blocks
from arena.maps.map import Map

GENERATED_PREFIX = "generated-"
MAX_LEVEL_SEED = 2**63
CELL = 100


def generate(seed: int) -> Map:
    """A connected level of about the size of the shipped ones, the same on every machine."""
    if not 0 <= seed <= MAX_LEVEL_SEED:
        raise ValueError(f"a generated map's seed is from 0 to {MAX_LEVEL_SEED}, not {seed}")
    rng = LevelRng(seed)
    description, draw = rng.pick(STYLES)
    grid = np.full((rng.between(24, 30), rng.between(32, 38)), WALL, np.uint8)
    cover = draw(grid[1:-1, 1:-1], rng)
    # Each block keeps a ring of floor around it, so none can cut the level in two.
    pits = free_blocks(grid, rng, rng.between(1, 4) if rng.chance(0.45) else 0, (2, 5), PIT)
    free_blocks(grid, rng, cover.blocks, (1, 3), WALL)
    angled = free_blocks(grid, rng, cover.angled, (2, 4), WALL)
    _keep_the_largest_part(grid)

    lattice = lattice_of_cells(grid == FLOOR, CELL)
    walls = []
    for left, top, right, bottom in angled:
        grid[top:bottom, left:right] = FLOOR
        walls.append(_angled(rng, CELL * left, CELL * top, CELL * right, CELL * bottom))
    layout = Layout(grid, CELL, walls)
    open_area, pit_area = layout.areas()
    left, top, right, bottom = open_area.bounds
    wide = right - left >= bottom - top
    name = f"{GENERATED_PREFIX}{seed}"
    layout.spawns = [site._replace(place=name) for site in choose_spawns(lattice, (), wide)]
    layout.items = [site._replace(place=name) for site in choose_items(lattice, layout.spawns, wide)]
    description += ", with pits." if pits else "."
    sites = tuple(layout.spawns), tuple(layout.items)
    return Map(name, description, open_area, pit_area, *sites, toml=write_layout(layout, description))


def _keep_the_largest_part(grid: Grid) -> None:
    parts = ndimage.label(grid == FLOOR)[0]
    grid[(parts > 0) & (parts != 1 + np.bincount(parts.ravel())[1:].argmax())] = WALL


def _angled(rng: LevelRng, left: int, top: int, right: int, bottom: int) -> shapely.Polygon:
    """Four corners, one on each side of a block."""
    x, y = (10 * rng.between(3, side // 10 - 3) for side in (right - left, bottom - top))
    return shapely.Polygon([(left + x, top), (right, top + y), (right - x, bottom), (left, bottom - y)])
