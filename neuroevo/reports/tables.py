"""Tables as text, CSV, Markdown, LaTeX and HTML. In each, a user's text stays text."""

import base64
import csv
import io
import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from tabulate import tabulate

import neuroevo
from arena import InputError, unknown
from neuroevo.storage.outputs import write_text

Row = dict[str, Any]


class TextTable(NamedTuple):
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    numbers_from: int | None = None  # the first of the columns that a terminal sets to the right


Blocks = Sequence[str | TextTable]
"""Paragraphs and tables, for a terminal or a notebook."""


class Picture(NamedTuple):
    caption: str
    png: bytes

    @property
    def address(self) -> str:
        return f"data:image/png;base64,{base64.b64encode(self.png).decode()}"

    @property
    def width(self) -> int:
        """In pixels, from the PNG's header."""
        return int.from_bytes(self.png[16:20])


def select(rows: list[Row], **wanted: object) -> list[Row]:
    return [row for row in rows if all(row[key] == value for key, value in wanted.items())]


def listing(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def roll_call(names: Sequence[str]) -> str:
    """The names in turn, with a count in place of many that are the same."""
    counted = Counter(names).items()
    return (
        ", ".join(f"{count} x {name}" if count > 2 else ", ".join([name] * count) for name, count in counted)
        or "nobody"
    )


def number(value: float | None, style: str = "") -> str:
    """With no `style`, which is a format such as ".2f", a smaller number gets more decimals."""
    if value is None:
        return "undefined"
    return format(value, style or (".0f" if abs(value) >= 100 else ".2f" if abs(value) >= 1 else ".3f"))


def with_margin(estimate: Mapping[str, Any]) -> str:
    """A mean and the half-width of its interval, to the digits that it deserves. Empty for no value."""
    if estimate["mean"] is None:
        return ""
    margin = 0 if estimate["high"] is None else estimate["high"] - estimate["mean"]
    if not margin:
        return f"{estimate['mean']:.4g}"
    places = min(max(-math.floor(math.log10(margin / 3)), 1 if abs(estimate["mean"]) < 10 else 0), 4)
    return f"{estimate['mean']:z.{places}f} ±{margin:.{places}f}"


def in_notebook(blocks: Blocks, picture: Picture | None = None) -> str:
    return render("templates", "notebook.html", blocks=blocks, picture=picture)


def render(folder: str, template: str, /, **content: Any) -> str:
    """`folder` is within this package."""
    import jinja2

    pages = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, folder), autoescape=True, undefined=jinja2.StrictUndefined
    )
    return pages.get_template(template).render(content, version=neuroevo.__version__)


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
        headings, rows, _ = _as_text(self)
        headings, *rows = ([_for_markdown(cell) for cell in line] for line in [headings, *rows])
        return tabulate(rows, headings, "github", disable_numparse=True) + "\n"

    def to_latex(self) -> str:
        """A `tabular`, which needs the package booktabs."""
        headings, rows, _ = _as_text(self)
        text = tabulate(rows, headings, "latex_booktabs", disable_numparse=True)
        text = re.sub(r"(?m)^ (?=[\[*])", " {}", text)  # or the line before would take it for its option
        text = re.sub(r"(?<= )-(?=\d)", "$-$", text)
        return text.translate(_LATEX) + "\n"

    def _repr_html_(self) -> str:
        more = [f"and {len(self) - ROWS_SHOWN:,} more rows"] * (len(self) > ROWS_SHOWN)
        return in_notebook([_as_text(self[:ROWS_SHOWN]), *more])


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
