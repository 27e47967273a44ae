"""`neuroevo report`"""

from pathlib import Path
from typing import Annotated

import typer

from neuroevo.api.progress import say
from neuroevo.cli.output import show, show_table
from neuroevo.formats.overwriting import check_unlinked


def report(
    runs: Annotated[list[Path], typer.Argument(metavar="RUN...", help="Runs, or folders of repeats.")],
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Its folder.", show_default="RUN/report, or report for several"),
    ] = None,
) -> None:
    """Write a report on how runs learned, with their champions' networks."""
    from neuroevo.reports.learning.run_report import RunReport, summary_table

    found = RunReport(runs)
    if out is None:
        home = runs[0] if len(runs) == 1 else Path()
        check_unlinked(home, out := home / "report")
    say("Drawing the figures.")
    page = found.save(out)
    show_table(*summary_table(found.runs))
    show(f"\nReport: {page}")
