from pathlib import Path

import pytest
import shapely
import vizdoom

from commandline import neuroevo, refusal
from level_files import doom_rooms
from neuroevo.levels.map_reader import load_map
from neuroevo.storage.catalog import shipped

SCALE = 25 / 16
FREEDOOM = Path(vizdoom.__file__).with_name("freedoom2.wad")


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", [*shipped("map"), "generated-3"])
def test_a_map_saved_for_doom_reads_back_the_same(name):
    assert neuroevo("maps", name, "--out", "saved.wad").code == 0
    original, read = load_map(name), load_map("saved.wad")
    shift = [
        ours - theirs
        for ours, theirs in zip(original.open_area.bounds[:2], read.open_area.bounds, strict=False)
    ]
    moved = shapely.transform(read.floor, lambda points: points + shift)
    assert moved.symmetric_difference(original.floor).area < 1e-4 * original.floor.area
    assert read.open_area.area == pytest.approx(original.open_area.area, rel=1e-4)
    for ours, theirs in zip(original.spawns + original.items, read.spawns + read.items, strict=True):
        assert ours.kind.replace("rifle", "minigun") == theirs.kind
        assert (theirs.x + shift[0], theirs.y + shift[1]) == pytest.approx((ours.x, ours.y), abs=0.05)
    assert "never overwritten" in refusal("maps", name, "--out", "saved.wad")


def test_doom_itself_loads_a_saved_map():
    neuroevo("maps", "chasm", "--out", "saved.wad")
    game = vizdoom.DoomGame()
    game.set_doom_scenario_path("saved.wad")
    game.set_window_visible(False)
    game.init()
    place = [game.get_game_variable(each) for each in (vizdoom.POSITION_X, vizdoom.POSITION_Y)]
    game.close()
    first = load_map("chasm").spawns[0]
    assert place == pytest.approx([first.x / SCALE, -first.y / SCALE], abs=0.01)


@pytest.mark.parametrize("binary", [False, True])
def test_a_step_is_walked_and_things_become_items(binary):
    level = load_map(doom_rooms("rooms.wad", floor=24, binary=binary))
    assert (level.size, len(level.spawns), level.pits.area) == ("800 x 400", 2, 0)
    assert level.items[0][:3] == ("flak", 100 + 128 * SCALE, 100 + 56 * SCALE)
    shown = neuroevo("maps", "rooms.wad", "--game", "doom")
    assert "512 x 256 mu" in shown.out
    assert "1 shotgun" in shown.out
    assert "items of kinds that the arena lacks are left out (1)" in shown.err


@pytest.mark.parametrize(
    ("floor", "ceiling", "pits"), [(-64, 128, 400**2), (32, 128, 400**2), (64, 128, 0), (0, 0, 0)]
)
def test_what_cannot_be_walked_is_a_pit_if_it_can_be_seen_across_and_else_a_wall(floor, ceiling, pits):
    level = load_map(doom_rooms("rooms.wad", floor, ceiling, second_start=(200, 64)))
    assert (level.floor.area, level.pits.area) == (400**2, pits)
    assert "E1M1: 1 of its 2 starts are cut off by doors, lifts" in refusal(
        "maps", doom_rooms("rooms.wad", floor, ceiling)
    )


def test_a_level_is_chosen_by_name_and_one_with_lifts_is_refused():
    assert "MAP07: 4 of its 7 starts are cut off" in refusal("maps", FREEDOOM, "--set", "level=map07")
    assert "Set `level` to one of 'MAP01', 'MAP02'" in refusal("maps", FREEDOOM, "--set", "level=E9M9")


@pytest.mark.parametrize(
    ("data", "told"),
    [
        (b"", "is not a WAD"),
        (b"PWAD" + bytes(8), "holds no level"),
        (b"PWAD\xff\xff\xff\x7f" + bytes(4), "cut short"),
    ],
)
def test_a_broken_wad_gets_one_message(data, told):
    Path("bad.wad").write_bytes(data)
    assert told in refusal("maps", "bad.wad")


def test_stairs_that_climb_too_high_are_refused():
    doom_rooms("rooms.wad", floor=24, rooms=5)
    assert "its floors differ in height by 96, and the limit is 72" in refusal("maps", "rooms.wad")
