"""The addon in Godot itself, without a screen."""

import json
import shutil
import subprocess
from pathlib import Path
from statistics import mean

import pytest
import shapely

import neuroevo
from browsing import program
from commandline import refusal
from neuroevo.config.game import load_game
from neuroevo.levels.map_reader import load_map

EXAMPLE = Path(__file__).parents[3] / "examples" / "godot"


def godot(project, *words):
    # Godot crashes as it quits, if it has no time after importing a new extension.
    pace = ("--frame-delay", "1000") if "--import" in words else ("--fixed-fps", "30")
    command = program("NEUROEVO_GODOT", "godot"), "--headless", *pace, *map(str, words)
    return subprocess.run(command, cwd=project, capture_output=True, text=True, timeout=240, check=True)


def results(project, script, *words):
    done = godot(project, "--script", script, "--", *words)
    assert done.stderr == ""
    return [json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    made = shutil.ignore_patterns(".godot", "addons", "maps")
    folder = shutil.copytree(EXAMPLE, tmp_path_factory.mktemp("godot") / "game", ignore=made)
    for script in Path(__file__).parent.glob("*.gd"):
        shutil.copy(script, folder)
    neuroevo.export("medic", folder, godot=True, game=folder / "game.toml")
    neuroevo.export("idle", folder, godot=True, game=folder / "game.toml", name="statue")
    godot(folder, "--import")
    return folder


@pytest.mark.parametrize("trial", ["reach", "reach_in_pairs"])
def test_companions_reach_the_player_although_a_door_shuts(trial, project):
    games = results(project, "trials.gd", trial, "medic", 0, 100)
    assert sum(each["door_shut"] and each["reached"] for each in games) >= 95


def test_a_second_bot_in_the_project_is_its_own(project):
    assert not any(each["reached"] for each in results(project, "trials.gd", "reach", "statue", 0, 3))


def test_a_companion_clears_more_waves_than_the_player_alone(project):
    cleared = {
        bot: mean(each["cleared"] for each in results(project, "trials.gd", "waves", bot, 0, 8))
        for bot in ("medic", "tree", "nobody")
    }
    assert min(cleared["medic"], cleared["tree"]) > cleared["nobody"] + 0.1


def test_a_number_that_is_set_changes_the_bot(project):
    words = "trials.gd", "reach", "medic", 0, 5
    assert sum(each["reached"] for each in results(project, *words, "near=1500")) < 3
    assert "no such number" in godot(project, "--script", words[0], "--", *words[1:], "x=1").stderr


def test_the_game_for_a_person_starts(project):
    assert godot(project, "--quit-after", 300, "--", "--bot=medic", "--senses").stderr == ""
    assert "Set `bot` to one of: medic, statue" in godot(project, "--quit-after", 3).stderr


def test_a_saved_level_has_the_scenes_floor_and_items(project):
    assert results(project, "trials.gd", "maps", "medic", 5, 1)[0]["error"] == 0
    level = load_map(str(project / "maps" / "cellars-5.toml"), rules=load_game(str(project / "game.toml")))
    assert [item.kind for item in level.items] == ["medkit"] * 5
    left, top, right, bottom = level.floor.bounds
    assert (right - left, bottom - top) == pytest.approx((3100, 2300), abs=26)  # a tile is 100 units


def test_in_3d_it_climbs_to_a_player_overhead_and_keeps_from_the_edge(project):
    (found,) = results(project, "floors.gd")
    assert found["apart"] < 5
    assert abs(found["below"]) < 0.3
    assert found["fired"]
    assert found["lowest"] > 0


def test_mistakes_are_told_and_a_low_crate_is_solid(project):
    said = godot(project, "--script", "mistakes.gd").stderr
    for told in "Set `body_radius`", "It has no player", "(stay)", "off the navigation mesh":
        assert told in said
    level = load_map(str(project / "crate.toml"))
    (crate,) = level.floor.interiors
    assert shapely.Polygon(crate).area / 62.5**2 == pytest.approx(3 * 3, rel=0.3)
    assert not level.items


def test_the_games_own_code_for_its_companion_is_short():
    assert len((EXAMPLE / "companion.gd").read_text().splitlines()) <= 20


def test_a_changed_script_is_kept_when_the_addon_is_written_again(tmp_path):
    script = neuroevo.export("idle", tmp_path, godot=True) / "addons" / "neuroevo" / "companion.gd"
    ours = script.read_text()
    script.write_text("mine")
    neuroevo.export("idle", tmp_path / "addons" / "neuroevo", godot=True)
    assert (script.read_text(), script.with_suffix(".gd.backup").read_text()) == (ours, "mine")
    assert len(list(tmp_path.rglob("*backup*"))) == 1


def test_what_an_addon_cannot_have_is_refused(tmp_path):
    words = "export", "medic", "--godot", "--out", tmp_path
    assert "asks Godot for the level" in refusal(*words, "--map", "foundry")
    assert "can be built only for" in refusal(*words, "--target", "linux,wasm")
    assert "should be a letter" in refusal(*words, "--name", "../up")
    assert not list(tmp_path.iterdir())
