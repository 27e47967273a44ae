"""A new level for every seed. Each style carves floor out of a grid of wall."""

import random
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np
import shapely
from scipy import ndimage

from arena.maps.fairness import choose_items, choose_spawns, lattice_of_cells
from arena.maps.layout import FLOOR, PIT, WALL, Grid, Layout, write_layout
from arena.maps.map import Map

GENERATED_PREFIX = "generated-"
MAX_LEVEL_SEED = 2**63
CELL = 100

Option = TypeVar("Option")
Block = tuple[int, int, int, int]
"""Left, top, right and bottom, in cells. The last two are just outside it."""


class LevelRng:
    """Uses only `random()`, the one method whose sequence Python promises never to change."""

    def __init__(self, seed: int) -> None:
        self._next = random.Random(int(seed)).random

    def between(self, low: int, high: int) -> int:
        return low + int(self._next() * (high - low + 1))

    def chance(self, share: float) -> bool:
        return self._next() < share

    def pick(self, options: Sequence[Option]) -> Option:
        return options[self.between(0, len(options) - 1)]


class Cover(NamedTuple):
    """How many free-standing walls suit a level."""

    blocks: int
    angled: int


def free_blocks(grid: Grid, rng: LevelRng, count: int, sides: tuple[int, int], mark: int) -> list[Block]:
    """Marks up to `count` blocks, each with floor all around it."""
    blocks: list[Block] = []
    for _ in range(count * 12):
        width, height = rng.between(*sides), rng.between(*sides)
        left, top = rng.between(1, grid.shape[1] - width - 1), rng.between(1, grid.shape[0] - height - 1)
        if (grid[top - 1 : top + height + 1, left - 1 : left + width + 1] == FLOOR).all():
            grid[top : top + height, left : left + width] = mark
            blocks.append((left, top, left + width, top + height))
            if len(blocks) == count:
                break
    return blocks


def _halls(grid: Grid, rng: LevelRng) -> Cover:
    """Divides the floor again and again, by walls with doors."""
    grid[:] = FLOOR
    smallest, doors = rng.between(5, 7), []
    rooms = [grid]
    while rooms:
        room = rooms.pop()
        room = room if room.shape[0] >= room.shape[1] else room.T
        length, width = room.shape
        if length <= 2 * smallest or (length < 18 and rng.chance(0.25)):
            continue
        cut = rng.between(smallest, length - smallest - 1)
        room[cut] = WALL
        for low, high in [(0, width // 2), (width // 2, width)] if width > 11 else [(0, width)]:
            door = rng.between(2, 3)
            start = rng.between(low, high - door)
            doors.append(room[cut - 1 : cut + 2, start : start + door])
        rooms += [room[:cut], room[cut + 1 :]]
    for opening in doors:  # last, and three cells deep, so that no later wall blocks one
        opening[:] = FLOOR
    return Cover(rng.between(4, 10), rng.between(0, 2))


def _chambers(grid: Grid, rng: LevelRng) -> Cover:
    """Rooms in solid rock, joined by corridors."""
    rows, columns = rng.between(2, 3), rng.between(3, 4)
    tall, wide = grid.shape[0] // rows, grid.shape[1] // columns
    middles = {}
    for row, column in np.ndindex(rows, columns):
        height, width = rng.between(max(tall - 4, 4), tall - 1), rng.between(max(wide - 4, 4), wide - 1)
        top = row * tall + rng.between(0, tall - 1 - height)
        left = column * wide + rng.between(0, wide - 1 - width)
        grid[top : top + height, left : left + width] = FLOOR
        middles[row, column] = top + rng.between(0, height - 2), left + rng.between(0, width - 2)
    for one, other in _links(rows, columns, rng, loops=0.65):
        (y, x), (to_y, to_x) = middles[one], middles[other]
        grid[y : y + 2, min(x, to_x) : max(x, to_x) + 2] = FLOOR
        grid[min(y, to_y) : max(y, to_y) + 2, to_x : to_x + 2] = FLOOR
    return Cover(rng.between(2, 6), rng.between(0, 2))


def _maze(grid: Grid, rng: LevelRng) -> Cover:
    """With loops and a few clearings, as a perfect maze is all dead ends."""
    width = rng.between(2, 3)
    pitch = width + rng.between(1, 2)
    rows, columns = ((side + pitch - width) // pitch for side in grid.shape)
    joined = _links(rows, columns, rng, loops=rng.between(25, 45) / 100)
    for _ in range(rng.between(1, 3)):
        row, column = rng.between(0, rows - 2), rng.between(0, columns - 2)
        joined.append(((row, column), (row + 1, column + 1)))
    for (top, left), (bottom, right) in joined:
        grid[top * pitch : bottom * pitch + width, left * pitch : right * pitch + width] = FLOOR
    return Cover(rng.between(0, 2), 0)


def _open_ground(grid: Grid, rng: LevelRng) -> Cover:
    grid[:] = FLOOR
    for corner in grid, grid[::-1], grid[:, ::-1], grid[::-1, ::-1]:
        corner[: rng.between(0, 6), : rng.between(0, 7)] = WALL
    return Cover(rng.between(4, 12), rng.between(6, 14))


def _caves(grid: Grid, rng: LevelRng) -> Cover:
    """Round hollows and pillars of rock. A tunnel through them all keeps the level whole."""
    rock = np.reshape([rng.chance(0.42) for _ in range(grid.size)], grid.shape).astype(np.int64)
    for _ in range(3):
        rocks_around = ndimage.convolve(rock, np.ones((3, 3), np.int64), mode="constant", cval=1)
        rock = (rocks_around >= 5).astype(np.int64)
    grid[rock == 0] = FLOOR
    y = rng.between(4, grid.shape[0] - 7)
    for x in range(1, grid.shape[1] - 3):
        y = min(max(y + rng.between(-1, 1), 1), grid.shape[0] - 4)
        grid[y : y + 3, x : x + 2] = FLOOR
    return Cover(0, rng.between(2, 6))


def _links(
    rows: int, columns: int, rng: LevelRng, loops: float
) -> list[tuple[tuple[int, int], tuple[int, int]]]:
    """Pairs of neighbours that join all of a lattice, with this share of the other pairs too."""
    group = {(row, column): row * columns + column for row in range(rows) for column in range(columns)}
    pairs = [((y, x), other) for y, x in group for other in ((y + 1, x), (y, x + 1)) if other in group]
    links = []
    while pairs:
        one, other = pairs.pop(rng.between(0, len(pairs) - 1))
        kept, merged = group[one], group[other]
        if kept != merged or rng.chance(loops):
            links.append((one, other))
            group = {place: kept if each == merged else each for place, each in group.items()}
    return links


STYLES: tuple[tuple[str, Callable[[Grid, LevelRng], Cover]], ...] = (
    ("Halls and side rooms", _halls),
    ("Chambers joined by corridors", _chambers),
    ("A maze with clearings", _maze),
    ("Open ground with cover", _open_ground),
    ("Caves", _caves),
)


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
