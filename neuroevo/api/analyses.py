"""Analysing the answers of a study."""

from pathlib import Path
from typing import TYPE_CHECKING

from neuroevo.arguments import Argument, as_flags
from neuroevo.progress import say
from neuroevo.study.findings import Findings, find
from neuroevo.study.survey import read_survey

if TYPE_CHECKING:
    from neuroevo.study.report import StudyReport


def analyse_study(
    source: Path, *, encoding: str | None, out: Path | None, save: bool
) -> tuple[Findings, "StudyReport | None"]:
    """Of a study's folder, or of a CSV file. With `save`, it also returns the report that it wrote."""
    if not source.is_dir():
        responses = read_survey(source, encoding)
    elif encoding is None:
        from neuroevo.study.folder import read_responses  # its protocol loads the engine

        responses = read_responses(source)
    else:
        raise Argument("encoding").error(f"is for a CSV file, and {source} is a folder. Leave it out.")
    found, report = find(responses), None
    if save:
        from neuroevo.reports.report import write_report
        from neuroevo.study.report import StudyReport, report_folder  # Matplotlib and Numba are slow to load

        report = StudyReport(responses, found)
        write_report(report, report_folder(source, out))
    for note in responses.notes:
        say(as_flags(note))
    return found, report
