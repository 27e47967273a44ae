"""A study's answers as a CSV file, which reads back to the same findings."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path

from arena import InputError, shorten
from neuroevo.reports.tables import Table
from neuroevo.storage.outputs import write_text
from neuroevo.study import columns
from neuroevo.study.columns import (
    BACKGROUND,
    BOT,
    COMMENT,
    FIRST,
    METRIC,
    PARTICIPANT,
    PREFERRED,
    RATING,
    TEXT,
    Column,
    Entry,
)
from neuroevo.study.responses import MAX_PARTICIPANTS, Response, Responses, Round
from neuroevo.study.sheet import decimal_mark, number_in, one_line, read_sheet, unanswered

MAX_CHOICES = 100
MAX_METRIC = 1e15

_YES = {"1", "true", "yes", "y", "x", "wahr", "vrai", "verdadero"}
_NO = {"0", "false", "no", "n", "falsch", "faux", "falso"}


_Spellings = dict[Column, dict[str, str]]
"""Each name of a column as it was first spelt, since letter case does not count."""


def read_survey(path: Path, encoding: str | None = None) -> Responses:
    sheet = read_sheet(path, columns.LAYOUT, 2 * MAX_PARTICIPANTS, encoding)
    found, entries = columns.read_entries(sheet)
    spellings: _Spellings = defaultdict(dict)
    bots = _bots(path, entries, spellings)
    played: dict[str, dict[str, Entry]] = defaultdict(dict)  # by participant, then bot
    for entry in entries:
        who, bot = _name(entry, PARTICIPANT, spellings), _name(entry, BOT, spellings)
        if (earlier := played[who].setdefault(bot, entry)) is not entry:
            problem = f"has a row for {shorten(bot)!r} already, row {earlier.row}"
            raise entry.error(PARTICIPANT, f"{problem}. Keep one of them")
        if len(played) > MAX_PARTICIPANTS:
            raise entry.error(PARTICIPANT, f"is past the limit of {MAX_PARTICIPANTS:,} participants")
    if lone := [who for who, own in played.items() if len(own) < 2]:
        sheet.notes.append(
            f"Participants with a row for one bot only: {len(lone)}, such as {shorten(lone[0])!r}. "
            "The sign tests leave them out."
        )
    numbers = (cell for entry in entries for cell in entry.filled(METRIC).values())
    mark = decimal_mark(numbers, sheet.separator)
    people = tuple(_person(who, own, spellings, mark) for who, own in played.items())
    questions = tuple(column.name for column in found if column.kind == RATING)
    return Responses(str(path), bots, questions, people, tuple(sheet.notes))


def _bots(path: Path, entries: list[Entry], spellings: _Spellings) -> tuple[str, str]:
    counts = Counter(_name(entry, BOT, spellings) for entry in entries)
    if len(counts) == 1:
        raise InputError(f"{path}, column 'bot': names one bot only. Add the other's rows.")
    main = [bot for bot, _ in counts.most_common(2)]  # so that the blame falls on a slip
    for entry in entries:
        if _name(entry, BOT, spellings) not in main:
            raise entry.error(BOT, f"is a third bot, and a study has two. Write {columns.either(main)}")
    one, other = list(counts) or ["one bot", "the other"]
    return one, other


def _person(who: str, entries: dict[str, Entry], spellings: _Spellings, mark: str | None) -> Response:
    background: dict[str, str] = {}
    comments: dict[str, list[str]] = defaultdict(list)
    for entry in entries.values():
        for column in entry.filled(BACKGROUND):
            answer = _name(entry, column, spellings)
            if len(spellings[column]) > MAX_CHOICES:
                raise entry.error(column, f"is past the limit of {MAX_CHOICES} different answers. Group them")
            if background.setdefault(column.name, answer) != answer:
                raise entry.error(column, "differs from this participant's other row. Keep one")
        for column, cell in entry.filled(COMMENT).items():
            comments[column.name].append(cell)
    rounds = {bot: _round(entry, mark) for bot, entry in entries.items()}
    remarks = {name: "\n".join(dict.fromkeys(cells)) for name, cells in comments.items()}
    return Response(who, rounds, _marked(entries, PREFERRED), _marked(entries, FIRST), background, remarks)


def _round(entry: Entry, mark: str | None) -> Round:
    played = Round(remarks={column.name: cell for column, cell in entry.filled(TEXT).items()})
    for column, cell in entry.filled(RATING).items():
        if (rating := columns.rating_in(columns.without_label(cell))) is None:
            problem = "is not a rating. Write a whole number from 1 to 5, or leave the cell empty"
            if cell[0].isalpha():
                problem += ". A form may be able to export numeric values in place of its labels"
            raise entry.error(column, problem)
        played.ratings[column.name] = rating
    for column, cell in entry.filled(METRIC).items():
        try:
            played.metrics[column.name] = number_in(cell, mark)
        except ValueError as problem:
            raise entry.error(column, str(problem)) from None
        if abs(played.metrics[column.name]) > MAX_METRIC:
            raise entry.error(column, f"is past the limit of {MAX_METRIC:g}. Use a larger unit")
    return played


def _marked(entries: dict[str, Entry], column: Column) -> str | None:
    """The bot whose row has the participant's 1."""
    chosen = None
    for bot, entry in entries.items():
        cell = entry.cells.get(column, "").lower()
        word, _, decimals = cell.lstrip("'").replace(",", ".").partition(".")
        if unanswered(cell) or (word in _NO and not decimals.strip("0")):
            continue
        if word not in _YES or decimals.strip("0"):
            raise entry.error(column, f"is not 1 or 0. Write 1 on the {column.name} bot's row only")
        if chosen is not None:
            problem = f"is also in row {entries[chosen].row}"
            raise entry.error(column, f"{problem}. Write 0 in one, or in both for no answer")
        chosen = bot
    return chosen


