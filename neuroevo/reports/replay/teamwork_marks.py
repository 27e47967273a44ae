"""Drawing a frame's bases, flags, order and call-outs with matplotlib, in the shapes that the pages use."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import Circle
from matplotlib.path import Path as Outline
from matplotlib.patheffects import withStroke

from arena import NOBODY, Spot
from neuroevo.formats.recording import ORDERS, Recording
from neuroevo.reports import colours

PING_SECONDS = 3.0
TEAM_COLOURS = colours.BLUE, colours.VERMILION
_POLE = [(0, 0), (0, 2)]  # its foot is the marker's centre
_CLOTHS = [(1.5, 1.5), (0, 1)], [(1.5, 2), (1, 1.5), (1.5, 1), (0, 1)]
_CENTRED, _ASIDE = (-0.7, -1), (1.1, -1)  # for the key, and clear of a carrier's name


def draw_places(axes: Axes, recording: Recording, frame: int) -> Iterator[Artist]:
    """What lies under the agents."""
    for team, flag in enumerate(recording.flags):
        yield axes.add_line(_base(team, [flag.base_x[frame]], [flag.base_y[frame]], size=22))
    if (orders := recording.orders) and orders.kind[frame]:
        x, y, within = orders.x[frame], orders.y[frame], orders.within[frame]
        shade = to_rgba(colours.GREEN, 0.1)
        yield axes.add_patch(Circle((x, y), within, facecolor=shade, edgecolor=colours.GREEN, linestyle="--"))
        yield axes.text(
            x,
            y + within,
            ORDERS[orders.kind[frame]],
            size=7,
            ha="center",
            va="center",
            color=colours.INK,
            clip_on=True,
            path_effects=[withStroke(linewidth=2, foreground="white")],
        )


def draw_calls(axes: Axes, recording: Recording, frame: int) -> Iterator[Artist]:
    """Each speaker's latest."""
    latest = {
        each.speaker: each for each in recording.messages if each.frame <= frame and each.kind not in ORDERS
    }
    for call in latest.values():
        if (age := (frame - call.frame) / recording.tick_rate / PING_SECONDS) < 1:
            yield axes.add_line(_ping([call.x], [call.y], size=20 + 14 * age, opacity=1 - age))


def draw_flags(axes: Axes, recording: Recording, frame: int) -> Iterator[Artist]:
    for team, flag in enumerate(recording.flags):
        x, y = flag.x[frame], flag.y[frame]
        if carried := flag.carrier[frame] != NOBODY:
            yield from axes.plot(x, y, "o", color=TEAM_COLOURS[team], fillstyle="none", markersize=17)
        yield axes.add_line(_flag(team, [x], [y], 16, _ASIDE if carried else (0, 0)))


def draw_bases(axes: Axes, bases: Sequence[Spot]) -> None:
    """Of no team, for a picture of many matches."""
    for x, y in bases:
        axes.add_line(_mark([x], [y], Outline([*_POLE, *_CLOTHS[0]]), 24, colours.YELLOW, colours.INK)).set(
            clip_on=False, in_layout=False
        )


def key_entries(recording: Recording) -> list[Line2D]:
    """Only for what the recording has."""
    entries = {}
    if recording.flags:
        entries = {"our flag": _flag(0, [], [], 11, _CENTRED), "their flag": _flag(1, [], [], 11, _CENTRED)}
        entries |= {"our base": _base(0, [], [], 9), "their base": _base(1, [], [], 9)}
    if recording.orders:
        entries["order"] = Line2D([], [], color=colours.GREEN, linestyle="--")
    if any(message.kind not in ORDERS for message in recording.messages):
        entries["call-out"] = _ping([], [], 9, 1)
    for label, entry in entries.items():
        entry.set_label(label)
    return list(entries.values())


def _flag(team: int, x: list[float], y: list[float], size: float, shift: Spot = (0, 0)) -> Line2D:
    shape = Outline(np.add([*_POLE, *_CLOTHS[team]], shift))
    scale = np.abs(shape.vertices).max()  # a marker is scaled to fit its size
    return _mark(x, y, shape, size * scale, TEAM_COLOURS[team], colours.INK)


def _base(team: int, x: list[float], y: list[float], size: float) -> Line2D:
    marker, size = ("D", 0.8 * size) if team else ("o", size)
    return _mark(x, y, marker, size, to_rgba(TEAM_COLOURS[team], 0.2), TEAM_COLOURS[team])


def _ping(x: list[float], y: list[float], size: float, opacity: float) -> Line2D:
    return _mark(x, y, "o", size, "none", to_rgba(colours.PURPLE, opacity), width=2)


def _mark(
    x: list[float], y: list[float], marker: Any, size: float, face: Any, edge: Any, width: float = 1
) -> Line2D:
    return Line2D(x, y, linestyle="", marker=marker, ms=size, mfc=face, mec=edge, mew=width)
