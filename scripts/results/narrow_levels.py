"""Seeded levels of doorways, corridors and dead ends, and mazes, all one cell wide."""

import random
from itertools import product
from pathlib import Path

CELL = 64
PITCH = 10  # cells from the middle of one room to the next
Cell = tuple[int, int]

WALKER = 'description = "A simulated player who only walks its route."\n[[rule]]\ndo = "patrol"\n'
_STEPS = (1, 0), (-1, 0), (0, 1), (0, -1)


def write_course(folder: Path, seed: int) -> Path:
    """A scenario in which the player walks through six rooms, and to the end of each dead end."""
    rng, floor, goals = random.Random(seed), set[Cell](), list[Cell]()
    middles = [(PITCH * x + 9, PITCH * y + 9) for x, y in product(range(3), range(2))]
    for x, y in middles:
        wide, high = rng.choice([2, 3, 4]), rng.choice([2, 3, 4])  # two of 4 have only a doorway between
        floor |= set(product(range(x - wide, x + wide + 1), range(y - high, y + high + 1)))
        outward, column = -1 if y < PITCH else 1, x + rng.randint(-2, 2)
        if rng.random() < 0.6:
            goals.append((column, y + outward * (high + rng.randint(2, 4))))
            floor |= _line((column, y), goals[-1])
    for (x, y), (to_x, to_y) in _tree(middles, PITCH, rng):
        start, end = rng.randint(-2, 2), rng.randint(-2, 2)  # where they differ, it has two bends
        if y == to_y:
            half = (x + to_x) // 2
            way = [(x, y + start), (half, y + start), (half, y + end), (to_x, y + end)]
        else:
            half = (y + to_y) // 2
            way = [(x + start, y), (x + start, half), (x + end, half), (x + end, to_y)]
        floor = floor.union(*map(_line, way, way[1:]))
    goals += middles
    rng.shuffle(goals)
    start_x, start_y = _centre(rng.choice(middles))
    (folder / "walker.toml").write_text(WALKER)
    _write_grid(folder / f"course-{seed}-map.toml", floor)
    (path := folder / f"course-{seed}.toml").write_text(
        f'map = "course-{seed}-map.toml"\nseconds = 120\nplayers = ["walker.toml"]\nends_when = ["goals"]\n'
        f"companion_at = [{start_x + CELL}, {start_y}]\nplayer_at = [{start_x - CELL}, {start_y}]\n"
        f"goals = {[list(_centre(goal)) for goal in goals]}\n"
    )
    return path


def write_maze(folder: Path, seed: int, side: int = 14) -> Path:
    """With one way between any two places, and no room anywhere for two bodies abreast."""
    junctions = list(product(range(1, 2 * side, 2), range(1, 2 * side, 2)))
    floor = set[Cell]().union(*(_line(*link) for link in _tree(junctions, 2, random.Random(seed))))
    _write_grid(path := folder / f"maze-{seed}.toml", floor)
    return path


def _tree(places: list[Cell], pitch: int, rng: random.Random) -> list[tuple[Cell, Cell]]:
    """Links between neighbours that join them all, by a depth-first search."""
    trail, unmet, links = [places[0]], set(places[1:]), []
    while trail:
        x, y = trail[-1]
        if onward := [place for dx, dy in _STEPS if (place := (x + dx * pitch, y + dy * pitch)) in unmet]:
            trail.append(rng.choice(onward))
            unmet.remove(trail[-1])
            links.append(((x, y), trail[-1]))
        else:
            trail.pop()
    return links


def _line(start: Cell, end: Cell) -> set[Cell]:
    (left, right), (top, bottom) = map(sorted, zip(start, end, strict=True))
    return set(product(range(left, right + 1), range(top, bottom + 1)))


def _centre(cell: Cell) -> tuple[int, int]:
    return CELL * cell[0] + CELL // 2, CELL * cell[1] + CELL // 2


def _write_grid(path: Path, floor: set[Cell]) -> None:
    columns, lines = (range(max(each) + 2) for each in zip(*floor, strict=True))
    rows = ("".join("." if (x, y) in floor else "#" for x in columns) for y in lines)
    path.write_text('grid = """\n' + "\n".join(rows) + '\n"""\n')
