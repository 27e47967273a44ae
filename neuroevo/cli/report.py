"""`neuroevo report`"""

from pathlib import Path
from typing import Annotated

import typer

from neuroevo import api
from neuroevo.cli.output import show, show_table


def report(
    runs: Annotated[
        list[str],
        typer.Argument(metavar="RUN...", help="Runs, folders of repeats, or NAME=RUN,RUN to pool some."),
    ],
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Its folder.", show_default="RUN/report, or report for several"),
    ] = None,
) -> None:
    """Write a report on how runs learned, with their champions' networks."""
    summary, page = api.report_and_save(runs, out=out)
    show_table(*summary)
    show(f"\nReport: {page}")
