"""`average(EXPRESSION)`, against a Python bot that keeps its own accounts."""

import csv
import json
from dataclasses import replace

import numpy as np
import pytest

import neuroevo as package
from arena import Script, Setup, averages_in, bake, metric_named, play
from arena.bots.facts import FACT_NAMES
from commandline import TINY, neuroevo, refusal, status
from neuroevo.config.bots import load_bot
from neuroevo.config.objectives import Objective
from neuroevo.levels.map_reader import load_map

ACCOUNTANT = """
SEEN = []

class Accountant:
    def decide(self, view):
        SEEN.append((view.health, view.mate_distance < 300 and not view.enemy_visible))
        return view.act.charge() or view.act.follow() or view.act.tour()
"""


def setup(companion, *metrics):
    native = load_bot("native")
    level = bake(load_map("foundry"), 25)
    return Setup(level, (companion, native), (native, native), seconds=60, averages=averages_in(metrics))


def test_an_average_is_the_mean_over_the_companions_decisions():
    script = Script(ACCOUNTANT, "Accountant", "<accountant>")
    names = "average(health)", "average(mate_distance < 300 and not enemy_visible)"
    tallies = play(setup(replace(load_bot("jude"), root=None, script=script), *names), [3])
    seen = np.array(script.module().SEEN)
    assert (len(seen) < 600, 0 < seen[:, 1].mean() < 1) == (True, True)  # it was dead for a while
    assert [metric_named(name).mean(tallies) for name in names] == pytest.approx(seen.mean(axis=0))


@pytest.mark.parametrize("bot", ["wingman", "jude"])
def test_asking_changes_no_match(bot):
    every_fact = [f"average({' + '.join(FACT_NAMES[first::6])})" for first in range(6)]
    plain, asked = (play(setup(load_bot(bot), *each), range(6)) for each in ([], every_fact))
    assert (plain["agents"] == asked["agents"]).all()


@pytest.mark.parametrize(
    ("text", "direction", "limit", "score"),
    [
        ("average(health < 30)", "max", None, 0.25),
        ("Average( health<30 ) <= 0.1", "min", 0.1, 0.25),
        ("minimize 2 * average(health < 30) + kills", "min", None, 3.5),
        ("average(health < 30) near 0.75", "min", None, 0.5),
    ],
)
def test_an_average_goes_in_any_kind_of_objective(text, direction, limit, score):
    goal = Objective.parse(text)
    found = goal.value({"average(health < 30)": 0.25, "kills": 3})
    assert (goal.direction, goal.limit, found) == (direction, limit, score)


def test_compare_takes_one_with_commas_in_it(tmp_path):
    name = "average(min(mate_distance, 600))"
    words = "--matches", 24, "--seconds", 30, "--map", "foundry", "--workers", 1, "--out", tmp_path, "--json"
    jude, ethan = json.loads(neuroevo("compare", "jude", "ethan", "--metric", f"kills,{name}", *words).out)[
        "bots"
    ]
    assert jude["metrics"][name]["high"] < ethan["metrics"][name]["low"]
    rows = list(csv.DictReader((tmp_path / "matches.csv").read_text().splitlines()))
    assert np.mean([float(row[name]) for row in rows[:24]]) == pytest.approx(jude["metrics"][name]["mean"])


@pytest.mark.parametrize("experiment", ["quick", "tactics"])
def test_a_run_evolves_by_one_on_any_workers_and_is_picked_from_by_another(experiment, tmp_path):
    goals = ["--set", "objectives=[net_score, average(max(health, 50) > 60) >= 0.1]"]
    goals += ["--set", "strategy.pairs=4"] if experiment == "tactics" else []
    for workers in 1, 2:
        neuroevo("evolve", experiment, *TINY, *goals, "--workers", workers, "--out", tmp_path / str(workers))
    assert status(tmp_path / "1") == status(tmp_path / "2")
    assert 0.1 < status(tmp_path / "1")["front"][0]["objectives"]["average(max(health, 50) > 60) >= 0.1"] <= 1
    picked = json.loads(neuroevo("status", tmp_path / "1", "--pick", "average(2) >= 1", "--json").out)
    assert picked["objectives"]["average(2) >= 1"] == 2


@pytest.mark.parametrize(
    ("metric", "advice"),
    [
        ("average(helth)", "Did you mean 'health'"),
        ("average(kills)", "unknown fact"),
        ("average(health", "cannot read"),
        ("average(average(health))", "cannot use"),
        ("averag(health)", "average(EXPRESSION)"),
    ],
)
def test_a_wrong_one_is_refused(metric, advice):
    assert advice in refusal("compare", "jude", "ethan", "--metric", metric)
    assert "objectives" in refusal("evolve", "quick", "--set", f"objectives=['{metric}']")


def test_one_average_over_another_is_a_conditional_mean_and_less_can_be_better():
    near, fighting = "average(enemy_visible and mate_distance < 400)", "average(enemy_visible)"
    ratio = f"minimize {near} / {fighting}"
    found = package.compare(
        "jude", "ethan", metrics=[near, fighting, ratio], matches=24, seconds=30, workers=1
    )
    above, below, share = (row["mean"] for row in found.means.where(subset="all", bot="jude"))
    assert (share, found.to_json()["better"][ratio]) == (pytest.approx(above / below), "min")
    assert found.scatter(fighting, near).axes[0].lines[0].get_xydata().tolist() == [[below, above]]


def test_a_bound_that_is_no_constraint_is_pointed_out(tmp_path):
    tiny = *TINY, "--set", "generations=1", "--workers", 1, "--out", tmp_path
    assert (
        "is no constraint"
        in neuroevo("evolve", "quick", *tiny, "--set", "objectives=minimize deaths <= 2").err
    )
    assert "each bound on its own" in refusal(
        "evolve", "quick", "--set", "objectives=[kills, 1 <= deaths <= 2]"
    )


def test_there_is_a_limit():
    with pytest.raises(package.InputError, match="metrics: has 17 averages, and the limit is 16"):
        package.compare("jude", "ethan", metrics=[f"average(health > {each})" for each in range(17)])
