"""What each column of a study's CSV file holds, with a row for each round or for each participant."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from typing import NamedTuple

from arena import InputError, shorten
from neuroevo.study.responses import SCALE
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
    return int(found[1]) if found and int(found[1]) in SCALE else None


def without_label(cell: str) -> str:
    """The 5 of `5 - Strongly agree` or `5 (Strongly agree)`, as a form exports a labelled choice."""
    found = re.fullmatch(r"(\d) ?[-\N{EN DASH}:=(.] ?[^\W\d]\D*", cell)
    return found[1] if found else cell


_Places = dict[Column, tuple[int | None, ...]]
"""Where a row has each column: in one place, or in a grid one for each bot. None is nowhere."""


class Entry(NamedTuple):
    """One participant beside one bot: a row of the sheet, or that bot's part of a row of a grid."""

    sheet: Sheet
    row: int
    places: dict[Column, int]
    cells: dict[Column, str]

    def filled(self, kind: str) -> dict[Column, str]:
        numeric = kind in (RATING, METRIC)  # elsewhere, N/A may be a real answer
        cells = ((column, cell) for column, cell in self.cells.items() if column.kind == kind)
        return {column: cell for column, cell in cells if cell and not (numeric and unanswered(cell))}

    def error(self, column: Column, problem: str) -> InputError:
        cell = shorten(self.cells[column])
        return self.sheet.error(self.row, self.places.get(column), f"{cell!r} {problem}.")


def read_entries(sheet: Sheet) -> tuple[list[Column], list[Entry]]:
    """Only the answers. The sheet loses the rest, and gets a note on that and on each guess."""
    if headings := _rows_of_headings(sheet):
        repeated = [sheet.rows[row] for row in headings]  # where two exports were joined
        for row in [row for row, cells in sheet.rows.items() if cells in repeated]:
            del sheet.rows[row]
        rows = " and row ".join(map(str, headings))
        sheet.notes.append(f"Left out as the form's own headings: row {rows}.")
    keys = {place: key_of(heading) for place, heading in enumerate(sheet.header) if heading}
    is_grid = BOT.name not in keys.values() and any(map(bracketed, sheet.header))
    if (headings or is_grid) and (records := [place for place in keys if _RECORDS.fullmatch(keys[place])]):
        names = ", ".join(sheet.header[place] for place in records)
        sheet.notes.append(f"Left out as the form's own records: {names}. Rename a column to keep it.")
        keys = {place: key for place, key in keys.items() if place not in records}
    return _read_grid(sheet, keys) if is_grid else _read_rows(sheet, keys)


def _read_rows(sheet: Sheet, keys: dict[int, str]) -> tuple[list[Column], list[Entry]]:
    if missing := _missing(keys.values()):
        raise sheet.heading_error(None, f"has no column {missing!r}. The header needs: {','.join(LAYOUT)}")
    who = next(place for place, key in keys.items() if key == PARTICIPANT.name)
    places: _Places = {}
    for place, key in keys.items():
        if (column := named(key)) is None:
            kind = _guess([(cells[who], cells[place]) for cells in sheet.rows.values()])
            column = _guessed(sheet, key, Column(kind, key))
        _add(sheet, places, column, place)
    return list(places), _entries(sheet, places, 0)


def _add(sheet: Sheet, places: _Places, column: Column, *found: int | None) -> None:
    place = next(each for each in found if each is not None)
    if len(column.name) > MAX_NAME:
        raise sheet.heading_error(place, f"is longer than {MAX_NAME} characters. Shorten it.")
    if column in places:
        raise sheet.heading_error(place, "is there twice. Rename or remove one.")
    places[column] = found


def _entries(sheet: Sheet, places: _Places, side: int) -> list[Entry]:
    for kind, count in Counter(column.kind for column in places).items():
        if count > MAX_OF_A_KIND:
            problem = f"has {count} {kind} columns, and the limit is {MAX_OF_A_KIND}. Remove some."
            raise sheet.heading_error(None, problem)
    own = {column: place for column, found in places.items() if (place := found[side]) is not None}
    return [
        Entry(sheet, row, own, {column: cells[place] for column, place in own.items()})
        for row, cells in sheet.rows.items()
    ]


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


def _read_grid(grid: Sheet, keys: dict[int, str]) -> tuple[list[Column], list[Entry]]:
    """It has one row for each participant, and names the bots in its headings."""
    bots, questions = _questions(grid)
    places: _Places = {BOT: (None, None)}
    for key, found in questions.items():
        if (column := named(key)) is None:
            given = (row[place] for row in grid.rows.values() for place in found if place is not None)
            answers = [without_label(cell) for cell in given if not unanswered(cell)]
            rated = answers and all(map(rating_in, answers))
            column = _guessed(grid, key, Column(RATING if rated else TEXT, key))
        _add(grid, places, column, *found)
    taken, naming = {place for found in questions.values() for place in found}, []
    for place in (place for place in keys if place not in taken):
        column = _personal(grid, place, bots, PREFERRED in places or PREFERRED.name in keys.values())
        _add(grid, places, column, place, place)
        naming += [column] if column in (PREFERRED, FIRST) else []
    if PARTICIPANT not in places:
        grid.notes.append("There is no column 'participant', so each is named after their row.")
    if missing := _missing([PARTICIPANT.name, *questions, *(column.heading for column in places)]):
        example = missing if missing == PREFERRED.name else f"{missing} [{shorten(bots[0])}]"
        raise grid.heading_error(None, f"has no column {example!r}. Give a column that heading.")
    entries = []
    for pair in zip(_entries(grid, places, 0), _entries(grid, places, 1), strict=True):
        for entry, bot in zip(pair, bots, strict=True):
            marks = {column: str(int(_bot_named(entry, column, bots) == bot)) for column in naming}
            cells = {PARTICIPANT: f"row {entry.row}", BOT: bot} | entry.cells | marks
            entries.append(entry._replace(cells=cells))
    return list(places), entries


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


def _personal(grid: Sheet, place: int, bots: list[str], has_preferred: bool) -> Column:
    """A column that names no bot."""
    if (column := named(key := key_of(grid.header[place]))) is None:
        answers = {str(row): one_line(cells[place]).casefold() for row, cells in grid.rows.items()}
        if not has_preferred and "prefer" in key and any(bot.casefold() in answers.values() for bot in bots):
            return _guessed(grid, key, PREFERRED)
        kind = _guess(list(answers.items()))
        return _guessed(grid, key, Column(COMMENT if kind == TEXT else kind, key))
    if column.kind in (RATING, METRIC):
        problem = f"names no bot. Add one, such as [{shorten(bots[0])}], or begin it with background:"
        raise grid.heading_error(place, problem)
    return Column(COMMENT, column.name) if column.kind == TEXT else column


def _bot_named(entry: Entry, column: Column, bots: list[str]) -> str | None:
    answer = one_line(entry.cells[column]).casefold()
    bot = next((bot for bot in bots if bot.casefold() == answer), None)
    if not (bot or answer in _NEITHER or unanswered(answer)):
        raise entry.error(column, f"is not one of the bots. Write {either(bots)}, or leave the cell empty")
    return bot


def _guessed(sheet: Sheet, key: str, column: Column) -> Column:
    sheet.notes.append(f"The column {shorten(key)!r} is read as {shorten(column.heading)!r}.")
    return column


def either(bots: list[str]) -> str:
    return " or ".join(repr(shorten(bot)) for bot in bots)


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
