"""Evolving in scenarios."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import neuroevo as package
from commandline import TINY, neuroevo, outcome_of, refusal
from neuroevo.storage.catalog import CONFIGS

MISSIONS = (
    "--set",
    "scenario=[mine/pillars.toml, survival]",
    "--set",
    "objectives=[damage_share, player_health]",
)


@pytest.fixture(autouse=True)
def _desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_run_keeps_its_scenarios_and_resumes_without_their_files():
    shutil.copytree(CONFIGS / "scenarios", "mine")
    Path("mine/pillars.toml").write_text(Path("mine/pillars.toml").read_text().replace("../", f"{CONFIGS}/"))
    changes = *TINY, *MISSIONS, "--set", "rules.run_speed=400"
    whole = neuroevo("evolve", "quick", *changes, "--out", "whole", "--workers", 2)
    assert (whole.code, "--scenario whole/scenario-1.toml" in whole.out) == (0, True), whole.err
    neuroevo("evolve", "quick", *changes, "--set", "generations=1", "--out", "part", "--workers", 1)
    shutil.rmtree("mine")
    neuroevo("resume", "part", "--set", "generations=3", "--workers", 1)
    assert outcome_of(Path("part")) == outcome_of(Path("whole"))

    kept, shipped = (
        neuroevo("match", "--team", "whole", "--json", "--scenario", *words)
        for words in (["whole/scenario-1.toml"], ["pillars", "--seconds", 30, "--set", "run_speed=400"])
    )
    assert (json.loads(kept.out), kept.err) == (json.loads(shipped.out), "")
    Path("part/scenario-2.toml").write_text(Path("part/scenario-1.toml").read_text())
    assert "scenario-2.toml: has changed" in refusal("resume", "part", "--set", "generations=4")


def test_the_seeds_take_each_player_in_turn():
    settings = {"scenario": "pillars", "objectives": "goals"}
    with package.Evaluator("tactics", settings=settings, workers=1) as evaluator:
        bot = evaluator.save(evaluator.initial, "a.toml")
        found = evaluator.evaluate(evaluator.initial, 4, seed=0)
    rows = [
        package.match([bot, player], scenario="pillars", seed=seed)[0]
        for seed, player in enumerate(["expert", "naive", "naive", "expert"])  # each at both ends
    ]
    dealt = np.mean([row["agents"][0]["damage_dealt"] for row in rows])
    assert found.metrics["own_damage_dealt"] == pytest.approx([dealt], abs=0.01) != 0
    assert found.fitness[0] == found.metrics["goals"]


def test_what_does_not_go_with_a_scenario_is_said():
    assert "give the scenario a player" in refusal(
        "evolve", "quick", "--set", "scenario=survival", "--set", "objectives=together"
    )
    assert "enemies of its own" in refusal("evolve", "ace", "--set", "scenario=survival")
    assert "Did you mean 'pillars'" in neuroevo("evolve", "quick", "--set", "scenario=pilars").err
    assert (
        "maps=chasm: has no effect"
        in neuroevo("evolve", "quick", "--set", "maps=chasm", "--set", "scenario=pilars").err
    )
