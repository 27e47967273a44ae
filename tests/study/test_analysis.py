"""The study's statistics and report. All ratings are synthetic, though some have the paper's totals."""

import itertools
import json
import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from neuroevo.study import findings, report
from neuroevo.study.findings import find, independence_test, rank_sum_test, sign_test
from neuroevo.study.report import StudyReport
from neuroevo.study.responses import Response, Responses, Round


def ratings(counts):
    return [rating for rating, count in enumerate(counts, 1) for _ in range(count)]


def study(*people, bots=("a", "b")):
    """Each person is a rating of either bot, and then any further fields of a `Response`."""

    def rounds(pair):
        return {bot: Round({"fun": rating}) for bot, rating in zip(bots, pair, strict=True) if rating}

    responses = (Response(f"p{n}", rounds(person[:2]), *person[2:]) for n, person in enumerate(people))
    return Responses("synthetic", bots, ("fun",), tuple(responses))


@pytest.mark.parametrize(
    ("jude", "ethan", "printed", "digits"),
    [
        ([5, 8, 6, 9, 2], [10, 11, 6, 2, 1], 0.01834834, 7),
        ([1, 5, 9, 14, 1], [2, 0, 5, 7, 15], 4.77e-4, 3),
        ([0, 3, 12, 7, 8], [2, 7, 12, 7, 2], 0.02051698, 7),
        ([0, 5, 10, 12, 3], [1, 1, 3, 6, 19], 6.23e-5, 3),
        ([4, 11, 12, 2, 1], [1, 2, 7, 6, 14], 1.76e-6, 3),
    ],
)
def test_the_papers_first_table(jude, ethan, printed, digits):
    for a, b in (jude, ethan), (ethan, jude):
        p, method = rank_sum_test(ratings(a), ratings(b))
        assert (float(f"{p:.{digits}g}"), method) == (printed, "exact")


@pytest.mark.parametrize(
    ("counts", "printed"),
    [
        ((20, 5, 4), 0.00813),
        ((13, 5, 12), 0.2005),
        ((18, 2, 10), 0.005223),
        ((2, 19, 9), 0.005223),
        ((17, 13, 0), 0.5847),
        ((18, 7, 5), 0.09874),
        ((19, 6, 4), 0.02412),
        ((15, 3, 12), 0.04277),
        ((14, 6, 10), 0.2005),
        ((15, 6, 9), 0.2005),
    ],
)
def test_the_papers_other_tables(counts, printed):
    assert float(f"{sign_test(*counts):.4g}") == printed


@pytest.mark.parametrize("levels", [2, 5, 12])
@given(data=st.data())
def test_the_rank_sum_against_every_way_to_deal_the_values(levels, data):
    a, b = (data.draw(st.lists(st.integers(1, levels), min_size=1, max_size=7)) for _ in "ab")
    ranks = [sum(other < value for other in a + b) + (a + b).count(value) / 2 for value in a + b]
    sums, observed = np.sum(list(itertools.combinations(ranks, len(a))), axis=1), sum(ranks[: len(a)])
    expected = min(2 * (sums <= observed).mean(), 2 * (sums >= observed).mean(), 1)
    assert rank_sum_test(a, b) == (pytest.approx(expected, rel=1e-9), "exact")


def test_the_rank_sum_without_ties_against_scipy():
    values = np.random.default_rng(0).normal(size=(2, 80))
    a, b = list(values[0]), list(values[1] + 0.4)
    assert rank_sum_test(a, b) == (pytest.approx(stats.mannwhitneyu(a, b, method="exact").pvalue), "exact")


def test_the_rank_sum_of_many_ratings_against_whole_numbers():
    a, b = [18, 12, 7, 2, 1], [2, 5, 8, 12, 13]
    ways, below, observed = Counter({(0, 0): 1}), 0, 0
    for ours, theirs in zip(a, b, strict=True):
        size, before, ways = ours + theirs, ways, Counter()
        for ((drawn, total), count), more in itertools.product(before.items(), range(size + 1)):
            if drawn + more <= 40:
                ways[drawn + more, total + more * (2 * below + size)] += count * math.comb(size, more)
        below, observed = below + size, observed + ours * (2 * below + size)
    tail = sum(count for (drawn, total), count in ways.items() if drawn == 40 and total <= observed)
    expected = 2 * tail / math.comb(80, 40)
    assert rank_sum_test(ratings(a), ratings(b)).p == pytest.approx(expected, rel=1e-9, abs=0)


