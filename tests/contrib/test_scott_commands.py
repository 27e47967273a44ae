"""The companions by name: in each command, in copies, and with bad input."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from arena.game_rules import GameRules
from arena.sim.match import Match, Setup, play
from commandline import TINY, neuroevo, refusal
from neuroevo.config.bots import load_bot
from neuroevo.config.history_file import MAX_FILES
from neuroevo.contrib import imagination
from neuroevo.evaluation.comparison_folder import read_stored_match
from neuroevo.live.person import PERSON
from neuroevo.storage.catalog import PYTHON_BOTS, shipped
from scripts.results.scott import judge
from staging import room, shipped_map


@pytest.fixture(autouse=True)
def _short_rehearsals(monkeypatch):
    monkeypatch.setattr(imagination, "SECONDS", 15)


@pytest.fixture
def recording(tmp_path):
    (tmp_path / "games").mkdir()
    path = tmp_path / "games/play.json.gz"
    assert neuroevo("match", "--team", "jude,camper", "--seconds", 30, "--record", path).code == 0
    return path


def setup(*team, against=("native",), level=None, seconds=15, **rules):
    team, against = (
        tuple(load_bot(each) if isinstance(each, str) else each for each in side) for side in (team, against)
    )
    return Setup(level or shipped_map("foundry"), team, against, GameRules(**rules), seconds)


@pytest.mark.parametrize("name", PYTHON_BOTS)
def test_a_match_does_not_depend_on_those_played_before(name):
    ours = setup(name, "rusher")
    imagination._rehearsed.clear()
    first = play(ours, [5])
    imagination._rehearsed.clear()
    play(setup(name, "rusher", against=["veteran"]), [5])
    play(replace(ours, map=replace(shipped_map("warren"), name="foundry")), [5])
    assert play(ours, [4, 5])[1] == first[0]
    assert len(imagination._rehearsed) == 3


@pytest.mark.parametrize("name", PYTHON_BOTS)
@pytest.mark.parametrize(
    ("team", "more"),
    [
        ([], {}),
        ([PERSON], {}),
        (["complementary"], {"against": ["mimic", "novice"]}),
        (["hybrid", "jude"], {"against": ["native"] * 8}),
        (["camper"], {"level": room(), "respawn": False}),
        (["camper"], {"physics": "pymunk", "tick_rate": 10, "ticks_per_decision": 1}),
    ],
    ids=["alone", "person", "each other", "crowd", "no items", "other rules"],
)
def test_it_plays_in_any_company(name, team, more):
    match = Match(setup(name, *team, **more), 0)
    match.step(match.world.last_tick)
    assert match.doing(0)


@pytest.mark.parametrize("scenario", shipped("scenario"))
def test_it_plays_each_scenario(scenario):
    outcome = neuroevo("match", "--team", "complementary", "--scenario", scenario, "--seconds", 30, "--json")
    assert outcome.code == 0, outcome.err


def test_beside_a_person_it_knows_only_the_recordings_that_are_named(recording):
    def examples(name):
        return len(Match(setup(name, PERSON), 0).pilots[0].instance.predictor.examples)

    shutil.copy(recording, recording.with_name("play-2.json.gz"))
    recording.with_name("notes.json").write_text("{}")
    assert examples("complementary") == 0
    assert examples(f"complementary:{recording.parent}") == 2 * examples(f"Complementary:{recording}") > 0


def test_places_from_another_map_are_not_used(recording):
    here, elsewhere = (
        Match(setup(f"mimic:{recording}", PERSON, level=shipped_map(name)), 0).pilots[0].instance.atlas
        for name in ("foundry", "warren")
    )
    assert here.safe_regions and not elsewhere.safe_regions
    assert here.seen == elsewhere.seen


def test_a_comparison_keeps_names_and_histories_as_data_and_workers_agree(recording, tmp_path):
    name, out = f"complementary:{recording}", tmp_path / "compared"
    options = "--partner", "mimic", "--map", "foundry", "--matches", 2, "--seconds", 15
    assert neuroevo("compare", name, "mimic", *options, "--workers", 2, "--out", out).code == 0
    assert neuroevo("compare", name, "mimic", *options, "--workers", 1, "--out", tmp_path / "again").code == 0
    assert (out / "matches.csv").read_text() == (tmp_path / "again/matches.csv").read_text()
    original = load_bot(name)
    recording.unlink()
    files = [copy["file"] for copy in json.loads((out / "cast.json").read_text())["bots"]]
    assert (files, list(out.rglob("*.py"))) == (["complementary:bots/complementary.json", "mimic"], [])
    assert read_stored_match(out, "1").bot == original


def test_it_can_be_a_partner_in_evolution(tmp_path):
    changes = "--set", "partners=[complementary]", "--set", "generations=1", "--set", "seconds=5"
    outcome = neuroevo("evolve", "quick", *TINY, *changes, "--out", tmp_path / "run", "--workers", 1)
    assert outcome.code == 0, outcome.err


def test_replays_show_the_activity_and_the_branch(tmp_path):
    assert neuroevo("replay", "complementary", "--seconds", 5, "--out", tmp_path / "a.png").code == 0
    record = "--record", tmp_path / "a.json"
    assert neuroevo("match", "--team", "complementary,rusher", "--seconds", 5, *record).code == 0
    assert "weapon (best)" in json.loads((tmp_path / "a.json").read_text())["agents"][0]["doings"]


def test_both_are_listed_and_no_command_waits_for_scikit_learn_to_list_them():
    code = (
        "import sys; from commandline import neuroevo; print(neuroevo('bots').out, 'sklearn' in sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", f"import sys; sys.path[:0] = {sys.path}; {code}"], capture_output=True
    )
    words = done.stdout.decode().split()
    assert (set(PYTHON_BOTS) <= set(words), words[-1]) == (True, "False")


def test_judging_counts_the_time_that_both_spend_on_one_activity():
    verdict = judge(setup("mimic", "camper"), 0)
    assert 0 <= verdict.both_fighting <= verdict.duplicated < verdict.moments <= len(verdict.seconds)


def test_bad_input_is_named(recording, tmp_path):
    def refused(name):
        return refusal("match", "--team", name)

    assert "Did you mean 'complementary'?" in refused("complimentary")
    assert "after the colon" in refused("mimic:")
    assert "there is no recording or folder" in refused("mimic:nowhere")
    assert "holds no recordings" in refused(f"mimic:{tmp_path}")
    bad = tmp_path / "bad.json"
    for text, problem in [
        ("{", "is not valid JSON"),
        ("{}", "is not a recording"),
        ('{"tick_rate": 20}', "is missing"),
        ('{"format": 2, "stints": []}', "reads format 1, not 2"),
        ('{"stints": [{"map": "", "episodes": [["dance", [0, 0], [], true]]}]}', "stints[1].episodes[1]"),
    ]:
        bad.write_text(text)
        assert str(bad) in (message := refused(f"mimic:{bad}")) and problem in message
    assert neuroevo("match", "--team", "jude", "--seconds", 1, "--record", tmp_path / "alone.json").code == 0
    assert "has no player to learn from" in refused(f"mimic:{tmp_path / 'alone.json'}")
    for number in range(MAX_FILES):
        recording.with_name(f"{number}.json").touch()
    assert f"the limit is {MAX_FILES}" in refused(f"mimic:{recording.parent}")
    (tmp_path / "child.toml").write_text('extends = "mimic"')
    assert "cannot extend a Python bot" in refused(tmp_path / "child.toml")


def test_with_flags_they_play_through_half_time_and_a_comparison_says_that_they_ignore_those(tmp_path):
    small = "--matches", 2, "--seconds", 4, "--workers", 1, "--set", "ctf.half_time_from=1"
    cast = "--mode", "ctf", "--partner", "runner", "--map", "warren"
    outcome = neuroevo("compare", *PYTHON_BOTS, *cast, *small, "--json")
    assert "No rule plays capture the flag in complementary, mimic" in outcome.err
    assert ["captures" in each["metrics"] for each in json.loads(outcome.out)["bots"]] == [True, True]
