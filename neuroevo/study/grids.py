"""A sheet with one row for each participant, and headings such as `followed [jude]`."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from arena import InputError, shorten
from neuroevo.study import columns
from neuroevo.study.columns import BOT, COMMENT, FIRST, METRIC, PARTICIPANT, PREFERRED, RATING, TEXT, Column
from neuroevo.study.sheet import Sheet, bracketed, key_of, one_line, unanswered

_NEITHER = {"neither", "none", "both", "no preference"}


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


def is_grid(sheet: Sheet) -> bool:
    return BOT.name not in map(key_of, sheet.header) and any(map(bracketed, sheet.header))


def unfolded(grid: Sheet) -> Sheet:
    """With one row for each participant and bot."""
    bots, questions = _questions(grid)
    rows: dict[int, list[str]] = {2 * row + side: [] for row in grid.rows for side in (0, 1)}
    sheet = _Unfolded(grid.path, grid.separator, 2 * grid.header_row, [], rows, [*grid.notes], grid=grid)
    sheet.add(BOT.name, [None, None], bots * len(grid.rows))
    for key, origins in questions.items():
        answers = [columns.without_label(cell) for cell in sheet.cells(origins) if not unanswered(cell)]
        if columns.named(key) is None:
            rated = answers and all(map(columns.rating_in, answers))
            key = _guessed(sheet, Column(RATING if rated else TEXT, key))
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
        raise grid.error(grid.header_row, None, f"has no column {example!r}. Give a column that heading.")
    return sheet


def _missing(header: list[str]) -> str | None:
    own_questions = any(heading.startswith(RATING) and ":" in heading for heading in header)
    needed = [*(() if own_questions else columns.QUESTIONS), PREFERRED.name]
    return next((name for name in needed if name not in header), None)


def _questions(grid: Sheet) -> tuple[list[str], dict[str, list[int | None]]]:
    """The two bots, and for each question about them the place of each bot's column."""
    pairs = {place: parts for place, heading in enumerate(grid.header) if (parts := bracketed(heading))}
    if any(key_of(inside) in columns.QUESTIONS for _, inside in pairs.values()):  # a grid for each bot
        pairs = {place: (inside, stem) for place, (stem, inside) in pairs.items()}
    places: dict[str, dict[str, int]] = defaultdict(dict)  # by question, then bot
    for place, (question, bot) in pairs.items():
        if places[key_of(question)].setdefault(bot.casefold(), place) != place:
            raise grid.error(grid.header_row, place, "is there twice. Rename or remove one.")
    # A form may also have grids about other things, so the usual questions say who the bots are.
    usual = [asked for key, asked in places.items() if key in columns.QUESTIONS]
    counts = Counter(bot for asked in usual or places.values() for bot in asked)
    main = [bot for bot in counts if bot in dict(counts.most_common(2))]
    if len(main) < 2:
        problem = "has no column 'bot', and its brackets name one bot only. Add the other's columns."
        raise grid.error(grid.header_row, None, problem)
    spellings = {bot.casefold(): bot for _, bot in reversed(pairs.values())}
    bots = [spellings[bot] for bot in main]
    questions: dict[str, list[int | None]] = {}
    for key, asked in places.items():
        others = [place for bot, place in asked.items() if bot not in main]
        if others and (key in columns.QUESTIONS or len(others) < len(asked)):
            choices = " or ".join(repr(shorten(bot)) for bot in bots)
            raise grid.error(
                grid.header_row, others[0], f"names a third bot, and a study has two. Write {choices}."
            )
        if key in columns.QUESTIONS and len(asked) < 2:
            raise grid.error(
                grid.header_row, min(asked.values()), "is there for one bot only. Add the other's."
            )
        if not others:
            questions[key] = [asked.get(bot) for bot in main]
    return bots, questions


def _add_personal(sheet: _Unfolded, place: int, bots: list[str]) -> None:
    """A column that names no bot."""
    grid, key = sheet.grid, key_of(sheet.grid.header[place])
    column = columns.named(key)
    answers = {row: one_line(cells[place]).casefold() for row, cells in grid.rows.items()}
    names = [bot.casefold() for bot in bots]
    asked = PREFERRED.name in [*sheet.header, *map(key_of, grid.header)]
    if column is None and not asked and "prefer" in key and set(answers.values()) & set(names):
        column = PREFERRED
        sheet.notes.append(f"The column {shorten(key)!r} is read as {PREFERRED.name!r}.")
    if column is None:
        kind = columns.guess([(str(row), answer) for row, answer in answers.items()])
        sheet.add(_guessed(sheet, Column(COMMENT if kind == TEXT else kind, key)), [place, place])
    elif column in (PREFERRED, FIRST):
        for row, answer in answers.items():
            if answer not in names and answer not in _NEITHER and not unanswered(answer):
                choices = " or ".join(repr(shorten(bot)) for bot in bots)
                problem = f"is not one of the bots. Write {choices}, or leave the cell empty"
                raise grid.error(row, place, f"{shorten(grid.rows[row][place])!r} {problem}.")
        marks = [str(int(answer == name)) for answer in answers.values() for name in names]
        sheet.add(column.name, [place, place], marks)
    elif column.kind in (RATING, METRIC):
        problem = f"names no bot. Add one, such as [{shorten(bots[0])}], or begin it with background:"
        raise grid.error(grid.header_row, place, problem)
    else:
        sheet.add(Column(COMMENT, column.name).heading if column.kind == TEXT else key, [place, place])


def _guessed(sheet: Sheet, column: Column) -> str:
    sheet.notes.append(f"The column {shorten(column.name)!r} is read as {shorten(column.heading)!r}.")
    return column.heading
