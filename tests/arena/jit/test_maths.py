import math

import numpy as np
import pytest
from scipy import stats

from arena.jit import maths
from arena.jit.maths import Rng, seed_rng, uniform
from arena.jit.records import blank


@pytest.mark.parametrize(
    ("name", "low", "high"),
    [("exp", -600, 600), ("log", 1e-9, 1e4), ("sin", -60, 60), ("cos", -7, 7), ("tanh", -30, 30)],
)
def test_agrees_with_the_platform(name, low, high):
    for x in np.random.default_rng(0).uniform(low, high, 2000):
        assert getattr(maths, name)(x) == pytest.approx(
            getattr(math, name)(x), rel=1e-14, abs=0 if name == "exp" else 2e-15
        )


def test_clamp_turns_nan_into_a_bound():
    assert maths.clamp(math.nan, -1, 1) == -1


def draws(seed, purpose, count):
    stream = blank(Rng)
    seed_rng(stream, seed, purpose)
    return [uniform(stream, 0.0, 1.0) for _ in range(count)]


def test_streams_are_even_and_unrelated():
    one, next_seed, next_purpose = draws(7, 1, 2000), draws(8, 1, 2000), draws(7, 2, 2000)
    assert stats.kstest(one, "uniform").pvalue > 0.01
    for other in next_seed, next_purpose, one[1:] + one[:1]:
        assert abs(stats.pearsonr(one, other).statistic) < 0.07


def test_neighbouring_seeds_start_evenly():
    assert stats.kstest([draws(seed, 0, 1)[0] for seed in range(300)], "uniform").pvalue > 0.01
