"""Making a recording of a match as it is played, with why each bot did what it did."""

import logging
from collections.abc import Callable
from itertools import pairwise
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from arena import (
    FACT_NAMES,
    METRICS,
    OBSTACLES,
    PURPOSES,
    RULES_VERSION,
    WALL_SCALE,
    Bot,
    InputError,
    Map,
    Match,
    Network,
    Rule,
    Sensors,
    Setup,
    action_rows,
    fact_rows,
    field_of_view,
    outline,
    usual_metrics,
)
from neuroevo import __version__
from neuroevo.arguments import Argument
from neuroevo.reports.replay.moments import Moments, scenery_of
from neuroevo.reports.replay.network_layout import module_keys, name_nodes, place_nodes, weapon_labels
from neuroevo.reports.replay.talk import Speech, Talk
from neuroevo.storage import recording
from neuroevo.storage.recording import (
    MOST,
    Actor,
    Commands,
    Event,
    FactTrack,
    FlagEvent,
    FlagTrack,
    Flight,
    Line,
    Mark,
    Neuron,
    OrderTrack,
    Ray,
    Reasoning,
    Recording,
    RuleTrack,
    Slice,
    Thoughts,
    Track,
)

MAX_NUMBERS = 25_000_000  # keeps a recording well under the size that can be read back
MAX_EVENTS_AND_FLIGHTS = 3_000_000  # likewise. A projectile counts once in each frame
MOST_LINKS = 1000  # of a network
_SLICES: Final = "mate", "enemy"
_MOVE = "goal_x", "goal_y", "purpose", "about"
_BUTTONS = "target", "fire", "melee", "jump", "reload"

log = logging.getLogger(__name__)


def record_match(
    setup: Setup, level_map: Map, seed: int, on_frame: Callable[[], None] = lambda: None
) -> Recording:
    match = Match(setup, seed)
    recorder = Recorder(match, level_map)
    while not match.over:
        recorder.step()
        on_frame()
    return recorder.recording()


def check_recordable(setup: Setup, length: Argument | str) -> None:
    """`length` is where the match's length was set."""
    longest = MAX_NUMBERS // (_numbers_per_frame(setup) * setup.rules.tick_rate)
    if setup.seconds > longest:
        raise InputError(
            f"{length}: a recording of these {len(setup.seats)} bots lasts at most {longest} seconds."
        )


def _numbers_per_frame(setup: Setup) -> int:
    flags = 2 * len(FlagTrack.model_fields) * setup.mode.has_flags
    orders = len(OrderTrack.model_fields) * setup.has_orders
    body = len(Track.model_fields) - len(recording.OPTIONAL_COLUMNS)
    return flags + orders + body * len(setup.seats) + sum(map(_neurons, setup.bots[: setup.first_of_horde]))


def _neurons(bot: Bot) -> int:
    return len(_sensors(bot).names) + (len(bot.network.nodes) if bot.network else 0)


def _has_room_for_reasoning(setup: Setup) -> bool:
    per_decision = sum(  # at most
        2 * len(outline(bot)) + len(_facts_read(bot)) + len(Commands.model_fields)
        for bot in setup.bots[: setup.first_of_horde]
    )
    per_frame = _numbers_per_frame(setup) + per_decision / setup.rules.ticks_per_decision
    fits = per_frame * setup.rules.tick_rate * setup.seconds <= MAX_NUMBERS
    if not fits:
        log.warning("This match is too long for its recording to say why each rule acted.")
    return fits


