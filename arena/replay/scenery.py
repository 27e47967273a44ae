"""Drawing a map."""

from pathlib import Path

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path as Outline
from shapely.geometry.base import BaseGeometry

from arena.maps.map import Map, Site
from arena.replay import colours
from arena.rules import ITEMS, Gives

BORDER = 60.0
ITEM_STYLES = {  # marker, colour, size in points
    Gives.HEALTH: ("P", colours.GREEN, 7.5),
    Gives.ARMOUR: ("D", colours.PURPLE, 6),
    Gives.WEAPON: ("^", colours.INK, 7.5),
    Gives.AMMO: ("s", colours.GREY, 4),
}


def draw_map(level_map: Map, path: Path) -> None:
    figure, axes = map_figure(level_map, width=10, top=0.45, bottom=0.45)
    figure.text(
        0.5,
        1 - 0.25 / figure.get_figheight(),
        level_map.name,
        ha="center",
        va="center",
        size=14,
        parse_math=False,
    )
    for site in level_map.items:
        draw_item(axes, site)
        if len(level_map.items) <= 60:
            name = site.kind.replace("_", " ")
            axes.annotate(name, (site.x, site.y), (0, -12), textcoords="offset points", ha="center", size=7)
    ring = {"marker": "o", "markersize": 11, "color": colours.BLUE, "fillstyle": "none", "linestyle": ""}
    spawns = axes.plot(*np.array([(site.x, site.y) for site in level_map.spawns]).T, label="spawn", **ring)  # type: ignore[arg-type]
    figure.legend(handles=[*spawns, *legend_entries()], loc="lower center", ncols=6, frameon=False)
    figure.savefig(path, dpi=110, format="png")


def map_figure(level_map: Map, width: float, top: float, bottom: float) -> tuple[Figure, Axes]:
    """A figure with the walls and pits drawn, and margins of so many inches above and below."""
    left, upper, right, lower = level_map.open_area.bounds
    height = width * float(np.clip((lower - upper + 2 * BORDER) / (right - left + 2 * BORDER), 0.3, 1.2))
    total = height + top + bottom
    figure = Figure(figsize=(width, total), dpi=100)
    axes = figure.add_axes(
        (0, bottom / total, 1, height / total), facecolor=colours.WALL, xticks=[], yticks=[]
    )
    axes.set(xlim=(left - BORDER, right + BORDER), ylim=(lower + BORDER, upper - BORDER), aspect="equal")
    axes.spines[:].set_visible(False)
    for area, colour in (level_map.open_area, colours.PIT), (level_map.floor, colours.FLOOR):
        axes.add_patch(PathPatch(outline(area), facecolor=colour, linewidth=0))
    return figure, axes


def draw_item(axes: Axes, site: Site) -> PathCollection:
    marker, colour, size = ITEM_STYLES[ITEMS[site.kind].gives]
    return axes.scatter(site.x, site.y, s=size**2, marker=marker, color=colour, linewidth=0)


def legend_entries() -> list[Line2D | Patch]:
    items = [
        Line2D([], [], marker=marker, color=colour, markersize=size, linestyle="", label=gives.name.lower())
        for gives, (marker, colour, size) in ITEM_STYLES.items()
    ]
    return [*items, Patch(color=colours.PIT, label="pit")]


def outline(area: BaseGeometry) -> Outline:
    rings = shapely.get_rings(shapely.orient_polygons(shapely.get_parts(area)))
    return Outline.make_compound_path(
        *(Outline(shapely.get_coordinates(ring), closed=True) for ring in rings)
    )
