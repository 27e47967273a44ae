"""A round robin's Elo ratings, by Bradley and Terry's model (1952), and the cycles that none can show."""

import itertools
import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special, stats

from neuroevo.evaluation.round_robin import RoundRobin
from neuroevo.reports.report import Report
from neuroevo.reports.statistics import holm
from neuroevo.reports.tables import Blocks, Table, TextTable, listing, with_margin, write_csv, write_table
from neuroevo.storage.outputs import write_json

if TYPE_CHECKING:
    from neuroevo.reports.style import Plots

MEAN_RATING = 1500
POINTS_PER_LOG_ODDS = 400 / math.log(10)
PRIOR_DRAWS = 1  # for each pair, or a bot that never loses would have no finite rating
CYCLES_SHOWN = 10


def ratings(outcomes: NDArray[np.int64]) -> list[dict[str, float]]:
    """Each bot's rating and 95% interval, from its wins, draws and losses against each other bot."""
    count = len(outcomes)
    prior = PRIOR_DRAWS * (1 - np.eye(count))
    games, points = outcomes.sum(axis=2) + prior, outcomes[..., 0] + (outcomes[..., 1] + prior) / 2

    def chances(strengths: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.asarray(special.expit(strengths[:, None] - strengths))

    def surplus(strengths: NDArray[np.float64]) -> NDArray[np.float64]:
        """Zero at the most likely strengths. Only their differences count, so their sum is held at zero."""
        return np.asarray((points - games * chances(strengths)).sum(axis=1) - strengths.sum())

    strengths = optimize.fsolve(surplus, np.zeros(count))
    weights = games * chances(strengths) * chances(-strengths)
    covariance = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights, 1e-12, hermitian=True)
    margins = POINTS_PER_LOG_ODDS * stats.norm.ppf(0.975) * np.sqrt(covariance.diagonal())
    means = MEAN_RATING + POINTS_PER_LOG_ODDS * strengths
    return [
        {"mean": mean, "low": mean - margin, "high": mean + margin}
        for mean, margin in zip(means.tolist(), margins.tolist(), strict=True)
    ]


def cycles(outcomes: NDArray[np.int64]) -> list[tuple[int, int, int]]:
    """Each three of which the first beats the second, that the third, and that the first.

    To beat is to win significantly more than it loses: p < 0.05 by the sign test, Holm-corrected.
    """
    pairs = list(itertools.combinations(range(len(outcomes)), 2))
    counts = [(int(outcomes[pair][0]), int(outcomes[pair][2])) for pair in pairs]
    corrected = holm(
        [stats.binomtest(wins, wins + losses).pvalue if wins + losses else 1 for wins, losses in counts]
    )
    beats = {
        (a, b) if wins > losses else (b, a)
        for (a, b), (wins, losses), p in zip(pairs, counts, corrected, strict=True)
        if p is not None and p < 0.05
    }
    threes = itertools.permutations(range(len(outcomes)), 3)
    return [(a, b, c) for a, b, c in threes if a < min(b, c) and {(a, b), (b, c), (c, a)} <= beats]


class Ladder(Report):
    _kind = "ladder"

    def __init__(self, played: RoundRobin, cautions: Sequence[str] = ()) -> None:
        super().__init__(cautions)
        self.names, self.outcomes = [bot.name for bot in played.bots], played.outcomes
        self._about = played.spec.to_json() | {"maps": played.maps_played}
        self._rated = dict(zip(self.names, ratings(played.outcomes), strict=True))
        self.ratings = Table({"bot": name, **each} for name, each in self._rated.items())
        self.order = sorted(range(len(self.names)), key=lambda bot: -self.ratings[bot]["mean"])
        self.pairs = Table(
            {"a": self.names[a], "b": self.names[b]}
            | dict(zip(("wins", "draws", "losses"), self.outcomes[a, b].tolist(), strict=True))
            for a, b in itertools.combinations(range(len(self.names)), 2)
        )
        self.summary = Table.of(self.table())
        maps = listing(played.maps_played)
        self.heading = f"Two against two, on {maps}. For each pair, {played.spec.words(played.done)}"

    def to_json(self) -> dict[str, Any]:
        """What `ladder --json` prints."""
        bots = [{"name": name, "rating": rating} for name, rating in self._rated.items()]
        return self._about | {"bots": bots, "pairs": list(map(dict, self.pairs))}

    def blocks(self) -> Blocks:
        return [self.heading, self.table(), "\n".join(self.remarks())]

    def _write_data(self, folder: Path) -> dict[str, Any]:
        write_json(folder / "ladder.json", self.to_json())
        write_csv(folder / "pairs.csv", self.pairs)
        write_table(folder, "ratings", self.ratings, self.summary)
        return {"title": "Ladder", "ladder": self}

    def _plots(self) -> "Plots":
        from neuroevo.reports.style import interval_rows  # Matplotlib is slow to load

        ranked = [(self.names[bot], self.ratings[bot]) for bot in self.order]
        caption = "Ratings, with 95% intervals."
        return {"ratings": (caption, lambda: interval_rows(ranked, "Elo rating (more is better)"))}

    def __repr__(self) -> str:
        return f"<Ladder of {', '.join(self.names)}>"

    def table(self) -> TextTable:
        """The best first. A further column for each bot holds the row's share of the points against it."""
        rows = []
        for rank, a in enumerate(self.order, start=1):
            shares = ["" if a == b else f"{self._share(a, b):.0%}" for b in self.order]
            rows.append([f"{rank}. {self.names[a]}", with_margin(self.ratings[a]), *shares])
        return TextTable(["bot", "rating", *(f"v {rank}" for rank in range(1, len(rows) + 1))], rows, 1)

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
