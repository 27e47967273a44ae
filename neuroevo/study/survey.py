"""A study's answers as a CSV file, which reads back to the same findings."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path

from arena import InputError, shorten
from neuroevo.reports.tables import Row, Table
from neuroevo.storage.outputs import write_text
from neuroevo.study import columns
from neuroevo.study.columns import (
    BACKGROUND,
    BOT,
    COMMENT,
    METRIC,
    PARTICIPANT,
    QUESTIONS,
    RATING,
    TEXT,
    Column,
    answers_of,
    either,
)
from neuroevo.study.findings import names_in, rounds_of
from neuroevo.study.responses import MAX_PARTICIPANTS, Response, Responses, Round
from neuroevo.study.sheet import Sheet, decimal_mark, number_in, one_line, read_sheet, unanswered

MAX_CHOICES = 100
MAX_METRIC = 1e15

_YES = {"1", "true", "yes", "y", "x", "wahr", "vrai", "verdadero"}
_NO = {"0", "false", "no", "n", "falsch", "faux", "falso"}


def read_survey(path: Path, encoding: str | None = None) -> Responses:
    return _Reader(answers_of(read_sheet(path, columns.LAYOUT, 2 * MAX_PARTICIPANTS, encoding))).responses()


class _Reader:
    """Of a sheet with one row for each participant and bot."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.places = sheet, columns.read_columns(sheet)
        self.spellings: dict[Column, dict[str, str]] = defaultdict(dict)
        numbers = (cell for row in self.sheet.rows for cell in self.filled(row, METRIC).values())
        self.mark = decimal_mark(numbers, self.sheet.separator)

    def responses(self) -> Responses:
        bots = self.bots()
        rows: dict[str, dict[str, int]] = defaultdict(dict)  # by participant, then bot
        for row in self.sheet.rows:
            who, bot = self.name(row, PARTICIPANT), self.name(row, BOT)
            if (earlier := rows[who].setdefault(bot, row)) != row:
                problem = f"has a row for {shorten(bot)!r} already, row {self.sheet.number(earlier)}"
                raise self.error(row, PARTICIPANT, f"{problem}. Keep one of them")
            if len(rows) > MAX_PARTICIPANTS:
                raise self.error(row, PARTICIPANT, f"is past the limit of {MAX_PARTICIPANTS:,} participants")
        if lone := [who for who, played in rows.items() if len(played) < 2]:
            self.sheet.notes.append(
                f"Participants with a row for one bot only: {len(lone)}, such as {shorten(lone[0])!r}. "
                "The sign tests leave them out."
            )
        questions = tuple(column.name for column in self.places if column.kind == RATING)
        people = tuple(self.person(who, played) for who, played in rows.items())
        return Responses(str(self.sheet.path), bots, questions, people, tuple(self.sheet.notes))

    def bots(self) -> tuple[str, str]:
        named = {row: self.name(row, BOT) for row in self.sheet.rows}
        counts = Counter(named.values())
        if len(counts) == 1:
            raise InputError(f"{self.sheet.path}, column 'bot': names one bot only. Add the other's rows.")
        main = [bot for bot, _ in counts.most_common(2)]  # so that the blame falls on a slip
        for row, bot in named.items():
            if bot not in main:
                raise self.error(row, BOT, f"is a third bot, and a study has two. Write {either(main)}")
        one, other = list(counts) or ["one bot", "the other"]
        return one, other

    def person(self, who: str, rows: dict[str, int]) -> Response:
        background: dict[str, str] = {}
        comments: dict[str, list[str]] = defaultdict(list)
        for row in rows.values():
            for column in self.filled(row, BACKGROUND):
                answer = self.name(row, column)
                if len(self.spellings[column]) > MAX_CHOICES:
                    problem = f"is past the limit of {MAX_CHOICES} different answers. Group them"
                    raise self.error(row, column, problem)
                if background.setdefault(column.name, answer) != answer:
                    raise self.error(row, column, "differs from this participant's other row. Keep one")
            for column, cell in self.filled(row, COMMENT).items():
                comments[column.name].append(cell)
        rounds = {bot: self.round(row) for bot, row in rows.items()}
        preferred, first = (self.marked(rows, column) for column in (columns.PREFERRED, columns.FIRST))
        remarks = {name: "\n".join(dict.fromkeys(cells)) for name, cells in comments.items()}
        return Response(who, rounds, preferred, first, background, remarks)

    def round(self, row: int) -> Round:
        played = Round(remarks={column.name: cell for column, cell in self.filled(row, TEXT).items()})
        for column, cell in self.filled(row, RATING).items():
            if (rating := columns.rating_in(columns.without_label(cell))) is None:
                problem = "is not a rating. Write a whole number from 1 to 5, or leave the cell empty"
                if cell[0].isalpha():
                    problem += ". A form may be able to export numeric values in place of its labels"
                raise self.error(row, column, problem)
            played.ratings[column.name] = rating
        for column, cell in self.filled(row, METRIC).items():
            try:
                played.metrics[column.name] = number_in(cell, self.mark)
            except ValueError as problem:
                raise self.error(row, column, str(problem)) from None
            if abs(played.metrics[column.name]) > MAX_METRIC:
                raise self.error(row, column, f"is past the limit of {MAX_METRIC:g}. Use a larger unit")
        return played

    def marked(self, rows: dict[str, int], column: Column) -> str | None:
        """The bot whose row has the participant's 1."""
        chosen = None
        for bot, row in rows.items():
            cell = self.cell(row, column).lower() if column in self.places else ""
            word = cell.lstrip("'").replace(",", ".").partition(".")
            if unanswered(cell) or (word[0] in _NO and not word[2].strip("0")):
                continue
            if word[0] not in _YES or word[2].strip("0"):
                raise self.error(row, column, f"is not 1 or 0. Write 1 on the {column.name} bot's row only")
            if chosen is not None:
                problem = f"is also in row {self.sheet.number(rows[chosen])}"
                raise self.error(row, column, f"{problem}. Write 0 in one, or in both for no answer")
            chosen = bot
        return chosen

    def name(self, row: int, column: Column) -> str:
        """As it was first spelt, since letter case does not count."""
        name = one_line(self.cell(row, column))
        if not name:
            raise self.sheet.error(row, self.places[column], "is empty. Fill it in, or remove the row.")
        if len(name) > columns.MAX_NAME:
            raise self.error(row, column, f"is longer than {columns.MAX_NAME} characters. Shorten it")
        return self.spellings[column].setdefault(name.casefold(), name)

    def cell(self, row: int, column: Column) -> str:
        return self.sheet.rows[row][self.places[column]]

    def filled(self, row: int, kind: str) -> dict[Column, str]:
        cells = {column: self.cell(row, column) for column in self.places if column.kind == kind}
        numeric = kind in (RATING, METRIC)  # elsewhere, N/A may be a real answer
        return {column: cell for column, cell in cells.items() if cell and not (numeric and unanswered(cell))}

    def error(self, row: int, column: Column, problem: str) -> InputError:
        return self.sheet.error(row, self.places[column], f"{shorten(self.cell(row, column))!r} {problem}.")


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
    return {heading: _plain(values.get(name)) for heading, name in headings.items()}


def _plain(cell: object) -> object:
    """A bare carriage return would end the row, and spaces would hide a formula."""
    return "\n".join(cell.replace("\0", "").strip().splitlines()) if isinstance(cell, str) else cell
