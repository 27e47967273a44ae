"""The two kinds of screen, and the flows that lead from one to the next."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Protocol

from arena import ARENA, Map, Match, Setup
from neuroevo.formats.recording import Recording
from neuroevo.reports.replay.moments import scenery_of
from neuroevo.reports.replay.recorder import Recorder
from neuroevo.study.protocol import LONGEST_ANSWER
from neuroevo.web.outcomes import objective
from neuroevo.web.person import PERSON, Order, Person
from neuroevo.web.snapshots import snapshot

LINE_SECONDS = 3  # for how long a teammate's line shows


@dataclass(frozen=True)
class Button:
    id: str
    label: str
    aside: bool = False


@dataclass(frozen=True)
class Blank:
    """A question. With no choices, its answer is free text."""

    id: str
    text: str
    choices: Sequence[str] = ()
    ends: Sequence[str] = ()  # what the first and last choices stand for
    longest: int = LONGEST_ANSWER


@dataclass(frozen=True)
class Sheet:
    id: str
    title: str
    text: str = ""
    buttons: Sequence[Button] = ()
    questions: Sequence[Blank] = ()
    answers: Mapping[str, str] = field(default_factory=dict)
    table: Sequence[Sequence[str]] = ()
    heading: str = ""  # small, above the title

    def opening(self) -> dict[str, Any]:
        return {"type": "sheet", **asdict(self)}

    def takes(self, question: str, answer: str) -> bool:
        return any(
            each.id == question and answer in ("", *(each.choices or [answer])) for each in self.questions
        )


class LiveMatch:
    """A match with `PERSON` in it, which is recorded. The page is never told the bots' names."""

    def __init__(
        self,
        title: str,
        setup: Setup,
        level_map: Map,
        seed: int,
        button: Button,
        earlier: Iterable[Order] = (),
        on_order: Callable[[Order], None] = lambda _: None,
        point_to_teammate: bool = False,
    ) -> None:
        """The `button` is for leaving early, and shows while the match is paused.

        `on_order` hears of each tick's order. Given those as `earlier`, a match goes on where it was.
        """
        self.id, self.buttons = f"match-{seed}", [button]
        self._title, self._map, self._on_order = title, level_map, on_order
        self._point_to_teammate = point_to_teammate
        self.match, self.agent_index = Match(setup, seed), setup.bots.index(PERSON)
        self.person, self.paused = Person(self.match, self.agent_index), True
        self._recorder = Recorder(self.match, level_map)
        for order in earlier:
            self._play(order)
        if not self.match.world.tick:  # so that there are bodies to look at
            self.step()

    def step(self) -> None:
        order = self.person.next_order()
        self._on_order(order)
        self._play(order)

    def pause(self, paused: bool) -> None:
        self.paused = paused
        if paused:
            self.person.let_go()

    def recording(self) -> Recording:
        return self._recorder.recording()

    def opening(self) -> dict[str, Any]:
        setup = self.match.setup
        cast = [{"role": "companion", "label": "Teammate"}] * len(setup.team)
        cast += [{"role": "opponent", "label": "Opponent"}] * len(setup.against)
        cast[self.agent_index] = {"role": "player", "label": "You"}
        return {
            "type": "match",
            "id": self.id,
            "button": asdict(self.buttons[0]),
            "title": self._title,
            "objective": objective(setup),
            "seat": self.agent_index,
            "cast": cast,
            "map": scenery_of(self._map, setup.mode.landmarks).model_dump(),
            "weapons": setup.rules.weapon_names,
            "has_magazines": self._recorder.moments.has_magazines,
            "unit": "" if setup.rules.units == ARENA else setup.rules.unit,
            "tick_rate": setup.rules.tick_rate,
            "radius": setup.rules.radius,
            "full_health": setup.rules.spawn_health,
            "field_of_view": math.radians(setup.rules.field_of_view[PERSON.skill]),
        }

    def snapshot(self) -> dict[str, Any]:
        seen = snapshot(
            self.match, self._recorder.moments, self._map, self.agent_index, self._point_to_teammate
        )
        team = len(self.match.setup.team)
        since = seen["tick"] - LINE_SECONDS * self.match.setup.rules.tick_rate
        heard = [
            line._asdict()
            for line in self._recorder.lines[-team:]
            if line.speaker < team and line.frame > since
        ]
        return seen | {"paused": self.paused, "lines": heard} | ({"events": []} if self.paused else {})

    def _play(self, order: Order) -> None:
        if not self.match.over:
            self.person.give(order)
            self._recorder.step()


class Flow(Protocol):
    if_server_gone: str  # what the page says then

    def screen(self) -> Sheet | LiveMatch:
        """What to show now. A sheet with no buttons is the last."""

    def answer(self, question: str, value: str) -> None: ...

    def press(self, button: str) -> None: ...

    def left_idle(self) -> bool:
        """Whoever is at the page next may be someone else. Returns whether to ask for the screen again."""

    def finish(self, live: LiveMatch) -> None:
        """The match is over."""
