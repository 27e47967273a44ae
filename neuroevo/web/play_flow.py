"""Playing beside a bot: a match, its metrics, and perhaps another."""

from collections.abc import Callable

from arena import ARENA, METRICS, Map, Scenario, Setup, Units
from neuroevo.formats.recording import Recording
from neuroevo.reports.html import number
from neuroevo.web.screens import Button, LiveMatch, Sheet


class Play:
    def __init__(self, setup: Setup, level_map: Map, seed: int, keep: Callable[[Recording], str]) -> None:
        """`keep` saves a recording, and says where."""
        self._setup, self._map, self._seed, self._keep = setup, level_map, seed, keep
        self._screen: Sheet | LiveMatch = self._new_match()

    def screen(self) -> Sheet | LiveMatch:
        return self._screen

    def answer(self, question: str, value: str) -> None:
        """No sheet of play has a question."""

    def press(self, button: str) -> None:
        if isinstance(self._screen, LiveMatch):
            self.finish(self._screen)
            return
        self._seed += 1
        self._screen = self._new_match() if button == "again" else Sheet("end", "You can close this tab.")

    def finish(self, live: LiveMatch) -> None:
        recording = live.recording()
        ours, theirs = (points[-1] for points in recording.score)
        verdict = "You won" if ours > theirs else "You lost" if ours < theirs else "A draw"
        title = f"{verdict}, {ours} : {theirs}"
        if isinstance(self._setup.mode, Scenario):
            title = f"Over after {recording.frames / recording.tick_rate:.0f} s"
            title += (
                f", with {len(recording.goals_reached)} of {len(goals)} goals"
                if (goals := recording.map.goals)
                else ""
            )
        self._screen = Sheet(
            f"results-{self._seed}",
            title,
            f"You were the player, and {self._setup.team[0].name} the companion.\n{self._keep(recording)}",
            [Button("again", "Play again"), Button("finish", "Finish")],
            table=metric_rows(recording, self._setup.rules.units),
        )

    def keep_unfinished(self) -> None:
        if isinstance(self._screen, LiveMatch) and self._screen.match.world.tick > 1:
            self._keep(self._screen.recording())

    def _new_match(self) -> LiveMatch:
        title = f"You play beside {self._setup.team[0].name}."
        return LiveMatch(title, self._setup, self._map, self._seed, Button("stop", "End the match"))


def metric_rows(recording: Recording, units: Units = ARENA) -> list[list[str]]:
    return [
        [
            name,
            "" if value is None else f"{value:.0f}" if value.is_integer() else number(value),
            METRICS[name].meaning_in(units),
        ]
        for name, value in recording.metrics.items()
    ]
