"""What each column of a study's CSV file holds."""

import re
from collections import Counter
from typing import NamedTuple

from arena import shorten
from neuroevo.study.responses import HIGHEST_RATING, LOWEST_RATING
from neuroevo.study.sheet import Sheet, key_of, unanswered

QUESTIONS = ("followed", "helpful", "seen", "scored", "survived")
LAYOUT = ("participant", "bot", *QUESTIONS, "preferred")

FIXED = "fixed"
RATING, METRIC, BACKGROUND, TEXT, COMMENT = KINDS = "rating", "metric", "background", "text", "comment"
"""Each is also a prefix, as in `rating:fun`. Text is about the row's bot, and a comment about both."""

MAX_OF_A_KIND = 120  # more than a protocol can ask
MAX_NAME = 200
MAX_GUESSED_CHOICES = 12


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


def read_columns(sheet: Sheet) -> tuple[dict[Column, int], list[str]]:
    """The place of each column, and a note on each whose kind was guessed."""
    keys = {place: key_of(heading) for place, heading in enumerate(sheet.header) if heading}
    own_questions = any(re.match(rf"{RATING}_?:", key) for key in keys.values())
    for name in LAYOUT:
        if name not in keys.values() and not (own_questions and name in QUESTIONS):
            problem = f"has no column {name!r}. The header needs: {','.join(LAYOUT)}"
            raise sheet.error(sheet.header_row, None, problem)

    who = next(place for place, key in keys.items() if key == PARTICIPANT.name)
    places: dict[Column, int] = {}
    notes = []
    for place, key in keys.items():
        if len(key) > MAX_NAME:
            raise sheet.error(sheet.header_row, place, f"is longer than {MAX_NAME} characters. Shorten it.")
        if (column := named(key)) is None:
            column = Column(guess([(cells[who], cells[place]) for cells in sheet.rows.values()]), key)
            notes.append(f"The column {shorten(key)!r} is read as {shorten(column.heading)!r}.")
        if column in places:
            raise sheet.error(sheet.header_row, place, "is there twice. Rename or remove one.")
        places[column] = place
    for kind, count in Counter(column.kind for column in places).items():
        if count > MAX_OF_A_KIND:
            problem = f"has {count} {kind} columns, and the limit is {MAX_OF_A_KIND}. Remove some."
            raise sheet.error(sheet.header_row, None, problem)
    return places, notes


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


def guess(cells: list[tuple[str, str]]) -> str:
    """From each row's participant and cell."""
    answers = {(who.casefold(), cell.casefold()) for who, cell in cells if not unanswered(cell)}
    people, choices = {who for who, _ in answers}, {cell for _, cell in answers}
    if len(answers) > len(people):
        return RATING if all(map(rating_in, choices)) else TEXT
    few = len(choices) <= MAX_GUESSED_CHOICES and len(choices) < len(people)
    return BACKGROUND if few and all(len(choice) <= MAX_NAME for choice in choices) else TEXT
