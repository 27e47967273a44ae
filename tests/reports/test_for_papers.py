"""Tables and figures, as a paper needs them."""

import io

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

import neuroevo
from neuroevo.reports.tables import Table

NAMES = ["net_score", "[a]|*b* _c_ `d` <i>e</i> $f$ ~~g~~ &amp; \\", "=1+1", "100% #1 {x}^2"]
TABLE = Table({"bot": name, "mean": -1 / 3, "low": None, "seed": 2**52 + 1} for name in NAMES)


@pytest.fixture(scope="module")
def comparison():
    metrics = ["net_score", "seconds", "together", "goals"]
    return neuroevo.compare(
        "jude", "ethan", maps="foundry", matches=12, seconds=30, metrics=metrics, workers=1
    )


def test_a_csv_keeps_every_digit():
    read = pd.read_csv(io.StringIO(TABLE.to_csv()))
    assert read["bot"].tolist() == [*NAMES[:2], "'=1+1", NAMES[3]]
    assert (read["mean"][0], read["seed"][0], read["low"].isna().all()) == (-1 / 3, 2**52 + 1, True)


def test_markdown_renders_to_the_very_text():
    page = BeautifulSoup(MarkdownIt("js-default").render(TABLE.to_markdown()), "html.parser")
    rows = [[cell.text for cell in row("td")] for row in page.tbody("tr")]
    assert rows == [[name, "-0.3333", "", str(2**52 + 1)] for name in NAMES]


def test_latex_is_escaped():
    lines = [line.split(" & ")[0].strip() for line in TABLE.to_latex().splitlines()]
    assert (lines[4], lines[7]) == (r"net\_score", r"100\% \#1 \{x\}\^{}2")
    assert lines[5].startswith(r"{}[a]\textbar{}*b* \_c\_")


def test_a_saved_comparison_has_its_tables_in_all_three_forms(comparison, tmp_path):
    comparison.save(tmp_path)
    assert pd.read_csv(tmp_path / "means.csv")["mean"][0] == pytest.approx(comparison.means[0]["mean"])
    assert (tmp_path / "means.md").read_text("utf-8") == comparison.summary.to_markdown()
    assert r"$\pm$" in (tmp_path / "pairs.tex").read_text("utf-8")


def test_constant_panels_are_left_out_and_named(comparison, tiny_run):
    figure = comparison.figure("metrics")
    assert [axes.get_title().split()[0] for axes in figure.axes] == ["net_score", "together"]
    assert figure.get_suptitle() == "Constant, and not drawn: seconds and goals."


def test_a_runs_constant_objective_has_no_panel(tmp_path):
    settings = {
        "objectives": ["damage_dealt", "seconds", "together"],
        "population": 4,
        "generations": 2,
        "trials": 1,
    }
    settings |= {"finals": {"matches": 1, "report_matches": 2}, "curve.every": 0}
    run = neuroevo.evolve("quick", out=tmp_path, settings=settings, workers=1)
    figures = run.figure("learning"), run.figure("front"), neuroevo.report(run).figure("learning")
    assert [len(each.axes) for each in figures] == [2, 1, 2]
    assert all("not drawn: seconds" in each.get_suptitle() for each in figures)


def test_heat_maps_have_a_colour_bar_in_real_units(comparison):
    *maps, bar = comparison.figure("died").axes
    deaths = neuroevo.compare(
        "jude", "ethan", maps="foundry", matches=12, seconds=30, metrics="deaths", workers=1
    )
    expected = [row["mean"] for row in deaths.means if row["subset"] == "all"]
    assert [axes.images[0].get_array().sum() for axes in maps] == pytest.approx(expected)
    assert bar.get_ylabel().startswith("deaths a match")


def test_the_fronts_members_are_labelled_by_id_at_their_scores(tiny_run):
    run = neuroevo.open_run(tiny_run[0])
    expected = {str(each.id): tuple(each.objectives.values())[:2] for each in run.front}
    for figure in run.figure("front"), neuroevo.report(run).figure("fronts"):
        assert {text.get_text(): text.xy for text in figure.axes[0].texts} == expected
