"""Drawing a map."""

from collections.abc import Sequence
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

from arena import End, Map, Site, polygons_of
from neuroevo.reports import colours
from neuroevo.reports.colours import SIGNATURE
from neuroevo.reports.replay.moments import rings_of, scenery_of
from neuroevo.storage.recording import Item, Ring, Scenery

BORDER = 60.0
LABELLED_SIDE = 10_000  # units. On a larger map the items' names would cover each other
ITEM_STYLES = {  # marker, colour, size in points
    "health": ("P", colours.GREEN, 7.5),
    "armour": ("D", colours.PURPLE, 6),
    "weapon": ("^", colours.INK, 7.5),
    "ammo": ("s", colours.GREY, 4),
}


def draw_map(
    level_map: Map,
    path: Path,
    unreachable: Sequence[BaseGeometry] = (),
    unused: Sequence[BaseGeometry] = (),
    dropped: Sequence[Site] = (),
    ends: Sequence[End] = (),
) -> None:
    """`unused` and `dropped` are the areas and the sites that its reader left out.

    Without the `ends` of capture the flag, it shows only the bases that the map marks.
    """
    scenery = scenery_of(level_map)
    figure, axes = map_figure(scenery, width=10, top=0.45, bottom=0.45)
    height = 1 - 0.25 / figure.get_figheight()
    figure.text(0.5, height, level_map.name, ha="center", va="center", size=14, parse_math=False)
    entries = legend_entries()
    if unreachable:
        shade = outline(shapely.GeometryCollection(shapely.get_parts(unreachable).tolist()))
        entries.append(
            axes.add_patch(PathPatch(shade, facecolor=colours.ORANGE, linewidth=0, label="unreachable"))
        )
    if parts := [part for each in unused for part in polygons_of(each)]:
        shade = outline(shapely.GeometryCollection(parts))
        hatched = PathPatch(shade, fill=False, edgecolor=colours.VERMILION, hatch="////", label="not solid")
        entries.append(axes.add_patch(hatched))
    if dropped:
        spots = np.array([(site.x, site.y) for site in dropped]).T
        entries += axes.plot(
            *spots, "x", color=colours.VERMILION, label="left out", scalex=False, scaley=False
        )
    labelled = (
        len(level_map.items) <= 60
        and np.ptp([axes.get_xlim(), axes.get_ylim()], axis=1).max() < LABELLED_SIDE
    )
    for site in scenery.items:
        draw_item(axes, site)
        if labelled:
            name = site.kind.replace("_", " ")
            axes.annotate(name, (site.x, site.y), (0, -12), textcoords="offset points", ha="center", size=7)
    ring = {"marker": "o", "markersize": 11, "color": colours.BLUE, "fillstyle": "none", "linestyle": ""}
    spawns = axes.plot(*np.array([(site.x, site.y) for site in level_map.spawns]).T, label="spawn", **ring)  # type: ignore[arg-type]
    handles = [*spawns, *_draw_bases(axes, level_map, ends), *entries]
    figure.legend(
        handles=handles, loc="lower center", ncols=11, columnspacing=1, handletextpad=0.4, frameon=False
    )
    figure.savefig(path, dpi=110, format="png", metadata={"Software": SIGNATURE})


def _draw_bases(axes: Axes, level_map: Map, ends: Sequence[End]) -> list[Line2D]:
    """With a line to each spawn of their teams. Returns their entry in the legend, if there are any."""
    if not (bases := [end.base for end in ends] or [(site.x, site.y) for site in level_map.bases]):
        return []
    for base, spawns in ends:
        for spawn in spawns:
            axes.plot(*np.array([base, spawn]).T, ":", color=colours.BLUE)
    star = {"marker": "*", "markersize": 20, "color": colours.ORANGE, "markeredgecolor": colours.INK}
    label = "base" if level_map.bases else "placed base"
    return axes.plot(*np.array(bases).T, label=label, linestyle="", scalex=False, scaley=False, **star)  # type: ignore[arg-type]


def map_figure(scenery: Scenery, width: float, top: float, bottom: float) -> tuple[Figure, Axes]:
    """A figure with the walls and pits drawn, and margins of so many inches above and below."""
    corners = np.concatenate(scenery.open)
    (left, upper), (right, lower) = corners.min(axis=0), corners.max(axis=0)
    height = width * float(np.clip((lower - upper + 2 * BORDER) / (right - left + 2 * BORDER), 0.3, 1.2))
    total = height + top + bottom
    figure = Figure(figsize=(width, total), dpi=100)
    axes = figure.add_axes(
        (0, bottom / total, 1, height / total), facecolor=colours.WALL, xticks=[], yticks=[]
    )
    axes.set(xlim=(left - BORDER, right + BORDER), ylim=(lower + BORDER, upper - BORDER), aspect="equal")
    axes.spines[:].set_visible(False)
    for rings, colour in (scenery.open, colours.FLOOR), (scenery.pits, colours.PIT):
        axes.add_patch(PathPatch(_path(rings), facecolor=colour, linewidth=0))
    return figure, axes


def draw_item(axes: Axes, site: Item) -> PathCollection:
    marker, colour, size = ITEM_STYLES[site.gives]
    return axes.scatter(site.x, site.y, s=size**2, marker=marker, color=colour, linewidth=0)


def legend_entries() -> list[Line2D | Patch]:
    items = [
        Line2D([], [], marker=marker, color=colour, markersize=size, linestyle="", label=gives)
        for gives, (marker, colour, size) in ITEM_STYLES.items()
    ]
    return [*items, Patch(color=colours.PIT, label="pit")]


def outline(area: BaseGeometry) -> Outline:
    return _path(rings_of(area))


def _path(rings: list[Ring]) -> Outline:
    return Outline.make_compound_path(*(Outline([*ring, ring[0]], closed=True) for ring in rings))
