"""Writing a layout as a TOML map that stands alone. In arena units, it reads back exactly."""

from collections.abc import Iterable

import shapely
import tomli_w

from arena.maps.layouts.layout import Layout
from arena.maps.map import Site
from arena.units import ARENA, Units

MAP_FORMAT = 3


def write_layout(layout: Layout, description: str, held_out: bool = False, units: Units = ARENA) -> str:
    def number(length: float) -> str:
        return repr(float(units.from_arena(length))).removesuffix(".0")

    def pair(lengths: Iterable[float]) -> str:
        return f"[{', '.join(map(number, lengths))}]"

    def shape(polygon: shapely.Polygon) -> str:
        outer, *holes = (
            f"[{', '.join(map(pair, shapely.get_coordinates(ring)[:-1].tolist()))}]"
            for ring in shapely.get_rings(polygon)
        )
        return f"points = {outer}" + (f", holes = [{', '.join(holes)}]" if holes else "")

    def item(site: Site) -> str:
        mark = ", placed = true" if (site.x, site.y) in layout.placed else ""
        return f'kind = "{site.kind}", at = {pair((site.x, site.y))}{mark}'

    unit = "" if units == ARENA else units.name
    labels = {"format": MAP_FORMAT, "description": description, "held_out": held_out, "unit": unit}
    parts = [tomli_w.dumps({key: value for key, value in labels.items() if value})]
    if isinstance(layout.ground, tuple):
        parts.append(f"size = {pair(layout.ground)}\n")
    else:
        rows = "\n".join(row.tobytes().decode() for row in layout.ground)
        parts.append(f'cell = {number(layout.cell)}\n\ngrid = """\n{rows}\n"""\n')
    parts.append(_tables("spawn", [f"at = {pair((site.x, site.y))}" for site in layout.spawns]))
    if layout.bases:
        parts.append(_tables("base", [f"at = {pair((site.x, site.y))}" for site in layout.bases]))
    parts.append(_tables("item", list(map(item, layout.items))))
    for key, polygons in ("wall", layout.walls), ("pit", layout.pits):
        if polygons:
            parts.append(_tables(key, list(map(shape, polygons))))
    return "\n".join(filter(None, parts))


def _tables(key: str, tables: list[str]) -> str:
    lines = "".join(f"    {{ {table} }},\n" for table in tables)
    return f"{key} = [\n{lines}]\n" if tables else f"{key} = []\n"
