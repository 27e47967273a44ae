"""What all the plots share."""

import io
import math
import textwrap
from collections.abc import Callable
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from neuroevo.formats.writing import replacing, write_bytes
from neuroevo.reports import colours
from neuroevo.reports.html import Picture

_SERIES = (
    colours.BLUE,
    colours.ORANGE,
    colours.GREEN,
    colours.VERMILION,
    colours.PURPLE,
    colours.SKY,
    colours.INK,
)
_LINES = ("-", "--", ":", "-.")
_LEGEND_INCHES = 0.4  # the room that a figure has for one

Plots = dict[str, tuple[str, Callable[[], Figure]]]
"""By name: a caption, and what draws the figure."""


def colour(series: int) -> str:
    return _SERIES[series % len(_SERIES)]


def line_style(series: int) -> str:
    return _LINES[series // len(_SERIES) % len(_LINES)]


def axis_label(name: str, direction: str) -> str:
    return f"{name} ({'more' if direction == 'max' else 'less'} is better)"


def panels(
    count: int, most_columns: int = 3, size: tuple[float, float] = (4.2, 3.4), banner: bool = False
) -> tuple[Figure, list[Axes]]:
    """`size` is of one panel, in inches. A `banner` is one more, which comes first and spans the top."""
    columns = 2 if count == most_columns + 1 == 4 else min(count, most_columns)
    lines = math.ceil(count / columns) + banner
    figure = Figure(figsize=(max(size[0] * columns, 6.5), size[1] * lines + 0.7), layout="constrained")
    grid = figure.add_gridspec(lines, columns, height_ratios=[1.5] * banner + [1] * (lines - banner))
    cells = [grid[0, :]] * banner + [grid[place + columns * banner] for place in range(count)]
    all_axes = list(map(figure.add_subplot, cells))
    for axes in all_axes:
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.2)
    return figure, all_axes


def note_undefined(axes: Axes, undefined: NDArray[np.bool_], what: str) -> None:
    """An undefined score has no place on an axis, and must not vanish unremarked."""
    if undefined.any():
        note = f"{undefined.sum()} of {len(undefined)} {what}, not drawn"
        axes.annotate(note, (0.99, 0.99), xycoords="axes fraction", ha="right", va="top", size=8)


def add_legend(figure: Figure) -> None:
    entries: dict[str, Artist] = {}
    for axes in figure.axes:
        entries |= {label: handle for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)}
    if not entries:
        return
    labels = [wrapped(label, 60) for label in entries]
    for columns in range(min(len(entries), 4), 0, -1):
        legend = figure.legend(
            list(entries.values()), labels, loc="outside lower center", ncols=columns, frameon=False
        )
        if columns == 1 or legend.get_window_extent().width < figure.bbox.width:
            break
        legend.remove()
    overflow = legend.get_window_extent().height / figure.dpi - _LEGEND_INCHES
    figure.set_figheight(figure.get_figheight() + max(overflow, 0))


def wrapped(name: str, width: int = 28) -> str:
    """The names of a sweep's methods are long, and have no spaces."""
    return textwrap.fill(name, width)


def as_png(figure: Figure) -> bytes:
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=110)
    return picture.getvalue()


def save_figures(folder: Path, plots: Plots) -> dict[str, Picture]:
    """Draw each plot, and write it under its name as a PNG and a PDF."""
    pictures = {}
    with matplotlib.rc_context({"text.parse_math": False, "pdf.fonttype": 42}):  # users' names stay text
        for name, (caption, plot) in plots.items():
            figure = plot()
            pictures[name] = Picture(caption, as_png(figure))
            write_bytes(folder / f"{name}.png", pictures[name].png)
            figure.set_layout_engine("none")  # the PNG's layout serves again, and it is slow to find
            with replacing(folder / f"{name}.pdf") as file:
                figure.savefig(file, format="pdf")
    return pictures
