"""What each column of a study's CSV file holds, with a row for each round or for each participant."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from arena import InputError, shorten
from neuroevo.study.responses import HIGHEST_RATING, LOWEST_RATING
from neuroevo.study.sheet import MAX_QUESTION_ROWS, Sheet, bracketed, key_of, one_line, unanswered

QUESTIONS = ("followed", "helpful", "seen", "scored", "survived")
LAYOUT = ("participant", "bot", *QUESTIONS, "preferred")

FIXED = "fixed"
RATING, METRIC, BACKGROUND, TEXT, COMMENT = KINDS = "rating", "metric", "background", "text", "comment"
"""Each is also a prefix, as in `rating:fun`. Text is about the row's bot, and a comment about both."""

MAX_OF_A_KIND = 120  # more than a protocol can ask
MAX_NAME = 200
MAX_GUESSED_CHOICES = 12

_NEITHER = {"neither", "none", "both", "no preference"}
_IMPORT_ID = re.compile(r"""\{\s*["']ImportId["']\s*:""")
_CLOSED = re.compile(rf"({'|'.join(QUESTIONS)})(_?\[.*)?|rating_?:.*|preferred")
# Of Qualtrics and Google Forms. Several would pass for a background, and some tell who answered.
_RECORDS = re.compile(
    r"(start|end|recorded)_?date|status|ip_?address|progress|duration_\(in_seconds\)|finished|response_?id"
    r"|recipient_?(last_?name|first_?name|email)|external_?(data_?)?reference|location_?(latitude|longitude)"
    r"|distribution_?channel|user_?language|timestamp|email_address|username"
)


class Column(NamedTuple):
    kind: str
    name: str

    @property
    def heading(self) -> str:
        """The shortest that is read back as this column."""
        return self.name if named(self.name) == self else f"{self.kind}:{self.name}"


PARTICIPANT, BOT, PREFERRED, FIRST = _FIXED = [
    Column(FIXED, name) for name in ("participant", "bot", "preferred", "first")
]


def rating_in(cell: str) -> int | None:
    found = re.fullmatch(r"'?0?([0-9])(?:[.,]0*)?", cell)
    return int(found[1]) if found and LOWEST_RATING <= int(found[1]) <= HIGHEST_RATING else None


def without_label(cell: str) -> str:
    """The 5 of `5 - Strongly agree` or `5 (Strongly agree)`, as a form exports a labelled choice."""
    found = re.fullmatch(r"(\d) ?[-\N{EN DASH}:=(.] ?[^\W\d]\D*", cell)
    return found[1] if found else cell


def read_columns(sheet: Sheet) -> dict[Column, int]:
    """The place of each. The sheet gets a note on each whose kind was guessed."""
    keys = {place: key_of(heading) for place, heading in enumerate(sheet.header) if heading}
    if missing := _missing(keys.values()):
        problem = f"has no column {missing!r}. The header needs: {','.join(LAYOUT)}"
        raise sheet.heading_error(None, problem)

    who = next(place for place, key in keys.items() if key == PARTICIPANT.name)
    places: dict[Column, int] = {}
    for place, key in keys.items():
        if len(key) > MAX_NAME:
            raise sheet.heading_error(place, f"is longer than {MAX_NAME} characters. Shorten it.")
        if (column := named(key)) is None:
            kind = _guess([(cells[who], cells[place]) for cells in sheet.rows.values()])
            column = _guessed(sheet, key, Column(kind, key))
        if column in places:
            raise sheet.heading_error(place, "is there twice. Rename or remove one.")
        places[column] = place
    for kind, count in Counter(column.kind for column in places).items():
        if count > MAX_OF_A_KIND:
            problem = f"has {count} {kind} columns, and the limit is {MAX_OF_A_KIND}. Remove some."
            raise sheet.heading_error(None, problem)
    return places


def _missing(keys: Collection[str]) -> str | None:
    own_questions = any(re.match(rf"{RATING}_?:", key) for key in keys)
    needed = (name for name in LAYOUT if not (own_questions and name in QUESTIONS))
    return next((name for name in needed if name not in keys), None)


def named(key: str) -> Column | None:
    kind, _, name = (part.strip("_") for part in key.partition(":"))
    if kind in KINDS and name:
        return Column(kind, name)
    if Column(FIXED, key) in _FIXED:
        return Column(FIXED, key)
    if key in QUESTIONS:  # before the metrics, which also have a `seen`
        return Column(RATING, key)
    from arena import METRICS  # this loads Numba, which the plain layout can do without

    return Column(METRIC, key) if key in METRICS else None


