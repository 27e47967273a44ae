"""When bots say their lines. It changes nothing in a match, so it stays outside the engine."""

from collections import Counter

from arena.match import Match
from arena.replay.recording import Line

QUIET_SECONDS = 4.0  # a bot that wavers between two rules should not chatter


class Speech:
    """A bot speaks when a rule with other lines takes over, and takes each rule's lines in turn."""

    def __init__(self, match: Match) -> None:
        self._match = match
        self._speakers = [
            seat
            for seat, bot in enumerate(match.setup.bots)
            if bot.root and any(rule.say for rule in bot.root.walk())
        ]
        self._last: dict[int, tuple[tuple[str, ...], float]] = {}
        self._turns: Counter[tuple[int, tuple[str, ...]]] = Counter()

    def lines(self, frame: int) -> list[Line]:
        match, now, said = self._match, float(self._match.world.time), []
        for seat in self._speakers:
            lines = match.setup.bots[seat].lines(match.agents[seat].mind)
            former, when = self._last.get(seat, ((), -QUIET_SECONDS))
            if match.agents[seat].alive and lines and lines != former and now - when >= QUIET_SECONDS:
                said.append(Line(frame, seat, lines[self._turns[seat, lines] % len(lines)]))
                self._turns[seat, lines] += 1
                self._last[seat] = lines, now
        return said
