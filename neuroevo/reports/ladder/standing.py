"""A round robin's results, as JSON, tables and sentences."""

import itertools
from collections.abc import Sequence
from typing import Any

from neuroevo.evaluation.round_robin import RoundRobin
from neuroevo.reports.html import TextTable, listing, mode_words, with_margin
from neuroevo.reports.ladder.ratings import MEAN_RATING, cycles, ratings
from neuroevo.reports.tables import Table

CYCLES_SHOWN = 10


class Standings:
    def __init__(self, played: RoundRobin, cautions: Sequence[str] = ()) -> None:
        self.cautions = list(cautions)
        self.names, self.outcomes = [bot.name for bot in played.bots], played.outcomes
        self.ratings = ratings(played.outcomes)
        self.order = sorted(range(len(self.names)), key=lambda bot: -self.ratings[bot]["mean"])
        maps, config = listing(played.maps_played), played.config
        self._about = config.to_json() | {"maps": played.maps_played}
        mode = mode_words(played.config.mode.name)
        matches = f"{played.done:,} matches{mode} of {config.seconds:g} s for each pair"
        self.heading = f"Two against two, {matches}, on {maps}, in {config.game_words}"

    def to_json(self) -> dict[str, Any]:
        """What `ladder --json` prints."""
        return self._about | {
            "bots": [
                {"name": name, "rating": rating}
                for name, rating in zip(self.names, self.ratings, strict=True)
            ],
            "pairs": [
                {"a": self.names[a], "b": self.names[b]}
                | dict(zip(("wins", "draws", "losses"), self.outcomes[a, b].tolist(), strict=True))
                for a, b in itertools.combinations(range(len(self.names)), 2)
            ],
        }

    def rating_rows(self) -> Table:
        return Table({"bot": name, **rating} for name, rating in zip(self.names, self.ratings, strict=True))

    def table(self) -> TextTable:
        """The best first. A further column for each bot holds the row's share of the points against it."""
        rows = []
        for rank, a in enumerate(self.order, start=1):
            shares = ["" if a == b else f"{self._share(a, b):.0%}" for b in self.order]
            rows.append([f"{rank}. {self.names[a]}", with_margin(self.ratings[a]), *shares])
        return TextTable(["bot", "rating", *(f"v {rank}" for rank in range(1, len(rows) + 1))], rows)

    def remarks(self) -> list[str]:
        found = [[self.names[bot] for bot in cycle] for cycle in cycles(self.outcomes)]
        told = [
            f"A cycle: {a} beats {b}, which beats {c}, which beats {a}." for a, b, c in found[:CYCLES_SHOWN]
        ]
        if len(found) > CYCLES_SHOWN:
            told.append(f"There are {len(found) - CYCLES_SHOWN:,} more cycles.")
        return [
            f"Ratings are on the Elo scale, around {MEAN_RATING}, with 95% intervals. "
            "A percentage is the row's wins against that rank, with a draw as half.",
            *(told or ["No three bots significantly beat each other in a cycle."]),
        ]

    def _share(self, a: int, b: int) -> float:
        wins, draws, losses = self.outcomes[a, b].tolist()
        return float((wins + draws / 2) / (wins + draws + losses))
