"""Runs by the evolution strategy; the hall of fame; and the curve on unseen seeds."""

import json
from pathlib import Path

import pytest

import neuroevo as package
from arena import METRICS
from commandline import TINY, neuroevo, outcome_of, refusal, status
from neuroevo.config.bots import load_bot
from neuroevo.search.plan import read_plans
from neuroevo.seeds import SeedSplit
from neuroevo.storage.archives import read_population

EXPERIMENT = str(Path(__file__).parents[2] / "scripts/results/experiments/old-wingman.toml")
CHANGES = [
    *("population=3", "generations=4", "seconds=20", "maps=[foundry, generated]", "strategy.pairs=6"),
    *(
        "strategy.grow_every=1",
        "hall_of_fame={size=2, every=1}",
        "curve={every=2, matches=6}",
        "keep_every=1",
    ),
    *("finals.matches=4", "finals.report_matches=4", "baselines=[duellist]"),
]
WINGMAN = [EXPERIMENT, *(word for change in CHANGES for word in ("--set", change))]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("strategy") / "run"
    assert neuroevo("evolve", *WINGMAN, "--workers", 1, "--out", folder).code == 0
    return folder


def test_two_workers_and_a_resumed_run_end_as_one_worker_does(run, tmp_path):
    assert neuroevo("evolve", *WINGMAN, "--set", "generations=3", "--workers", 2, "--out", tmp_path).code == 0
    assert neuroevo("resume", tmp_path, "--set", "generations=4", "--workers", 2).code == 0
    assert outcome_of(tmp_path) == outcome_of(run)


def test_the_curve_changes_no_digest(run, tmp_path):
    changes = [each for each in CHANGES if not each.startswith(("curve", "baselines"))]
    package.evolve(EXPERIMENT, settings=[*changes, "curve.every=0"], workers=1, out=tmp_path)
    assert status(tmp_path) == status(run) | {"curve": [], "baselines": {}, "curve_objective": ""}


def test_the_curve_is_the_leaders_score_on_seeds_of_its_own(run):
    training, state = read_plans(EXPERIMENT, CHANGES)[0].training, status(run)
    seeds = training.seeds(SeedSplit.WATCHING, 6)

    def score(name):
        return METRICS["net_score"].mean(training.matches.play(load_bot(name), seeds).tallies)

    assert [point["matches"] for point in state["curve"]] == [0, 20, 40, 80]
    assert [point["mean"] for point in state["curve"][1:]] == pytest.approx(
        [score(f"{run}@{n}") for n in (1, 2, 4)]
    )
    assert state["baselines"]["duellist"]["mean"] == pytest.approx(score("duellist"))
    assert all(point["low"] <= point["mean"] <= point["high"] for point in state["curve"])


def test_status_and_the_report_show_the_curve_first(run, tmp_path):
    shown = neuroevo("status", run).out
    assert shown.index("selection never sees") < shown.index("duellist") < shown.index("The front")
    assert neuroevo("report", run, "--out", tmp_path).code == 0
    page = (tmp_path / "report.html").read_text()
    assert page.index("selection never sees") < page.index("luck flatters")


def test_the_hall_of_fame_holds_the_latest_leaders_and_they_play(run, tmp_path):
    hall = read_population(run / "checkpoints/000004.npz").hall_of_fame
    assert [each.id for each in hall] == [load_bot(f"{run}@{n}").network.origin.genome for n in (2, 3)]

    changes = [each for each in CHANGES if "hall_of_fame" not in each]
    alone = package.evolve(EXPERIMENT, settings=[*changes, "hall_of_fame.size=0"], workers=1, out=tmp_path)
    without, with_hall = ((each / "generations.csv").read_text().splitlines() for each in (alone.folder, run))
    assert without[1] == with_hall[1]
    assert without[2] != with_hall[2]


def test_a_champion_that_decides_exports_and_comes_back_the_same(run, tmp_path):
    assert neuroevo("export", run, "--out", tmp_path / "bot.json").code == 0
    metadata = json.loads((tmp_path / "bot.json").read_text())["metadata"]
    assert "the rule follow" in metadata["neuroevo"]["outputs"]["follow_score"]
    assert {"network", "acting", "room_left"} <= metadata["neuroevo"]["facts"].keys()
    rows = [
        neuroevo("match", "--team", f"{name},native", "--matches", 3, "--json").out
        for name in (run, tmp_path / "bot.json")
    ]
    assert rows[0].replace('"run"', '"bot"') == rows[1] != ""


def test_a_damaged_curve_is_named_with_its_fix(tmp_path):
    assert neuroevo("evolve", "quick", *TINY, "--workers", 1, "--out", tmp_path).code == 0
    (tmp_path / "curve.json").write_text("{")
    assert "move it away" in refusal("status", tmp_path)
    (tmp_path / "curve.json").unlink()
    assert status(tmp_path)["curve"] == []


@pytest.mark.parametrize(
    ("experiment", "change", "advice"),
    [
        ("tactics", "selection=speciated", 'it is for optimizer = "mutation"'),
        ("tactics", "racing=true", 'it is for optimizer = "mutation"'),
        ("tactics", "breeding.modules=2", 'it is for optimizer = "mutation"'),
        ("quick", "population=1", "at least 2"),
        ("quick", "optimizer=strategie", "Did you mean 'strategy'?"),
        ("quick", "sensors.expressions=[helth]", "Did you mean 'health'?"),
        ("quick", "sensors.groups=[]", "has 0 inputs"),
        ("quick", "baselines=[nobody]", "unknown bot"),
    ],
)
def test_settings_that_cannot_work_are_refused(experiment, change, advice, tmp_path):
    assert advice in refusal("evolve", experiment, "--set", change, "--out", tmp_path / "run")
