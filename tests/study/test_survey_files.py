"""`neuroevo study analyse` on CSV files. All answers are synthetic."""

import json
import subprocess
import sys

import pytest

from commandline import neuroevo, refusal
from neuroevo.study.findings import find
from neuroevo.study.responses import Response, Responses, Round
from neuroevo.study.survey import read_survey, write_survey

HEADER = "participant,bot,followed,helpful,seen,scored,survived,preferred"
PLAIN = f"""{HEADER}
p1,rosé,4,3,5,2,1,1
p1,teal,2,,3,5,4,0
p2,teal,1,5,3,4,4,1
p2,rosé,3,2,3,3,2,0
"""


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (path := tmp_path / "survey.csv").write_bytes(
            content.encode() if isinstance(content, str) else content
        )
        return path

    return save


def with_columns(*columns, separator=","):
    """Each column is a heading and four cells."""
    lines = PLAIN.replace(",", separator).splitlines()
    return "\n".join(separator.join(cells) for cells in zip(lines, *columns, strict=True))


def test_the_plain_layout(saved):
    responses = read_survey(saved(PLAIN))
    assert responses.bots == ("rosé", "teal")
    assert [person.preferred for person in responses.people] == ["rosé", "teal"]
    assert responses.people[0].rounds["teal"] == Round({"followed": 2, "seen": 3, "scored": 5, "survived": 4})


@pytest.mark.parametrize(
    "content",
    [
        PLAIN.encode("utf-8-sig"),
        PLAIN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        PLAIN.encode("cp1252"),
        PLAIN.replace("\n", "\r"),
        "sep=;\n" + PLAIN.replace(",", ";").replace(";4;", ";4,0;"),
        PLAIN.replace(",4,", ",4.0,").replace(",1\n", ",1.0\n"),
        PLAIN.replace(HEADER, HEADER.title().replace(",", " , ")),
        'A "pilot study, by participant\n,,,\n' + PLAIN.replace("\n", ",,\n,,,\n\n"),
        PLAIN.replace(",1\n", ",TRUE\n").replace(",0\n", ",FALSE\n"),
        PLAIN.replace(",0\n", "\n").replace(",,", ",N/A,"),
        PLAIN.replace("p2,teal", "P2, TEAL ").replace("P2", "p2").replace("p1,teal", "P1,teal"),
        PLAIN.replace("p2,teal", f"{HEADER}\np2,teal"),
        "".join(f"{n or ''},{line}\n" for n, line in enumerate(PLAIN.splitlines())),
    ],
)
def test_however_a_spreadsheet_saves_it(saved, content):
    assert read_survey(saved(content)) == read_survey(saved(PLAIN))


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["0,5", "1,234", "-2", "1.234,5"], [0.5, 1.234, -2, 1234.5]),
        (["0.5", "1,234", "1e-3", "1.234"], [0.5, 1234, 0.001, 1.234]),
        (["50%", "12,5 %", "1 234", "\N{MINUS SIGN}3"], [0.5, 0.125, 1234, -3]),
    ],
)
def test_numbers(saved, cells, values):
    people = read_survey(saved(with_columns(["Team Score", *cells], separator=";"))).people
    assert [played.metrics["team_score"] for each in people for played in each.rounds.values()] == values


def test_a_spreadsheets_share_of_no_kills_has_no_value(saved):
    rounds = read_survey(saved(with_columns(["player_share", "#DIV/0!", *"101"]))).people[0].rounds
    assert [played.metrics for played in rounds.values()] == [{}, {"player_share": 1}]


def test_further_columns(saved):
    responses = read_survey(
        saved(
            with_columns(
                ["Metric: seen", "0.25", "", "", ""],
                ["fun", "1", "2", "3", "3"],
                ["plays", "Often", "", "often", "often"],
                ["liked", "its aim", "its speed", "", ""],
                ["first", "0", "1", "", ""],
                ["background:hand", "left", "left", "right", ""],
            )
        )
    )
    one, other = responses.people
    assert responses.questions[-1] == "fun" and len(responses.notes) == 3
    assert one.rounds["rosé"].metrics == {"seen": 0.25} and one.rounds["rosé"].ratings["seen"] == 5
    assert one.rounds["teal"].remarks == {"liked": "its speed"}
    assert (one.first, other.first, other.background) == ("teal", None, {"plays": "Often", "hand": "right"})


@pytest.mark.parametrize(
    "questions", [("followed", "helpful", "seen", "scored", "survived"), ("seen", "kills")]
)
def test_what_is_written_reads_back(tmp_path, questions):
    played = Round({"seen": 4}, {"seen": 1 / 3, "kills": 1.234, "net_score": -2.0}, {"liked": '-"a",\nb'})
    people = (
        Response("1", {"=a": played, "b;c": Round()}, "=a", "b;c", {"bot": "N/A"}, {"liked": "+1"}),
        Response("2", {"=a": Round({"seen": 1}), "b;c": played}),
    )
    path = tmp_path / "answers.csv"
    write_survey(path, responses := Responses(str(path), ("=a", "b;c"), questions, people))
    assert read_survey(path) == responses


