"""The cells of a CSV file, however a spreadsheet saved it."""

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from arena.inputs import InputError, shorten

MAX_BYTES = 32_000_000
MAX_COLUMNS = 200
MAX_LINES = 1_100_000  # a spreadsheet may save every one of its blank rows
MAX_TITLE_LINES = 50
MAX_CELL = 20_000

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

    def error(self, row: int, column: int | None, problem: str) -> InputError:
        place = "" if column is None else f", column {shorten(self.header[column])!r}"
        return InputError(f"{self.path}, row {row}{place}: {problem}")


def one_line(text: str) -> str:
    """Without the control codes and spare spaces that would upset a terminal, or tell equal names apart."""
    plain = "".join(letter for letter in text if letter.isprintable() or letter.isspace())
    return unicodedata.normalize("NFC", " ".join(plain.split()))


def key_of(heading: str) -> str:
    return re.sub(r"[ -]", "_", one_line(heading).lower())


def unanswered(cell: str) -> bool:
    return cell.lower() in _NO_ANSWER


def read_sheet(path: Path, layout: Sequence[str], most_rows: int) -> Sheet:
    """The header is the first line with two of the names in `layout`. What is above it is a title."""
    text = _decode(path)
    if text.count("\n") > MAX_LINES:
        raise InputError(f"{path}: has more than {MAX_LINES:,} lines, which is the limit.")
    lines = text.split("\n", MAX_TITLE_LINES)
    start, separator = _find_header(path, lines[:MAX_TITLE_LINES], layout)
    records = _records(path, "\n".join(lines[start:]), separator, start + 1)
    header = [one_line(cell) for cell in next(records)[1]]
    sheet = Sheet(path, separator, start + 1, header, {})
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
        if len(sheet.rows) == most_rows:
            raise InputError(f"{path}: has more than {most_rows:,} rows of answers, which is the limit.")
        sheet.rows[row] = cells + [""] * (len(header) - len(cells))
    return sheet


def _decode(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None
    if len(data) > MAX_BYTES:
        raise InputError(f"{path}: is larger than the limit of {MAX_BYTES // 1_000_000} MB.")
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for encoding in ["utf-16"] if wide else ["utf-8-sig", "cp1252"]:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if not text.strip():
            raise InputError(f"{path}: is empty. Check that it was saved.")
        if "\0" not in text:
            return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    raise InputError(f"{path}: is not a text file. In the spreadsheet, save it as CSV UTF-8.")


def _find_header(path: Path, lines: list[str], layout: Sequence[str]) -> tuple[int, str]:
    for place, line in enumerate(lines):
        for separator in ",;\t|":
            names = {key_of(cell).strip('"_') for cell in line[:MAX_CELL].split(separator)}
            if len(names & set(layout)) >= 2:
                return place, separator
    raise InputError(
        f"{path}: has no header in its first {MAX_TITLE_LINES} lines. Begin it with: {','.join(layout)}"
    )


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
