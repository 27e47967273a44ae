"""Drawing one frame of a recording with matplotlib."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import LineCollection, PatchCollection
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Patch, Wedge
from matplotlib.patheffects import withStroke
from PIL import Image

from arena import COMPANION
from neuroevo.formats.recording import Event, Flight, Recording, Track
from neuroevo.reports import colours
from neuroevo.reports.replay.scenery import draw_item, legend_entries, map_figure

TRAIL_SECONDS, LINE_SECONDS = 2.0, 3.0
SLICE_RADIUS = 400  # how far a slice is filled when its sensor reads 1
BODY_SCALE = 1.4  # true to size, a body would be a few pixels
SLICE_COLOURS = {"enemy": colours.VERMILION, "mate": colours.SKY}


class Painter:
    """Draws the map once, and each frame's moving parts over a copy of it."""

    def __init__(self, recording: Recording, width: float, stride: int) -> None:
        """`stride` is the number of frames from one picture to the next."""
        self._stride = stride
        self.load(recording)
        self._figure, self._axes = map_figure(recording.map, width, top=0.4, bottom=0.35)
        self._canvas = FigureCanvasAgg(self._figure)
        sensors = [
            Line2D([], [], color=colours.BLUE, alpha=0.5, linewidth=1, label="wall rays"),
            Patch(color=colours.VERMILION, alpha=0.45, linewidth=0, label="enemy slices"),
            Patch(color=colours.SKY, alpha=0.45, linewidth=0, label="teammate slices"),
        ]
        self._figure.legend(
            handles=[*sensors, *legend_entries()],
            loc="lower center",
            ncols=8,
            frameon=False,
            fontsize=8,
            columnspacing=1.1,
            handletextpad=0.4,
            handlelength=1.4,
        )
        self._canvas.draw()
        self._background = self._canvas.copy_from_bbox(self._figure.bbox)
        self._items = [draw_item(self._axes, item) for item in recording.map.items]

    def load(self, recording: Recording, first_tick: int = 0) -> None:
        """Of the same map. It may be a later part of a match."""
        self._recording, self._first_tick = recording, first_tick
        self._events: dict[int, list[Event]] = defaultdict(list)
        self._flights: dict[int, list[Flight]] = defaultdict(list)
        for event in recording.events:
            self._events[event.frame].append(event)
        for flight in recording.flights:
            self._flights[flight.frame].append(flight)

    def picture(self, frame: int) -> Image.Image:
        """Past its end, a recording shows its last frame."""
        frame = min(frame, self._recording.frames - 1)
        self._canvas.restore_region(self._background)
        for item, absences in zip(self._items, self._recording.absences, strict=True):
            if not any(went <= frame < back for went, back in absences):
                self._axes.draw_artist(item)
        for layer in self._sensors, self._action, self._agents, self._story, self._captions:
            for artist in layer(frame):
                self._axes.draw_artist(artist)
                artist.remove()
        return Image.fromarray(np.asarray(self._canvas.buffer_rgba())).convert("RGB")

    def _colour(self, agent: int) -> str:
        if self._recording.agents[agent].team:
            return colours.VERMILION
        return colours.BLUE if agent == COMPANION else colours.SKY

    def _sensors(self, frame: int) -> Iterator[Artist]:
        agent = self._recording.agents[COMPANION]
        track = agent.track
        if not track.alive[frame]:
            return
        at, heading = (track.x[frame], track.y[frame]), track.facing[frame] / 10
        rays = [[at, _ahead(track, frame, ray.angle, ray.reach[frame])] for ray in agent.rays]
        yield self._axes.add_collection(LineCollection(rays, colors=colours.BLUE, alpha=0.35, linewidths=0.7))
        wedges = []
        for each in agent.slices:
            nearness, colour = each.nearness[frame] / 100, SLICE_COLOURS[each.of]
            face, edge = (
                (to_rgba(colour, 0.45), colour) if nearness else ("none", to_rgba(colours.GREY, 0.25))
            )
            shape = at, SLICE_RADIUS * (nearness or 1), heading + each.start, heading + each.end
            wedges.append(Wedge(*shape, facecolor=face, edgecolor=edge, linewidth=0.6))
        if wedges:
            yield self._axes.add_collection(PatchCollection(wedges, match_original=True))

    def _action(self, frame: int) -> Iterator[Artist]:
        """Trails, the shots since the last picture, and where agents lately died."""
        agents, axes = self._recording.agents, self._axes
        recent = range(max(frame - round(TRAIL_SECONDS * self._recording.tick_rate), 0), frame + 1)
        for index, agent in enumerate(agents):
            track = agent.track
            trail = [(track.x[at], track.y[at]) if track.alive[at] else (np.nan, np.nan) for at in recent]
            yield from axes.plot(*np.array(trail).T, color=self._colour(index), alpha=0.4, linewidth=1.5)
        for event in (event for at in recent for event in self._events[at]):
            actor, age = agents[event.actor].track, frame - event.frame
            if event.what == "death":
                yield from axes.plot(
                    event.x, event.y, "x", color=colours.INK, markersize=8, markeredgewidth=2
                )
            elif event.what == "shot" and age < self._stride:
                line = [actor.x[event.frame], event.x], [actor.y[event.frame], event.y]
                yield from axes.plot(*line, color=colours.ORANGE, linewidth=1)
            elif event.what == "blast" and age < 2 * self._stride:
                yield axes.add_patch(
                    Circle((event.x, event.y), event.amount, color=colours.ORANGE, alpha=0.35)
                )
        for flight in self._flights[frame]:
            yield from axes.plot(flight.x, flight.y, "o", color=colours.ORANGE, markersize=3.5)

    def _story(self, frame: int) -> Iterator[Artist]:
        """The goals still to reach, and what was lately said."""
        recording, axes = self._recording, self._axes
        for x, y in recording.map.goals[bisect_right(recording.goals_reached, frame) :]:
            yield from axes.plot(x, y, "s", color=colours.YELLOW, markeredgecolor=colours.INK, markersize=8)
        for said_at, speaker, text in recording.lines:
            if 0 <= frame - said_at < LINE_SECONDS * recording.tick_rate:
                track, bubble = recording.agents[speaker].track, {"boxstyle": "round", "facecolor": "white"}
                place = track.x[frame], track.y[frame]
                yield axes.annotate(
                    text,
                    place,
                    (0, 24),
                    textcoords="offset points",
                    ha="center",
                    size=7,
                    bbox=bubble,
                    parse_math=False,
                )

    def _agents(self, frame: int) -> Iterator[Artist]:
        axes = self._axes
        for index, agent in enumerate(self._recording.agents):
            track = agent.track
            if not track.alive[frame]:
                continue
            x, y = track.x[frame], track.y[frame]
            radius = self._recording.radius * BODY_SCALE * (1 + track.z[frame] / 120)
            nose = _ahead(track, frame, 0, 1.9 * radius)
            yield from axes.plot([x, nose[0]], [y, nose[1]], color=colours.INK, linewidth=1.6)
            body = Circle((x, y), radius, facecolor=self._colour(index), edgecolor=colours.INK, linewidth=0.8)
            yield axes.add_patch(body)
            bar = [x - 50, x - 50 + 100 * track.health[frame] / agent.full_health]
            yield from axes.plot(
                bar, [y + radius + 25] * 2, color=colours.GREEN, linewidth=2.2, solid_capstyle="butt"
            )
            yield axes.text(
                x,
                y - radius - 25,
                agent.bot[:24],
                size=7,
                ha="center",
                color=colours.INK,
                parse_math=False,
                clip_on=True,
                path_effects=[withStroke(linewidth=2, foreground="white")],
            )

    def _captions(self, frame: int) -> Iterator[Artist]:
        recording = self._recording
        companion = recording.agents[COMPANION]
        track = companion.track
        weapon = (
            "reloading"
            if track.reloading and track.reloading[frame]
            else recording.weapons[track.weapon[frame]]
        )
        doing = f"{companion.doings[track.doing[frame]]}, {weapon}"
        height = 1 - 0.2 / self._figure.get_figheight()
        for x, side, text, colour in (
            (0.01, "left", f"{companion.bot[:20]}: {doing if track.alive[frame] else 'dead'}", colours.BLUE),
            (0.5, "center", " : ".join(str(points[frame]) for points in recording.score), colours.INK),
            (0.99, "right", f"{(self._first_tick + frame + 1) / recording.tick_rate:.1f} s", colours.INK),
        ):
            yield self._figure.text(
                x, height, text, ha=side, va="center", size=11, color=colour, parse_math=False
            )


def _ahead(track: Track, frame: int, degrees: float, distance: float) -> tuple[float, float]:
    angle = math.radians(track.facing[frame] / 10 + degrees)
    return track.x[frame] + distance * math.cos(angle), track.y[frame] + distance * math.sin(angle)
