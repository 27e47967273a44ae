"""The cells of a CSV file, however a spreadsheet saved it."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from arena import InputError, shorten
from neuroevo.arguments import Argument
from neuroevo.storage.text import decode, read_bytes

MAX_BYTES = 32_000_000
MAX_COLUMNS = 200
MAX_LINES = 1_100_000  # a spreadsheet may save every one of its blank rows
MAX_TITLE_LINES = 50
MAX_CELL = 20_000
MAX_QUESTION_ROWS = 2  # that a form puts below the header

_NO_ANSWER = {"", "-", "\N{EN DASH}", "\N{EM DASH}", "na", "n/a", "#n/a", "#div/0!", "nan", "null"}
_GROUPED = r"[1-9]\d{{0,2}}(?:[{}]\d{{3}})+"
_DOUBTFUL = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")


@dataclass(frozen=True)
class Sheet:
    path: Path
    separator: str
    header_row: int
    header: list[str]
    rows: dict[int, list[str]]  # by number from 1, as long as the header, and never blank
    notes: list[str] = field(default_factory=list)  # what was assumed or left out, for the reader

    def error(self, row: int, column: int | None, problem: str) -> InputError:
        place = "" if column is None else f", column {shorten(self.header[column])!r}"
        return InputError(f"{self.path}, row {row}{place}: {problem}")

    def heading_error(self, column: int | None, problem: str) -> InputError:
        return self.error(self.header_row, column, problem)


def one_line(text: str) -> str:
    """Without the control codes and spare spaces that would upset a terminal, or tell equal names apart."""
    plain = "".join(letter for letter in text if letter.isprintable() or letter.isspace())
    return unicodedata.normalize("NFC", " ".join(plain.split()))


def key_of(heading: str) -> str:
    return re.sub(r"[ -]", "_", one_line(heading).lower())


def bracketed(heading: str) -> tuple[str, str] | None:
    """The two parts of `followed [jude]`, which is how a form heads a row of a grid."""
    stem, _, inside = heading.rpartition("[")
    if stem.strip() and inside.endswith("]") and inside[:-1].strip():
        return stem.strip(), inside[:-1].strip()
    return None


def unanswered(cell: str) -> bool:
    return cell.lower() in _NO_ANSWER


def read_sheet(path: Path, layout: Sequence[str], most_rows: int, encoding: str | None = None) -> Sheet:
    """The header is the first line with two of the names in `layout`, or a grid. Above it is a title."""
    text, notes = _read(path, encoding)
    if text.count("\n") > MAX_LINES:
        raise InputError(f"{path}: has more than {MAX_LINES:,} lines, which is the limit.")
    lines = text.split("\n", MAX_TITLE_LINES)
    start, separator = _find_header(path, lines[:MAX_TITLE_LINES], layout)
    records = _records(path, "\n".join(lines[start:]), separator, start + 1)
    header = [one_line(cell) for cell in next(records)[1]]
    sheet = Sheet(path, separator, start + 1, header, {}, notes)
    margin = next(place for place, heading in enumerate(header) if heading)  # such as row numbers
    for row, cells in records:
        if cells == header:  # two files were joined
            continue
        for place, cell in enumerate(cells[margin:], margin):
            if cell and not (place < len(header) and header[place]):
                raise sheet.error(
                    row,
                    None,
                    f"{shorten(cell)!r} is in column {place + 1}, which has no heading. "
                    f"Give it one, or put quotes around a cell that holds {separator!r}.",
                )
        if len(sheet.rows) == most_rows + MAX_QUESTION_ROWS:
            raise InputError(f"{path}: has more than {most_rows:,} rows of answers, which is the limit.")
        sheet.rows[row] = cells + [""] * (len(header) - len(cells))
    return sheet


def _read(path: Path, encoding: str | None) -> tuple[str, list[str]]:
    try:
        "a".encode("utf-8" if encoding is None else encoding)
    except (LookupError, ValueError):
        advice = "Name one such as cp1250, cp1251 or shift_jis"
        raise Argument("encoding").error(f"unknown encoding {shorten(encoding or '')!r}. {advice}.") from None
    fix = f"save it as CSV UTF-8, or name its encoding, as in {Argument('encoding', 'cp1250')}"
    text, doubt = decode(path, read_bytes(path, MAX_BYTES), f"In the spreadsheet, {fix}", encoding)
    if not text.strip():
        raise InputError(f"{path}: is empty. Check that it was saved.")
    return text.rstrip("\x1a"), [f"{doubt} If that is wrong, {fix}."] if doubt else []


def _find_header(path: Path, lines: list[str], layout: Sequence[str]) -> tuple[int, str]:
    splits = {
        (place, separator): {key_of(cell).strip('"_') for cell in line[:MAX_CELL].split(separator)}
        for place, line in enumerate(lines)
        for separator in ",;\t|"
    }
    named = (split for split, names in splits.items() if len(names & set(layout)) >= 2)
    grids = (split for split, names in splits.items() if _has_grid(names))
    if found := next(named, None) or next(grids, None):
        return found
    raise InputError(
        f"{path}: has no header in its first {MAX_TITLE_LINES} lines. Begin it with: {','.join(layout)}"
    )


def _has_grid(headings: set[str]) -> bool:
    stems = [parts[0] for parts in map(bracketed, headings) if parts]
    return len(set(stems)) < len(stems)


def _records(path: Path, text: str, separator: str, first_row: int) -> Iterator[tuple[int, list[str]]]:
    """The rows that are not blank, up to their last filled cell."""
    # Strict, as a quote that is never closed would silently swallow the rows below it.
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    row, too_long = first_row - 1, f"a cell is longer than the limit of {MAX_CELL:,} characters. Shorten it"
    try:
        for row, cells in enumerate(reader, first_row):
            if not any(cells) or not "".join(cells).strip():
                continue
            if "".join(cells[MAX_COLUMNS:]).strip():
                raise InputError(f"{path}, row {row}: has more than the limit of {MAX_COLUMNS} columns.")
            if max(map(len, cells)) > MAX_CELL:
                raise InputError(f"{path}, row {row}: {too_long}.")
            # A leading apostrophe is what keeps a spreadsheet from running text as a formula.
            cells = [re.sub(r"^'(?=[-=+@])", "", cell.strip()) for cell in cells[:MAX_COLUMNS]]
            while not cells[-1]:
                cells.pop()
            yield row, cells
    except csv.Error as error:
        problem = f"{too_long}, or close its quote" if "limit" in str(error) else "a quote is out of place"
        raise InputError(f'{path}, row {row + 1}: {problem}. Inside a quoted cell, write " as "".') from None


def decimal_mark(cells: Iterable[str], separator: str) -> str | None:
    """The mark that the numbers show beyond doubt. None if 1,234 could be read either way."""
    cells = list(cells)
    sure = (re.search(r"([.,])\d+[^.,]*$", cell) for cell in cells if not _DOUBTFUL.fullmatch(cell))
    marks = {found[1] for found in sure if found and found.string.count(found[1]) == 1}
    if not marks and separator != ";" and not any("," in cell for cell in cells):
        return "."
    return marks.pop() if len(marks) == 1 else None


def number_in(cell: str, mark: str | None) -> float:
    """Raises ValueError, with the end of a sentence that begins with the cell."""
    text = re.sub(r"\s+(?=%)", "", one_line(cell)).replace("\N{MINUS SIGN}", "-").lstrip("'")
    percent, text = text.endswith("%"), text.removesuffix("%")
    if _DOUBTFUL.fullmatch(text):
        if mark is None:
            raise ValueError("could be thousands or a fraction. Write it as 1234, or as 1.2340")
        marks = mark
    else:
        marks = ".,"
    for decimal in marks:
        grouped = _GROUPED.format(" '\u2019" + ("," if decimal == "." else "."))
        found = re.fullmatch(rf"([-+]?)({grouped}|\d*)(?:[{decimal}](\d*))?([eE][-+]?\d{{1,3}})?", text)
        if found and (found[2] or found[3]):
            digits = re.sub(r"\D", "", found[2])
            value = float(f"{found[1]}{digits}.{found[3] or ''}{found[4] or ''}")
            return value / 100 if percent else value
    raise ValueError("is not a number. Write one, or leave the cell empty")
