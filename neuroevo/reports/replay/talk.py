"""Keeping a match's orders and call-outs for a recording, and putting them and their answers into words."""

from typing import Any

from arena import COMPANION, NOBODY, Happening, Match, Say, ordered_place, standing_order
from neuroevo.formats.recording import ORDERS, Line, Message, OrderName, OrderTrack
from neuroevo.reports.replay.heeding import heeded_orders
from neuroevo.reports.replay.moments import Moments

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
NO_WAY, WHEN_BACK = "I can't get there.", "As soon as I'm back."
NO_ORDERS, NOT_THAT_ORDER = "I don't take orders.", "I don't know that order."

_FREE = (0,) * len(OrderTrack.model_fields)


def name_of(say: int) -> Any:
    """An `OrderName` or a `CallName`."""
    return Say(say).name.lower()


class Talk:
    def __init__(self, match: Match, moments: Moments) -> None:
        self._match, self._moments = match, moments
        self.messages: list[Message] = []
        self.orders: list[tuple[int, ...]] = []  # an `OrderTrack`'s row for each frame

    def read(self, frame: int) -> list[Line]:
        """Returns the words of what was said in that frame."""
        self.orders.append(self._standing_order())
        happenings, lines = self._moments.happenings(), []
        refused = {(actor, victim) for what, actor, victim, *_ in happenings if what == Happening.NO_WAY}
        for what, speaker, about, x, y, say in happenings:
            if what != Happening.MESSAGE:
                continue
            kind = name_of(int(say))
            self.messages.append(
                Message(frame, kind, speaker, None if about == NOBODY else about, round(x), round(y))
            )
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
        if (say := standing_order(me)) == Say.FREE:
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
        heeded = heeded_orders(self._match.setup.bots[bot])
        if order not in heeded:
            return NOT_THAT_ORDER if heeded else NO_ORDERS
        if has_no_way:
            return NO_WAY
        return ANSWERS[order] if self._match.agents[bot].alive or order == "free" else WHEN_BACK
