import json
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageColor

from commandline import finish, neuroevo, start
from neuroevo.reports import colours
from neuroevo.storage.catalog import shipped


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