def _name(entry: Entry, column: Column, spellings: _Spellings) -> str:
    if not (name := one_line(entry.cells[column])):
        raise entry.sheet.error(entry.row, entry.places[column], "is empty. Fill it in, or remove the row.")
    if len(name) > columns.MAX_NAME:
        raise entry.error(column, f"is longer than {columns.MAX_NAME} characters. Shorten it")
    return spellings[column].setdefault(name.casefold(), name)


def write_survey(path: Path, responses: Responses) -> None:
    """Everyone gets both rows, so that the file names both bots, in their order."""
    rows = [_cells(person, bot) for person in responses.people for bot in responses.bots]
    found = dict.fromkeys(column for row in rows for column in row)
    ratings = [Column(RATING, name) for name in responses.questions]
    further = [each for kind in (METRIC, BACKGROUND, TEXT, COMMENT) for each in found if each.kind == kind]
    headings = {each: each.heading for each in (PARTICIPANT, BOT, *ratings, PREFERRED, FIRST, *further)}
    if not set(columns.QUESTIONS) <= set(responses.questions):  # the prefix then says that none is missing
        headings |= {each: f"{RATING}:{each.name}" for each in ratings}
    table = Table({heading: _plain(row.get(each)) for each, heading in headings.items()} for row in rows)
    text = table.to_csv() if rows else ",".join(headings.values()) + "\n"
    # Excel reads UTF-8 only after a byte-order mark. ASCII needs none, and some programs trip on one.
    write_text(path, text if text.isascii() else f"\ufeff{text}")


def _cells(person: Response, bot: str) -> dict[Column, object]:
    played = person.rounds.get(bot, Round())
    answers: dict[str, Mapping[str, object]] = {
        RATING: played.ratings,
        METRIC: played.metrics,
        BACKGROUND: person.background,
        TEXT: played.remarks,
        COMMENT: person.remarks,
    }
    cells = {Column(kind, name): value for kind, given in answers.items() for name, value in given.items()}
    cells |= {PARTICIPANT: person.participant, BOT: bot, PREFERRED: int(person.preferred == bot)}
    return cells if person.first is None else cells | {FIRST: int(person.first == bot)}


def _plain(cell: object) -> object:
    """A bare carriage return would end the row, and spaces would hide a formula."""
    return "\n".join(cell.replace("\0", "").strip().splitlines()) if isinstance(cell, str) else cell
