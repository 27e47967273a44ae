"""The two kinds of screen, and the flows that lead from one to the next."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Protocol

from arena import ARENA, COMPANION, Map, Match, Setup
from neuroevo.live.person import PERSON, Input, Order, Person, orders_in
from neuroevo.live.snapshots import NEWS_SECONDS, snapshot, team_news
from neuroevo.reports.replay.moments import scenery_of
from neuroevo.reports.replay.recorder import Recorder
from neuroevo.storage.recording import Recording
from neuroevo.study.protocol import LONGEST_ANSWER
from neuroevo.study.responses import Question


@dataclass(frozen=True)
class Button:
    id: str
    label: str
    aside: bool = False


@dataclass(frozen=True)
class Sheet:
    id: str
    title: str
    text: str = ""
    buttons: Sequence[Button] = ()
    questions: Sequence[Question] = ()
    answers: Mapping[str, str] = field(default_factory=dict)
    table: Sequence[Sequence[str]] = ()
    heading: str = ""  # small, above the title

    def opening(self) -> dict[str, Any]:
        questions = [
            {"id": each.id, "text": each.text, "choices": each.options, "ends": each.scale or ()}
            | {"longest": LONGEST_ANSWER}
            for each in self.questions
        ]
        return asdict(self) | {"type": "sheet", "questions": questions}

    def takes(self, question: str, answer: str) -> bool:
        return any(
            each.id == question and answer in ("", *(each.options or [answer])) for each in self.questions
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
        earlier: Iterable[Input] = (),
        on_input: Callable[[Input], None] = lambda _: None,
        point_to_teammate: bool = False,
        with_orders: bool = False,
        if_no_orders: str = "",
    ) -> None:
        """The `button` is for leaving early, and shows while the match is paused.

        `on_input` hears of each tick's input. Given those as `earlier`, a match goes on where it was.
        `with_orders`, the page shows their keys, or `if_no_orders` beside a bot that can heed none.
        """
        self.id, self.buttons = f"match-{seed}", [button]
        self._title, self._map, self._on_input = title, level_map, on_input
        self._point_to_teammate, self._if_no_orders = point_to_teammate, if_no_orders
        self._orders = orders_in(setup) if with_orders else []
        self.match, self.agent_index = Match(setup, seed), setup.bots.index(PERSON)
        self.person, self.paused = Person(self.match, self.agent_index), True
        self._recorder = Recorder(self.match, level_map)
        for given in earlier:
            self._play(given)
        if not self.match.world.tick:  # so that there are bodies to look at
            self.step()

    def step(self) -> None:
        given = self.person.next_input()
        self._on_input(given)
        self._play(given)

    def tell(self, order: Order) -> None:
        if self._orders:
            self.person.tell(order)

    def pause(self, paused: bool) -> None:
        self.paused = paused
        if paused:
            self.person.let_go()

    def recording(self) -> Recording:
        return self._recorder.recording()

    def opening(self) -> dict[str, Any]:
        setup = self.match.setup
        cast: list[dict[str, Any]] = [{"role": "companion", "label": "Teammate"}] * len(setup.team)
        for seat, agent in list(zip(setup.seats, self.match.agents, strict=True))[len(cast) :]:
            cast.append({"role": "opponent", "label": seat.unit or "Opponent"})
            if seat.unit:
                radius, armed = float(agent.kind.radius), bool(agent.kind.armed)
                cast[-1] |= {"radius": radius, "armed": armed, "horde": setup.mode.has_horde}
        cast[self.agent_index] = {"role": "player", "label": "You"}
        heeded = [kind for kind in self._orders if kind in setup.team[COMPANION].heeded_orders]
        orders = {"kinds": self._orders, "heeded": heeded, "if_none": self._if_no_orders}
        return {
            "type": "match",
            "id": self.id,
            "button": asdict(self.buttons[0]),
            "title": self._title,
            "objective": setup.mode.aim(),
            "seat": self.agent_index,
            "cast": cast,
            "map": scenery_of(self._map).model_dump(),
            "has_waves": setup.mode.has_horde,
            "has_flags": self._recorder.moments.has_flags,
            "orders": orders if self._orders else None,
            "weapons": setup.rules.weapon_names,
            "has_magazines": self._recorder.moments.has_magazines,
            "unit": "" if setup.rules.lengths == ARENA else setup.rules.unit,
            "tick_rate": setup.rules.tick_rate,
            "radius": setup.rules.radius,
            "full_health": setup.rules.spawn_health,
            "field_of_view": math.radians(setup.rules.field_of_view[PERSON.skill]),
        }

    def snapshot(self) -> dict[str, Any]:
        match, recorder = self.match, self._recorder
        seen = snapshot(match, recorder.moments, self._map, self.agent_index, self._point_to_teammate)
        seen |= team_news(match, recorder, self.agent_index)
        missed = float(match.world.time) - self.person.missed_at < NEWS_SECONDS
        return seen | {"paused": self.paused, "missed": missed} | ({"events": []} if self.paused else {})

    def _play(self, given: Input) -> None:
        if not self.match.over:
            self.person.give(given)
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
