"""Drawing a recording, as one picture or as an animation."""

import math
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import LineCollection, PatchCollection
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Patch, Wedge
from PIL import Image

from arena.brains.sensors import AGENT_SCALE, WALL_SCALE
from arena.maps.map import Map
from arena.replay import colours
from arena.replay.recording import AgentFrame, Frame, Recording
from arena.replay.scenery import draw_item, legend_entries, map_figure
from arena.state.tally import COMPANION
from arena.state.world import Happening

FRAMES_PER_SECOND = 10
TRAIL_SECONDS = 2.0
SLICE_RADIUS = 0.4 * AGENT_SCALE  # how far a slice is filled when its sensor reads 1
BODY_SCALE = 1.4  # true to size, a body would be a few pixels


def save_png(recording: Recording, level_map: Map, path: Path) -> None:
    """The moment at which the companion has the most going on around it."""
    slices = [
        place for place, name in enumerate(recording.sensors.names) if "_left_" in name or "_right_" in name
    ]

    def interest(index: int) -> float:
        frame = recording.frames[index]
        companion = frame.agents[COMPANION]
        around = sum(frame.inputs[place] > 0 for place in slices) + min(len(frame.events), 4) / 5
        return companion.alive * (10 * companion.sees_enemy + around)

    _Stage(recording, level_map, width=10).picture(max(range(len(recording.frames)), key=interest)).save(
        path, "PNG"
    )


def save_gif(recording: Recording, level_map: Map, path: Path, on_frame: Callable[[int], None]) -> None:
    """`on_frame` is called after each frame, with how many there are in all."""
    stage = _Stage(recording, level_map, width=7.6)
    moments = range(0, len(recording.frames), stage.stride)
    # One palette for all frames lets the file store only what changes.
    samples = [np.asarray(stage.picture(index)) for index in moments[:: math.ceil(len(moments) / 8)]]
    palette = Image.fromarray(np.vstack(samples)).quantize(127, Image.Quantize.MAXCOVERAGE, kmeans=2)

    def pictures() -> Iterator[Image.Image]:
        for index in moments:
            yield stage.picture(index).quantize(palette=palette, dither=Image.Dither.NONE)
            on_frame(len(moments))

    rest = pictures()
    milliseconds = 1000 * stage.stride / recording.tick_rate
    next(rest).save(path, "GIF", save_all=True, append_images=rest, duration=milliseconds, loop=0)


