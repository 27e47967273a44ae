"""Writing a study's answers as a CSV file that reads back to the same findings."""

from collections.abc import Mapping
from pathlib import Path

from neuroevo.formats.writing import write_text
from neuroevo.reports.html import Row
from neuroevo.reports.tables import Table
from neuroevo.study.columns import BACKGROUND, COMMENT, METRIC, QUESTIONS, RATING, TEXT, Column
from neuroevo.study.findings import names_in, rounds_of
from neuroevo.study.responses import Responses, Round


def write_survey(path: Path, responses: Responses) -> None:
    """Everyone gets both rows, so that the file names both bots, in their order."""
    people, rounds = responses.people, rounds_of(responses)

    def headings(kind: str, tables: list[Mapping[str, object]]) -> dict[str, str]:
        return {Column(kind, name).heading: name for name in names_in(tables)}

    # Without all of the usual questions, it is the prefix that says that none is missing.
    usual = set(QUESTIONS) <= set(responses.questions)
    asked = responses.questions
    ratings = {Column(RATING, name).heading if usual else f"{RATING}:{name}": name for name in asked}
    metrics = headings(METRIC, [played.metrics for played in rounds])
    background = headings(BACKGROUND, [person.background for person in people])
    texts = headings(TEXT, [played.remarks for played in rounds])
    comments = headings(COMMENT, [person.remarks for person in people])
    rows: list[Row] = []
    for person in people:
        for bot in responses.bots:
            played = person.rounds.get(bot, Round())
            rows.append(
                {"participant": person.participant, "bot": bot}
                | _cells(ratings, played.ratings)
                | {"preferred": int(person.preferred == bot)}
                | {"first": "" if person.first is None else int(person.first == bot)}
                | _cells(metrics, played.metrics)
                | _cells(background, person.background)
                | _cells(texts, played.remarks)
                | _cells(comments, person.remarks)
            )
    text = Table(rows).to_csv() if rows else ",".join(["participant", "bot", *ratings, "preferred"]) + "\n"
    # Excel reads UTF-8 only after a byte-order mark. ASCII needs none, and some programs trip on one.
    write_text(path, text if text.isascii() else f"\ufeff{text}")


def _cells(headings: dict[str, str], values: Mapping[str, object]) -> Row:
    cells = {heading: values.get(name, "") for heading, name in headings.items()}
    return {heading: _plain(cell) if isinstance(cell, str) else cell for heading, cell in cells.items()}


def _plain(text: str) -> str:
    """A bare carriage return would end the row, and spaces would hide a formula."""
    return "\n".join(text.replace("\0", "").strip().splitlines())
