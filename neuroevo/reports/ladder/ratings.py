"""Elo ratings by the model of Bradley and Terry (1952), and the cycles that no rating can show."""

import itertools
import math

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special, stats

from neuroevo.reports.statistics import holm

MEAN_RATING = 1500
POINTS_PER_LOG_ODDS = 400 / math.log(10)
PRIOR_DRAWS = 1  # for each pair, or a bot that never loses would have no finite rating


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
