"""`neuroevo study analyse`"""

import json
from pathlib import Path
from typing import Annotated

import typer

from neuroevo.cli.options import Json
from neuroevo.cli.output import show, show_table
from neuroevo.progress import say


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
) -> None:
    """Find how people rated two bots, which they preferred, and how sure that is."""
    if source.is_dir():
        from neuroevo.study.folder import read_responses

        responses = read_responses(source)
    else:
        from neuroevo.study.survey_reader import read_survey

        responses = read_survey(source)
    folder = None
    if out or not as_json:
        from neuroevo.study.report import report_folder, save_report

        folder = report_folder(source, out)

    from neuroevo.study import tables
    from neuroevo.study.findings import find

    for note in responses.notes:
        say(note)
    found = find(responses)
    if as_json:
        print(json.dumps(found, allow_nan=False), flush=True)
    else:
        show(f"Participants: {found['participants']:,}")
        for section in tables.sections(found):
            show(f"\n{section.title}\n{section.explanation}\n")
            show_table(*section.table)
        show("\n".join(["", tables.LEGEND, "", *tables.verdicts(found)]))
    if folder:
        (say if as_json else show)(f"Report: {save_report(responses, found, folder)}")
