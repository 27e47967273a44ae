"""A run's CSV files, which grow by whole generations."""

import csv
import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from arena import InputError
from neuroevo.storage.outputs import naming_the_file, write_text
from neuroevo.storage.text import read_text

MAX_BYTES = 500_000_000

SCORES = ("best ", "mean ", "worst ", "score ")  # how the columns begin that may be undefined

Numbers = dict[str, float]


@dataclass(frozen=True)
class Log:
    """A CSV file of numbers, which grows by whole generations. An undefined score is an empty cell."""

    path: Path
    each_generation: bool = False

    def read(self, up_to: int, needed: Sequence[str] = ()) -> list[dict[str, float]]:
        """`needed` are the columns that the caller counts on. An undefined score is read as NaN."""
        (lines, torn), rows = self._lines(), []
        try:
            for row in csv.DictReader(lines):
                rows.append({key: _number(key, row[key]) for key in (*row, "generation", *needed)})
        except (ValueError, TypeError, KeyError, csv.Error):
            raise self._damaged(f", row {len(rows) + 2}: is not as the run wrote it") from None
        rows = [row for row in rows if row["generation"] <= up_to]
        last = int(rows[-1]["generation"]) if rows else 0
        # A crash can tear a row too, but only of a generation that has no checkpoint.
        first_cell, comma, _ = torn.partition(",")
        lost_a_row = comma and first_cell.isdecimal() and int(first_cell[:9]) <= up_to
        if lost_a_row or (self.each_generation and (lines or torn) and last < up_to):
            raise self._damaged(f": is cut short after generation {last}, and the run has done {up_to}")
        return rows

    def _damaged(self, problem: str) -> InputError:
        advice = "Put back the file that the run wrote, or move it away to go on without those rows"
        return InputError(f"{self.path}{problem}. {advice}.")

    def trim(self, up_to: int) -> None:
        if self.path.exists():
            kept = len(self.read(up_to))
            write_text(
                self.path, "".join(f"{line}\n" for line in self._lines()[0][: kept + 1 if kept else 0])
            )

    def add(self, rows: Sequence[Mapping[str, float | None]]) -> None:
        with naming_the_file(self.path), self.path.open("a", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
            if not file.tell():
                writer.writeheader()
            writer.writerows(rows)
            file.flush()
            os.fsync(file.fileno())

    def _lines(self) -> tuple[list[str], str]:
        """The whole ones, and what follows the end of the last."""
        *lines, torn = (read_text(self.path, MAX_BYTES) if self.path.exists() else "").split("\n")
        return [line for line in lines if line.strip()], torn


def _number(column: str, cell: str) -> float:
    if cell == "" and column.startswith(SCORES):
        return math.nan
    if not math.isfinite(number := float(cell)):
        raise ValueError
    return number
