"""A level is read as it is written: at its own size, and with no setting ignored."""

import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest

from commandline import neuroevo, refusal
from level_files import (
    WALLS,
    doom_rooms,
    ldtk,
    movingai,
    objects,
    png,
    save,
    tile_layer,
    tmx,
    toml,
)
from neuroevo.config.game import load_game
from neuroevo.levels.map_reader import load_map

SPOTS = objects('<object x="24" y="24" class="spawn"/><object x="280" y="24" class="spawn"/>', name="Things")
LEVELS = {
    "a.tmx": lambda name: save(name, tmx(tile_layer(), SPOTS)),
    "a.ldtk": lambda name: save(name, ldtk()),
    "a.map": lambda name: save(name, movingai()),
    "a.png": lambda name: png(name, ~np.kron(WALLS, np.ones((16, 16), bool))),
    "a.toml": lambda name: save(name, toml(head='unit = "tiles"')),
}


@pytest.fixture(autouse=True)
def _with_games(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(Path(__file__).parents[1] / "fixtures/units", ".", dirs_exist_ok=True)
    save("small.toml", 'unit = "px"\nradius = 5')
    save("cm.toml", 'unit = "cm"\nradius = 40')


def shown(*words):
    outcome = neuroevo("maps", *words)
    assert outcome.code == 0, outcome
    return re.search("Size: +(.*), of which", outcome.out)[1], outcome.err


@pytest.mark.parametrize(
    ("name", "game", "size"),
    [
        ("room16.tmx", "px.toml", "448 x 288 px"),
        ("room16.tmx", "tiles.toml", "28 x 18 tiles"),
        *((name, "small.toml", "288 x 144 px") for name in ("a.tmx", "a.ldtk", "a.png")),
        *((name, "tiles.toml", "18 x 9 tiles") for name in LEVELS),
    ],
)
def test_a_level_keeps_its_size_in_a_unit_that_the_game_shares(name, game, size):
    LEVELS.get(name, str)(name)
    assert shown(name, "--game", game, "--out", "saved.toml") == (size, "")
    assert shown("saved.toml", "--game", game) == (size, "")


def test_oblong_tiles_keep_their_pixels():
    save(
        "tall.tmx", tmx(tile_layer(), SPOTS.replace('y="24"', 'y="36"')).replace('height="16"', 'height="24"')
    )
    game = load_game("small.toml")
    square, tall = (load_map(name, rules=game) for name in (LEVELS["a.tmx"]("a.tmx"), "tall.tmx"))
    assert (tall.size, tall.floor.area) == ("288 x 216", 1.5 * square.floor.area)
    assert [game.lengths.point(site.x, site.y) for site in tall.spawns] == ["[24, 36]", "[280, 36]"]
    assert load_map(save("copy.toml", tall.toml), rules=game).open_area == tall.open_area


def test_a_wad_keeps_its_map_units_both_ways():
    size, _ = shown("foundry", "--game", "doom", "--out", "f.wad")
    assert shown("f.wad", "--game", "doomish.toml", "--out", "again.wad")[0] == size == "2176 x 1664 mu"
    assert shown("again.wad", "--game", "doom")[0] == size


def test_a_saved_wad_has_no_placed_items():
    shown("room16.tmx", "--out", "room.wad")
    assert "Items:  none" in neuroevo("maps", "room.wad", "--set", "item=[]").out


@pytest.mark.parametrize("name", ["a.tmx", "a.ldtk", "a.map", "a.png"])
def test_a_guessed_scale_is_told_with_advice_that_works(name):
    size, warning = shown(LEVELS[name](name), "--game", "cm.toml")
    assert "no `cell` is given" in warning
    assert shown(name, "--game", "cm.toml", *shlex.split(warning.partition("that: ")[2])) == (size, "")


def test_a_setting_that_would_do_nothing_is_never_passed_over():
    for name in doom_rooms("rooms.wad"), "courtyard":
        assert "cell=32: does nothing" in refusal("maps", name, "--set", "cell=32")
    assert "does not remove the" in refusal("maps", "foundry", "--set", "item=[]")
    assert "`layers.ignore`" in refusal("maps", LEVELS["a.tmx"]("a.tmx"), "--set", "spawn=[]")
    assert "`cell` does nothing" in shown(save("plain.toml", "size = [900, 900]\ncell = 32"))[1]
