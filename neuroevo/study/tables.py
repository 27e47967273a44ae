"""A study's findings as tables and sentences, for the terminal and the report alike."""

from typing import NamedTuple

from neuroevo.reports.tables import TextTable, listing, with_margin
from neuroevo.study.findings import CHI_SQUARED, NORMAL, SCALE, Findings

LEVEL = 0.05
LEGEND = f"* marks p < {LEVEL}. Tests are two-sided, and not corrected for their number. ± is a 95% interval."


class Section(NamedTuple):
    title: str
    explanation: str
    table: TextTable


def sections(found: Findings) -> list[Section]:
    """Those that have rows. The first three are the tables of Friedman and Schrum."""
    questions, metrics = found["questions"], found["metrics"]
    # `seen` is both a question and a metric.
    both = questions | {f"{name} (match)": each for name, each in metrics.items()}
    every = [
        Section(
            "Ratings",
            "How many gave each rating. p is of the rank-sum test, with mid-ranks for ties.",
            _ratings(found),
        ),
        Section(
            "Which bot each participant rated higher",
            "p is of the sign test, with ties split evenly.",
            _higher(found),
        ),
        Section(
            "Whether they preferred the bot that was higher",
            "In their own rating, or in their own matches. p is of the sign test, with ties split evenly.",
            _preferred(both),
        ),
        Section(
            "The matches",
            "Means over matches, and how many participants had the higher value beside each bot.",
            _metrics(found),
        ),
        Section(
            "Preference",
            "p is of the binomial test in each group. Fisher's test asks whether the groups differ.",
            _preference(found),
        ),
    ]
    return [section for section in every if section.table.rows]


def verdicts(found: Findings) -> list[str]:
    bots, (one, other), p = found["bots"], found["preference"]["counts"], found["preference"]["p"]
    if p is None:
        sentences = ["Nobody has stated a preference."]
    else:
        weight = "more than chance explains" if p < LEVEL else "which could be chance"
        sentences = [f"{one} preferred {bots[0]} and {other} preferred {bots[1]}, {weight} (p {_p(p)})."]
    for side, bot in enumerate(bots):
        if ahead := _ahead(found["questions"], side):
            sentences.append(f"By the sign test, {bot} was rated higher for: {listing(ahead)}.")
    return sentences


def _ahead(questions: Findings, side: int) -> list[str]:
    return [
        name
        for name, each in questions.items()
        if each["higher"][side] > each["higher"][1 - side] and each["sign_p"] < LEVEL
    ]


def _p(p: float | None) -> str:
    return "" if p is None else "<1e-300" if p < 1e-300 else f"{p:.4g}"


def _marked(p: float | None) -> str:
    return _p(p) + (" *" if p is not None and p < LEVEL else "")


def _tested(p: float | None, method: str | None) -> str:
    return _marked(p) + (f" ({method} approx.)" if method in (NORMAL, CHI_SQUARED) else "")


def _shares(*counts: int) -> list[str]:
    return [f"{count} ({count / sum(counts):.0%})" if sum(counts) else "0" for count in counts]


def _ratings(found: Findings) -> TextTable:
    rows = []
    for name, each in found["questions"].items():
        p = _tested(each["rank_sum_p"], each["rank_sum_method"])
        for side, (bot, rated) in enumerate(zip(found["bots"], each["bots"], strict=True)):
            cells = [bot, *_shares(*rated["counts"]), with_margin(rated)]
            rows.append(["", *cells, ""] if side else [name, *cells, p])
    return TextTable(["question", "bot", *map(str, SCALE), "mean", "p"], rows)


def _higher(found: Findings) -> TextTable:
    rows = [
        [name, *_shares(*each["higher"], each["ties"]), _marked(each["sign_p"])]
        for name, each in found["questions"].items()
    ]
    return TextTable(["question", *found["bots"], "tie", "p"], rows)


def _preferred(measures: Findings) -> TextTable:
    rows = []
    for name, each in measures.items():
        chose = each["preferred"]
        rows.append([name, *_shares(chose["higher"], chose["lower"], chose["ties"]), _marked(chose["p"])])
    return TextTable(["in", "the higher", "the lower", "tie", "p"], rows)


def _metrics(found: Findings) -> TextTable:
    rows = [
        [
            name,
            *map(with_margin, each["bots"]),
            _tested(each["rank_sum_p"], each["rank_sum_method"]),
            *map(str, [*each["higher"], each["ties"]]),
            _marked(each["sign_p"]),
        ]
        for name, each in found["metrics"].items()
    ]
    higher = [f"{bot} higher" for bot in found["bots"]]
    return TextTable(["metric", *found["bots"], "rank-sum p", *higher, "tie", "sign p"], rows)


def _preference(found: Findings) -> TextTable:
    def cells(group: Findings) -> list[str]:
        return [*_shares(*group["counts"]), _marked(group["p"])]

    rows = [["everyone", "", *cells(found["preference"]), ""]]
    for name, split in [
        ("first bot", found["preference_by_first"]),
        *found["preference_by_background"].items(),
    ]:
        for place, (answer, group) in enumerate(split["groups"].items()):
            differ = _tested(split["p"], split["method"])
            rows.append(["", answer, *cells(group), ""] if place else [name, answer, *cells(group), differ])
    return TextTable(["by", "group", *found["bots"], "p", "groups differ, p"], rows)