def _guess(cells: list[tuple[str, str]]) -> str:
    """From each row's participant and cell."""
    answers = {(who.casefold(), cell.casefold()) for who, cell in cells if not unanswered(cell)}
    people, choices = {who for who, _ in answers}, {cell for _, cell in answers}
    if len(answers) > len(people):
        return RATING if all(map(rating_in, choices)) else TEXT
    few = len(choices) <= MAX_GUESSED_CHOICES and len(choices) < len(people)
    return BACKGROUND if few and all(len(choice) <= MAX_NAME for choice in choices) else TEXT


@dataclass(frozen=True, kw_only=True)
class _Unfolded(Sheet):
    """Row n of the grid is rows 2n and 2n + 1 here. Messages point into the grid."""

    grid: Sheet
    origins: list[list[int | None]] = field(default_factory=list)  # of each column, for each bot

    def number(self, row: int) -> int:
        return row // 2

    def error(self, row: int, column: int | None, problem: str) -> InputError:
        return self.grid.error(row // 2, None if column is None else self.origins[column][row % 2], problem)

    def add(self, heading: str, origins: list[int | None], cells: list[str] | None = None) -> None:
        self.header.append(heading)
        self.origins.append(origins)
        for row, cell in zip(self.rows.values(), cells or self.cells(origins), strict=True):
            row.append(cell)

    def cells(self, origins: list[int | None]) -> list[str]:
        return ["" if place is None else row[place] for row in self.grid.rows.values() for place in origins]


def _is_grid(sheet: Sheet) -> bool:
    return BOT.name not in map(key_of, sheet.header) and any(map(bracketed, sheet.header))


def _unfolded(grid: Sheet) -> Sheet:
    """With one row for each participant and bot."""
    bots, questions = _questions(grid)
    rows: dict[int, list[str]] = {2 * row + side: [] for row in grid.rows for side in (0, 1)}
    sheet = _Unfolded(grid.path, grid.separator, 2 * grid.header_row, [], rows, [*grid.notes], grid=grid)
    sheet.add(BOT.name, [None, None], bots * len(grid.rows))
    for key, origins in questions.items():
        answers = [without_label(cell) for cell in sheet.cells(origins) if not unanswered(cell)]
        if named(key) is None:
            rated = answers and all(map(rating_in, answers))
            key = _guessed(sheet, key, Column(RATING if rated else TEXT, key)).heading
        sheet.add(key, origins)
    taken = {place for origins in questions.values() for place in origins}
    for place, heading in enumerate(grid.header):
        if heading and place not in taken:
            _add_personal(sheet, place, bots)
    if PARTICIPANT.name not in sheet.header:
        sheet.notes.append("There is no column 'participant', so each is named after their row.")
        sheet.add(PARTICIPANT.name, [None, None], [f"row {row // 2}" for row in rows])
    if missing := _missing(sheet.header):
        example = missing if missing == PREFERRED.name else f"{missing} [{shorten(bots[0])}]"
        raise grid.heading_error(None, f"has no column {example!r}. Give a column that heading.")
    return sheet


def _questions(grid: Sheet) -> tuple[list[str], dict[str, list[int | None]]]:
    """The two bots, and for each question about them the place of each bot's column."""
    pairs = {place: parts for place, heading in enumerate(grid.header) if (parts := bracketed(heading))}
    if any(key_of(inside) in QUESTIONS for _, inside in pairs.values()):  # a grid for each bot
        pairs = {place: (inside, stem) for place, (stem, inside) in pairs.items()}
    places: dict[str, dict[str, int]] = defaultdict(dict)  # by question, then bot
    for place, (question, bot) in pairs.items():
        if places[key_of(question)].setdefault(bot.casefold(), place) != place:
            raise grid.heading_error(place, "is there twice. Rename or remove one.")
    # A form may also have grids about other things, so the usual questions say who the bots are.
    usual = [asked for key, asked in places.items() if key in QUESTIONS]
    counts = Counter(bot for asked in usual or places.values() for bot in asked)
    main = [bot for bot in counts if bot in dict(counts.most_common(2))]
    if len(main) < 2:
        problem = "has no column 'bot', and its brackets name one bot only. Add the other's columns."
        raise grid.heading_error(None, problem)
    spellings = {bot.casefold(): bot for _, bot in reversed(pairs.values())}
    bots = [spellings[bot] for bot in main]
    questions: dict[str, list[int | None]] = {}
    for key, asked in places.items():
        others = [place for bot, place in asked.items() if bot not in main]
        if others and (key in QUESTIONS or len(others) < len(asked)):
            problem = f"names a third bot, and a study has two. Write {either(bots)}."
            raise grid.heading_error(others[0], problem)
        if key in QUESTIONS and len(asked) < 2:
            raise grid.heading_error(min(asked.values()), "is there for one bot only. Add the other's.")
        if not others:
            questions[key] = [asked.get(bot) for bot in main]
    return bots, questions


def _add_personal(sheet: _Unfolded, place: int, bots: list[str]) -> None:
    """A column that names no bot."""
    grid, key = sheet.grid, key_of(sheet.grid.header[place])
    column = named(key)
    answers = {row: one_line(cells[place]).casefold() for row, cells in grid.rows.items()}
    names = [bot.casefold() for bot in bots]
    asked = PREFERRED.name in [*sheet.header, *map(key_of, grid.header)]
    if column is None and not asked and "prefer" in key and set(answers.values()) & set(names):
        column = _guessed(sheet, key, PREFERRED)
    if column is None:
        kind = _guess([(str(row), answer) for row, answer in answers.items()])
        column = _guessed(sheet, key, Column(COMMENT if kind == TEXT else kind, key))
        sheet.add(column.heading, [place, place])
    elif column in (PREFERRED, FIRST):
        for row, answer in answers.items():
            if answer not in names and answer not in _NEITHER and not unanswered(answer):
                problem = f"is not one of the bots. Write {either(bots)}, or leave the cell empty"
                raise grid.error(row, place, f"{shorten(grid.rows[row][place])!r} {problem}.")
        marks = [str(int(answer == name)) for answer in answers.values() for name in names]
        sheet.add(column.name, [place, place], marks)
    elif column.kind in (RATING, METRIC):
        problem = f"names no bot. Add one, such as [{shorten(bots[0])}], or begin it with background:"
        raise grid.heading_error(place, problem)
    else:
        sheet.add(Column(COMMENT, column.name).heading if column.kind == TEXT else key, [place, place])


def _guessed(sheet: Sheet, key: str, column: Column) -> Column:
    sheet.notes.append(f"The column {shorten(key)!r} is read as {shorten(column.heading)!r}.")
    return column


def either(bots: list[str]) -> str:
    return " or ".join(repr(shorten(bot)) for bot in bots)


def answers_of(sheet: Sheet) -> Sheet:
    """Only the answers, with one row for each participant and bot."""
    if headings := _rows_of_headings(sheet):
        repeated = [sheet.rows[row] for row in headings]  # where two exports were joined
        rows = {row: cells for row, cells in sheet.rows.items() if cells not in repeated}
        note = f"Left out as the form's own headings: row {' and row '.join(map(str, headings))}."
        sheet = replace(sheet, rows=rows, notes=[*sheet.notes, note])
    if _is_grid(sheet):
        return _unfolded(_without_records(sheet))
    return _without_records(sheet) if headings else sheet


def _rows_of_headings(sheet: Sheet) -> list[int]:
    """Qualtrics writes the questions' texts, and then their import ids, which people often delete."""
    first = list(sheet.rows)[:MAX_QUESTION_ROWS]
    for count, row in enumerate(first, start=1):
        if all(_IMPORT_ID.match(cell) for cell in sheet.rows[row] if cell):
            return first[:count]
    return first[:1] if first and _holds_questions(sheet, sheet.rows[first[0]]) else []


def _holds_questions(sheet: Sheet, cells: list[str]) -> bool:
    """Whether there are words where each rating and the preference belong, and no two are the same."""
    texts = [
        cell for heading, cell in zip(sheet.header, cells, strict=False) if _CLOSED.fullmatch(key_of(heading))
    ]
    return len(set(texts)) == len(texts) > 1 and all(
        text[:1].isalpha() and not unanswered(text) for text in texts
    )


def _without_records(sheet: Sheet) -> Sheet:
    records = [heading for heading in sheet.header if _RECORDS.fullmatch(key_of(heading))]
    if not records:
        return sheet
    note = f"Left out as the form's own records: {', '.join(records)}. Rename a column to keep it."
    header = ["" if heading in records else heading for heading in sheet.header]
    return replace(sheet, header=header, notes=[*sheet.notes, note])
