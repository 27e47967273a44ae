import csv
import json
import shlex
import shutil

import numpy as np
import pytest
from PIL import Image

from arena.maps.generator import generate
from commandline import TINY, finish, neuroevo, refusal, start, status
from neuroevo.config.bots import load_bot
from neuroevo.search.plan import read_plans
from neuroevo.storage.catalog import shipped


def evolved(path, *options, experiment="quick"):
    outcome = neuroevo("evolve", experiment, *TINY, "--out", path, *options)
    assert outcome.code == 0, outcome.err
    return status(path)


def test_a_run_leaves_a_champion_plots_a_table_and_advice(tiny_run):
    path, outcome = tiny_run
    state = status(path)
    assert (state["finished"], state["generations_done"]) == (True, 3)
    assert state["matches_played"] == 3 * 8 * 2 + 4 * 4 + 2 * 6
    assert list(state["front"][0]["objectives"]) == ["net_score", "damage_dealt", "damage_taken"]
    assert load_bot(str(path)).network.origin.genome == state["champion"]
    rows = list(csv.DictReader((path / "generations.csv").read_text().splitlines()))
    assert [row["generation"] for row in rows] == ["1", "2", "3"]
    assert float(rows[-1]["best net_score"]) == state["front"][0]["objectives"]["net_score"]
    assert all(Image.open(path / name).width > 600 for name in ("learning.png", "front.png"))
    assert "Jude" in outcome.out
    assert state["digest"] in neuroevo("status", path).out


def test_the_commands_that_it_suggests_work(tmp_path):
    suggested = neuroevo("evolve", "quick", *TINY, "--out", tmp_path / "a run é", "--workers", 1).out.split(
        "Next:\n"
    )[1]
    replay, report, match = (shlex.split(line)[1:] for line in suggested.splitlines())
    outcomes = [neuroevo(*replay, "--seconds", 1), neuroevo(*report), neuroevo(*match, "--seconds", 1)]
    assert [outcome.code for outcome in outcomes] == [0, 0, 0]


def test_the_commands_that_it_suggests_stay_on_the_runs_own_map(tmp_path):
    ending = neuroevo(
        "evolve", "quick", *TINY, "--set", "maps=chasm", "--out", tmp_path / "run", "--workers", 1
    ).out
    replay, _report, *others = map(shlex.split, ending.split("Next:\n")[1].splitlines())
    assert "--as-trained" in replay
    assert others
    for words in others:
        assert "chasm" in neuroevo("maps", words[words.index("--map") + 1], "--out", tmp_path / "a.png").out


def test_the_digest_follows_the_seed_and_not_the_workers(tiny_run, tmp_path):
    one = status(tiny_run[0])
    assert evolved(tmp_path / "two", "--workers", 2) == one
    assert evolved(tmp_path / "other", "--workers", 1, "--seed", 1)["digest"] != one["digest"]


def test_a_generic_processor_gives_the_same_digest(tiny_run, tmp_path):
    plain = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": "", "PYTHONHASHSEED": "1"}
    assert finish(start("evolve", "quick", *TINY, "--out", tmp_path, "--workers", 1, **plain)).code == 0
    assert status(tmp_path) == status(tiny_run[0])
    plain["NPY_DISABLE_CPU_FEATURES"] = " ".join(np.show_config("dicts")["SIMD Extensions"].get("found", []))
    learning = "evolve", "teammate", *TINY, "--set", "learning.rounds=2", "--workers", 1, "--out"
    assert (
        finish(start(*learning, tmp_path / "plain", **plain)).code
        == neuroevo(*learning, tmp_path / "own").code
        == 0
    )
    assert status(tmp_path / "plain") == status(tmp_path / "own")


def test_a_moved_run_stands_alone_and_its_experiment_repeats_it(tiny_run, tmp_path):
    moved = shutil.copytree(tiny_run[0], tmp_path / "moved")
    assert (
        neuroevo("evolve", moved / "experiment.toml", "--out", tmp_path / "again", "--workers", 1).code == 0
    )
    assert status(tmp_path / "again") == status(moved)
    assert {file.name for file in (moved / "bots").iterdir()} == {"hybrid.toml", "native.toml"}


def test_the_recorded_command_makes_the_network_again(tiny_run, tmp_path):
    network = load_bot(str(tiny_run[0])).network
    neuroevo(*shlex.split(network.origin.command)[1:], "--out", tmp_path, "--workers", 1)
    assert load_bot(str(tmp_path)).network == network


def test_members_of_the_front_and_past_leaders_are_bots(tiny_run):
    path, _ = tiny_run
    first_leader = next(csv.DictReader((path / "generations.csv").read_text().splitlines()))["leader"]
    for genome in first_leader, status(path)["front"][-1]["id"]:
        line = neuroevo("match", "--team", f"{path}#{genome}", "--seconds", 5, "--json").out
        assert json.loads(line)["agents"][0]["bot"] == f"tiny#{genome}"
    assert "Its front holds" in refusal("match", "--team", f"{path}#99999")


def test_sensors_rules_and_expressions_go_into_the_champion(tmp_path):
    changes = [
        "sensors.rays=4",
        "sensors.groups=[walls,body]",
        "rules.friendly_fire=true",
        "breeding.recurrent=false",
    ]
    changes += [
        'objectives=["maximize kills - deaths"]',
        "partners=self,jude",
        "maps=[warren,chasm]",
        "team_size=3",
    ]
    state = evolved(tmp_path, "--workers", 1, *(word for change in changes for word in ("--set", change)))
    network = load_bot(str(tmp_path)).network
    assert (len(network.sensors.names), network.recurrent) == (12, False)
    assert list(state["front"][0]["objectives"]) == ["kills - deaths"]
    play = "match", "--team", tmp_path, "--seconds", 1
    assert "with friendly_fire = true" in neuroevo(*play).out
    assert "evolved under other rules: friendly_fire" in neuroevo(*play, "--set", "friendly_fire=false").err


def test_a_run_is_never_overwritten(tiny_run, tmp_path, monkeypatch):
    before = status(tiny_run[0])
    assert "already exists" in refusal("evolve", "quick", "--out", tiny_run[0])
    assert status(tiny_run[0]) == before
    monkeypatch.chdir(tmp_path)
    for _ in range(2):
        neuroevo("evolve", "quick", *TINY, "--workers", 1)
    assert sorted(path.name for path in (tmp_path / "runs").iterdir()) == ["quick", "quick-2"]


@pytest.mark.parametrize("name", ["paper"])
def test_a_shipped_experiment_runs(name, tmp_path):
    assert evolved(tmp_path, "--workers", 1, "--set", "generations=1", experiment=name)["finished"]


@pytest.mark.parametrize("name", shipped("experiment"))
def test_no_shipped_experiment_trains_with_what_is_held_out(name):
    (spec,) = read_plans(name)[0].specs
    assert [
        each.name for each in (*spec.partners, *spec.opponents, *spec.rivals, *spec.maps) if each.held_out
    ] == []


def test_a_run_on_ever_new_levels_is_the_same_on_any_workers(tmp_path, monkeypatch):
    made = []
    monkeypatch.setattr(
        "neuroevo.evaluation.matches.generate", lambda seed: made.append(seed) or generate(seed)
    )
    for workers in 1, 2:
        words = "--set", "maps=[generated, chasm]", "--set", "trials=8", "--seed", 77, "--workers", workers
        assert neuroevo("evolve", "quick", *TINY, *words, "--out", tmp_path / str(workers)).code == 0
    assert status(tmp_path / "1")["digest"] == status(tmp_path / "2")["digest"]
    assert len(set(made)) == len(made) >= 5
