"""Means, differences and their uncertainty, for matches that are shared between bots.

Partners and maps are fixed by design, so noise is measured within each pairing of them: its stratum.
A method's runs are a sample of all that it could evolve, so their spread is counted too, by run.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr, stdtrit

if TYPE_CHECKING:  # they load Numba, which the analysis of a survey can do without
    from arena import Metric, Tallies

Floats = NDArray[np.float64]
Strata = NDArray[Any]
"""The stratum of each match."""

_NEGLIGIBLE = 1e-12


class Finding(NamedTuple):
    """A value with its 95% interval, and the p-value against its being 0. None means no telling."""

    value: float | None = None
    low: float | None = None
    high: float | None = None
    p: float | None = None

    @property
    def interval(self) -> dict[str, float | None]:
        """As tables and JSON have it."""
        return {"mean": self.value, "low": self.low, "high": self.high}


class _Noise(NamedTuple):
    variance: float
    freedom: int


@dataclass(frozen=True)
class Sample:
    """One metric of one bot or method, as parts of a ratio. The arrays have the shape (runs, matches)."""

    amounts: Floats
    weights: Floats

    @classmethod
    def of(cls, metric: "Metric", runs: Sequence["Tallies"]) -> "Sample":
        amounts, weights = zip(*map(metric.parts, runs), strict=True)
        return cls(np.array(amounts), np.array(weights))

    def __getitem__(self, matches: NDArray[np.bool_]) -> "Sample":
        return Sample(self.amounts[:, matches], self.weights[:, matches])

    @cached_property
    def mean(self) -> float | None:
        return float(self.amounts.sum() / self.weights.sum()) if self.weights.any() else None

    @property
    def valued(self) -> int:
        """How many matches have a value."""
        return int(np.count_nonzero(self.weights.any(axis=0)))

    @property
    def values(self) -> Floats:
        """Each match's own value, or NaN where it has none."""
        values = np.full(self.amounts.shape, np.nan)
        np.divide(self.amounts, self.weights, out=values, where=self.weights > 0)
        return values

    @property
    def pulls(self) -> Floats:
        """How far each match pulls the mean: the delta method, which suits ratios as well as plain means."""
        assert self.mean is not None
        return np.asarray((self.amounts - self.mean * self.weights) / self.weights.mean())


def mean_of(sample: Sample, strata: Strata | None = None) -> Finding:
    return Finding() if sample.mean is None else _finding(sample.mean, [sample.pulls], sample.valued, strata)


def difference(a: Sample, b: Sample, strata: Strata | None = None) -> Finding:
    """a minus b, paired by match."""
    if a.mean is None or b.mean is None:
        return Finding()
    return _finding(a.mean - b.mean, [a.pulls, -b.pulls], min(a.valued, b.valued), strata)


def plain_mean(values: Sequence[float] | NDArray[Any]) -> Finding:
    """Of independent values."""
    return mean_of(Sample(np.array([values], float), np.ones((1, len(values)))))


def gap_between(one: Floats, other: Floats) -> Finding:
    """Of the means of two separate samples, by Welch's test. Each has two values at least."""
    noises = [_Noise(float(each.var(ddof=1)) / len(each), len(each) - 1) for each in (one, other)]
    return _by_student(float(one.mean() - other.mean()), noises, min(len(one), len(other)))


def chance_of_more(a: Sample, b: Sample) -> float | None:
    """How often a's value is above b's in the same match, over all pairs of their runs. A tie counts half."""
    total, count, theirs = 0.0, 0, b.values
    for ours in a.values:
        signs = np.sign(ours - theirs)
        total, count = total + np.nansum(signs), count + int(np.count_nonzero(~np.isnan(signs)))
    return float((1 + total / count) / 2) if count else None


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Corrected so that the chance of any false finding in the whole family is at most the level used."""
    tested = sorted((p, place) for place, p in enumerate(p_values) if p is not None)
    corrected, floor = list(p_values), 0.0
    for rank, (p, place) in enumerate(tested):
        corrected[place] = floor = min(max(floor, p * (len(tested) - rank)), 1.0)
    return corrected


def _finding(value: float, terms: list[Floats], valued: int, strata: Strata | None) -> Finding:
    """`value` is the sum of the terms' means. Runs and matches are crossed random effects."""
    if valued < 2:
        return Finding(value)
    strata = _usable(strata, terms[0].shape[1])
    shared = _noise_within(np.sum([term.mean(axis=0) for term in terms], axis=0), strata)
    noises, luck = [], 0.0
    for term in terms:
        if (runs := len(term)) > 1:
            noises.append(_Noise(float(term.mean(axis=1).var(ddof=1)) / runs, runs - 1))
            # Each run's own luck is in the spread of the runs already, and must not count twice.
            own = sum(_noise_within(run, strata).variance for run in term - term.mean(axis=0))
            luck += own / runs / (runs - 1)
    most_freedom = sum(noise.freedom for noise in noises) or valued - 1
    spread = sum(noise.variance for noise in noises)  # runs that agree by chance do not lessen the noise
    noises.append(_Noise(max(shared.variance - min(luck, spread), 0.0), shared.freedom))
    return _by_student(value, noises, valued, most_freedom)


def _by_student(value: float, noises: list[_Noise], valued: int, most_freedom: float = math.inf) -> Finding:
    """The noises are independent of each other."""
    variance = sum(noise.variance for noise in noises)
    if math.sqrt(variance) < _NEGLIGIBLE:  # every match agrees, so only the sign test is left
        return Finding(value, value, value, 1.0 if abs(value) < _NEGLIGIBLE else 2.0 ** (1 - valued))
    freedom = variance**2 / sum(noise.variance**2 / noise.freedom for noise in noises)  # by Satterthwaite
    freedom = min(freedom, most_freedom)  # a few runs that happen to agree must not pass for many
    margin = float(stdtrit(freedom, 0.975)) * math.sqrt(variance)
    return Finding(
        value, value - margin, value + margin, float(2 * stdtr(freedom, -abs(value) / math.sqrt(variance)))
    )


def _usable(strata: Strata | None, count: int) -> Strata:
    """Numbered from 0. If one has a single match, all are pooled, which can only widen the interval."""
    if strata is not None:
        _, numbered, sizes = np.unique(strata, return_inverse=True, return_counts=True)
        if sizes.min() > 1:
            return numbered
    return np.zeros(count, int)


def _noise_within(values: Floats, strata: Strata) -> _Noise:
    """The variance of the mean of `values`."""
    sizes = np.bincount(strata)
    squares = np.bincount(strata, (values - (np.bincount(strata, values) / sizes)[strata]) ** 2)
    return _Noise(float((squares * sizes / (sizes - 1)).sum()) / len(values) ** 2, len(values) - len(sizes))
