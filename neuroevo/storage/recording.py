"""A match as frames and events, which can be drawn without the rules. There is one frame after each tick."""

import gzip
import os
import re
from pathlib import Path
from typing import Annotated, Literal, NamedTuple, Self, get_args

from pydantic import Field, model_validator

from arena import (
    MAX_AGENTS,
    MAX_MODULES,
    MAX_NEURONS,
    MAX_RAYS,
    MAX_RULES,
    InputError,
    Outcome,
    Settings,
    format_up_to,
)
from neuroevo.storage import migrations
from neuroevo.storage.documents import Document
from neuroevo.storage.outputs import write_bytes
from neuroevo.storage.text import GZIP_MARK, MAX_NETWORK_BYTES

# ruff: noqa: RUF012 (pydantic copies a default)


FORMAT = 3
MAX_BYTES = 200_000_000
MOST = 10**9
WIDEST_CIRCLE = 10_000  # the dashes of a far wider circle would take hours to draw
OPTIONAL_COLUMNS = "magazine", "reloading", "down", "sees_beyond"
SEEN_BITS = 29  # of `Track.sees`. A page could not hold 64 in one number
PURPOSE_COLUMNS = "purpose", "about"

Whole = Annotated[int, Field(ge=-MOST, le=MOST)]
Index = Annotated[int, Field(ge=0, le=MOST)]
Real = Annotated[float, Field(ge=-MOST, le=MOST)]
Text = Annotated[str, Field(max_length=300)]
LongText = Annotated[str, Field(max_length=1000)]
Column = Annotated[list[Whole], Field(fail_fast=True)]
"""One number for each frame."""

Ring = Annotated[list[tuple[Real, Real]], Field(min_length=3, fail_fast=True)]
"""An outline, with its area on the right-hand side."""

OrderName = Literal["free", "follow", "hold", "go", "hunt", "attack", "defend"]
CallName = Literal["enemy", "hurt", "carrier"]
ORDERS: tuple[OrderName, ...] = get_args(OrderName)
Occurrence = Literal["shot", "blast", "damage", "death", "revive"]
FlagChange = Literal["taken", "dropped", "returned", "captured"]


class Item(Settings):
    kind: Text
    gives: Literal["health", "armour", "weapon", "ammo"]
    x: Real
    y: Real


class Scenery(Settings):
    name: Text
    open: Annotated[list[Ring], Field(min_length=1)]  # all that is not wall
    pits: list[Ring]
    items: list[Item]


class Track(Settings):
    alive: Column
    x: Column
    y: Column
    z: Column
    facing: Column  # tenths of a degree, from x toward y
    health: Column
    armour: Column
    weapon: Column  # a position in `Recording.weapons`
    ammo: Column
    # Only in a game that has magazines: the rounds in that weapon's, or -1 if it has none.
    magazine: Column = []
    reloading: Column = []
    doing: Column  # a position in `Actor.doings`
    intensity: Column  # hundredths
    sees: Column  # a bit for each agent
    sees_beyond: Annotated[list[Annotated[int, Field(ge=0, lt=2**40)]], Field(fail_fast=True)] = []
    down: Column = []  # in co-op: it is not alive, and can be revived


class Ray(Settings):
    angle: Real  # degrees to the right of straight ahead
    reach: Column


class Slice(Settings):
    of: Literal["enemy", "mate"]
    start: Real  # degrees, as for a ray
    end: Real
    nearness: Column  # hundredths


class Neuron(NamedTuple):
    kind: Literal["input", "hidden", "output"]
    name: Text
    x: Real  # from 0 to 1
    y: Real


class Thoughts(Settings):
    """A network, and its activity at each decision that it made."""

    neurons: Annotated[list[Neuron], Field(max_length=MAX_NEURONS)]
    links: list[tuple[Index, Index, Real]]  # source, target, weight
    frames: Column
    activity: list[Column]  # for each of those frames, each neuron's hundredths
    # With several modules: the neurons that are each one's outputs, and the one that acted at each frame.
    modules: Annotated[list[list[Index]], Field(max_length=MAX_MODULES)] = []
    acting: Column = []


class RuleTrack(Settings):
    name: Text
    depth: Index  # how many groups it is in
    when: LongText
    score: LongText
    do: LongText  # empty for a group
    meaning: LongText  # of that action
    obstacle: Text  # why that may be unable to act
    channel: Text
    by_score: bool  # a group that tries its rules so
    outcomes: Column  # `Outcome`s
    scores: Column  # hundredths; none without a `score`


class FactTrack(Settings):
    name: Text
    meaning: LongText
    values: Column  # hundredths


