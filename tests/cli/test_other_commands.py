import json
import subprocess
import sys
import tomllib

import numpy as np
import pytest
from PIL import Image, ImageColor

from arena import NAMED_MODES
from commandline import TINY, finish, neuroevo, refusal, start
from neuroevo.reports import colours
from neuroevo.storage.catalog import shipped
from neuroevo.storage.run_folder import RunFolder


def test_match_prints_one_line_for_each_seed_whatever_the_workers():
    words = (
        "match",
        "--team",
        "jude,Ethan",
        "--against",
        "native",
        "--matches",
        45,
        "--seed",
        7,
        "--seconds",
        30,
        "--json",
    )
    out = neuroevo(*words, "--workers", 1).out
    lines = [json.loads(line) for line in out.splitlines()]
    assert [line["seed"] for line in lines] == list(range(7, 52))
    assert [(agent["bot"], agent["team"]) for agent in lines[0]["agents"]] == [
        ("jude", 0),
        ("ethan", 0),
        ("native", 1),
    ]
    for line in lines:
        jude, ethan, native = line["agents"]
        assert set(jude) == {"bot", "team", "kills", "deaths", "damage_dealt", "damage_taken", "stuck"}
        assert jude["damage_dealt"] + ethan["damage_dealt"] == pytest.approx(native["damage_taken"], abs=0.02)
        assert line["score"][0] == jude["kills"] + ethan["kills"] - (
            jude["deaths"] + ethan["deaths"] - native["kills"]
        )
    assert neuroevo(*words, "--workers", 2).out == out


def test_match_sums_up_in_words():
    out = neuroevo("match", "--team", "veteran", "--against", "idle", "--matches", 5).out
    assert "5 matches: won 100.0%" in out


@pytest.mark.parametrize("kind", ["bot", "map"])
def test_every_shipped_file_is_listed_and_described(kind):
    listing = neuroevo(f"{kind}s").out
    for name in shipped(kind):
        assert f"\n{name} " in listing
        assert neuroevo(f"{kind}s", name).out.startswith(f"{name}: ")


@pytest.mark.parametrize("mode", NAMED_MODES)
def test_each_modes_menu_is_shown(mode):
    shown = neuroevo("bots", "Menu", "--mode", mode).out
    assert shown.startswith(f"{NAMED_MODES[mode].menu}:")
    assert neuroevo("bots", "--mode", mode).out == shown
    assert "--mode: chooses a menu" in refusal("bots", "jude", "--mode", mode)


def test_a_run_trains_on_the_maps_that_are_named(tmp_path):
    maps = "--map", "chasm", "--map", "Warren,chasm"
    assert neuroevo("evolve", "quick", *TINY, *maps, "--out", tmp_path, "--workers", 1).code == 0
    stored = tomllib.loads(RunFolder(tmp_path).experiment_file.read_text("utf-8"))
    assert stored["maps"] == ["maps/chasm.toml", "maps/warren.toml"]
    assert "Did you mean 'chasm'?" in refusal("evolve", "quick", "--map", "chasn", "--out", tmp_path / "new")


def test_a_pick_is_the_same_whatever_the_workers(tiny_run):
    words = "status", tiny_run[0], "--pick", "kills >= 0", "--json", "--workers"
    assert json.loads(neuroevo(*words, 1).out) == json.loads(neuroevo(*words, 2).out)
    assert "--workers: is for the matches of --pick" in refusal("status", tiny_run[0], "--workers", 1)


@pytest.mark.parametrize("seconds", [-5, 0, "nan"])
def test_a_replay_as_trained_checks_its_length(tiny_run, tmp_path, seconds):
    words = "--as-trained", "--seconds", seconds, "--out", tmp_path / "replay.html"
    assert "--seconds: should be" in refusal("replay", tiny_run[0], *words)


def test_a_terminal_without_accents_is_no_crash(tmp_path):
    (tmp_path / "bot.toml").write_text('description = "Zo\u00eb"\nextends = "idle"', encoding="utf-8")
    outcome = finish(start("bots", tmp_path / "bot.toml", PYTHONIOENCODING="ascii"))
    assert (outcome.code, "Zo\\xeb" in outcome.out) == (0, True)


def shows(image, colour):
    return (
        np.abs(np.asarray(image.convert("RGB"), int) - ImageColor.getrgb(colour)).max(axis=2) < 12
    ).sum() > 20


def test_a_map_is_drawn(tmp_path):
    neuroevo("maps", "chasm", "--out", tmp_path / "map.PNG")
    assert all(
        shows(Image.open(tmp_path / "map.PNG"), colour)
        for colour in (colours.WALL, colours.PIT, colours.GREEN)
    )


def test_a_replay_is_drawn_as_a_picture_and_as_a_film(tmp_path):
    neuroevo("replay", "hybrid", "--out", tmp_path / "still.png")
    assert all(
        shows(Image.open(tmp_path / "still.png"), colour) for colour in (colours.BLUE, colours.VERMILION)
    )
    neuroevo("replay", "jude", "--out", tmp_path / "film.gif", "--seconds", 2)
    film = Image.open(tmp_path / "film.gif")
    assert (film.n_frames, film.info["duration"]) == (20, 100)
    assert shows(film, colours.VERMILION)


def test_help_and_status_load_nothing_heavy(tiny_run):
    for words in ["--help"], ["status", tiny_run[0]]:
        done = subprocess.run(
            [sys.executable, "-X", "importtime", "-m", "neuroevo", *words],
            capture_output=True,
            text=True,
            check=True,
        )
        loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
        assert "typer" in loaded
        assert not loaded & {"numba", "matplotlib", "neat", "ray"}


@pytest.mark.parametrize(
    ("flag", "setting"),
    [("--mode=hill", "mode=deathmatch"), ("--game=doom", "game=unreal"), ("--map=chasm", "maps=foundry")],
)
def test_a_flag_and_its_setting_are_not_given_together(flag, setting):
    said = refusal("evolve", "quick", flag, "--set", setting)
    assert flag.partition("=")[0] in said and "Keep one" in said