def test_ratings_of_many_participants_stay_exact():
    a, b = ratings([110, 105, 100, 95, 90]), ratings([90, 95, 100, 105, 110])
    # Levels of 200 make the sum move in steps of 200, so the normal curve is read half a step in.
    z = stats.norm.isf(stats.mannwhitneyu(a, b, use_continuity=False).pvalue / 2)
    lead = 500 * 500 / 2 - stats.mannwhitneyu(a, b).statistic
    assert rank_sum_test(a, b) == (pytest.approx(2 * stats.norm.sf(z * (1 - 100 / lead)), rel=0.01), "exact")
    apart = rank_sum_test(ratings([250, 250]), ratings([0, 0, 200, 200, 100]))
    assert apart.p == pytest.approx(2 / math.comb(1000, 500), rel=1e-6, abs=0)
    assert rank_sum_test(ratings([200] * 5), ratings([200] * 5)) == (1, "exact")


def test_an_approximation_is_named():
    values = np.random.default_rng(0).random((500, 2))
    people = [
        Response(str(n), {"a": Round(metrics={"together": a}), "b": Round(metrics={"together": b})})
        for n, (a, b) in enumerate(values)
    ]
    found = find(Responses("synthetic", ("a", "b"), (), tuple(people)))
    together = found["metrics"]["together"]
    assert together["rank_sum_method"] == "normal"
    assert together["rank_sum_p"] == pytest.approx(stats.mannwhitneyu(*values.T).pvalue)
    assert together["sign_p"] == stats.binomtest(int((values[:, 0] > values[:, 1]).sum()), 500).pvalue
    assert "normal approx." in str(report.sections(found))


@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)).filter(any), min_size=2, max_size=4))
def test_fishers_test_against_every_table(groups):
    sizes, chosen = [sum(group) for group in groups], [group[0] for group in groups]
    every = [each for each in itertools.product(*(range(n + 1) for n in sizes)) if sum(each) == sum(chosen)]
    observed, *ways = (math.prod(map(math.comb, sizes, each)) for each in [chosen, *every])
    p, method = independence_test(groups)
    assert (p, method) == (pytest.approx(sum(way for way in ways if way <= observed) / sum(ways)), "exact")
    assert len(groups) > 2 or p == pytest.approx(stats.fisher_exact(groups).pvalue)


def test_many_large_groups_get_the_chi_squared_test():
    groups = [[50, 50 + more] for more in range(0, 50, 10)]
    expected = pytest.approx(stats.chi2_contingency(groups).pvalue)
    assert independence_test(groups) == (expected, findings.CHI_SQUARED)


def test_who_counts_in_which_finding():
    found = find(
        study(
            (5, 1, "a", "a", {"hours": "10+"}),
            (4, 2, "b", "a", {"hours": "10+"}),
            (2, 3, "b", "b", {"hours": "5-9"}),
            (3, 3, "b", "b"),
            (5, 4, None, "b", {"hours": "0"}),
            (1, None, "a"),
        )
    )
    fun = found["questions"]["fun"]
    assert [bot["counts"] for bot in fun["bots"]] == [[1, 1, 1, 1, 2], [1, 1, 2, 1, 0]]
    interval = stats.ttest_1samp([5, 4, 2, 3, 5, 1], 0).confidence_interval()
    assert (fun["bots"][0]["low"], fun["bots"][0]["high"]) == pytest.approx(interval)
    assert (fun["higher"], fun["ties"]) == ([3, 1], 1)
    assert fun["preferred"] == {"higher": 2, "lower": 1, "ties": 1, "p": 1}
    assert found["preference"]["counts"] == [2, 3]
    assert [group["counts"] for group in found["preference_by_first"]["groups"].values()] == [[1, 1], [0, 2]]
    assert list(found["preference_by_background"]["hours"]["groups"]) == ["5-9", "10+"]


@pytest.mark.parametrize(
    ("people", "p"), [([], None), ([(3, None)], None), ([(1, 5, "b", "a")], 1), ([(3, 3)] * 9, 1)]
)
def test_too_little_to_tell(people, p, tmp_path):
    found = json.loads(json.dumps(find(study(*people)), allow_nan=False))
    assert (found["questions"]["fun"]["rank_sum_p"], found["questions"]["fun"]["sign_p"]) == (p, p)
    assert StudyReport(study(*people), found).save(tmp_path).exists()


def test_the_verdicts_name_the_right_bot():
    assert report.verdicts(find(study(*[(2, 4, "b")] * 8))) == [
        "0 preferred a and 8 preferred b, more than chance explains (p 0.007812).",
        "By the sign test, b was rated higher for: fun.",
    ]


def test_names_and_remarks_stay_text(tmp_path):
    bots = "_$\\nothing{$", "=<b>1</b>"
    responses = study((2, 4, bots[1], None, {}, {"why": " @<script>x</script>"}), bots=bots)
    page = (found := StudyReport(responses, find(responses))).save(tmp_path).read_text()
    assert "<b>" not in page and "<script>" not in page and "&lt;script&gt;" in page
    assert ",'=<b>1</b>,4,1,,'@<script>" in (tmp_path / "answers.csv").read_text()
    assert tuple(text.get_text() for text in found.figure().legends[0].texts) == bots
