"""What all the plots share."""

import io
import math
import textwrap
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from numpy.typing import NDArray

from arena import InputError, shorten, unknown
from neuroevo.arguments import Argument
from neuroevo.reports import colours
from neuroevo.reports.tables import Picture, listing
from neuroevo.storage.outputs import replacing, write_bytes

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
MOST_LABELS = 50
_SIDES = (0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, -1), (1, -1), (-1, 1)
_LEGEND_INCHES = 0.4  # the room that a figure has for one

Plots = dict[str, tuple[str, Callable[[], Figure]]]
"""By name: a caption, and what draws the figure."""


@contextmanager
def drawing() -> Iterator[None]:
    """For all that makes, measures or draws text.

    A user's name is never mathematics, and may have letters that the font lacks. Journals refuse the default
    kind of font.
    """
    with matplotlib.rc_context({"text.parse_math": False, "pdf.fonttype": 42}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield


class Plot(Figure):
    """A figure that shows itself in a notebook, without pyplot."""

    @drawing()  # ticks' labels are made only now
    def savefig(self, *arguments: Any, **options: Any) -> None:
        super().savefig(*arguments, **options)

    def _repr_png_(self) -> bytes:
        return as_png(self)


def colour(series: int) -> str:
    return _SERIES[series % len(_SERIES)]


def line_style(series: int) -> str:
    return _LINES[series // len(_SERIES) % len(_LINES)]


def axis_label(name: str, direction: str) -> str:
    return f"{name.removeprefix('minimize ')} ({'more' if direction == 'max' else 'less'} is better)"


def panels(
    count: int, most_columns: int = 3, size: tuple[float, float] = (4.2, 3.4), banner: bool = False
) -> tuple[Figure, list[Axes]]:
    """`size` is of one panel, in inches. A `banner` is one more, which comes first and spans the top."""
    columns = 2 if count == most_columns + 1 == 4 else min(count, most_columns)
    lines = math.ceil(count / columns) + banner
    figure = Plot(figsize=(max(size[0] * columns, 6.5), size[1] * lines + 0.7), layout="constrained")
    grid = figure.add_gridspec(lines, columns, height_ratios=[1.5] * banner + [1] * (lines - banner))
    cells = [grid[0, :]] * banner + [grid[place + columns * banner] for place in range(count)]
    all_axes = list(map(figure.add_subplot, cells))
    for axes in all_axes:
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.2)
    return figure, all_axes


def interval_rows(estimates: Sequence[tuple[str, Mapping[str, Any]]], label: str) -> Figure:
    """A row for each name, with a dot at its mean and a bar for its interval."""
    figure, (axes,) = panels(1, size=(6.5, 0.3 * len(estimates) + 0.3))
    means, highs = (np.array([each[key] for _, each in estimates], float) for key in ("mean", "high"))
    axes.errorbar(means, range(len(means)), xerr=highs - means, fmt="o", color=colours.BLUE)
    axes.set_yticks(range(len(means)), [shorten(name) for name, _ in estimates])
    axes.set(xlabel=label, ylim=(len(means) - 0.5, -0.5))
    return figure


def note_undefined(axes: Axes, undefined: NDArray[np.bool_], what: str) -> None:
    """An undefined score has no place on an axis, and must not vanish unremarked."""
    if undefined.any():
        note = f"{undefined.sum()} of {len(undefined)} {what}, not drawn"
        axes.annotate(note, (0.99, 0.99), xycoords="axes fraction", ha="right", va="top", size=8)


def varying(values: Mapping[str, Iterable[float | None]]) -> list[str]:
    """The names whose values are not all the same, as only those deserve a panel. At least the first."""
    distinct = {
        name: {each for each in own if each is not None and not math.isnan(each)}
        for name, own in values.items()
    }
    return [name for name, found in distinct.items() if len(found) > 1] or list(values)[:1]


def note_constant(figure: Figure, names: Iterable[str], shown: Collection[str]) -> None:
    if left_out := [name for name in names if name not in shown]:
        title = figure.get_suptitle()
        note = wrapped(f"Constant, and not drawn: {listing(left_out)}.", round(13 * figure.get_figwidth()))
        figure.suptitle(f"{title}\n{note}".strip(), size="medium")


def label_members(axes: Axes, ids: Sequence[int], x: Sequence[float], y: Sequence[float]) -> None:
    """A long front is thinned evenly. An id takes the first side of its dot where it covers no other."""
    step, taken = math.ceil(len(ids) / MOST_LABELS) or 1, list[Bbox]()
    axes.margins(0.1)
    axes.get_figure(root=True).draw_without_rendering()  # type: ignore[union-attr]
    for member, *at in list(zip(ids, x, y, strict=True))[::step]:
        for across, up in _SIDES if np.isfinite(at).all() else ():
            offset = 13 * across, 10 * up
            text = axes.annotate(str(member), (at[0], at[1]), offset, textcoords="offset points")
            text.set(size=7, ha="center", va="center")
            if not text.get_window_extent().count_overlaps(taken):
                taken.append(text.get_window_extent())
                break
            text.remove()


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


@drawing()
def figure_named(plots: Plots, name: str | None) -> Figure:
    """By default the first."""
    if not plots:
        raise InputError("These results have no figure. See their tables.")
    if name is not None and name not in plots:
        raise Argument("name").error(unknown("figure", name, plots))
    return plots[name or next(iter(plots))][1]()


def first_picture(plots: Plots) -> Picture | None:
    return Picture(next(iter(plots.values()))[0], as_png(figure_named(plots, None))) if plots else None


def save_figures(folder: Path, plots: Plots) -> dict[str, Picture]:
    """Draw each plot, and write it under its name as a PNG and a PDF."""
    pictures = {}
    for name, (caption, _) in plots.items():
        figure = figure_named(plots, name)
        pictures[name] = Picture(caption, as_png(figure))
        write_bytes(folder / f"{name}.png", pictures[name].png)
        figure.set_layout_engine("none")  # the PNG's layout serves again, and it is slow to find
        with replacing(folder / f"{name}.pdf") as file:
            figure.savefig(file, format="pdf")
    return pictures
