"""A run's CSV files, which grow by whole generations."""

import csv
import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from arena import InputError
from neuroevo.formats.text import read_text
from neuroevo.formats.writing import naming_the_file, write_text

MAX_BYTES = 500_000_000

SCORES = ("best ", "mean ", "worst ", "score ")  # how the columns begin that may be undefined

Numbers = dict[str, float]


@dataclass(frozen=True)
class Log:
    """Rows of numbers, the first of which is the generation. An undefined score is an empty cell."""

    path: Path

    def read(self, up_to: int, needed: Sequence[str] = ()) -> list[Numbers]:
        """`needed` are the columns that the caller counts on. An undefined score is read as NaN."""
        lines, rows = self._lines(), []
        for number, row in enumerate(csv.DictReader(lines), start=2):
            try:
                numbers = {key: _number(key, row[key]) for key in (*row, *needed)}
                if numbers["generation"] <= up_to:
                    rows.append(numbers)
            except (ValueError, TypeError, KeyError):
                if number < len(lines):  # a crash can have torn only the last
                    advice = "Put back the file that the run wrote, or move it away to start a new one"
                    raise InputError(
                        f"{self.path}, row {number}: is not as the run wrote it. {advice}."
                    ) from None
        return rows

    def trim(self, up_to: int) -> None:
        if self.path.exists():
            kept = len(self.read(up_to))
            write_text(self.path, "".join(f"{line}\n" for line in self._lines()[: kept + 1 if kept else 0]))

    def add(self, rows: Sequence[Mapping[str, float | None]]) -> None:
        with naming_the_file(self.path), self.path.open("a", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
            if not file.tell():
                writer.writeheader()
            writer.writerows(rows)
            file.flush()
            os.fsync(file.fileno())

    def _lines(self) -> list[str]:
        text = read_text(self.path, MAX_BYTES) if self.path.exists() else ""
        return [line for line in text.splitlines() if line.strip()]


def _number(column: str, cell: str) -> float:
    if cell == "" and column.startswith(SCORES):
        return math.nan
    if not math.isfinite(number := float(cell)):
        raise ValueError
    return number