class Recorder:
    """Steps a match, and keeps each frame."""

    def __init__(self, match: Match, level_map: Map) -> None:
        self._match, self._map = match, level_map
        self.moments = Moments(match)
        self._tracks: list[NDArray[Any]] = []  # each has the shape (columns, agents)
        self._scores: list[list[int]] = []
        self._present: list[NDArray[np.bool_]] = []
        self._events: list[Event] = []
        self._flights: list[Flight] = []
        self._flags: list[list[tuple[int, ...]]] = []
        self.flag_events: list[FlagEvent] = []
        self.half_time: int | None = None
        self._speech, self.talk = Speech(match), Talk(match, self.moments)
        self._marks: list[tuple[int, list[Mark]]] = []
        self._progress: list[tuple[int, str]] = []
        self.lines: list[Line] = []
        self._steals: list[int] = []
        reasons = _has_room_for_reasoning(match.setup)
        self._readers = [_BotReader(match, agent, reasons) for agent in range(match.setup.first_of_horde)]

    def step(self) -> None:
        self._match.step()
        self.keep_frame()

    def keep_frame(self) -> None:
        frame, moments = len(self._tracks), self.moments
        self._tracks.append(np.rint(list(moments.bodies().values())).astype(np.int64))
        self._scores.append(moments.score())
        self._present.append(moments.items_present())
        self._events += moments.events(frame)
        self._flights += moments.flights(frame)
        if len(self._events) + len(self._flights) > MAX_EVENTS_AND_FLIGHTS:
            raise InputError(
                f"A recording holds at most {MAX_EVENTS_AND_FLIGHTS:,} events and positions of projectiles, "
                f"and this match passes that after {self._match.world.time:g} s. Make it shorter."
            )
        if (marks := moments.marks()) != (self._marks[-1][1] if self._marks else []):
            self._marks.append((frame, marks))
        progress = self._match.setup.mode.progress(self._match.state["tally"])
        if progress != (self._progress[-1][1] if self._progress else ""):
            self._progress.append((frame, progress))
        self._steals += [frame] * (moments.kill_steals() - len(self._steals))
        if moments.has_flags:
            self._flags.append(moments.flags())
            self.flag_events += moments.flag_events(frame)
            self.half_time = frame if moments.is_half_time() else self.half_time
        self.lines += self._speech.lines(frame) + self.talk.read(frame)
        for reader in self._readers:
            reader.read(frame)

    def recording(self) -> Recording:
        setup, tallies = self._match.setup, self._match.tallies
        absent = np.pad(~np.array(self._present), ((1, 1), (0, 0)))
        ours, theirs = np.array(self._scores).T.tolist()
        return Recording(
            format=recording.FORMAT,
            version=__version__,
            title=setup.mode.title,
            aim=setup.mode.aim(),
            rules_version=RULES_VERSION,
            seed=int(tallies["seed"][0]),
            tick_rate=setup.rules.tick_rate,
            ticks_per_decision=setup.rules.ticks_per_decision,
            radius=setup.rules.radius,
            weapons=list(setup.rules.weapons),
            map=scenery_of(self._map),
            score=(ours, theirs),
            agents=[self._actor(index, track) for index, track in enumerate(np.transpose(self._tracks))],
            events=self._events,
            flights=self._flights,
            absences=[np.flatnonzero(np.diff(item)).reshape(-1, 2).tolist() for item in absent.T],
            marks=self._marks,
            progress=self._progress,
            kill_steals=self._steals,
            flags=[
                FlagTrack(**dict(zip(FlagTrack.model_fields, np.transpose(rows).tolist(), strict=True)))
                for rows in zip(*self._flags, strict=True)
            ],
            flag_events=self.flag_events,
            half_time=self.half_time,
            messages=self.talk.messages,
            orders=self.talk.order_track(),
            lines=self.lines,
            metrics={
                name: METRICS[name].mean(tallies)
                for name in usual_metrics(setup.mode.name, bool(tallies["ordered"][0]))
            },
        )

    def _actor(self, index: int, track: NDArray[Any]) -> Actor:
        """`track` has the shape (columns, frames)."""
        setup, agent = self._match.setup, self._match.agents[index]
        unit, of_horde = setup.seats[index].unit, index >= len(self._readers)
        mindless: dict[str, Any] = {"doings": [""], "doing": [0] * len(self._tracks)}
        mind = mindless if of_horde else self._readers[index].mind()
        body = dict(zip(self.moments.bodies(), track.tolist(), strict=True))
        return Actor(
            bot=setup.agent_bots[index].name,
            unit=unit,
            of_horde=of_horde,
            radius=agent.kind.radius if unit else None,
            team=1 if agent.team else 0,
            field_of_view=field_of_view(setup.rules, setup.seats[index].skill, unit),
            full_health=agent.full_health,
            track=Track(doing=mind.pop("doing"), **body),
            **mind,
        )


