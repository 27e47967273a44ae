"""`neuroevo study analyse`"""

import json
from pathlib import Path
from typing import Annotated

import typer

from neuroevo import api
from neuroevo.api.progress import say
from neuroevo.cli.options import Json
from neuroevo.cli.output import show, show_table


def analyse(
    source: Annotated[
        Path, typer.Argument(metavar="DIR|FILE.csv", help="A study's folder, or its answers as a CSV file.")
    ],
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help="The folder for the report, the figure and a CSV.",
            show_default="DIR/report, or FILE-report",
        ),
    ] = None,
    as_json: Json = False,
    encoding: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="The CSV file's encoding, such as cp1250.",
            show_default="UTF-8, or else Windows-1252",
        ),
    ] = None,
) -> None:
    """Find how people rated two bots, which they preferred, and how sure that is."""
    from neuroevo.study import tables

    found, report = api.analyse_study(source, encoding=encoding, out=out, save=bool(out) or not as_json)
    if as_json:
        print(json.dumps(found, allow_nan=False), flush=True)
    else:
        show(f"Participants: {found['participants']:,}")
        for section in tables.sections(found):
            show(f"\n{section.title}\n{section.explanation}\n")
            show_table(*section.table)
        show("\n".join(["", tables.LEGEND, "", *tables.verdicts(found)]))
    if report:
        (say if as_json else show)(f"Report: {report}")
