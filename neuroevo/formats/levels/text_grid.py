"""The grid of characters in a TOML map. Letter case, indentation and blank lines do not matter."""

import itertools
import re
from collections import Counter

import numpy as np

from arena import CELL, FLOOR, MAX_ITEMS, MAX_SPAWNS, PIT, WALL, InputError, Layout, Site, unknown
from neuroevo.formats.documents import Document
from neuroevo.formats.levels.limits import check_grid
from neuroevo.formats.levels.map_file import BASE, MapSettings

GROUND = {chr(WALL): "wall", chr(FLOOR): "floor", chr(PIT): "pit"}
SITE_KINDS = {
    "S": "spawn", "*": BASE,
    "H": "pack", "V": "vial", "K": "keg", "A": "armour", "B": "heavy_armour",
    "M": "minigun", "Z": "shock", "F": "flak", "R": "rocket",
    "1": "rifle_ammo", "2": "minigun_ammo", "3": "shock_ammo", "4": "flak_ammo", "5": "rocket_ammo",
}  # fmt: skip
_MOST_SITES = MAX_SPAWNS + MAX_ITEMS + 2


def read_grid(document: Document, settings: MapSettings) -> Layout:
    text, kinds = settings.grid, SITE_KINDS | _own_symbols(document, settings)
    cell = (settings.cell_among(tiles=1) if settings.unit == "tiles" else settings.cell) or CELL
    # TOML drops a line break that directly follows the opening quotes.
    first = 1 if re.search(r"(?im)^[ \t]*grid\s*=\s*(\"{3}|'{3})\n", document.text) else 0
    lines = [(below, line.strip()) for below, line in enumerate(text.split("\n"), first) if line.strip()]
    rows = [line.replace(" ", chr(FLOOR)).upper() for _, line in lines]
    check_grid(document.where(("grid",)), max(map(len, rows)), len(rows), cell, settings.units)

    def where(y: int, x: int | None = None) -> str:
        column = "" if x is None else f", column {x + 1}"
        return f"{document.where(('grid',), lines[y][0])} row {y + 1}{column}"

    usual = Counter(map(len, rows)).most_common(1)[0][0]
    for y, row in enumerate(rows):
        if strange := re.search(f"[^{''.join(GROUND | kinds)}]", row):
            legend = ", ".join(f"{symbol} {meaning}" for symbol, meaning in (GROUND | kinds).items())
            problem = f"unknown symbol {strange[0]!r}. Choose from: {legend}"
            raise InputError(f"{where(y, strange.start())}: {problem}.")
        if len(row) != usual:
            raise InputError(f"{where(y)}: has {len(row)} cells. Make it {usual}, like the others.")

    marks = np.frombuffer("".join(rows).encode(), np.uint8).reshape(len(rows), usual)
    sites = ~np.isin(marks, (WALL, FLOOR, PIT))
    layout = Layout(np.where(sites, FLOOR, marks).astype(np.uint8), cell)
    for y, x in itertools.islice(np.argwhere(sites).tolist(), _MOST_SITES + 1):
        site = Site(kinds[rows[y][x]], (x + 0.5) * cell, (y + 0.5) * cell, where(y, x))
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
