"""Drawing one frame of a recording with matplotlib."""

import math
import textwrap
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import LineCollection, PatchCollection
from matplotlib.colors import to_rgba
from matplotlib.legend_handler import HandlerBase
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Patch, PathPatch, Wedge
from matplotlib.path import Path as Outline
from matplotlib.patheffects import withStroke
from matplotlib.text import Annotation
from matplotlib.transforms import Affine2D
from PIL import Image

from arena import COMPANION, NOBODY, PLAYER, Spot
from neuroevo.reports import colours
from neuroevo.reports.replay.scenery import draw_item, legend_entries, map_figure, symbols
from neuroevo.reports.style import drawing
from neuroevo.storage.recording import ORDERS, Event, Flight, Mark, Recording, Track

PING_SECONDS = 3.0
TEAM_COLOURS = colours.BLUE, colours.VERMILION
OWNER_COLOURS = {NOBODY: colours.ORANGE, **dict(enumerate(TEAM_COLOURS))}
OWNER_WORDS = {NOBODY: "", 0: ": ours", 1: ": theirs"}  # so that colour is not all that tells
_POLE = [(0, 0), (0, 2)]  # its foot is the marker's centre
_CLOTHS = [(1.5, 1.5), (0, 1)], [(1.5, 2), (1, 1.5), (1.5, 1), (0, 1)]
_CENTRED, _ASIDE = (-0.7, -1), (1.1, -1)  # for the key, and clear of a carrier's name

TRAIL_SECONDS, LINE_SECONDS = 2.0, 3.0
SLICE_RADIUS = 400  # how far a slice is filled when its sensor reads 1
BODY_SCALE = 1.4  # true to size, a body would be a few pixels
MOST_NAMED = 4  # agents of one unit of a horde, such as its bosses. The names of more would hide the match
CAPTION_SHARE = 0.44  # of the width: a longer one would run into the score
NOTE_LETTERS, NOTE_LINE = 13, 0.16  # of a note: letters to an inch, and inches to a line
SLICE_COLOURS = {"enemy": colours.VERMILION, "mate": colours.SKY}
SLICE_LINES = {"enemy": "solid", "mate": (0, (3, 2))}
ROLE_COLOURS = {"companion": colours.BLUE, "player": colours.SKY, "opponent": colours.VERMILION}
DIAMOND = Outline([(1.25, 0), (0, 1.15), (-1.15, 0), (0, -1.15), (1.25, 0)], closed=True)


def draw_marks(axes: Axes, marks: Iterable[Mark]) -> list[Artist]:
    """As in the pages' stage.js."""
    drawn: list[Artist] = []
    for label, x, y, radius, owner, beacon in marks:
        if radius:
            drawn.append(_zone(axes, x, y, radius, OWNER_COLOURS[owner], "solid"))
            drawn.append(_label(axes, label + OWNER_WORDS[owner], x, y + radius))
        elif owner == NOBODY:
            face = colours.YELLOW if beacon else colours.FLOOR
            drawn.append(axes.add_line(symbols([(x, y)], "s", 10, face, colours.INK)))
            drawn.append(_label(axes, label, x, y, below=0 if len(label) <= 2 else 10))
        else:
            marker, size = ("D", 17.6) if owner else ("o", 22)
            base = symbols([(x, y)], marker, size, to_rgba(TEAM_COLOURS[owner], 0.2), TEAM_COLOURS[owner])
            drawn += axes.add_line(base), _label(axes, label, x, y, below=16)
    return drawn


def _zone(axes: Axes, x: float, y: float, radius: float, colour: str, line: str) -> Artist:
    circle = Circle((x, y), radius, facecolor=to_rgba(colour, 0.14), edgecolor=colour, linestyle=line)
    return axes.add_patch(circle)


def _label(axes: Axes, text: str, x: float, y: float, below: float = 0) -> Artist:
    """`below` is in points."""
    return axes.annotate(
        text,
        (x, y),
        (0, -below),
        textcoords="offset points",
        size=7,
        ha="center",
        va="center",
        color=colours.INK,
        clip_on=True,
        path_effects=[withStroke(linewidth=2, foreground="white")],
    )


def _flag(team: int, spots: Sequence[Spot], size: float, shift: Spot, label: str = "") -> Line2D:
    shape = Outline(np.add([*_POLE, *_CLOTHS[team]], shift))
    scale = np.abs(shape.vertices).max()  # a marker is scaled to fit its size
    return symbols(spots, shape, size * scale, TEAM_COLOURS[team], colours.INK, label=label)