class Commands(Settings):
    heading: Column  # degrees, from x toward y
    pace: Column  # hundredths of the run speed
    goal_x: Column  # where its route leads, or -1
    goal_y: Column
    target: Column  # an agent, or -1
    fire: Column
    melee: Column
    jump: Column
    reload: Column
    purpose: Column = []  # of the move: a position in `Reasoning.purposes`
    about: Column = []  # the item or agent that this names, or -1


class Reasoning(Settings):
    """A bot's rules as its file lists them, and how each fared. A column has a number for each decision."""

    frames: Column
    rules: Annotated[list[RuleTrack], Field(max_length=MAX_RULES)]
    terms: Annotated[list[tuple[LongText, LongText]], Field(max_length=MAX_RULES)]
    facts: Annotated[list[FactTrack], Field(max_length=MAX_RULES)]
    commands: Commands
    purposes: list[Text] = []  # with a place for an {item} or an {agent}, and the {bearing} to that

    def fits(self, cast: int, items: int) -> bool:
        columns = [column for name, column in self.commands if self.purposes or name not in PURPOSE_COLUMNS]
        columns += [fact.values for fact in self.facts]
        columns += [column for rule in self.rules for column in (rule.outcomes, rule.scores or rule.outcomes)]
        known = all(0 <= outcome < len(Outcome) for rule in self.rules for outcome in set(rule.outcomes))
        aimed = all(-1 <= target < cast for target in set(self.commands.target))
        for purpose, about in set(zip(self.commands.purpose, self.commands.about, strict=False)):
            if not 0 <= purpose < len(self.purposes):
                return False
            counts = {"{item}": items, "{agent}": cast, "{bearing}": cast}
            known &= all(
                0 <= about < count for name, count in counts.items() if name in self.purposes[purpose]
            )
        return known and aimed and all(len(column) == len(self.frames) for column in columns)


class Actor(Settings):
    bot: Text
    unit: Text = ""
    of_horde: bool = False  # only its body is recorded
    radius: Annotated[float, Field(gt=0, le=1000)] | None = None  # if it is not the recording's
    team: Literal[0, 1]
    field_of_view: Real  # degrees
    full_health: Annotated[float, Field(gt=0, le=MOST)]
    doings: list[Text]
    track: Track
    rays: Annotated[list[Ray], Field(max_length=MAX_RAYS)] = []
    slices: Annotated[list[Slice], Field(max_length=MAX_RAYS)] = []
    network: Thoughts | None = None
    reasoning: Reasoning | None = None


class Event(NamedTuple):
    frame: Index
    what: Occurrence
    actor: Index
    victim: Index | None
    x: Whole
    y: Whole
    amount: Whole  # a blast's radius, or the damage


class Flight(NamedTuple):
    """A projectile in one frame."""

    frame: Index
    weapon: Index
    x: Whole
    y: Whole
    dx: Whole  # its way in one tick
    dy: Whole


class Line(NamedTuple):
    frame: Index
    speaker: Index
    text: Text


class Mark(NamedTuple):
    """A place or a zone of the mode's."""

    label: Text
    x: Real
    y: Real
    radius: Annotated[float, Field(ge=0, le=WIDEST_CIRCLE)]  # 0 for a place
    owner: Literal[-1, 0, 1]  # a team, or nobody
    beacon: bool  # it is the one to make for


class FlagTrack(Settings):
    x: Column
    y: Column
    carrier: Column  # an agent, or -1
    base_x: Column  # the teams change ends at half time
    base_y: Column


class FlagEvent(NamedTuple):
    frame: Index
    what: FlagChange
    owner: Literal[0, 1]  # the team whose flag it is
    actor: Index | None  # none for a flag that went home by itself


class Message(NamedTuple):
    """An order or a call-out. Its words are among the lines."""

    frame: Index
    kind: OrderName | CallName
    speaker: Index
    about: Index | None  # an enemy
    x: Whole  # where that enemy is, or where to go; for the others, where the speaker is
    y: Whole


class OrderTrack(Settings):
    """The order that the companion is under, and the circle in which that wants it."""

    kind: Column  # a position in `ORDERS`. Where it is free, the other columns are 0
    x: Column
    y: Column
    within: Column
    obeying: Column


