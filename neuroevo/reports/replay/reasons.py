"""Keeping why a bot did what it did, decision by decision, for a recording."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena import FACT_NAMES, OBSTACLES, PURPOSES, Bot, Match, action_rows, fact_rows, outline
from neuroevo.storage.recording import MOST, Commands, FactTrack, Reasoning, RuleTrack

_MOVE = "goal_x", "goal_y", "purpose", "about"
_BUTTONS = "target", "fire", "melee", "jump", "reload"


def numbers_per_decision(bot: Bot) -> int:
    """At most."""
    return 2 * len(outline(bot)) + len(_facts_read(bot)) + len(Commands.model_fields)


def whole(values: Any) -> list[int]:
    return list(np.rint(np.clip(np.nan_to_num(values), -MOST, MOST)).astype(int).tolist())


def _facts_read(bot: Bot) -> list[str]:
    read = {name for entry in outline(bot) for name in entry.names}
    return [name for name in FACT_NAMES if name in read]


class ReasoningReader:
    def __init__(self, match: Match, agent: int) -> None:
        self._bot, self._trace = match.setup.bots[agent], match.trace(agent)[0]
        self._board = match.state["agents"]["blackboard"][0, agent]
        self._entries, self._facts = outline(self._bot), _facts_read(self._bot)
        self._places = np.array([entry.place for entry in self._entries], int)
        self._fact_places = np.array([FACT_NAMES.index(name) for name in self._facts], int)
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
            FactTrack(name=name, meaning=meanings[name], values=whole(100 * column))
            for name, column in zip(self._facts, values.T, strict=True)
        ]
        return Reasoning(
            frames=whole(frames),
            rules=self._rules(outcomes, scores),
            terms=[(name[:1000], text) for name, text in self._bot.terms],
            facts=facts,
            commands=Commands(
                heading=whole(np.degrees(np.arctan2(commands["move_y"], commands["move_x"]))),
                pace=whole(100 * np.hypot(commands["move_x"], commands["move_y"])),
                **dict(zip(_MOVE, map(whole, moves.T), strict=True)),
                **{name: whole(1 * commands[name]) for name in _BUTTONS},
            ),
            purposes=[PURPOSES[purpose] for purpose in sorted(PURPOSES)],
        )

    def _rules(self, outcomes: NDArray[Any], scores: NDArray[Any]) -> list[RuleTrack]:
        meanings = {call.partition("(")[0]: meaning for call, meaning in action_rows()}
        return [
            RuleTrack(
                name=entry.rule.label,
                depth=len(entry.lineage) - 1,
                when=entry.rule.when or "",
                score=entry.rule.score or "",
                do=entry.rule.do or "",
                meaning=meanings.get(entry.rule.action, ""),
                obstacle=OBSTACLES.get(entry.rule.action, ""),
                channel=entry.channel,
                by_score=entry.rule.choose == "utility",
                outcomes=whole(outcomes[:, column]),
                scores=whole(100 * scores[:, column]) if entry.rule.score else [],
            )
            for column, entry in enumerate(self._entries)
        ]