class _BotReader:
    """Keeps what one agent sensed, and what its bot made of it."""

    def __init__(self, match: Match, agent: int, reasons: bool) -> None:
        self._reasons = _ReasoningReader(match, agent) if reasons and match.setup.bots[agent].root else None
        self._match, self._agent, self._bot = match, agent, match.setup.bots[agent]
        self._sensors = _sensors(self._bot)
        self._board = match.agents[agent].blackboard
        self._neurons = _neurons(self._bot)
        self._doing: list[str] = []
        self._inputs: list[NDArray[np.float64]] = []
        self._activity: dict[int, list[int]] = {}
        self._acting: list[int] = []

    def read(self, frame: int) -> None:
        match = self._match
        if self._reasons:
            self._reasons.read(frame)
        self._doing.append(match.doing(self._agent))
        self._inputs.append(match.read_sensors(self._agent, self._sensors))
        decided = frame % match.setup.rules.ticks_per_decision == 0 and match.agents[self._agent].alive
        if decided and match.used_network(self._agent):
            self._activity[frame] = _whole(100 * np.asarray(self._board.activity[: self._neurons]))
            self._acting.append(int(self._board.module))

    def mind(self) -> dict[str, Any]:
        """Those fields of its `Actor`, and the `doing` of its track."""
        bot, sensors = self._bot, self._sensors
        inputs = dict(zip(sensors.names, np.array(self._inputs).T, strict=True))
        rays = [
            Ray(angle=angle, reach=_whole(-WALL_SCALE * np.log(np.maximum(inputs[name], 1e-100))))
            for angle, name in zip(sensors.ray_angles, sensors.names_in("walls"), strict=True)
            if name in inputs
        ]
        spans = list(pairwise(sensors.slice_edges))
        spans = [(-outer, -inner) for inner, outer in spans] + spans
        slices = [
            Slice(of=of, start=start, end=end, nearness=_whole(100 * inputs[name]))
            for of in _SLICES
            for name, (start, end) in zip(sensors.names_in(f"{of}_slices"), spans, strict=True)
            if name in inputs
        ]
        # By the priority of its rules, or as a Python bot came to them.
        labels, done = bot.root.labels() if bot.root else [], dict.fromkeys(self._doing)
        in_order = dict.fromkeys(label for label in labels if label in done) | done
        doings = {doing: place for place, doing in enumerate(in_order)}
        return {
            "doings": list(doings),
            "doing": [doings[each] for each in self._doing],
            "rays": rays,
            "slices": slices,
            "network": self._thoughts(bot.network) if bot.network and bot.uses_network else None,
            "reasoning": self._reasons and self._reasons.reasoning(),
        }

    def _most_telling(self, links: list[tuple[int, int, float]]) -> list[tuple[int, int, float]]:
        """Of a large network, those whose signals varied most in this match. The rest are as biases."""
        if len(links) <= MOST_LINKS:
            return links
        spreads = np.std(list(self._activity.values()), axis=0) if self._activity else np.ones(self._neurons)
        return sorted(links, key=lambda link: -abs(link[2]) * spreads[link[0]])[:MOST_LINKS]

    def _thoughts(self, network: Network) -> Thoughts:
        names, places = name_nodes(network, self._match.setup.rules), place_nodes(network)
        neurons = [Neuron("input", name, *places[key]) for key, name in names.items() if key < 0]
        neurons += [
            Neuron("output" if node.key in names else "hidden", names.get(node.key, ""), *places[node.key])
            for node in network.nodes
        ]
        slots = network.slots
        links = [
            (slots[source], slots[node.key], round(min(max(weight, -1000), 1000), 3))
            for node in network.nodes
            for source, weight in node.links
            if source in slots
        ]
        modules = [[slots[key] for key in keys if key in slots] for keys in module_keys(network)]
        return Thoughts(
            neurons=neurons,
            links=self._most_telling(links),
            frames=list(self._activity),
            activity=list(self._activity.values()),
            modules=modules,
            acting=self._acting if modules else [],
        )


