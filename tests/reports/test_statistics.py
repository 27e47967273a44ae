"""Against SciPy where it has the same test, and by simulation where the truth is known."""

import numpy as np
import pytest
from scipy import stats

from neuroevo.reports.run_report import hypervolume
from neuroevo.reports.statistics import (
    Finding,
    Sample,
    chance_of_more,
    difference,
    gap_between,
    holm,
    mean_of,
)

STRATA = np.arange(96) % 12
EFFECTS = np.linspace(-8, 8, 12)[STRATA]  # partners and maps matter more than luck does


def sample(values, weights=None):
    values = np.atleast_2d(values).astype(float)
    return Sample(values, np.ones(values.shape) if weights is None else np.atleast_2d(weights).astype(float))


def test_with_one_stratum_it_is_the_paired_t_test():
    a, b = np.random.default_rng(0).normal([[0.5], [0]], 1, (2, 30))
    expected = stats.ttest_rel(a, b)
    assert difference(sample(a), sample(b)) == pytest.approx(
        (np.mean(a - b), *expected.confidence_interval(), expected.pvalue)
    )


def test_methods_whose_runs_differ_far_more_than_their_matches_get_welchs_test_on_the_runs():
    rng = np.random.default_rng(1)
    a, b = rng.normal(1, 2, (5, 1)), rng.normal(0, 1, (7, 1))
    found = difference(*(sample(runs + rng.normal(0, 1e-6, (len(runs), 50))) for runs in (a, b)))
    assert found.p == pytest.approx(stats.ttest_ind(a, b, equal_var=False).pvalue[0], rel=1e-3)


def plain(rng):
    return sample(EFFECTS + rng.normal(0, 4, 96))


def share_of_kills(rng):
    kills = rng.poisson(8, 96)
    return sample(rng.binomial(kills, 0.4 + EFFECTS / 40), kills)


def method(rng):
    return sample(EFFECTS + rng.normal(0, 1, (5, 1)) + rng.normal(0, 2, 96) + rng.normal(0, 4, (5, 96)))


@pytest.mark.parametrize(("draw", "truth"), [(plain, 0), (share_of_kills, 0.4), (method, 0)])
def test_intervals_cover_95_percent_and_5_percent_of_null_differences_are_significant(draw, truth):
    rng = np.random.default_rng(2)
    pairs = [(draw(rng), draw(rng)) for _ in range(1000)]
    means = [mean_of(a, STRATA) for a, _ in pairs]
    assert np.mean([found.low <= truth <= found.high for found in means]) == pytest.approx(0.95, abs=0.02)
    assert np.mean([difference(a, b, STRATA).p < 0.05 for a, b in pairs]) == pytest.approx(0.05, abs=0.02)


def test_runs_that_agree_by_chance_leave_the_noise_of_the_matches():
    runs = np.random.default_rng(4).normal(0, 1, (3, 200))
    runs -= runs.mean(axis=1, keepdims=True)
    assert mean_of(sample(runs)).high == pytest.approx(stats.t.ppf(0.975, 2) * stats.sem(runs.mean(axis=0)))


def test_holm_on_a_worked_example():
    assert holm([0.01, None, 0.04, 0.03, 0.005]) == pytest.approx([0.03, None, 0.06, 0.06, 0.02])


def test_the_chance_of_more_splits_ties_and_skips_empty_matches():
    assert chance_of_more(sample([3, 1, 2, 5, 9], [1, 1, 1, 1, 0]), sample([1, 1, 4, 0, 0])) == 2.5 / 4


def test_where_there_is_no_telling_it_says_none():
    empty, one = sample([0, 0], [0, 0]), sample([3])
    assert mean_of(empty) == difference(empty, sample([1, 2])) == Finding()
    assert chance_of_more(empty, empty) is None
    assert mean_of(one) == Finding(3)
    assert difference(sample([1, 2]), sample([1, 2])) == Finding(0, 0, 0, 1)
    assert difference(sample([2, 3]), sample([1, 2])).p == stats.binomtest(2, 2).pvalue


@pytest.mark.filterwarnings("ignore:Precision loss")
@pytest.mark.parametrize("other", [[0.0, 3, 1, 1], [2.0, 2, 2, 2]])
def test_the_gap_between_separate_samples_is_welchs_even_if_one_never_varies(other):
    one = np.array([1.0, 5, 2, 8, 3])
    welch = stats.ttest_ind(one, other, equal_var=False)
    assert gap_between(one, np.array(other))[1:] == pytest.approx(
        (*welch.confidence_interval(), welch.pvalue)
    )


def test_hypervolume_of_a_staircase():
    assert hypervolume(np.array([[1, 0.25], [0.5, 0.5], [0.25, 1], [0.1, 0.1]])) == 0.5


def test_matches_without_a_value_are_no_evidence():
    weights = np.arange(600) < 1
    assert difference(sample(weights, weights), sample(0 * weights, weights)) == Finding(1)
    weights = np.arange(600) < 3
    assert difference(sample(weights, weights), sample(0 * weights, weights)).p == 0.25


@pytest.mark.parametrize("runs", [2, 3, 5])
def test_a_method_of_few_runs_is_not_too_often_found_to_differ_from_a_bot(runs):
    rng = np.random.default_rng(3)
    draws = [
        (rng.normal(0, 0.3, (runs, 1)) + rng.normal(0, 1, (runs, 200)), rng.normal(0, 1, 200))
        for _ in range(1000)
    ]
    assert np.mean([difference(sample(a), sample(b)).p < 0.05 for a, b in draws]) < 0.06
