"""Levels that say in less usual ways where a match can be played. Areas are those of the drawings."""

import json
import struct

import numpy as np
import pytest
import shapely
from PIL import Image

from commandline import neuroevo, refusal
from level_files import CASES, WALLS, essence, in_a_folder, ldtk, ldtk_layer, load, save, toml  # noqa: F401
from neuroevo.config.game import load_game
from neuroevo.levels.map_reader import examine, load_map

CELL = 64 * 64


def in_doom(path):
    level = load_map(str(path), rules=load_game("doom"))
    square = level.rules.lengths.scale**2
    return level, (level.open_area.area - level.pits.area) / square, level.pits.area / square


def rewritten(name, old, new):
    """A WAD whose text is changed."""
    data = (CASES / name).read_bytes()
    count, start = struct.unpack_from("<ii", data, 4)
    at, size, _ = struct.unpack_from("<ii8s", data, start + 16)
    assert count == 3
    assert old in data
    text = data[at : at + size].replace(old, new)
    lumps = (0, b"MAP01"), (len(text), b"TEXTMAP"), (0, b"ENDMAP")
    listing = b"".join(struct.pack("<ii8s", 12, *each) for each in lumps)
    return save("changed.wad", struct.pack("<4sii", b"PWAD", 3, 12 + len(text)) + text + listing)


@pytest.mark.parametrize("name", ["blocks-players.wad", "upper-case.wad", "empty-comment.wad"])
def test_a_barrier_in_udmf_is_a_wall_however_it_is_written(name):
    assert in_doom(CASES / name)[1] == pytest.approx(1024 * 512 - 4 * 260, abs=30)


def test_a_line_that_blocks_only_monsters_is_open():
    assert in_doom(rewritten("blocks-players.wad", b"blockplayers", b"blockmonsters"))[1] == pytest.approx(
        1024 * 512
    )


@pytest.mark.parametrize(
    ("special", "hurts"),
    [
        (b"special = 115", True),
        (b"special = 512", True),
        (b"damageamount = 5", True),
        (b"special = 65", False),
    ],
)
def test_a_floor_that_hurts_is_a_pit_without_items(special, hurts):
    level, floor, pits = in_doom(rewritten("deadly-floor.wad", b"special = 115", special))
    assert (floor, pits) == pytest.approx((768 * 512 - hurts * 256 * 256, hurts * 256 * 256))
    assert not any(level.pits.intersects(shapely.Point(site.x, site.y)) for site in level.items)


def test_the_match_is_where_the_entities_are_and_the_other_reading_is_offered():
    level, reading = examine(str(CASES / "fenced-with-exit.ldtk"), [])
    assert level.open_area.area == 105 * CELL
    assert [each.change for each in reading.doubts] == ["outside=floor"]
    assert load(CASES / "fenced-with-exit.ldtk", "outside=floor").open_area.area > 600 * CELL


def test_the_grey_of_a_robots_map_is_not_played_in():
    assert load(CASES / "unknown-grey.png").open_area.area == pytest.approx(
        44_400 * (4096 / 800) ** 2, rel=0.01
    )


@pytest.mark.parametrize("named", ["lab.yaml", "lab.pgm"])
@pytest.mark.parametrize(("negate", "free"), [(0, 0.196), (0, 0.25), (1, 0.196)])
def test_an_occupancy_map_has_the_scale_and_thresholds_of_its_yaml(named, negate, free):
    pixels = np.full((301, 401), 205, np.uint8)
    pixels[50:250, 50:350] = 1 if negate else 254
    Image.fromarray(pixels).save("lab.pgm")
    save(
        "lab.yaml",
        f"image: lab.pgm\r\nresolution: 0.05\r\norigin: [0, 0, 0]\r\nnegate: {negate}\r\nfree_thresh: {free}",
    )
    assert load(named).open_area.area == pytest.approx(15 * 10 * 62.5**2, rel=0.01)


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("image: lab.pgm", "`resolution`"),
        ("a: [", "not valid YAML"),
        ("- 1", "no keys"),
        ("image: x.pgm\nresolution: 1", "x.pgm"),
    ],
)
def test_another_yaml_file_is_refused(text, told):
    assert told in refusal("maps", save("lab.yaml", text))


@pytest.mark.parametrize(
    ("lamps", "walls"),
    [("lamps", "walls_solid"), ("trees_nonblocking", "trees_blocking"), ("NoCollision", "WallTiles")],
)
def test_the_advice_names_the_layer_that_sounds_solid(lamps, walls):
    text = (CASES / "wall-in-name.tmj").read_text().replace("lamps", lamps).replace("walls_solid", walls)
    assert f'layers.wall=["{walls}"]' in refusal("maps", save("level.tmj", text))


def test_a_match_takes_the_settings_that_maps_does():
    words = "match", "--team", "jude", "--seconds", 1, "--map", CASES / "wall-in-name.tmj"
    assert "layers.wall" in refusal(*words)
    assert "wall-in-name" in neuroevo(*words, "--set", "layers.wall=walls_solid", "--set", "hearing=0").out


def test_a_tile_that_is_drawn_at_the_size_of_the_grid_blocks_one_cell():
    assert load(CASES / "render-size.tmx").open_area.area == 99 * CELL


def test_a_class_has_the_defaults_of_its_project():
    alone = save("room.tmx", (CASES / "class-default" / "room.tmx").read_text())
    assert load(alone).open_area.area - load(CASES / "class-default" / "room.tmx").open_area.area == 2 * CELL


def with_water():
    cells = WALLS.astype(int)
    cells[7, 15] = 2
    return json.loads(
        ldtk(ldtk_layer("Collisions", "IntGrid", intGridCsv=cells.ravel().tolist()), values=("wall", "water"))
    )


def test_a_level_in_its_own_file_has_the_names_of_its_project(tmp_path):
    project = with_water()
    (tmp_path / "world").mkdir()
    save("world.ldtk", json.dumps(project))
    level = save("world/first.ldtkl", json.dumps(project["levels"][0]))
    assert essence(load(level)) == essence(load(save("plain.toml", toml())))


def test_a_group_of_values_can_be_the_walls():
    project = with_water()
    layer = project["defs"]["layers"][0]
    layer["intGridValuesGroups"] = [{"uid": 1, "identifier": "walls"}]
    layer["intGridValues"][0] |= {"identifier": "brick", "groupUid": 1}
    assert essence(load(save("world.ldtk", json.dumps(project)))) == essence(load(save("plain.toml", toml())))
