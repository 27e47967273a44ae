"""Drawing a map."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.image import imread, imsave
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path as Outline
from shapely.geometry.base import BaseGeometry

from arena import End, Map, Site, Spot, polygons_of
from neuroevo.reports import colours
from neuroevo.reports.replay.moments import rings_of, scenery_of
from neuroevo.reports.style import drawing
from neuroevo.storage.recording import Item, Ring, Scenery

BORDER = 60.0
GAP = 20  # pixels between two maps
LABELLED_ITEMS = 60  # with more, their names would cover each other
LABELLED_SIDE = 10_000  # units; likewise
ITEM_STYLES = {  # marker, colour, size in points
    "health": ("P", colours.GREEN, 7.5),
    "armour": ("D", colours.PURPLE, 6),
    "weapon": ("^", colours.INK, 7.5),
    "ammo": ("s", colours.GREY, 4),
}


@drawing()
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
    figure.text(0.5, height, level_map.name, ha="center", va="center", size=14)
    spawns = [(site.x, site.y) for site in level_map.spawns]
    entries: list[Artist] = [axes.add_line(symbols(spawns, "o", 11, "none", colours.BLUE, label="spawn"))]
    for base, own in ends:
        for spawn in own:
            axes.plot(*np.array([base, spawn]).T, ":", color=colours.BLUE)
    if bases := [end.base for end in ends] or [(site.x, site.y) for site in level_map.bases]:
        label = "base" if level_map.bases else "placed base"
        entries.append(axes.add_line(symbols(bases, "*", 20, colours.ORANGE, colours.INK, label=label)))
    entries += legend_entries()
    if unreachable:
        shaded = PathPatch(outline(*unreachable), facecolor=colours.ORANGE, linewidth=0, label="unreachable")
        entries.append(axes.add_patch(shaded))
    if any(map(polygons_of, unused)):
        hatched = PathPatch(outline(*unused), fill=False, hatch="////", label="not solid")
        hatched.set_edgecolor(colours.VERMILION)
        entries.append(axes.add_patch(hatched))
    if spots := [(site.x, site.y) for site in dropped]:
        entries.append(axes.add_line(symbols(spots, "x", 6, "none", colours.VERMILION, label="left out")))
    side = np.ptp([axes.get_xlim(), axes.get_ylim()], axis=1).max()
    for site in scenery.items:
        draw_item(axes, site)
        if len(scenery.items) <= LABELLED_ITEMS and side < LABELLED_SIDE:
            name = site.kind.replace("_", " ")
            axes.annotate(name, (site.x, site.y), (0, -12), textcoords="offset points", ha="center", size=7)
    figure.legend(
        handles=entries, loc="lower center", ncols=11, columnspacing=1, handletextpad=0.4, frameon=False
    )
    figure.savefig(path, dpi=110, format="png", metadata={"Software": colours.SIGNATURE})


def draw_beside(level_map: Map, path: Path, *left_out: Any) -> None:
    """Adds it to the right of the picture at `path`. `left_out` is as for `draw_map`."""
    first = imread(path, "png")
    draw_map(level_map, path, *left_out)
    pictures = first, imread(path, "png")
    height = max(map(len, pictures))
    padded = [
        np.pad(each, ((0, height - len(each)), (0, GAP), (0, 0)), constant_values=1) for each in pictures
    ]
    imsave(path, np.hstack(padded)[:, :-GAP], format="png", metadata={"Software": colours.SIGNATURE})


def symbols(spots: Sequence[Spot], marker: Any, size: float, face: Any, edge: Any, **style: Any) -> Line2D:
    """One at each spot. With no spots, it is an entry for a legend."""
    x, y = np.reshape(spots, (-1, 2)).T
    return Line2D(x, y, linestyle="", marker=marker, ms=size, mfc=face, mec=edge, **style)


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
        symbols([], marker, size, colour, colour, label=gives)
        for gives, (marker, colour, size) in ITEM_STYLES.items()
    ]
    return [*items, Patch(color=colours.PIT, label="pit")]


def outline(*areas: BaseGeometry) -> Outline:
    return _path([ring for area in areas for ring in rings_of(area)])


def _path(rings: list[Ring]) -> Outline:
    return Outline.make_compound_path(*(Outline([*ring, ring[0]], closed=True) for ring in rings))