@pytest.mark.parametrize(
    ("remark", "start"), [("café", b"\xef\xbb\xbfparticipant"), ("cafe", b"participant")]
)
def test_accents_are_marked_as_utf8_for_excel(tmp_path, remark, start):
    people = (Response("1", {"a": Round({"fun": 4}, remarks={"liked": remark}), "b": Round()}),)
    path = tmp_path / "answers.csv"
    write_survey(path, responses := Responses(str(path), ("a", "b"), ("fun",), people))
    assert path.read_bytes().startswith(start)
    assert read_survey(path) == responses


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        (b"PK\x03\x04\0\0", "save it as CSV"),
        ("a,b\n1,2", f"Begin it with: {HEADER}"),
        (PLAIN.replace("helpful", "helpfull"), "row 1: has no column 'helpful'"),
        (with_columns(["Seen", *"1234"]), "row 1, column 'Seen': is there twice"),
        (PLAIN.replace("4,3,5", "6,3,5"), "row 2, column 'followed': '6' is not a rating"),
        ("Title\n\n" + PLAIN.replace("4,3,5", "4,3.5,5"), "row 4, column 'helpful': '3.5' is not a rating"),
        (PLAIN.replace("4,3,5", "4,0,3,5"), "row 2: '1' is in column 9, which has no heading"),
        (PLAIN.replace("4,0\n", "4,1\n"), "row 3, column 'preferred': '1' is also in row 2"),
        (PLAIN.replace("4,0\n", "4,0.5\n"), "row 3, column 'preferred': '0.5' is not 1 or 0"),
        (PLAIN + "p1,Teal,1,1,1,1,1,0", "row 6, column 'participant': 'p1' has a row for 'teal' already"),
        (PLAIN.replace("p1,r", "p3,tael\np1,r"), "row 2, column 'bot': 'tael' is a third bot"),
        (f"{HEADER}\np1,teal", "names one bot only"),
        (PLAIN.replace("p1,teal", ",teal"), "row 3, column 'participant': is empty"),
        (PLAIN.replace("p1,teal", '"p1,teal'), "row 3: a quote is out of place"),
        (with_columns(["kills", "inf", *"234"]), "row 2, column 'kills': 'inf' is not a number"),
        (with_columns(["kills", '"1,234"', *"234"]), "could be thousands or a fraction"),
        (with_columns(["kills", "1e999", *"234"]), "past the limit"),
        (with_columns(["background:hand", *"lrll"]), "row 3, column 'background:hand': 'r' differs"),
        (with_columns(*([f"rating:q{n}", *"1234"] for n in range(116))), "the limit is 120"),
        (with_columns(*([f"c{n}", *"1234"] for n in range(200))), "limit of 200 columns"),
        (with_columns(["why", "x" * 20_001, *"234"]), "row 2: a cell is longer than the limit"),
        (PLAIN + "p,teal\n" * 10_000, "more than 10,000 rows"),
        (PLAIN + "".join(f"{n},teal\n" for n in range(5000)), "limit of 5,000 participants"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) and HEADER not in value else "",
)
def test_bad_input(saved, content, message):
    path = saved(content)
    said = refusal("study", "analyse", path)
    assert str(path) in said and message in said
    assert list(path.parent.iterdir()) == [path]


def test_json_alone_writes_nothing_and_needs_no_engine(saved):
    path = saved(PLAIN)
    command = [sys.executable, "-X", "importtime", "-m", "neuroevo", "study", "analyse", path, "--json"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert json.loads(done.stdout) == find(read_survey(path))
    assert "numba" not in done.stderr and list(path.parent.iterdir()) == [path]


def test_a_header_alone_gives_nulls(saved):
    found = json.loads(neuroevo("study", "analyse", saved(HEADER), "--json").out)
    assert found["preference"]["p"] is found["questions"]["seen"]["rank_sum_p"] is None


def test_the_report_is_rewritten_but_never_the_input(saved, tmp_path):
    path, folder = saved(PLAIN), tmp_path / "survey-report"
    assert "Which bot each participant rated higher" in neuroevo("study", "analyse", path).out
    assert {each.name for each in folder.iterdir()} == {
        "report.html",
        "answers.csv",
        "ratings.png",
        "ratings.pdf",
    }
    again = neuroevo("study", "analyse", path, "--json", "--out", folder)
    assert again.out == neuroevo("study", "analyse", folder / "answers.csv", "--json").out != ""
    assert "could overwrite" in refusal("study", "analyse", folder / "answers.csv", "--out", folder)
    assert "cannot be written" in refusal("study", "analyse", path, "--out", path)
