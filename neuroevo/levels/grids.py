"""Grids of characters: a TOML map's, and those of the MovingAI pathfinding benchmarks."""

import re
from collections import Counter
from pathlib import Path

import numpy as np

from arena import CELL, FLOOR, PIT, WALL, InputError, Layout, Site, grid_of, shorten, unknown
from neuroevo.levels.limits import ENOUGH_SITES, check_grid
from neuroevo.levels.map_file import BASE, MapSettings
from neuroevo.levels.notes import Reading
from neuroevo.storage.documents import Document
from neuroevo.storage.text import read_text

GROUND = {chr(WALL): "wall", chr(FLOOR): "floor", chr(PIT): "pit"}
SITE_KINDS = {
    "S": "spawn", "*": BASE,
    "H": "pack", "V": "vial", "K": "keg", "A": "armour", "B": "heavy_armour",
    "M": "minigun", "Z": "shock", "F": "flak", "R": "rocket",
    "1": "rifle_ammo", "2": "minigun_ammo", "3": "shock_ammo", "4": "flak_ammo", "5": "rocket_ammo",
}  # fmt: skip

OPEN, SOLID = ".GS", "@OTW"
_HEADER = "A MovingAI map begins with the lines `type octile`, `height H`, `width W` and `map`"


def read_grid(document: Document, settings: MapSettings) -> Layout:
    """Letter case, indentation and blank lines do not matter."""
    text, kinds = settings.grid, SITE_KINDS | _own_symbols(document, settings)
    cell = (settings.cell_among(tiles=1) if settings.unit == "tiles" else settings.cell) or CELL
    # TOML drops a line break that directly follows the opening quotes.
    first = 1 if re.search(r"(?im)^[ \t]*grid\s*=\s*(\"{3}|'{3})\n", document.text) else 0
    lines = [(below, line.strip()) for below, line in enumerate(text.split("\n"), first) if line.strip()]
    rows = [line.replace(" ", chr(FLOOR)).upper() for _, line in lines]
    check_grid(document.where(("grid",)), max(map(len, rows)), len(rows), cell, settings.units)

    def where(y: int) -> str:
        return f"{document.where(('grid',), lines[y][0])} row {y + 1}"

    usual = Counter(map(len, rows)).most_common(1)[0][0]
    for y, row in enumerate(rows):
        if strange := re.search(f"[^{''.join(GROUND | kinds)}]", row):
            legend = ", ".join(f"{symbol} {meaning}" for symbol, meaning in (GROUND | kinds).items())
            problem = f"unknown symbol {strange[0]!r}. Choose from: {legend}"
            raise InputError(f"{where(y)}, column {strange.start() + 1}: {problem}.")
        if len(row) != usual:
            raise InputError(f"{where(y)}: has {len(row)} cells. Make it {usual}, like the others.")

    marks = np.frombuffer("".join(rows).encode(), np.uint8).reshape(len(rows), usual)
    sites = ~np.isin(marks, (WALL, FLOOR, PIT))
    layout = Layout(np.where(sites, FLOOR, marks).astype(np.uint8), cell)
    for y, x in np.argwhere(sites)[:ENOUGH_SITES].tolist():
        site = Site(kinds[rows[y][x]], (x + 0.5) * cell, (y + 0.5) * cell, f"{where(y)}, column {x + 1}")
        if site.kind == BASE:
            layout.bases.append(site._replace(kind="base"))
        else:
            layout.add(site)
    return layout


def _own_symbols(document: Document, settings: MapSettings) -> dict[str, str]:
    for symbol, kind in settings.legend.items():
        if not re.fullmatch("[a-z0-9]", symbol):
            raise document.error(("legend", symbol), "a symbol is one letter from A to Z, or one digit")
        if kind not in (kinds := ["spawn", "base", *settings.kinds]):
            raise document.error(("legend", symbol), unknown("item", kind, kinds))
    return {symbol.upper(): settings.meaning(kind) for symbol, kind in settings.legend.items()}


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
        where = f"{path}, line {number}"
        if strange := re.search(f"[^{OPEN}{SOLID}]", row):
            problem = f"unknown symbol {strange[0]!r}. Use one of {OPEN} for floor, or of {SOLID} for wall"
            raise InputError(f"{where}, column {strange.start() + 1}: {problem}.")
        if len(row) != width:
            raise InputError(f"{where}: has {len(row)} cells. Make it {width}, the map's width.")
    marks = np.frombuffer("".join(row for _, row in rows).encode(), np.uint8).reshape(height, width)
    layout = Layout(grid_of(np.isin(marks, list(SOLID.encode()))), cell)
    return Reading(layout).check_scale(settings, "tile", cell, "tiles")
