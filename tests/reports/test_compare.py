import csv
import json
import re
import shutil
from collections import Counter
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import neuroevo as package
from arena.sim.modes import usual_metrics
from commandline import TINY, neuroevo, refusal
from neuroevo.evaluation.comparison import Trials
from neuroevo.reports.style import add_legend, panels
from neuroevo.search import plan

SHORT = "--seconds", 30, "--workers", 1


def strict_json(text):
    return json.loads(text, parse_constant=pytest.fail)


@pytest.fixture(scope="module")
def compared(tmp_path_factory):
    """Jude, Ethan, and an idle bot whose name is a trap for spreadsheets, pages and plots."""
    folder = tmp_path_factory.mktemp("compare")
    trap = folder / "=$<b>_^$.toml"
    trap.write_text('extends = "idle"')
    outcome = neuroevo(
        "compare", "jude", "ethan", trap, "--matches", 96, *SHORT, "--out", folder / "out", "--json"
    )
    return (
        folder / "out",
        strict_json(outcome.out),
        list(csv.DictReader((folder / "out/matches.csv").read_text().splitlines())),
    )


def test_every_bot_gets_the_same_seeds_spread_evenly_over_partners_maps_and_ends(compared):
    _, _, rows = compared
    schedules = [
        [(row["partner"], row["map"], row["seed"]) for row in rows[start : start + 96]]
        for start in (0, 96, 192)
    ]
    assert schedules[0] == schedules[1] == schedules[2]
    counts = Counter((partner, level, int(seed) % 2) for partner, level, seed in schedules[0])
    assert (len(counts), set(counts.values())) == (6 * 4 * 2, {2})


def test_the_json_agrees_with_the_matches(compared):
    _, found, rows = compared
    jude, ethan = (
        pd.DataFrame(rows).query("bot == @name").astype({"net_score": float}) for name in ("jude", "ethan")
    )
    assert [bot["name"] for bot in found["bots"]] == ["jude", "ethan", "=$<b>_^$"]
    assert list(found["bots"][0]["metrics"]) == usual_metrics()
    assert found["bots"][0]["metrics"]["net_score"]["mean"] == pytest.approx(jude.net_score.mean())
    assert found["bots"][0]["worst_partner"] == jude.groupby("partner").net_score.mean().idxmin()

    (pair,) = [
        each
        for each in found["pairs"]
        if (each["a"], each["b"], each["metric"]) == ("jude", "ethan", "net_score")
    ]
    gaps = jude.net_score.to_numpy() - ethan.net_score.to_numpy()
    assert (pair["difference"], pair["a_better"]) == pytest.approx(
        (gaps.mean(), np.mean(gaps > 0) + np.mean(gaps == 0) / 2)
    )
    assert pair["low"] < pair["difference"] < pair["high"] < 0
    assert pair["p_uncorrected"] < pair["p"] < 0.05

    held_out = jude.query("map != 'foundry'")  # Ethan trained only there, and with none of these partners
    both = found["subsets"]["held_out_both"]
    assert (both["matches"], both["bots"][0]["metrics"]["net_score"]["mean"]) == (
        72,
        pytest.approx(held_out.net_score.mean()),
    )


def test_a_row_can_be_played_again(compared):
    row = compared[2][101]
    words = "--team", f"ethan,{row['partner']}", "--map", row["map"], "--seed", row["seed"]
    again = json.loads(neuroevo("match", *words, *SHORT, "--json").out)
    assert (again["score"][0], again["agents"][0]["kills"]) == (float(row["team_score"]), float(row["kills"]))


def test_the_report_stands_alone_and_names_stay_text(compared):
    folder, _, rows = compared
    page = (folder / "report.html").read_text()
    assert "The best score (net_score) goes to ethan" in page
    assert "<b>" not in page
    assert {address[:10] for address in re.findall(r'(?:src|href)="([^"]*)', page)} == {"data:image"}
    assert rows[-1]["bot"] == "'=$<b>_^$"
    for name in "skill_and_company", "metrics", "went", "died":
        assert Image.open(folder / f"{name}.png").width > 600
        assert (folder / f"{name}.pdf").read_bytes().startswith(b"%PDF")


