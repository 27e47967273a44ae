"""The grids of the MovingAI pathfinding benchmarks."""

import re
from pathlib import Path

import numpy as np

from arena import CELL, InputError, Layout, grid_of, shorten
from neuroevo.formats.levels.limits import check_grid
from neuroevo.formats.levels.map_file import MapSettings
from neuroevo.formats.levels.reading import Reading
from neuroevo.formats.text import read_text

OPEN, SOLID = ".GS", "@OTW"
_HEADER = "A MovingAI map begins with the lines `type octile`, `height H`, `width W` and `map`"


def read_movingai(path: Path, settings: MapSettings) -> Reading:
    numbered = enumerate(read_text(path).upper().split("\n"), start=1)
    lines = ((number, line.strip()) for number, line in numbered if line.strip())
    sizes = {}
    for number, line in lines:
        if line == "MAP":
            break
        if size := re.fullmatch(r"(HEIGHT|WIDTH)\s+0*([1-9][0-9]{0,8})", line):
            sizes[size[1]] = int(size[2])
        elif not line.startswith("TYPE"):
            raise InputError(f"{path}, line {number}: did not expect {shorten(line.lower())!r}. {_HEADER}.")
    if len(sizes) < 2:
        raise InputError(f"{path}: does not give its height and width. {_HEADER}.")
    width, height, cell = sizes["WIDTH"], sizes["HEIGHT"], settings.cell_among(tiles=1) or CELL
    check_grid(str(path), width, height, cell, settings.units)

    rows = list(lines)
    if len(rows) != height:
        advice = "It is cut short: copy it again" if len(rows) < height else "Correct the height"
        raise InputError(f"{path}: has {len(rows)} rows, but its height is {height}. {advice}.")
    for number, row in rows:
        if strange := re.search(f"[^{OPEN}{SOLID}]", row):
            problem = f"unknown symbol {strange[0]!r}. Use one of {OPEN} for floor, or of {SOLID} for wall"
            raise InputError(f"{path}, line {number}, column {strange.start() + 1}: {problem}.")
        if len(row) != width:
            raise InputError(
                f"{path}, line {number}: has {len(row)} cells. Make it {width}, the map's width."
            )
    marks = np.frombuffer("".join(row for _, row in rows).encode(), np.uint8).reshape(height, width)
    layout = Layout(grid_of(np.isin(marks, list(SOLID.encode()))), cell)
    return Reading(layout).check_scale(settings, "tile", cell, "tiles")
