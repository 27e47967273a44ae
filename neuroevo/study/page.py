"""A study's report folder: the page, the figure, and the answers as a CSV file."""

import textwrap
import warnings
from collections import Counter, defaultdict
from pathlib import Path

from matplotlib.figure import Figure

from arena import InputError, shorten
from neuroevo.arguments import Argument
from neuroevo.reports.style import colour, panels, save_figures
from neuroevo.reports.tables import TextTable, listing, write_page
from neuroevo.storage.outputs import back_up, check_unlinked, check_writable, has_mark
from neuroevo.study import tables
from neuroevo.study.findings import SCALE, Findings
from neuroevo.study.responses import HIGHEST_RATING, LOWEST_RATING, Responses
from neuroevo.study.sheet import one_line
from neuroevo.study.survey import write_survey

PAGE, ANSWERS, FIGURE = "report.html", "answers.csv", "ratings"
FILES = PAGE, ANSWERS, f"{FIGURE}.png", f"{FIGURE}.pdf"
MARK = b", as people found them</h1>"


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


def save_report(responses: Responses, found: Findings, folder: Path) -> Path:
    if not has_mark(folder / PAGE, MARK):
        for name in FILES:
            back_up(folder / name)
    write_survey(folder / ANSWERS, responses)
    titles = _titles(responses)
    for part in "questions", "preference_by_background":
        found = found | {part: {titles.get(name, name): each for name, each in found[part].items()}}
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the page's tables still show such a name
        caption = "Each bot's mean rating, with its 95% interval."
        pictures = save_figures(folder, {FIGURE: (caption, lambda: mean_ratings(found))})
    write_page(
        folder / PAGE,
        "study.html",
        title=listing(responses.bots),
        source=Path(responses.source).absolute().name,  # a page that is passed on need not tell the path
        participants=len(responses.people),
        notes=responses.notes,
        verdicts=tables.verdicts(found),
        picture=pictures[FIGURE],
        sections=tables.sections(found),
        legend=tables.LEGEND,
        remarks=_remarks(responses, titles),
        questions=_questions(responses),
    )
    return folder / PAGE


def mean_ratings(found: Findings) -> Figure:
    questions = found["questions"]
    figure, (axes,) = panels(1, size=(1.5 * len(questions), 3.8))
    handles = []
    for side in 0, 1:
        every = (each["bots"][side] for each in questions.values())
        rated = {place + 0.24 * side - 0.12: each for place, each in enumerate(every) if each["n"]}
        means = [each["mean"] for each in rated.values()]
        handles += axes.plot(list(rated), means, "os"[side], color=colour(side), markersize=7)
        for place, each in rated.items():
            if each["high"] is not None:
                axes.errorbar(place, each["mean"], each["high"] - each["mean"], color=colour(side), capsize=4)
    axes.set_xticks(
        range(len(questions)), [textwrap.fill(name, 16, max_lines=6, placeholder=" …") for name in questions]
    )
    axes.set(xlim=(-0.5, max(len(questions), 1) - 0.5), ylim=(LOWEST_RATING - 0.2, HIGHEST_RATING + 0.2))
    axes.set(yticks=SCALE, ylabel="mean rating")
    axes.grid(False, axis="x")
    names = [textwrap.fill(shorten(bot), 30) for bot in found["bots"]]
    figure.legend(handles, names, loc="outside lower center", ncols=2, frameon=False)
    return figure


def _titles(responses: Responses) -> dict[str, str]:
    """By id, each question in its own words. Two that read the same are told apart by their ids."""
    texts = {name: f"“{one_line(each.text)}”" for name, each in responses.wording.items()}
    uses = Counter(texts.values())
    return {name: text if uses[text] == 1 else f"{text} ({name})" for name, text in texts.items()}


def _questions(responses: Responses) -> TextTable:
    rows = [[each.text, name, *(each.scale or ("", ""))] for name, each in responses.wording.items()]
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
