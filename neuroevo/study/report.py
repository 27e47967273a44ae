"""A study's findings as tables, sentences and a figure, for the terminal and its page alike."""

import textwrap
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure

from arena import InputError, shorten
from neuroevo.arguments import Argument
from neuroevo.reports.report import Report
from neuroevo.reports.style import Plots, colour, panels
from neuroevo.reports.tables import Blocks, TextTable, listing, with_margin
from neuroevo.storage.outputs import back_up, check_unlinked, check_writable, has_mark
from neuroevo.study.findings import CHI_SQUARED, NORMAL, Findings
from neuroevo.study.responses import HIGHEST_RATING, LOWEST_RATING, SCALE, Responses
from neuroevo.study.sheet import one_line
from neuroevo.study.survey import write_survey

LEVEL = 0.05
LEGEND = f"* marks p < {LEVEL}. Tests are two-sided, and not corrected for their number. ± is a 95% interval."
BY_SIGN_TEST = "p is of the sign test, with ties split evenly."

PAGE, ANSWERS, FIGURE = "report.html", "answers.csv", "ratings"
FILES = PAGE, ANSWERS, f"{FIGURE}.png", f"{FIGURE}.pdf"
MARK = b", as people found them</h1>"


class Section(NamedTuple):
    title: str
    explanation: str
    table: TextTable


def sections(found: Findings) -> list[Section]:
    """Those that have rows. The first three are the tables of Friedman and Schrum."""
    every = (section(found) for section in (_ratings, _higher, _preferred, _metrics, _preference))
    return [section for section in every if section.table.rows]


def verdicts(found: Findings) -> list[str]:
    bots, (one, other), p = found["bots"], found["preference"]["counts"], found["preference"]["p"]
    if p is None:
        sentences = ["Nobody has stated a preference."]
    else:
        weight = "more than chance explains" if p < LEVEL else "which could be chance"
        sentences = [f"{one} preferred {bots[0]} and {other} preferred {bots[1]}, {weight} (p {_p(p)})."]
    for side, bot in enumerate(bots):
        ahead = [
            name
            for name, each in found["questions"].items()
            if each["higher"][side] > each["higher"][1 - side] and each["sign_p"] < LEVEL
        ]
        if ahead:
            sentences.append(f"By the sign test, {bot} was rated higher for: {listing(ahead)}.")
    return sentences


def _p(p: float | None) -> str:
    return "" if p is None else "<1e-300" if p < 1e-300 else f"{p:.4g}"


def _tested(p: float | None, method: str | None = None) -> str:
    mark = " *" if p is not None and p < LEVEL else ""
    return _p(p) + mark + (f" ({method} approx.)" if method in (NORMAL, CHI_SQUARED) else "")


def _shares(*counts: int) -> list[str]:
    return [f"{count} ({count / sum(counts):.0%})" if sum(counts) else "0" for count in counts]


def _ratings(found: Findings) -> Section:
    rows = []
    for name, each in found["questions"].items():
        p = _tested(each["rank_sum_p"], each["rank_sum_method"])
        for side, (bot, rated) in enumerate(zip(found["bots"], each["bots"], strict=True)):
            cells = [bot, *_shares(*rated["counts"]), with_margin(rated)]
            rows.append(["", *cells, ""] if side else [name, *cells, p])
    reading = "How many gave each rating. p is of the rank-sum test, with mid-ranks for ties."
    return Section("Ratings", reading, TextTable(["question", "bot", *map(str, SCALE), "mean", "p"], rows))


def _higher(found: Findings) -> Section:
    rows = [
        [name, *_shares(*each["higher"], each["ties"]), _tested(each["sign_p"])]
        for name, each in found["questions"].items()
    ]
    table = TextTable(["question", *found["bots"], "tie", "p"], rows)
    return Section("Which bot each participant rated higher", BY_SIGN_TEST, table)


def _preferred(found: Findings) -> Section:
    # `seen` is both a question and a metric.
    measures = found["questions"] | {f"{name} (match)": each for name, each in found["metrics"].items()}
    rows = []
    for name, each in measures.items():
        chose = each["preferred"]
        rows.append([name, *_shares(chose["higher"], chose["lower"], chose["ties"]), _tested(chose["p"])])
    table = TextTable(["in", "the higher", "the lower", "tie", "p"], rows)
    reading = f"In their own rating, or in their own matches. {BY_SIGN_TEST}"
    return Section("Whether they preferred the bot that was higher", reading, table)


def _metrics(found: Findings) -> Section:
    rows = [
        [
            name,
            *map(with_margin, each["bots"]),
            _tested(each["rank_sum_p"], each["rank_sum_method"]),
            *map(str, [*each["higher"], each["ties"]]),
            _tested(each["sign_p"]),
        ]
        for name, each in found["metrics"].items()
    ]
    higher = [f"{bot} higher" for bot in found["bots"]]
    table = TextTable(["metric", *found["bots"], "rank-sum p", *higher, "tie", "sign p"], rows)
    reading = "Means over matches, and how many participants had the higher value beside each bot."
    return Section("The matches", reading, table)


