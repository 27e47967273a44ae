"""Writing a layout as a TOML map that stands alone, and reads back exactly."""

from collections.abc import Iterable

import shapely
import tomli_w

from arena.maps.layouts.layout import Layout

MAP_FORMAT = 1


def write_layout(layout: Layout, description: str, held_out: bool = False) -> str:
    labels = {"format": MAP_FORMAT, "description": description, "held_out": held_out}
    parts = [tomli_w.dumps({key: value for key, value in labels.items() if value})]
    if isinstance(layout.ground, tuple):
        parts.append(f"size = {_pair(layout.ground)}\n")
    else:
        rows = "\n".join(row.tobytes().decode() for row in layout.ground)
        parts.append(f'cell = {_number(layout.cell)}\n\ngrid = """\n{rows}\n"""\n')
    parts.append(_tables("spawn", [f"at = {_pair((site.x, site.y))}" for site in layout.spawns]))
    parts.append(
        _tables("item", [f'kind = "{kind}", at = {_pair((x, y))}' for kind, x, y, _ in layout.items])
    )
    for key, polygons in ("wall", layout.walls), ("pit", layout.pits):
        if polygons:
            parts.append(_tables(key, [_polygon(polygon) for polygon in polygons]))
    return "\n".join(filter(None, parts))


def _tables(key: str, tables: list[str]) -> str:
    lines = "".join(f"    {{ {table} }},\n" for table in tables)
    return f"{key} = [\n{lines}]\n" if tables else f"{key} = []\n"


def _polygon(polygon: shapely.Polygon) -> str:
    outer, *holes = (
        f"[{', '.join(map(_pair, shapely.get_coordinates(ring)[:-1].tolist()))}]"
        for ring in shapely.get_rings(polygon)
    )
    return f"points = {outer}" + (f", holes = [{', '.join(holes)}]" if holes else "")


def _pair(values: Iterable[float]) -> str:
    return f"[{', '.join(map(_number, values))}]"


def _number(value: float) -> str:
    return repr(float(value)).removesuffix(".0")