def _ping(spots: Sequence[Spot], size: float, opacity: float) -> Line2D:
    return symbols(spots, "o", size, "none", to_rgba(colours.PURPLE, opacity), mew=2, label="call-out")


class Painter:
    """Draws the map once, and each frame's moving parts over a copy of it."""

    @drawing()
    def __init__(self, recording: Recording, width: float, stride: int) -> None:
        """`stride` is the number of frames from one picture to the next."""
        self._stride = stride
        self._copies = Counter(agent.unit for agent in recording.agents)
        self.load(recording)
        note = textwrap.wrap(f"{recording.note} {recording.aim}".strip(), int(NOTE_LETTERS * width))
        self._note_inches = NOTE_LINE * len(note)
        self._figure, self._axes = map_figure(recording.map, width, top=0.4 + self._note_inches, bottom=0.55)
        top = 1 - 0.06 / self._figure.get_figheight()
        self._figure.text(0.01, top, "\n".join(note), va="top", size=9, color=colours.INK)
        self._canvas = FigureCanvasAgg(self._figure)
        self._add_key()
        self._canvas.draw()
        self._background = self._canvas.copy_from_bbox(self._figure.bbox)
        self._items = [draw_item(self._axes, item) for item in recording.map.items]

    def load(self, recording: Recording, first_tick: int = 0) -> None:
        """Of the same map. It may be a later part of a match."""
        self._recording, self._first_tick = recording, first_tick
        self._calls = [each for each in recording.messages if each.kind not in ORDERS]
        self._events: dict[int, list[Event]] = defaultdict(list)
        self._flights: dict[int, list[Flight]] = defaultdict(list)
        for event in recording.events:
            self._events[event.frame].append(event)
        for flight in recording.flights:
            self._flights[flight.frame].append(flight)

    @drawing()
    def picture(self, frame: int) -> Image.Image:
        """Past its end, a recording shows its last frame."""
        frame = min(frame, self._recording.frames - 1)
        self._canvas.restore_region(self._background)
        for item, absences in zip(self._items, self._recording.absences, strict=True):
            if not any(went <= frame < back for went, back in absences):
                self._axes.draw_artist(item)
        layers = self._places, self._sensors, self._action, self._agents, self._signals, self._story
        for layer in *layers, self._captions:
            for artist in layer(frame):
                self._axes.draw_artist(artist)
                artist.remove()
        return Image.fromarray(np.asarray(self._canvas.buffer_rgba())).convert("RGB")

    def _add_key(self) -> None:
        """Two lines under the map: who is who and what they play for, and then all else."""
        roles = dict.fromkeys(map(self._role, range(len(self._recording.agents))))
        bodies = [Patch(label=role) for role in roles]
        aims: list[Artist] = []
        if self._recording.flags:
            aims += _flag(0, [], 11, _CENTRED, "our flag"), _flag(1, [], 11, _CENTRED, "their flag")
        if self._recording.orders:
            aims.append(Line2D([], [], color=colours.GREEN, linestyle="--", label="order"))
        if self._calls:
            aims.append(_ping([], 9, 1))
        others = [
            Line2D([], [], color=colours.BLUE, alpha=0.5, linewidth=1, label="wall rays"),
            Patch(**_lit_slice("enemy"), label="enemy slices"),
            Patch(**_lit_slice("mate"), label="teammate slices"),
            *legend_entries(),
        ]
        for handles, inches in ([*bodies, *aims], 0.4), (others, 0.16):
            self._figure.legend(
                handles=handles,
                handler_map=dict.fromkeys(bodies, _BodyInKey()),
                loc="center",
                bbox_to_anchor=(0.5, inches / self._figure.get_figheight()),
                ncols=len(handles),
                frameon=False,
                fontsize=8,
                columnspacing=0.3 if len(handles) > len(others) else 1.1,  # or it would not fit a GIF
                handletextpad=0.4,
                handlelength=1.4 if handles is others else 2.2,
            )

    def _role(self, agent: int) -> str:
        if self._recording.agents[agent].team:
            return "opponent"
        return "player" if agent == PLAYER else "companion"

    def _places(self, frame: int) -> Iterator[Artist]:
        marks, orders = self._recording.marks, self._recording.orders
        if changes := bisect_right(marks, frame, key=lambda change: change[0]):
            yield from draw_marks(self._axes, marks[changes - 1][1])
        if orders and orders.kind[frame]:
            x, y, within = orders.x[frame], orders.y[frame], orders.within[frame]
            yield _zone(self._axes, x, y, within, colours.GREEN, "--")
            yield _label(self._axes, ORDERS[orders.kind[frame]], x, y + within)

    def _sensors(self, frame: int) -> Iterator[Artist]:
        agent = self._recording.agents[COMPANION]
        track = agent.track
        if not track.alive[frame]:
            return
        at, heading = (track.x[frame], track.y[frame]), track.facing[frame] / 10
        rays = [[at, _ahead(track, frame, ray.angle, ray.reach[frame])] for ray in agent.rays]
        yield self._axes.add_collection(LineCollection(rays, colors=colours.BLUE, alpha=0.35, linewidths=0.7))
        wedges, unlit = [], {"facecolor": "none", "edgecolor": to_rgba(colours.GREY, 0.25), "linewidth": 0.6}
        for each in agent.slices:
            nearness = each.nearness[frame] / 100
            shape = at, SLICE_RADIUS * (nearness or 1), heading + each.start, heading + each.end
            wedges.append(Wedge(*shape, **_lit_slice(each.of) if nearness else unlit))
        if wedges:
            yield self._axes.add_collection(PatchCollection(wedges, match_original=True))

    def _action(self, frame: int) -> Iterator[Artist]:
        """Trails, the shots since the last picture, and where agents lately died."""
        agents, axes = self._recording.agents, self._axes
        recent = range(max(frame - round(TRAIL_SECONDS * self._recording.tick_rate), 0), frame + 1)
        for index, agent in enumerate(agents):
            if agent.of_horde:
                continue
            track = agent.track
            trail = [(track.x[at], track.y[at]) if track.alive[at] else (np.nan, np.nan) for at in recent]
            colour = ROLE_COLOURS[self._role(index)]
            yield from axes.plot(*np.array(trail).T, color=colour, alpha=0.4, linewidth=1.5)
        for event in (event for at in recent for event in self._events[at]):
            actor, age, spot = agents[event.actor].track, frame - event.frame, (event.x, event.y)
            if event.what == "death":
                yield axes.add_line(symbols([spot], "x", 8, "none", colours.INK, mew=2))
            elif event.what == "shot" and age < self._stride:
                line = [actor.x[event.frame], event.x], [actor.y[event.frame], event.y]
                yield from axes.plot(*line, color=colours.ORANGE, linewidth=1)
            elif event.what == "blast" and age < 2 * self._stride:
                yield axes.add_patch(Circle(spot, event.amount, color=colours.ORANGE, alpha=0.35))
        for flight in self._flights[frame]:
            yield from axes.plot(flight.x, flight.y, "o", color=colours.ORANGE, markersize=3.5)

    def _signals(self, frame: int) -> Iterator[Artist]:
        """The flags, and each speaker's latest call-out."""
        for team, flag in enumerate(self._recording.flags):
            spots = [(flag.x[frame], flag.y[frame])]
            if carried := flag.carrier[frame] != NOBODY:
                yield self._axes.add_line(symbols(spots, "o", 17, "none", TEAM_COLOURS[team]))
            yield self._axes.add_line(_flag(team, spots, 16, _ASIDE if carried else (0, 0)))
        for call in {each.speaker: each for each in self._calls if each.frame <= frame}.values():
            if (age := (frame - call.frame) / self._recording.tick_rate / PING_SECONDS) < 1:
                yield self._axes.add_line(_ping([(call.x, call.y)], size=20 + 14 * age, opacity=1 - age))

    def _story(self, frame: int) -> Iterator[Artist]:
        """What was lately said."""
        recording, axes = self._recording, self._axes
        lately = range(frame - round(LINE_SECONDS * recording.tick_rate) + 1, frame + 1)
        latest = {speaker: text for said_at, speaker, text in recording.lines if said_at in lately}
        bubbles: list[Annotation] = []
        for speaker, text in latest.items():
            track = recording.agents[speaker].track
            if not track.alive[frame]:
                continue
            bubble = axes.annotate(
                text,
                (track.x[frame], track.y[frame]),
                (0, 24),
                textcoords="offset points",
                ha="center",
                size=7,
                bbox={"boxstyle": "round", "facecolor": "white"},
            )
            taken = [each.get_window_extent().padded(3) for each in bubbles]
            for _ in taken:  # an order and its answer come together
                if bubble.get_window_extent().count_overlaps(taken):
                    bubble.xyann = 0, bubble.xyann[1] + 15
            bubbles.append(bubble)
        yield from bubbles

    def _agents(self, frame: int) -> Iterator[Artist]:
        """One of a numerous unit has no name, and a health bar only once it is hurt."""
        axes = self._axes
        for index, agent in enumerate(self._recording.agents):
            track = agent.track
            if not (track.alive[frame] or (track.down and track.down[frame])):
                continue
            x, y, size = track.x[frame], track.y[frame], agent.radius or self._recording.radius
            radius = size * BODY_SCALE * (1 + track.z[frame] / 120)
            yield from map(axes.add_artist, _body(self._role(index), x, y, radius, track.facing[frame] / 10))
            named = not agent.of_horde or self._copies[agent.unit] <= MOST_NAMED
            health, half = track.health[frame] / agent.full_health, 50 * size / self._recording.radius
            if named or health < 1:
                bar = [x - half, x - half + 2 * half * health], [y + radius + 25] * 2
                yield from axes.plot(*bar, color=colours.GREEN, linewidth=2.2, solid_capstyle="butt")
            if named:
                yield _label(axes, (agent.unit or agent.bot)[:24], x, y - radius - 25, below=-3)

    def _captions(self, frame: int) -> Iterator[Artist]:
        recording = self._recording
        companion = recording.agents[COMPANION]
        track = companion.track
        reloading = track.reloading and track.reloading[frame]
        weapon = "reloading" if reloading else recording.weapons[track.weapon[frame]]
        doing = f"{companion.doings[track.doing[frame]]}, {weapon}"
        half = next((f"{text}, " for at, text in reversed(recording.progress) if at <= frame and text), "")
        fallen = "down" if track.down and track.down[frame] else "dead"
        if recording.half_time is not None:
            half = "2nd half, " if frame > recording.half_time else "1st half, "
        seconds = (self._first_tick + frame + 1) / recording.tick_rate
        height = 1 - (0.2 + self._note_inches) / self._figure.get_figheight()
        for x, side, text, colour in (
            (0.01, "left", f"{companion.bot[:20]}: {doing if track.alive[frame] else fallen}", colours.BLUE),
            (0.5, "center", " : ".join(str(points[frame]) for points in recording.score), colours.INK),
            (0.99, "right", f"{half}{seconds:.1f} s", colours.INK),
        ):
            caption = self._figure.text(x, height, text, ha=side, va="center", size=11, color=colour)
            room = CAPTION_SHARE * self._figure.bbox.width / caption.get_window_extent().width
            caption.set_fontsize(11 * min(room, 1))
            yield caption