class _ReasoningReader:
    def __init__(self, match: Match, agent: int) -> None:
        self._bot, self._trace = match.setup.bots[agent], match.trace(agent)[0]
        self._board = match.state["agents"]["blackboard"][0, agent]
        self._entries, self._facts = outline(self._bot), _facts_read(self._bot)
        self._places = np.array([entry.place for entry in self._entries], int)
        self._fact_places = np.array([FACT_NAMES.index(name) for name in self._facts], int)
        self._weapons = weapon_labels(match.setup.rules)
        self._rows: list[tuple[Any, ...]] = []

    def read(self, frame: int) -> None:
        trace = self._trace
        if self._board["traced"] > len(self._rows):
            goal = (trace["goal_x"], trace["goal_y"]) if trace["on_route"] else (-1, -1)
            rules = trace["outcomes"][self._places], trace["scores"][self._places]
            move = *goal, self._board["purpose"], self._board["about"]
            self._rows.append(
                (frame, *rules, trace["facts"][self._fact_places], move, self._board["command"].copy())
            )

    def reasoning(self) -> Reasoning | None:
        if not self._rows:
            return None
        frames, outcomes, scores, values, moves, commands = map(np.array, zip(*self._rows, strict=True))
        meanings = dict(fact_rows())
        facts = [
            FactTrack(name=name, meaning=meanings[name], values=_whole(100 * column))
            for name, column in zip(self._facts, values.T, strict=True)
        ]
        return Reasoning(
            frames=_whole(frames),
            rules=self._rules(outcomes, scores),
            terms=[(name[:1000], text) for name, text in self._bot.terms],
            facts=facts,
            commands=Commands(
                heading=_whole(np.degrees(np.arctan2(commands["move_y"], commands["move_x"]))),
                pace=_whole(100 * np.hypot(commands["move_x"], commands["move_y"])),
                **dict(zip(_MOVE, map(_whole, moves.T), strict=True)),
                **{name: _whole(1 * commands[name]) for name in _BUTTONS},
            ),
            purposes=[PURPOSES[purpose] for purpose in sorted(PURPOSES)],
        )

    def _name(self, rule: Rule) -> str:
        return self._weapons.get(rule.label, rule.label) if rule.action == "wield" else rule.label

    def _rules(self, outcomes: NDArray[Any], scores: NDArray[Any]) -> list[RuleTrack]:
        meanings = {call.partition("(")[0]: meaning for call, meaning in action_rows()}
        return [
            RuleTrack(
                name=self._name(entry.rule),
                depth=len(entry.lineage) - 1,
                when=entry.rule.when or "",
                score=entry.rule.score or "",
                do=entry.rule.do or "",
                meaning=meanings.get(entry.rule.action, ""),
                obstacle=OBSTACLES.get(entry.rule.action, ""),
                channel=entry.channel,
                by_score=entry.rule.choose == "utility",
                outcomes=_whole(outcomes[:, column]),
                scores=_whole(100 * scores[:, column]) if entry.rule.score else [],
            )
            for column, entry in enumerate(self._entries)
        ]


def _whole(values: Any) -> list[int]:
    return list(np.rint(np.clip(np.nan_to_num(values), -MOST, MOST)).astype(int).tolist())


def _facts_read(bot: Bot) -> list[str]:
    read = {name for entry in outline(bot) for name in entry.names}
    return [name for name in FACT_NAMES if name in read]


def _sensors(bot: Bot) -> Sensors:
    """A bot without a network is shown with the standard sensors."""
    return bot.network.sensors if bot.network else Sensors()
