"""When bots say their lines. It changes nothing in a match, so it stays outside the engine."""

from collections import Counter

from arena import Match
from neuroevo.formats.recording import Line

QUIET_SECONDS = 4.0  # a bot that wavers between two rules should not chatter


class Speech:
    """A bot speaks when a rule with other lines takes over, and takes each rule's lines in turn."""

    def __init__(self, match: Match) -> None:
        self._match = match
        self._speakers = [
            agent_index
            for agent_index, bot in enumerate(match.setup.bots)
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