class Recording(Settings):
    format: Annotated[int, format_up_to(FORMAT)]
    version: Text = ""  # of the neuroevo that made it
    note: LongText = ""  # shown above the match
    title: Text = ""  # of the mode
    aim: LongText = ""
    rules_version: Index
    seed: Annotated[int, Field(ge=0)]
    tick_rate: Annotated[int, Field(ge=1, le=1000)]
    ticks_per_decision: Annotated[int, Field(ge=1, le=1000)]
    radius: Annotated[float, Field(gt=0, le=1000)]
    weapons: list[Text]
    map: Scenery
    score: tuple[Annotated[Column, Field(min_length=1)], Column]
    agents: Annotated[list[Actor], Field(min_length=2, max_length=MAX_AGENTS)]
    events: Annotated[list[Event], Field(fail_fast=True)]
    flights: Annotated[list[Flight], Field(fail_fast=True)]
    absences: list[list[tuple[Index, Index]]]  # for each item: the frames at which it went, and was back
    marks: Annotated[list[tuple[Index, list[Mark]]], Field(fail_fast=True)] = []  # from each frame on
    progress: Annotated[list[tuple[Index, Text]], Field(fail_fast=True)] = []  # likewise
    kill_steals: list[Index] | None = None  # the frame of each
    flags: list[FlagTrack] = []  # each team's
    flag_events: Annotated[list[FlagEvent], Field(fail_fast=True)] = []
    half_time: Index | None = None  # the last frame of the first half
    messages: Annotated[list[Message], Field(fail_fast=True)] = []
    orders: OrderTrack | None = None
    lines: list[Line]
    metrics: dict[Text, float | None]

    @property
    def frames(self) -> int:
        return len(self.score[0])

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        columns, cast = [self.score[1]], len(self.agents)
        positions = [([flight.weapon for flight in self.flights], len(self.weapons))]
        positions += [([event.actor, event.victim or 0], cast) for event in self.events]
        timed = self.events, self.flights, self.flag_events, self.messages, self.marks, self.progress
        positions += [([each[0] for each in listed], self.frames) for listed in timed]
        positions += [([event.actor or 0], cast) for event in self.flag_events]
        positions += [([message.speaker, message.about or 0], cast) for message in self.messages]
        positions += [([carrier + 1 for carrier in set(flag.carrier)], cast + 1) for flag in self.flags]
        columns += [column for flag in self.flags for _, column in flag]
        if self.orders:
            columns += [column for _, column in self.orders]
            positions += [(self.orders.kind, len(ORDERS)), (self.orders.within, WIDEST_CIRCLE)]
        positions.append(([line.speaker for line in self.lines], cast))
        fits = len(self.absences) == len(self.map.items)
        fits &= len(self.flags) == (2 if self.flags or self.flag_events else 0)
        fits &= (self.half_time or 0) < self.frames
        for agent in self.agents:
            columns += [column for name, column in agent.track if column or name not in OPTIONAL_COLUMNS]
            columns += [ray.reach for ray in agent.rays] + [each.nearness for each in agent.slices]
            positions += [(agent.track.weapon, len(self.weapons)), (agent.track.doing, len(agent.doings))]
            fits &= not agent.reasoning or agent.reasoning.fits(cast, len(self.map.items))
            if network := agent.network:
                positions.append(([end for link in network.links for end in link[:2]], len(network.neurons)))
                fits &= [len(row) for row in network.activity] == [len(network.neurons)] * len(network.frames)
                positions += [(outputs, len(network.neurons)) for outputs in network.modules]
                positions.append((network.acting, len(network.modules)))
                fits &= len(network.acting) == (len(network.frames) if network.modules else 0)
        fits &= all(len(column) == self.frames for column in columns)
        if not (fits and all(0 <= min(each) <= max(each) < count for each, count in positions if each)):
            raise ValueError("its parts do not fit together, so it is damaged. Record the match again")
        return self


def read_recording(path: Path) -> Recording:
    document = Document.from_json(path, MAX_BYTES)
    if not document.data.keys() & {"agents", "tick_rate"}:
        raise InputError(f"{path}: is not a recording. `neuroevo match --record FILE` makes one.")
    return migrations.recording(document).validate(Recording)


def write_recording(path: Path, recording: Recording) -> None:
    data = recording.model_dump_json().encode()
    write_bytes(path, gzip.compress(data, 6, mtime=0) if path.suffix.lower() == ".gz" else data)


def is_recording(path: Path) -> bool:
    """A recording can have any name, so its contents tell. A network is JSON too, and is a bot."""
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):  # noqa: PTH113 (it takes any typed name)
        return False
    with path.open("rb") as file:
        start = file.read(MAX_NETWORK_BYTES).replace(b"\0", b"")
    is_json = re.match(rb"[^\w#\[]*\{", start) is not None
    return start.startswith(GZIP_MARK) or (is_json and b'"network_type"' not in start)
