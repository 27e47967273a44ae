"""How one bot differs from another over the same matches."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from arena.metrics.table import METRICS, Tallies
from neuroevo.store.folder import Contrast, Estimate


def contrast(metric: str, champions: Tallies, judes: Tallies) -> Contrast | None:
    """The paired difference, with its interval. None if either bot has no value for the metric."""
    champion, jude = METRICS[metric].mean(champions), METRICS[metric].mean(judes)
    if champion is None or jude is None:
        return None
    pulls = _pulls(metric, champions, champion) - _pulls(metric, judes, jude)
    return Contrast(champion=champion, jude=jude, difference=estimate(champion - jude, pulls))


def estimate(mean: float, samples: NDArray[np.float64]) -> Estimate:
    """The 95% interval, by Student's t."""
    margin = float(stdtrit(len(samples) - 1, 0.975) * samples.std(ddof=1)) / math.sqrt(len(samples))
    return Estimate(mean=mean, low=mean - margin, high=mean + margin)


def _pulls(metric: str, tallies: Tallies, mean: float) -> NDArray[np.float64]:
    """How far each match pulls the metric from its mean: the delta method, which also suits ratios."""
    amounts, weights = METRICS[metric].parts(tallies)
    return np.asarray((amounts - mean * weights) / weights.mean())
