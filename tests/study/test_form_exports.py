"""Surveys as online forms and foreign spreadsheets export them. All answers are synthetic."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from commandline import neuroevo, refusal
from neuroevo.study.survey import read_survey

SURVEYS = Path(__file__).parents[1] / "fixtures/surveys"
CLEAN, QUALTRICS, GRID = (
    (SURVEYS / f"{name}.csv").read_text("utf-8") for name in ("clean", "three-header-rows", "one-row-each")
)


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(content):
    (path := Path("survey.csv")).write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def findings(path):
    outcome = neuroevo("study", "analyse", path, "--json")
    assert outcome.code == 0, outcome.err
    return json.loads(outcome.out)


def with_column(text, *cells):
    """The last cell is repeated."""
    lines = text.splitlines()
    cells += cells[-1:] * (len(lines) - len(cells))
    return "".join(f"{line},{cell}\n" for line, cell in zip(lines, cells, strict=True))


def with_a_grid_for_each_bot(text):
    for bot in "jude", "ethan":
        for question in "followed", "helpful", "seen", "scored", "survived":
            text = text.replace(f"{question} [{bot}]", f"{bot} [{question}]")
    return text


EXPORTS = {
    "three header rows": QUALTRICS,
    "two header rows": "\n".join(line for line in QUALTRICS.splitlines() if "ImportId" not in line),
    "import ids alone": "\n".join(line for line in QUALTRICS.splitlines() if "Teammate" not in line),
    "records": with_column(QUALTRICS, "Finished", "Finished", '"{""ImportId"":""finished""}"', "True"),
    "a question of two lines": QUALTRICS.replace("Did you prefer it?", '"Did you,\nin all, prefer it?"'),
    "joined": QUALTRICS.replace("p3,jude", "\n".join([*QUALTRICS.splitlines()[:3], "p3,jude"])),
    "utf-16": QUALTRICS.replace(",", "\t").encode("utf-16"),
    "one row each": GRID,
    "a title": "Pilot [synthetic], wave [2]\n" + GRID.replace(",", ";"),
    "anonymous": GRID.replace("participant,", "").replace("00,p", "00 "),
    "a grid for each bot": with_a_grid_for_each_bot(GRID),
    "labels": GRID.replace(",5,", ",5 - Strongly agree,").replace(",1,", ",1 (Not at all),"),
    "letter case": GRID.replace("seen [jude]", "Seen [JUDE]").replace(",ethan\n", ",Ethan\n"),
    "worded preference": GRID.replace("preferred", "Which did you prefer?"),
}


@pytest.mark.parametrize("export", EXPORTS.values(), ids=EXPORTS)
def test_an_export_gives_the_findings_of_the_clean_file(export):
    clean = findings(SURVEYS / "clean.csv")
    assert clean["preference"]["counts"] == [3, 1]
    assert findings(saved(export)) == clean


def test_what_is_left_out_is_named():
    assert "row 2 and row 3" in neuroevo("study", "analyse", saved(QUALTRICS), "--json").err
    assert "Timestamp" in neuroevo("study", "analyse", saved(GRID), "--json").err


def test_a_grids_further_columns():
    text = with_column(GRID, "Fun? [jude],Fun? [ethan],kills [jude],kills [ethan]", "1,2,7,8")
    text = with_column(
        text, "why [ethan],plays [shooters],first,anything else", "aim,often,ethan,no", ",often,,"
    )
    one, other, *_ = read_survey(saved(text.replace(",ethan,,often", ",Neither,,often"))).people
    assert one.rounds["ethan"].ratings["fun?"] == 2 and one.rounds["jude"].metrics == {"kills": 7}
    assert (one.rounds["jude"].remarks, one.rounds["ethan"].remarks) == ({}, {"why": "aim"})
    assert (one.background, one.remarks) == ({"plays_[shooters]": "often"}, {"anything_else": "no"})
    assert (one.first, other.first) == ("ethan", None)


def test_no_preference_in_a_grid():
    assert findings(saved(GRID.replace(",ethan\n", ",No preference\n")))["preference"]["counts"] == [3, 0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (GRID.replace("2,4,5,ethan", "2,7,5,ethan"), "row 3, column 'scored [ethan]': '7' is not a rating"),
        (GRID.replace("p1,4", "p1,Agree"), "export numeric values"),
        (GRID.replace("p1,4", "p1,4 - 5"), "row 2, column 'followed [jude]': '4 - 5' is not a rating"),
        (GRID.replace(",ethan\n", ",ethen\n"), "row 3, column 'preferred': 'ethen' is not one of the bots"),
        (GRID.replace("seen [ethan]", "seen [ethen]"), "row 1, column 'seen [ethen]': names a third bot"),
        (GRID.replace("seen [ethan]", "seen [jude]"), "row 1, column 'seen [jude]': is there twice"),
        (GRID.replace("seen [ethan]", "why [ethan]"), "column 'seen [jude]': is there for one bot only"),
        (GRID.replace("preferred", "best"), "row 1: has no column 'preferred'"),
        (GRID.replace("p3", "p1"), "row 4, column 'participant': 'p1' has a row for 'jude' already, row 2"),
        (with_column(GRID, "kills", "3"), "row 1, column 'kills': names no bot"),
        (QUALTRICS.replace("p1,jude,4", "p1,jude,9"), "row 4, column 'followed': '9' is not a rating"),
    ],
    ids=lambda value: "" if "\n" in value else value[-30:],
)
def test_a_mistake_is_shown_where_the_file_has_it(content, message):
    assert message in refusal("study", "analyse", saved(content))


def test_an_assumed_encoding_is_told_and_can_be_put_right():
    path = SURVEYS / "windows-1250.csv"
    assumed = neuroevo("study", "analyse", path, "--json")
    assert "Windows-1252 was assumed" in assumed.err and "--encoding" in assumed.err
    told = neuroevo("study", "analyse", path, "--encoding", "cp1250", "--out", "report")
    assert (told.code, told.err) == (0, "") and "żółć" in Path("report/answers.csv").read_text("utf-8")
    assert read_survey(path, "Windows-1250").people == read_survey(SURVEYS / "clean.csv").people


def test_a_byte_order_mark_overrules_the_option():
    assert read_survey(saved(CLEAN.encode("utf-8-sig")), "cp1250") == read_survey(saved(CLEAN))


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (CLEAN.replace("ś", "Ź").encode("cp1250"), [], "--encoding cp1250"),  # no letter of Windows-1252
        (CLEAN.encode("cp1250"), ["--encoding", "utf-8"], "is not utf-8 text"),
        (CLEAN.encode("utf-16")[:-1], [], "is not utf-16le text"),
        (CLEAN, ["--encoding", "polish"], "--encoding: unknown encoding 'polish'"),
        (CLEAN, ["--encoding", "zlib"], "--encoding: unknown encoding 'zlib'"),
        (b"\xef\xbb\xbf", [], "is empty"),
    ],
    ids=range(6),
)
def test_letters_are_never_guessed(content, options, message):
    assert message in refusal("study", "analyse", saved(content), *options)


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_the_report_is_saved_although_nobody_reads_the_output(options):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "neuroevo", "study", "analyse", SURVEYS / "clean.csv", "--out", "report"]
    subprocess.run([*command, *options], stdout=writer, stderr=writer)
    os.close(writer)
    assert {"report.html", "answers.csv", "ratings.png"} <= {path.name for path in Path("report").iterdir()}