def test_the_table_marks_real_differences_and_a_bot_never_differs_from_itself():
    out = neuroevo("compare", "idle", "idle", "veteran", "--matches", 48, "--metric", "net_score", *SHORT).out
    assert "b: idle-2" in out
    assert re.search(r"net_score +more +(\S+ ±\S+) +\1 +\S+ ±\S+ ab", out)
    assert "Held-out partners on held-out maps" in out


def test_runs_and_shipped_bots_of_one_name_are_told_apart(tiny_run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "hybrid", "hybrid-2":
        shutil.copytree(tiny_run[0], tmp_path / "runs" / name)
    outcome = neuroevo("compare", "hybrid", "runs/hybrid", "runs/hybrid-2", "--matches", 2, *SHORT, "--json")
    assert [bot["name"] for bot in strict_json(outcome.out)["bots"]] == ["hybrid", "runs/hybrid", "hybrid-2"]


def test_a_report_never_overwrites_a_users_files(tiny_run, tmp_path):
    (tmp_path / "curves.csv").write_text("mine")
    assert "never overwritten" in neuroevo("report", tiny_run[0], "--out", tmp_path).err
    assert "cannot be written" in refusal("compare", "jude", "ethan", "--out", tmp_path / "curves.csv/out")
    assert (tmp_path / "curves.csv").read_text() == "mine"


def test_bots_that_never_score_get_empty_cells(tmp_path):
    words = (
        "compare",
        "idle",
        "idle",
        "--partner",
        "idle",
        "--against",
        "idle",
        "--map",
        "warren",
        "--matches",
        2,
        *SHORT,
    )
    found = strict_json(neuroevo(*words, "--json", "--out", tmp_path).out)
    assert found["bots"][0]["metrics"]["player_share"] == {"mean": None, "low": None, "high": None}
    assert "nan" not in neuroevo(*words).out + (tmp_path / "matches.csv").read_text()


def test_an_interruption_keeps_the_finished_rounds():
    real = Trials._add

    def add(played, evaluations):
        real(played, evaluations)
        raise KeyboardInterrupt

    with mock.patch.object(Trials, "_add", add):
        outcome = neuroevo("compare", "jude", "ethan", "--map", "warren", "--matches", 60, *SHORT, "--json")
    assert (outcome.code, strict_json(outcome.out)["matches"], "first 24 matches" in outcome.err) == (
        130,
        24,
        True,
    )


def test_python_gives_the_same_results_on_two_workers_as_tables_for_pandas(compared):
    result = package.compare("jude", "ethan", matches=96, seconds=30, workers=2)
    means = pd.DataFrame(result.means).set_index(["subset", "bot", "metric"])
    assert means.loc["all", "ethan", "together"].to_dict() == compared[1]["bots"][1]["metrics"]["together"]
    assert [len(pd.DataFrame(table)) for table in (result.matches, result.partners)] == [
        192,
        6 * 2 * len(usual_metrics()),
    ]
    with pytest.raises(package.InputError, match="Did you mean 'friendly_fire'"):
        package.compare("jude", "ethan", rules={"friendlyfire": True})


@pytest.fixture(scope="module")
def sweep(tmp_path_factory):
    path = tmp_path_factory.mktemp("methods")
    neuroevo("evolve", "quick", *TINY, "--sweep", "trials=1,2", "--repeats", 3, "--out", path, "--workers", 1)
    return path


def test_a_folder_of_repeats_is_one_method_whose_interval_counts_runs(sweep):
    result = package.compare(
        sweep, "jude", partners="rusher", maps="foundry", matches=40, seconds=30, workers=1
    )
    bots = result.to_json()["bots"]
    assert [(bot["name"], bot["runs"]) for bot in bots] == [("trials=1", 3), ("trials=2", 3), ("jude", 1)]
    by_run = pd.DataFrame(result.matches).query("bot == 'trials=1'").groupby("run").jumps.mean()
    jumps = bots[0]["metrics"]["jumps"]
    assert jumps["mean"] == pytest.approx(by_run.mean())
    assert jumps["high"] - jumps["mean"] == pytest.approx(4.303 * by_run.sem(), rel=0.1)


def test_it_says_when_too_few_runs_hide_a_difference(sweep):
    words = "compare", sweep / "trials=1", "jude", "--matches", 48, *SHORT
    assert "With under 5 runs" in neuroevo(*words).out
    assert "With under 5 runs" not in neuroevo(*words, "--metric", "net_score").out


@pytest.mark.parametrize(("other", "cautions"), [("trials=2/seed-0", 1), ("trials=1/seed-2", 0)])
def test_pooled_runs_with_unequal_budgets_get_a_caution(sweep, other, cautions):
    methods = {"ours": [sweep / "trials=1/seed-0", sweep / "trials=1/seed-1"], "theirs": [sweep / other]}
    found = package.compare(methods, partners="idle", maps="foundry", matches=2, seconds=1, workers=1)
    assert sum("unequal numbers of matches (ours " in each for each in found.cautions) == cautions


@pytest.mark.parametrize(
    "change", [{"opponents": []}, {"mode": "coop"}, {"line_ups": [[0, 0, 1]]}, {"line_ups": [[0, 9, 1]] * 96}]
)
def test_a_cast_that_does_not_fit_together_is_refused(compared, tmp_path, change):
    folder = shutil.copytree(compared[0], tmp_path / "copy")
    (folder / "cast.json").write_text(json.dumps(json.loads((folder / "cast.json").read_text()) | change))
    assert "Put back the file" in refusal("replay", f"{folder}#5", "--out", tmp_path / "a.html")


def test_the_replays_of_a_runs_characters_share_one_reading_of_its_plan(tiny_run, tmp_path):
    with mock.patch.object(plan, "stored_plan", wraps=plan.stored_plan) as reading:
        found = package.report(tiny_run[0], out=tmp_path)
    assert len(list(tmp_path.glob("character-*.html"))) > reading.call_count == 1
    assert found.figure("network-1")._repr_png_()  # or a notebook would not show it


def test_a_legend_of_long_names_fits_its_figure():
    figure, (axes,) = panels(1)
    for value in range(6):
        axes.plot(
            [0, 1],
            label=f"breeding.weight_power={value}+population=100+sensors.rays=12+breeding.recurrent=true",
        )
    add_legend(figure)
    figure.draw_without_rendering()
    legend = figure.legends[0].get_window_extent()
    assert figure.bbox.count_contains(legend.corners()) == 4
    assert axes.bbox.height > 2.5 * figure.dpi


def test_a_report_leaves_nothing_of_an_earlier_one(tiny_run, tmp_path):
    neuroevo("report", tiny_run[0], "--out", tmp_path)
    own = {path.name for path in tmp_path.iterdir()}
    for name in "network-3.png", "character-999999.html", "network-notes.png":
        (tmp_path / name).touch()
    neuroevo("report", tiny_run[0], "--out", tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == own | {"network-notes.png"}


def test_a_report_on_a_sweep_and_a_run(sweep, tiny_run, tmp_path):
    outcome = neuroevo("report", sweep, tiny_run[0], "--out", tmp_path)
    assert re.search(r"trials=2 +3 of 3", outcome.out)
    names = {"unseen", "learning", "hypervolume", "fronts", "size", "network-1", "network-2", "network-3"}
    assert (
        {path.stem for path in tmp_path.glob("*.png")}
        == {path.stem for path in tmp_path.glob("*.pdf")}
        == names
    )
    assert (tmp_path / "report.html").read_text().count("data:image/png") == 8

    curves = pd.DataFrame(package.report(sweep).curves).set_index(["method", "quantity", "generation"])
    tables = [pd.read_csv(path) for path in sweep.glob("trials=2/*/generations.csv")]
    lasts = pd.Series([table["mean net_score"].iloc[-1] for table in tables])
    found = curves.loc["trials=2", "net_score", 3]
    assert (found["mean"], found["high"]) == pytest.approx(
        (lasts.mean(), lasts.mean() + 4.303 * lasts.sem()), rel=1e-3
    )
    assert curves.xs("hypervolume", level="quantity")["mean"].between(0, 1, inclusive="right").all()


def test_a_run_with_no_champion_yet(tmp_path):
    with mock.patch("neuroevo.search.loop.choose_champion", side_effect=KeyboardInterrupt):
        neuroevo("evolve", "quick", *TINY, "--set", "objectives=kills", "--out", tmp_path, "--workers", 1)
    assert "has no champion yet" in refusal("compare", tmp_path, "jude")
    for _ in range(2):  # a report can be made again
        assert "0 of 1" in neuroevo("report", tmp_path).out
    assert "No run has a champion yet" in (tmp_path / "report/report.html").read_text()