class _BodyInKey(HandlerBase):
    """Draws the role that a handle's label names, just as the map has it."""

    def legend_artist(self, legend: Any, orig_handle: Any, fontsize: float, handlebox: Any) -> Artist:
        parts = _body(orig_handle.get_label(), 0.9 * fontsize, handlebox.height / 2, 0.62 * fontsize, 0)
        for part in parts:
            part.set_transform(handlebox.get_transform())
            handlebox.add_artist(part)
        return parts[0]


def _body(role: str, x: float, y: float, radius: float, degrees: float) -> list[PathPatch]:
    """Shape says what colour says, as in the pages' shapes.js: a diamond, a disc, or a disc with a dot."""
    place = Affine2D().scale(radius).rotate_deg(degrees).translate(x, y)
    shape = DIAMOND if role == "opponent" else Outline.unit_circle()
    parts = [(Outline([(0, 0), (1.9, 0)]), "none", 1.6), (shape, ROLE_COLOURS[role], 0.8)]
    if role == "companion":
        parts.append((Outline.circle(radius=0.42), "white", 0))
    return [
        PathPatch(place.transform_path(outline), facecolor=face, edgecolor=colours.INK, linewidth=width)
        for outline, face, width in parts
    ]


def _lit_slice(of: str) -> dict[str, Any]:
    face, line = to_rgba(SLICE_COLOURS[of], 0.45), SLICE_LINES[of]
    return {"facecolor": face, "edgecolor": to_rgba(colours.INK, 0.7), "linestyle": line, "linewidth": 0.8}


def _ahead(track: Track, frame: int, degrees: float, distance: float) -> tuple[float, float]:
    angle = math.radians(track.facing[frame] / 10 + degrees)
    return track.x[frame] + distance * math.cos(angle), track.y[frame] + distance * math.sin(angle)
