"""What is said in a match: bots' lines, orders and call-outs, and the answers to them."""

from collections import Counter
from typing import Any

import numpy as np

from arena import COMPANION, NOBODY, Happening, Match, Say, ordered_place, standing_order
from neuroevo.reports.replay.moments import Moments
from neuroevo.storage.recording import ORDERS, Line, Message, OrderName, OrderTrack

QUIET_SECONDS = 4.0  # a bot that wavers between two rules should not chatter
WORDS = {
    "free": "Do as you like.",
    "follow": "Follow me!",
    "hold": "Hold here!",
    "go": "Go there!",
    "hunt": "Attack that one!",
    "attack": "Go for their flag!",
    "defend": "Defend our flag!",
    "enemy": "Enemy spotted!",
    "hurt": "I'm hurt!",
    "carrier": "There goes our flag!",
}
ANSWERS: dict[OrderName, str] = {
    "free": "I'm on my own.",
    "follow": "Following you.",
    "hold": "I'll hold there.",
    "go": "On my way.",
    "hunt": "I'm after that one.",
    "attack": "Going for their flag.",
    "defend": "Defending.",
}
NO_WAY, GAVE_UP = "I can't get there.", "I've lost that one."
WHEN_BACK, NEVER_BACK = "As soon as I'm back.", "I'm out of this match."
NO_ORDERS, NOT_THAT_ORDER = "I don't take orders.", "I don't know that order."

_FREE = (0,) * len(OrderTrack.model_fields)


class Speech:
    """A bot speaks when a rule with other lines takes over, and takes each rule's lines in turn.

    It changes nothing in a match, so it stays outside the engine.
    """

    def __init__(self, match: Match) -> None:
        self._match = match
        self._speakers = [
            agent_index
            for agent_index, bot in enumerate(match.setup.bots[: match.setup.first_of_horde])
            if bot.root and any(rule.say for rule in bot.root.walk())
        ]
        self._last: dict[int, tuple[tuple[str, ...], float]] = {}
        self._turns: Counter[tuple[int, tuple[str, ...]]] = Counter()

    def lines(self, frame: int) -> list[Line]:
        match, now, said = self._match, float(self._match.world.time), []
        for agent_index in self._speakers:
            lines = match.setup.bots[agent_index].lines(match.agents[agent_index].blackboard)
            former, when = self._last.get(agent_index, ((), -QUIET_SECONDS))
            if match.agents[agent_index].alive and lines and lines != former and now - when >= QUIET_SECONDS:
                said.append(Line(frame, agent_index, lines[self._turns[agent_index, lines] % len(lines)]))
                self._turns[agent_index, lines] += 1
                self._last[agent_index] = lines, now
        return said


def name_of(say: int) -> Any:
    """An `OrderName` or a `CallName`."""
    return Say(say).name.lower()


class Talk:
    def __init__(self, match: Match, moments: Moments) -> None:
        self._match, self._moments = match, moments
        self._order_kinds = match.state["agents"]["order"]["kind"][0, : len(match.agents)]
        self._cold: set[int] = set()  # the agents whose hunt has gone cold
        self.messages: list[Message] = []
        self.orders: list[tuple[int, ...]] = []  # an `OrderTrack`'s row for each frame

    def read(self, frame: int) -> list[Line]:
        """Returns the words of what was said in that frame."""
        self.orders.append(self._standing_order())
        happenings, lines = self._moments.happenings(), self._given_up(frame)
        refused = {(actor, victim) for what, actor, victim, *_ in happenings if what == Happening.NO_WAY}
        for what, speaker, about, x, y, say in happenings:
            if what != Happening.MESSAGE:
                continue
            kind, enemy = name_of(int(say)), None if about == NOBODY else about
            self.messages.append(Message(frame, kind, speaker, enemy, round(x), round(y)))
            lines.append(Line(frame, speaker, WORDS[kind]))
            if kind in ORDERS:
                for bot in self._bots_beside(speaker):
                    lines.append(Line(frame, bot, self._answer(bot, kind, (speaker, bot) in refused)))
        return lines

    def order_track(self) -> OrderTrack | None:
        if all(row == _FREE for row in self.orders):
            return None
        columns = zip(OrderTrack.model_fields, zip(*self.orders, strict=True), strict=True)
        return OrderTrack(**{name: list(column) for name, column in columns})

    def _standing_order(self) -> tuple[int, ...]:
        match = self._match
        if match.agents[COMPANION].order.kind <= Say.FREE:
            return _FREE
        me = match.observation(COMPANION)
        if (say := standing_order(me, match.agents[COMPANION].blackboard)) == Say.FREE:
            return _FREE
        obeying = match.world.obeying and match.agents[COMPANION].alive
        return ORDERS.index(name_of(say)), *map(round, ordered_place(me)), int(obeying)

    def _bots_beside(self, speaker: int) -> list[int]:
        """Nobody answers for a person, or for an agent that is controlled from outside."""
        contacts, bots = self._match.agents[speaker].contacts, self._match.setup.bots
        return [
            index for index, bot in enumerate(bots) if contacts[index].teammate and (bot.root or bot.script)
        ]

    def _answer(self, bot: int, order: OrderName, has_no_way: bool) -> str:
        heeded = self._match.setup.bots[bot].heeded_orders
        if order not in heeded:
            return NOT_THAT_ORDER if heeded else NO_ORDERS
        if has_no_way:
            return NO_WAY
        if self._match.agents[bot].alive:
            return ANSWERS[order]
        if not self._match.setup.mode.comes_back(self._match.setup.rules):
            return NEVER_BACK
        return ANSWERS[order] if order == "free" else WHEN_BACK

    def _given_up(self, frame: int) -> list[Line]:
        """A hunt is the one order that a bot can give up."""
        match, cold = self._match, set()
        for index in np.flatnonzero(self._order_kinds == Say.HUNT).tolist():
            agent = match.agents[index]
            if agent.alive and standing_order(agent, agent.blackboard) == Say.FREE:
                cold.add(index)
        fresh = cold - self._cold
        self._cold = cold | {each for each in self._cold if not match.agents[each].alive}
        return [
            Line(frame, each, GAVE_UP)
            for each in sorted(fresh)
            if "hunt" in match.setup.bots[each].heeded_orders
        ]
