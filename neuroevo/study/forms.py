"""What an online form adds to its export: rows below the header, and columns of its own records."""

import re
from dataclasses import replace

from neuroevo.study import columns
from neuroevo.study.grids import is_grid, unfolded
from neuroevo.study.sheet import MAX_QUESTION_ROWS, Sheet, key_of, unanswered

_IMPORT_ID = re.compile(r"""\{\s*["']ImportId["']\s*:""")
_CLOSED = re.compile(rf"({'|'.join(columns.QUESTIONS)})(_?\[.*)?|rating_?:.*|preferred")
# Of Qualtrics and Google Forms. Several would pass for a background, and some tell who answered.
_RECORDS = re.compile(
    r"(start|end|recorded)_?date|status|ip_?address|progress|duration_\(in_seconds\)|finished|response_?id"
    r"|recipient_?(last_?name|first_?name|email)|external_?(data_?)?reference|location_?(latitude|longitude)"
    r"|distribution_?channel|user_?language|timestamp|email_address|username"
)


def answers_of(sheet: Sheet) -> Sheet:
    """Only the answers, with one row for each participant and bot."""
    if headings := _rows_of_headings(sheet):
        repeated = [sheet.rows[row] for row in headings]  # where two exports were joined
        rows = {row: cells for row, cells in sheet.rows.items() if cells not in repeated}
        note = f"Left out as the form's own headings: row {' and row '.join(map(str, headings))}."
        sheet = replace(sheet, rows=rows, notes=[*sheet.notes, note])
    if is_grid(sheet):
        return unfolded(_without_records(sheet))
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