class _Stage:
    """Draws the map once, and each frame's moving parts over a copy of it."""

    def __init__(self, recording: Recording, level_map: Map, width: float) -> None:
        self._recording = recording
        self.stride = max(round(recording.tick_rate / FRAMES_PER_SECOND), 1)
        self._figure, self._axes = map_figure(level_map, width, top=0.4, bottom=0.35)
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
        self._items = [draw_item(self._axes, site) for site in level_map.items]

    def picture(self, index: int) -> Image.Image:
        frame = self._recording.frames[index]
        self._canvas.restore_region(self._background)
        for item, present in zip(self._items, frame.items, strict=True):
            if present:
                self._axes.draw_artist(item)
        for artist in (
            *self._sensors(frame),
            *self._action(index),
            *self._agents(frame),
            *self._captions(frame),
        ):
            self._axes.draw_artist(artist)
            artist.remove()
        return Image.fromarray(np.asarray(self._canvas.buffer_rgba())).convert("RGB")

    def _colour(self, agent: int) -> str:
        if agent >= self._recording.team_size:
            return colours.VERMILION
        return colours.BLUE if agent == COMPANION else colours.SKY

    def _sensors(self, frame: Frame) -> Iterator[Artist]:
        agent, sensors = frame.agents[COMPANION], self._recording.sensors
        if not agent.alive:
            return
        inputs = dict(zip(sensors.names, frame.inputs, strict=True))
        heading = math.degrees(math.atan2(agent.face_y, agent.face_x))
        if "walls" in sensors.groups:
            lengths = [-WALL_SCALE * math.log(inputs[name]) for name in sensors.names_in("walls")]
            rays = [
                [(agent.x, agent.y), _ahead(agent, math.radians(heading + angle), length)]
                for angle, length in zip(sensors.ray_angles, lengths, strict=True)
            ]
            yield self._axes.add_collection(
                LineCollection(rays, colors=colours.BLUE, alpha=0.35, linewidths=0.7)
            )
        spans = list(pairwise(sensors.slice_edges))
        spans = [(-outer, -inner) for inner, outer in spans] + spans
        wedges = []
        for group, colour in ("mate_slices", colours.SKY), ("enemy_slices", colours.VERMILION):
            for name, (start, end) in zip(sensors.names_in(group), spans, strict=True):
                if name in inputs:
                    shape = (
                        (agent.x, agent.y),
                        SLICE_RADIUS * (inputs[name] or 1),
                        heading + start,
                        heading + end,
                    )
                    style = (
                        (to_rgba(colour, 0.45), colour)
                        if inputs[name]
                        else ("none", to_rgba(colours.GREY, 0.25))
                    )
                    wedges.append(Wedge(*shape, facecolor=style[0], edgecolor=style[1], linewidth=0.6))
        yield self._axes.add_collection(PatchCollection(wedges, match_original=True))

    def _action(self, index: int) -> Iterator[Artist]:
        """Trails, the shots since the last picture, and where agents lately died."""
        frames, axes = self._recording.frames, self._axes
        recent = frames[max(index - round(TRAIL_SECONDS * self._recording.tick_rate), 0) : index + 1]
        for agent in range(len(self._recording.names)):
            trail = [
                (at.x, at.y) if (at := frame.agents[agent]).alive else (np.nan, np.nan) for frame in recent
            ]
            yield from axes.plot(*np.array(trail).T, color=self._colour(agent), alpha=0.4, linewidth=1.5)
        for age, frame in enumerate(reversed(recent)):
            for event in frame.events:
                actor = frame.agents[event.actor]
                if event.what == Happening.DEATH:
                    yield from axes.plot(
                        event.x, event.y, "x", color=colours.INK, markersize=8, markeredgewidth=2
                    )
                elif event.what == Happening.SHOT and age < self.stride:
                    yield from axes.plot(
                        [actor.x, event.x], [actor.y, event.y], color=colours.ORANGE, linewidth=1
                    )
                elif event.what == Happening.BLAST and age < 2 * self.stride:
                    yield axes.add_patch(
                        Circle((event.x, event.y), event.amount, color=colours.ORANGE, alpha=0.35)
                    )
        for _, x, y in frames[index].projectiles:
            yield from axes.plot(x, y, "o", color=colours.ORANGE, markersize=3.5)

    def _agents(self, frame: Frame) -> Iterator[Artist]:
        axes = self._axes
        for index, agent in enumerate(frame.agents):
            if not agent.alive:
                continue
            colour, radius = self._colour(index), self._recording.radius * BODY_SCALE * (1 + agent.z / 120)
            nose = _ahead(agent, math.atan2(agent.face_y, agent.face_x), 1.9 * radius)
            yield from axes.plot([agent.x, nose[0]], [agent.y, nose[1]], color=colours.INK, linewidth=1.6)
            yield axes.add_patch(
                Circle((agent.x, agent.y), radius, facecolor=colour, edgecolor=colours.INK, linewidth=0.8)
            )
            bar = [agent.x - 50, agent.x - 50 + agent.health], [agent.y + radius + 25] * 2
            yield from axes.plot(*bar, color=colours.GREEN, linewidth=2.2, solid_capstyle="butt")
            yield axes.text(
                agent.x,
                agent.y - radius - 25,
                self._recording.names[index][:24],
                size=7,
                ha="center",
                color=colours.INK,
                parse_math=False,
                clip_on=True,
            )

    def _captions(self, frame: Frame) -> Iterator[Artist]:
        companion = frame.agents[COMPANION]
        doing = f"{companion.rule}, {companion.weapon}" if companion.alive else "dead"
        height = 1 - 0.2 / self._figure.get_figheight()
        for x, side, text, colour in (
            (0.01, "left", f"{self._recording.names[COMPANION][:20]}: {doing}", colours.BLUE),
            (0.5, "center", f"{frame.score[0]} : {frame.score[1]}", colours.INK),
            (0.99, "right", f"{frame.time:.1f} s", colours.INK),
        ):
            yield self._figure.text(
                x, height, text, ha=side, va="center", size=11, color=colour, parse_math=False
            )


def _ahead(agent: AgentFrame, angle: float, distance: float) -> tuple[float, float]:
    return agent.x + distance * math.cos(angle), agent.y + distance * math.sin(angle)
