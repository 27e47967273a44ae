"""Tables as CSV, Markdown and LaTeX. In each, a user's text stays text."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tabulate import tabulate

from arena import InputError, unknown
from neuroevo.formats.writing import write_text
from neuroevo.reports.html import Row, TextTable, in_notebook, select

ROWS_SHOWN = 40  # in a notebook
_LATEX = str.maketrans({"±": r"$\pm$\,", "≤": r"$\leq$", "≥": r"$\geq$", "|": r"\textbar{}"})


class Table(list[Row]):
    """A list of dictionaries, as `pandas.DataFrame` takes it. None is an empty cell."""

    @classmethod
    def of(cls, table: TextTable) -> "Table":
        return cls(dict(zip(table.headings, row, strict=True)) for row in table.rows)

    def where(self, **cells: object) -> "Table":
        """The rows that have these cells."""
        if self and (strange := cells.keys() - self[0].keys()):
            raise InputError(f"where: {unknown('column', min(strange), self[0])}")
        return Table(select(self, **cells))

    def to_csv(self) -> str:
        """With every digit."""
        text = io.StringIO()
        lines = [*self[:1], *(row.values() for row in self)]
        csv.writer(text, lineterminator="\n").writerows(map(_inert, line) for line in lines)
        return text.getvalue()

    def to_markdown(self) -> str:
        headings, rows = _as_text(self)
        headings, *rows = ([_for_markdown(cell) for cell in line] for line in [headings, *rows])
        return tabulate(rows, headings, "github", disable_numparse=True) + "\n"

    def to_latex(self) -> str:
        """A `tabular`, which needs the package booktabs."""
        headings, rows = _as_text(self)
        text = tabulate(rows, headings, "latex_booktabs", disable_numparse=True)
        text = re.sub(r"(?m)^ (?=[\[*])", " {}", text)  # or the line before would take it for its option
        text = re.sub(r"(?<= )-(?=\d)", "$-$", text)
        return text.translate(_LATEX) + "\n"

    def _repr_html_(self) -> str:
        more = [f"and {len(self) - ROWS_SHOWN:,} more rows"] * (len(self) > ROWS_SHOWN)
        return in_notebook(tables=[_as_text(self[:ROWS_SHOWN])], notes=more)


def write_csv(path: Path, rows: Sequence[Row]) -> None:
    write_text(path, Table(rows).to_csv())


def write_table(folder: Path, name: str, numbers: Table, printed: Table) -> None:
    """The numbers for a program, and the same as they would be printed for a paper."""
    write_csv(folder / f"{name}.csv", numbers)
    write_text(folder / f"{name}.md", printed.to_markdown())
    write_text(folder / f"{name}.tex", printed.to_latex())


def _as_text(rows: Sequence[Row]) -> TextTable:
    headings = list(rows[0]) if rows else []
    return TextTable(list(map(_cell, headings)), [[_cell(cell) for cell in row.values()] for row in rows])


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.0f}" if abs(value) >= 1000 else f"{value:.4g}"
    return "" if value is None else " ".join(str(value).split())


def _for_markdown(text: str) -> str:
    """An underscore inside a word means nothing there, and most metrics have one."""
    return re.sub(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text)


def _inert(cell: Any) -> Any:
    """A spreadsheet would run a name that starts like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r")) else cell