def _preference(found: Findings) -> Section:
    def cells(group: Findings) -> list[str]:
        return [*_shares(*group["counts"]), _tested(group["p"])]

    rows = [["everyone", "", *cells(found["preference"]), ""]]
    splits = ("first bot", found["preference_by_first"]), *found["preference_by_background"].items()
    for name, split in splits:
        for place, (answer, group) in enumerate(split["groups"].items()):
            differ = _tested(split["p"], split["method"])
            rows.append(["", answer, *cells(group), ""] if place else [name, answer, *cells(group), differ])
    table = TextTable(["by", "group", *found["bots"], "p", "groups differ, p"], rows)
    reading = "p is of the binomial test in each group. Fisher's test asks whether the groups differ."
    return Section("Preference", reading, table)


class StudyReport(Report):
    _kind = "study"

    def __init__(self, responses: Responses, found: Findings) -> None:
        super().__init__()
        self._responses, self._found, self._titles = responses, found, _titles(responses)
        self._worded = found | {
            part: {self._titles.get(name, name): each for name, each in found[part].items()}
            for part in ("questions", "preference_by_background")
        }

    def blocks(self) -> Blocks:
        blocks: list[str | TextTable] = [f"Participants: {self._found['participants']:,}"]
        for section in sections(self._found):
            blocks += f"{section.title}\n{section.explanation}", section.table
        return [*blocks, LEGEND, "\n".join(verdicts(self._found))]

    def _write_data(self, folder: Path) -> dict[str, Any]:
        if not has_mark(folder / PAGE, MARK):
            for name in FILES:
                back_up(folder / name)
        responses = self._responses
        source = Path(responses.source).absolute().name  # a page that is passed on need not tell the path
        write_survey(folder / ANSWERS, responses)
        return {
            "title": listing(responses.bots),
            "source": source,
            "responses": responses,
            "verdicts": verdicts(self._worded),
            "sections": sections(self._worded),
            "legend": LEGEND,
            "remarks": _remarks(responses, self._titles),
            "questions": _questions(responses),
        }

    def _plots(self) -> Plots:
        caption = "Each bot's mean rating, with its 95% interval."
        return {FIGURE: (caption, lambda: _mean_ratings(self._worded))}


def report_folder(source: Path, out: Path | None) -> Path:
    folder = out or (source / "report" if source.is_dir() else source.with_name(f"{source.stem}-report"))
    check_writable(folder)
    if out is None:
        check_unlinked(folder.parent, folder)
    # The folder itself counts, as a study's own files are in it.
    for path in folder, *(folder / name for name in FILES):
        if path.exists() and path.samefile(source):
            raise InputError(
                f"{folder}: a report there could overwrite {source}. Name another with {Argument('out')}."
            )
    return folder


def _mean_ratings(found: Findings) -> Figure:
    questions = found["questions"]
    figure, (axes,) = panels(1, size=(1.5 * len(questions), 3.8))
    handles = []
    for side in 0, 1:
        rated = [each["bots"][side] for each in questions.values()]
        means, highs = (np.array([each[key] for each in rated], float) for key in ("mean", "high"))
        places = np.arange(len(rated)) + 0.24 * side - 0.12
        handles += axes.plot(places, means, "os"[side], color=colour(side), markersize=7)
        axes.errorbar(places, means, highs - means, fmt="none", color=colour(side), capsize=4)
    labels = [textwrap.fill(name, 16, max_lines=6, placeholder=" …") for name in questions]
    axes.set_xticks(range(len(questions)), labels)
    axes.set(xlim=(-0.5, max(len(questions), 1) - 0.5), ylim=(LOWEST_RATING - 0.2, HIGHEST_RATING + 0.2))
    axes.set(yticks=SCALE, ylabel="mean rating")
    axes.grid(False, axis="x")
    names = [textwrap.fill(shorten(bot), 30) for bot in found["bots"]]
    figure.legend(handles, names, loc="outside lower center", ncols=2, frameon=False)
    return figure


def _titles(responses: Responses) -> dict[str, str]:
    """By id, each question in its own words. Two that read the same are told apart by their ids."""
    texts = {each.id: f"“{one_line(each.text)}”" for each in responses.asked}
    uses = Counter(texts.values())
    return {name: text if uses[text] == 1 else f"{text} ({name})" for name, text in texts.items()}


def _questions(responses: Responses) -> TextTable:
    rows = [[each.text, each.id, *(each.scale or ("", ""))] for each in responses.asked]
    return TextTable(["question", "id", f"{LOWEST_RATING} means", f"{HIGHEST_RATING} means"], rows)


def _remarks(responses: Responses, titles: dict[str, str]) -> dict[str, TextTable]:
    rows = defaultdict(list)
    for person in responses.people:
        about = {f" about {bot}": played.remarks for bot, played in person.rounds.items()}
        for subject, remarks in (about | {"": person.remarks}).items():
            for question, text in remarks.items():
                rows[titles.get(question, question) + subject].append(
                    [person.participant, person.preferred or "", text]
                )
    return {title: TextTable(["participant", "preferred", "answer"], rows[title]) for title in sorted(rows)}
