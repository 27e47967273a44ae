"""Reporting on how runs learned."""

import os
from collections.abc import Sequence
from pathlib import Path

from neuroevo.api.progress import say
from neuroevo.api.values import Name, as_texts
from neuroevo.formats.overwriting import check_unlinked
from neuroevo.reports.html import TextTable
from neuroevo.reports.learning.run_report import RunTables, summary_table


class RunReport(RunTables):
    def save(self, folder: str | os.PathLike[str]) -> Path:
        """Write the curves, the figures and the report. Returns the report's path."""
        from neuroevo.reports.learning.run_page import save_report  # matplotlib is slow to load

        return save_report(self, self._methods, Path(folder))


def report(*runs: Name) -> RunReport:
    """Read how runs, or folders of repeats, learned, as `neuroevo report` does."""
    return RunReport([Path(run) for run in as_texts(runs)])


def report_and_save(runs: Sequence[Path], *, out: Path | None) -> tuple[TextTable, Path]:
    """Returns the summary, and the page."""
    found = RunReport(runs)
    if out is None:
        home = runs[0] if len(runs) == 1 else Path()
        check_unlinked(home, out := home / "report")
    say("Drawing the figures.")
    return summary_table(found.runs), found.save(out)
