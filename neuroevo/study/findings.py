"""What a study found, in the shape that `--json` prints."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from neuroevo.study.responses import HIGHEST_RATING, LOWEST_RATING, Response, Responses, Round
from neuroevo.study.significance import independence_test, mean_with_interval, rank_sum_test, sign_test

Findings = dict[str, Any]
SCALE = range(LOWEST_RATING, HIGHEST_RATING + 1)


def names_in(tables: Iterable[Mapping[str, object]]) -> list[str]:
    return list(dict.fromkeys(name for table in tables for name in table))


def rounds_of(responses: Responses) -> list[Round]:
    return [played for person in responses.people for played in person.rounds.values()]


def find(responses: Responses) -> Findings:
    """Whatever is given for each bot is a list, in the order of `bots`."""
    people = responses.people
    return {
        "bots": list(responses.bots),
        "participants": len(people),
        "questions": {name: _question(responses, name) for name in responses.questions},
        "metrics": {
            name: _compare(responses, _values(responses, name, lambda played: played.metrics))
            for name in names_in(played.metrics for played in rounds_of(responses))
        },
        "preference": _preference(responses, people),
        "preference_by_first": _by_group(responses, [person.first for person in people]),
        "preference_by_background": {
            name: _by_group(responses, [person.background.get(name) for person in people])
            for name in names_in(person.background for person in people)
        },
    }


_Pair = list[float | None]
"""One participant's value beside each bot."""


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
        "bots": [{"n": len(sample), **mean_with_interval(sample)} for sample in samples],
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
