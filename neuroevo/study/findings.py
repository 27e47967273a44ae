"""What a study found, as `--json` prints it. Each test is two-sided, and gives None with nothing to test."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from neuroevo.reports.statistics import plain_mean
from neuroevo.study.responses import SCALE, Response, Responses, Round

EXACT, NORMAL, CHI_SQUARED = "exact", "normal", "chi-squared"

MAX_VALUES = 160  # of both bots together, for an exact test of any values
MAX_LEVELS = 5  # different values, for an exact test of more than that
MAX_STEPS = 401 * 401 * 1203  # enough for any ratings of 1,000 participants
MAX_TABLES = 2_000_000

Whole = NDArray[np.int64]

Findings = dict[str, Any]
_Pair = list[float | None]
"""One participant's value beside each bot."""


class Tested(NamedTuple):
    p: float | None = None
    method: str | None = None


def sign_test(one: int, other: int, ties: int = 0) -> float | None:
    """Ties are split evenly, and an odd one goes to the side that is behind."""
    total = one + other + ties
    return float(stats.binomtest(min(one, other) + (ties + 1) // 2, total).pvalue) if total else None


def rank_sum_test(a: Sequence[float], b: Sequence[float]) -> Tested:
    """Twice the smaller tail, with mid-ranks. SciPy's exact method takes no account of ties."""
    if not a or not b:
        return Tested()
    a, b = sorted([a, b], key=len)
    ranks = np.rint(2 * stats.rankdata([*a, *b])).astype(np.int64)  # doubled, to make mid-ranks whole
    sizes = np.sort(np.unique(ranks, return_counts=True)[1])[:-2] + 1
    if len(sizes) + 2 <= MAX_LEVELS and sizes.sum() * sizes[:-1].prod() <= MAX_STEPS:
        lower_tail = _tail_by_level
    elif len(ranks) <= MAX_VALUES:
        lower_tail = _tail_by_value
    else:
        return Tested(float(stats.mannwhitneyu(a, b, method="asymptotic").pvalue), NORMAL)

    smaller = 1.0
    sides = [ranks, ranks.max() - ranks]  # the upper tail is the lower one of the mirrored ranks
    for side in sorted(sides, key=lambda side: side[: len(a)].mean() - side.mean()):
        if smaller > 0.5:  # the tails add up to 1 or more, so one under a half is the smaller
            smaller = min(smaller, lower_tail(side, len(a), int(side[: len(a)].sum())))
    return _exact(2 * smaller)


def _exact(p: float) -> Tested:
    """Without the digits that are only rounding, which would turn 1 into 0.9999999999999998."""
    return Tested(min(float(f"{p:.11g}"), 1.0), EXACT)


def _tail_by_value(ranks: Whole, drawn: int, most: int) -> float:
    """The chance that `drawn` of the ranks add up to `most` or less."""
    ways = np.zeros((drawn + 1, most + 1))  # by how many are drawn so far, and their sum
    ways[0, 0] = 1
    for rank in ranks[ranks <= most]:
        ways[1:, rank:] += ways[:-1, : most + 1 - rank]  # NumPy reads an overlap before it writes
    return float(ways[drawn].sum() / math.comb(len(ranks), drawn))


def _tail_by_level(ranks: Whole, drawn: int, most: int) -> float:
    """The same, by how many are drawn from each level of ties.

    Those counts are independent binomials, given their total. The three smallest levels are enumerated.
    The two largest share the rest, so one cumulative sum serves for all of their splits.
    """
    found = sorted(zip(*np.unique(ranks, return_counts=True), strict=True), key=lambda level: level[1])
    if len(found) == 1:
        return 1.0
    levels = [(0, 0)] * (MAX_LEVELS - len(found)) + found[:-2] + sorted(found[-2:])
    rank, size = np.array(levels).T
    share = drawn / len(ranks)
    chance = [stats.binom.pmf(np.arange(count + 1), count, share) for count in size]
    first, second = (axis.ravel() for axis in np.indices(size[:2] + 1))
    order = np.argsort(first + second, kind="stable")
    first, second = first[order], second[order]
    both, both_sum = first + second, first * rank[0] + second * rank[1]
    both_chance = chance[0][first] * chance[1][second]

    small = int(size[:3].sum())
    totals = np.arange(max(drawn - size[3:].sum(), 0), min(drawn, small) + 1)  # from the three smallest
    weights = stats.binom.pmf(totals, small, share) * stats.binom.pmf(drawn - totals, size[3:].sum(), share)
    tail = 0.0
    for weight, total in sorted(zip(weights, totals, strict=True), reverse=True):
        if weight * len(totals) <= tail * 1e-17:  # all that is left could not change a digit
            break
        rest = drawn - total
        high = np.arange(max(rest - size[3], 0), min(rest, size[4]) + 1)
        up_to = np.concatenate([[0], np.cumsum(chance[3][rest - high] * chance[4][high])])
        fits = slice(*np.searchsorted(both, [total - size[2], total + 1]))
        third = total - both[fits]
        most_high = (most - rest * rank[3] - both_sum[fits] - third * rank[2]) // (rank[4] - rank[3])
        allowed = up_to[np.clip(most_high - high[0] + 1, 0, len(high))]
        tail += (both_chance[fits] * chance[2][third] * allowed).sum()
    return float(tail / weights.sum())


def independence_test(groups: Sequence[Sequence[int]]) -> Tested:
    """Whether groups split differently between two choices: Fisher's test, extended to any number."""
    if len(groups) < 2:
        return Tested()
    table = np.array(sorted(groups, key=sum))
    sizes, chosen = table.sum(axis=1).tolist(), int(table[:, 0].sum())
    if chosen in (0, sum(sizes)):
        return Tested(1.0, EXACT)
    if math.prod(size + 1 for size in sizes[:-1]) > MAX_TABLES:
        return Tested(float(stats.chi2_contingency(table).pvalue), CHI_SQUARED)

    share = chosen / sum(sizes)
    counts = [np.arange(size + 1) for size in sizes]
    logs = [stats.binom.logpmf(count, count[-1], share) for count in counts]
    last = chosen - reduce(np.add.outer, counts[:-1])  # the largest group has what the others leave
    possible = (last >= 0) & (last <= sizes[-1])
    every = reduce(np.add.outer, logs[:-1])[possible] + logs[-1][last[possible]]
    observed = sum(log[count] for log, count in zip(logs, table[:, 0], strict=True))
    no_likelier = every <= observed + 1e-9  # equal chances differ in their last digits
    return _exact(np.exp(every[no_likelier]).sum() / np.exp(every).sum())


def find(responses: Responses) -> Findings:
    """Whatever is given for each bot is a list, in the order of `bots`."""
    people = responses.people
    metrics = (name for person in people for played in person.rounds.values() for name in played.metrics)
    return {
        "bots": list(responses.bots),
        "participants": len(people),
        "questions": {name: _question(responses, name) for name in responses.questions},
        "metrics": {
            name: _compare(responses, _values(responses, name, lambda played: played.metrics))
            for name in dict.fromkeys(metrics)
        },
        "preference": _preference(responses, people),
        "preference_by_first": _by_group(responses, [person.first for person in people]),
        "preference_by_background": {
            name: _by_group(responses, [person.background.get(name) for person in people])
            for name in dict.fromkeys(name for person in people for name in person.background)
        },
    }


def _values(responses: Responses, name: str, part: Callable[[Round], Mapping[str, float]]) -> list[_Pair]:
    return [
        [part(person.rounds[bot]).get(name) if bot in person.rounds else None for bot in responses.bots]
        for person in responses.people
    ]


def _question(responses: Responses, name: str) -> Findings:
    pairs = _values(responses, name, lambda played: played.ratings)
    found = _compare(responses, pairs)
    for side, bot in enumerate(found["bots"]):
        counts = Counter(pair[side] for pair in pairs)
        bot["counts"] = [counts[rating] for rating in SCALE]
    return found


def _compare(responses: Responses, pairs: list[_Pair]) -> Findings:
    """The rank-sum test takes every value. The sign tests take those who have one for both bots."""
    samples = [[value for pair in pairs if (value := pair[side]) is not None] for side in (0, 1)]
    leads: Counter[int] = Counter()  # by the sign of the first bot's lead
    favours: Counter[int] = Counter()  # by the sign of the preferred bot's lead
    for person, (a, b) in zip(responses.people, pairs, strict=True):
        if a is not None and b is not None:
            lead = int(a > b) - int(a < b)
            leads[lead] += 1
            if person.preferred is not None:
                favours[lead if person.preferred == responses.bots[0] else -lead] += 1
    rank_sum = rank_sum_test(*samples)
    return {
        # Sorted, so that the order of the rows changes no digit.
        "bots": [{"n": len(sample), **plain_mean(sorted(sample)).interval} for sample in samples],
        "rank_sum_p": rank_sum.p,
        "rank_sum_method": rank_sum.method,
        "higher": [leads[1], leads[-1]],
        "ties": leads[0],
        "sign_p": sign_test(leads[1], leads[-1], leads[0]),
        "preferred": {
            "higher": favours[1],
            "lower": favours[-1],
            "ties": favours[0],
            "p": sign_test(favours[1], favours[-1], favours[0]),
        },
    }


def _preference(responses: Responses, people: Iterable[Response]) -> Findings:
    votes = Counter(person.preferred for person in people)
    counts = [votes[bot] for bot in responses.bots]
    return {"counts": counts, "p": sign_test(*counts)}


def _by_group(responses: Responses, answers: list[str | None]) -> Findings:
    members = defaultdict(list)
    for person, answer in zip(responses.people, answers, strict=True):
        if answer is not None and person.preferred is not None:
            members[answer].append(person)
    groups = {answer: _preference(responses, members[answer]) for answer in sorted(members, key=_natural)}
    return {"groups": groups, **independence_test([each["counts"] for each in groups.values()])._asdict()}


def _natural(answer: str) -> str:
    """Sorts 5-9 before 10-19."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), answer.casefold())
