"""The grid of characters in a TOML map. Letter case, indentation and blank lines do not matter."""

import itertools
import re
from collections import Counter

import numpy as np

from arena import FLOOR, ITEMS, MAX_ITEMS, MAX_SPAWNS, PIT, WALL, InputError, Layout, Site
from neuroevo.formats.documents import Document
from neuroevo.formats.levels.limits import check_grid

SITE_KINDS = {"S": "spawn"} | {kind.symbol: name for name, kind in ITEMS.items()}
LEGEND = {chr(WALL): "wall", chr(FLOOR): "floor", chr(PIT): "pit"} | SITE_KINDS


def read_grid(document: Document, text: str, cell: float) -> Layout:
    # TOML drops a line break that directly follows the opening quotes.
    first = 1 if re.search(r"(?im)^[ \t]*grid\s*=\s*(\"{3}|'{3})\n", document.text) else 0
    lines = [(below, line.strip()) for below, line in enumerate(text.split("\n"), first) if line.strip()]
    rows = [line.replace(" ", chr(FLOOR)).upper() for _, line in lines]
    check_grid(document.where(("grid",)), max(map(len, rows)), len(rows), cell)

    def where(y: int, x: int | None = None) -> str:
        column = "" if x is None else f", column {x + 1}"
        return f"{document.where(('grid',), lines[y][0])} row {y + 1}{column}"

    usual = Counter(map(len, rows)).most_common(1)[0][0]
    for y, row in enumerate(rows):
        if strange := re.search(f"[^{''.join(LEGEND)}]", row):
            legend = ", ".join(f"{symbol} {meaning}" for symbol, meaning in LEGEND.items())
            problem = f"unknown symbol {strange[0]!r}. Choose from: {legend}"
            raise InputError(f"{where(y, strange.start())}: {problem}.")
        if len(row) != usual:
            raise InputError(f"{where(y)}: has {len(row)} cells. Make it {usual}, like the others.")

    marks = np.frombuffer("".join(rows).encode(), np.uint8).reshape(len(rows), usual)
    sites = ~np.isin(marks, (WALL, FLOOR, PIT))
    layout = Layout(np.where(sites, FLOOR, marks).astype(np.uint8), cell)
    for y, x in itertools.islice(np.argwhere(sites).tolist(), MAX_SPAWNS + MAX_ITEMS + 1):
        layout.add(Site(SITE_KINDS[rows[y][x]], (x + 0.5) * cell, (y + 0.5) * cell, where(y, x)))
    return layout
