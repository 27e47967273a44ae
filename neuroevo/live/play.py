"""Playing beside a bot: a match, its metrics, and perhaps another."""

from collections.abc import Callable
from functools import partial

from arena import ARENA, COMPANION, METRICS, PLAYER, Map, Setup, Units
from neuroevo.live.screens import Button, LiveMatch, Sheet
from neuroevo.reports.tables import listing, number
from neuroevo.storage.recording import Recording


class Play:
    if_server_gone = (
        "The server is not answering. If it was stopped, this page is finished: "
        "run neuroevo play again, and open the new link."
    )

    def __init__(
        self,
        setup: Setup,
        level_map: Map,
        seed: int,
        keep: Callable[[Recording], str],
        point_to_teammate: bool = False,
    ) -> None:
        """`keep` saves a recording, and says where."""
        self._setup, self._seed, self._keep = setup, seed, keep
        name = setup.team[COMPANION].name
        self._new_match = partial(
            LiveMatch,
            f"You play beside {name}.",
            setup,
            level_map,
            button=Button("stop", "End the match"),
            point_to_teammate=point_to_teammate,
            with_orders=True,
            if_no_orders=f"{name} takes no orders. Put orders = true in its file, or in one that extends it.",
        )
        self._screen: Sheet | LiveMatch = self._new_match(seed)

    def screen(self) -> Sheet | LiveMatch:
        return self._screen

    def answer(self, question: str, value: str) -> None:
        """No sheet of play has a question."""

    def press(self, button: str) -> None:
        if isinstance(self._screen, LiveMatch):
            self.finish(self._screen)
        elif button == "again":
            self._seed += 1
            self._screen = self._new_match(self._seed)
        else:
            self._screen = Sheet("end", "You can close this tab.")

    def left_idle(self) -> bool:
        return False

    def finish(self, live: LiveMatch) -> None:
        recording, companion = live.recording(), self._setup.team[COMPANION].name
        lines = [] if live.match.over else ["You ended the match early."]
        for who, agent in ("You, the player", PLAYER), (f"{companion}, the companion", COMPANION):
            lines.append(f"{who}: {_deeds(recording, agent)}.")
        self._screen = Sheet(
            f"results-{self._seed}",
            self._setup.mode.result(live.match.tallies, live.match.over),
            "\n".join([*lines, "", self._keep(recording)]),
            [Button("again", "Play again"), Button("finish", "Finish")],
            table=metric_rows(recording, self._setup.rules.lengths),
        )

    def keep_unfinished(self) -> None:
        if isinstance(self._screen, LiveMatch) and self._screen.match.world.tick > 1:
            self._keep(self._screen.recording())


def metric_rows(recording: Recording, units: Units = ARENA) -> list[list[str]]:
    """The player's own kills and deaths, and then the match's metrics."""
    kills, deaths = kills_and_deaths(recording, PLAYER)
    rows = {"player_kills": (str(kills), "Your kills."), "player_deaths": (str(deaths), "Your deaths.")}
    for name, value in recording.metrics.items():
        text = "" if value is None else f"{value:.0f}" if value.is_integer() else number(value)
        rows.setdefault(name, (text, METRICS[name].meaning_in(units)))
    return [[name, *cells] for name, cells in rows.items()]


def _deeds(recording: Recording, agent: int) -> str:
    """As in "2 kills and 1 death"."""
    kills, deaths = kills_and_deaths(recording, agent)
    counts = {"kill": kills, "death": deaths}
    if recording.flags:
        own = [event.what for event in recording.flag_events if event.actor == agent]
        counts = {"capture": own.count("captured"), "return": own.count("returned")} | counts
    return listing([f"{count} {what}{'s' * (count != 1)}" for what, count in counts.items()])


def kills_and_deaths(recording: Recording, agent: int) -> tuple[int, int]:
    """As for the companion's metrics, only the kills of opponents count."""
    deaths = [event for event in recording.events if event.what == "death"]
    own_team = recording.agents[agent].team
    opponents = {index for index, each in enumerate(recording.agents) if each.team != own_team}
    kills = sum(death.actor == agent and death.victim in opponents for death in deaths)
    return kills, sum(death.victim == agent for death in deaths)
