"""Levels that say in less usual ways where a match can be played. Areas are those of the drawings."""

import gzip
import json
import struct
from pathlib import Path

import numpy as np
import pytest
import shapely
from PIL import Image

from arena import STANDARD_RULES, misplaced_sites
from commandline import neuroevo, refusal
from level_files import (  # noqa: F401
    CASES,
    WALLS,
    csv,
    doubts,
    essence,
    in_a_folder,
    ldtk,
    ldtk_layer,
    load,
    movingai,
    objects,
    png,
    save,
    tile_layer,
    tmx,
    toml,
)
from neuroevo.config.game import load_game
from neuroevo.levels.map_reader import examine, examine_rival, load_map
from neuroevo.levels.sites import unreachable_parts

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


def two_rooms(*things, wall=11):
    """The left is the larger. A pixel is 4 units."""
    cells = np.pad(np.zeros((9, 18), bool), 1, constant_values=True)
    cells[:, wall] = True
    return save("two.tmx", tmx(tile_layer(csv(cells)), *things))


def at(name, *across):
    return objects(*(f'<object name="{name}" x="{x}" y="{40 + x % 90}"/>' for x in across), name="Things")


def rooms_used(name, *changes):
    return {"left" if site.x < 11 * 64 else "right" for site in load(name, *changes).sites}


@pytest.mark.parametrize(
    ("things", "room", "other"),
    [
        ([], "left", "part=2"),
        ([at("Chest", 250)], "right", "outside=floor"),
        ([at("Chest", 50, 60), at("Tree", 250)], "left", "part=2"),
        ([at("Tree", 50, 60, 70), at("PlayerStart", 250)], "right", "outside=floor"),
        ([at("spawn", 50, 100, 230, 280)], "left", "part=2"),
        ([at("Chest", 50, 60, 70), at("Tree", 250)], "left", None),
        ([at("Player", 50), at("spawn", 230, 280)], "right", None),
    ],
)
def test_sites_then_entities_then_size_pick_the_part_and_a_close_second_is_offered(things, room, other):
    name = two_rooms(*things)
    rival = examine(name, [])[1].rival
    assert (rooms_used(name), rival and rival.change) == ({room}, other)
    if rival:
        assert examine_rival(name, [], STANDARD_RULES, rival)[0].name == f"with --set {other}"
        assert not examine(name, ["part=1"])[1].rival
        assert rooms_used(name, other) == {"left", "right"} - {room}


def test_two_likely_readings_are_drawn_side_by_side():
    for out, *more in ("both.png",), ("one.png", "--set", "part=1"), ("both.png",):
        assert neuroevo("maps", two_rooms(), "--out", out, *more).code == 0
    both, one = (np.asarray(Image.open(name).convert("RGB")) for name in ("both.png", "one.png"))
    width = one.shape[1]
    assert (both[:, :width] == one).all() and (both[:, -width:] != one).any() and both.shape[1] > 2 * width
    assert not list(Path().glob("*backup*"))


def test_entities_pick_a_part_that_only_a_pit_cuts_off():
    ditch = objects('<object x="176" width="16" height="176"/>', name="Pits")
    assert rooms_used(two_rooms(ditch, at("Player", 250), wall=0)) == {"right"}


def test_a_part_can_be_settled_but_must_exist_and_be_free_to_choose():
    assert doubts(two_rooms(), "part=1") == doubts(two_rooms(wall=16)) == ""
    assert "its floor has no part 3" in refusal("maps", "two.tmx", "--set", "part=3")
    assert "part=2: does nothing" in refusal("maps", "foundry", "--set", "part=2")
    twins = save("twins.map", movingai(np.hstack([WALLS, WALLS])))
    assert "--set part=2" in neuroevo("maps", twins).err


def test_a_picture_that_reads_well_either_way_round_says_so():
    rooms = np.pad(~WALLS.repeat(8, 0).repeat(8, 1), 6)
    assert doubts(png("light.png", rooms)) == ""
    assert examine(png("dark.png", ~rooms), [])[1].rival.change == "invert=true"
    assert essence(load("dark.png", "invert=true")) == essence(load("light.png"))
    assert "dark is taken for wall" not in doubts("dark.png", "invert=false")


def test_a_robots_grey_is_known_beside_pure_white():
    pixels = np.asarray(Image.open(CASES / "unknown-grey.png").convert("L"))
    edited = png("edited.png", np.where(pixels == 254, 255, pixels).astype(np.uint8))
    assert essence(load(edited)) == essence(load(CASES / "unknown-grey.png"))


def test_the_grey_of_a_robots_map_is_not_played_in():
    assert load(CASES / "unknown-grey.png").open_area.area == pytest.approx(
        44_400 * (4096 / 800) ** 2, rel=0.01
    )


@pytest.mark.parametrize("named", ["lab.yaml", "lab.pgm", "lab.pgm.gz"])
@pytest.mark.parametrize(("negate", "free"), [(0, 0.196), (0, 0.25), (1, 0.196)])
def test_an_occupancy_map_has_the_scale_and_thresholds_of_its_yaml(named, negate, free):
    pixels = np.full((301, 401), 205, np.uint8)
    pixels[50:250, 50:350] = 1 if negate else 254
    Image.fromarray(pixels).save("lab.pgm")
    Path("lab.pgm.gz").write_bytes(gzip.compress(Path("lab.pgm").read_bytes()))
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


def with_door(width, length=1000):
    """A wall from the top of a hall, with a door at that end. The way round is past its other end."""
    wall = [[500, width], [540, width], [540, length], [500, length]]
    return save("hall.toml", f"size = [1200, 1400]\nwall = [{{points = {wall}}}]")


def test_maps_tells_of_a_door_that_is_too_narrow_though_there_is_a_way_round():
    said = neuroevo("maps", with_door(56), "--out", "copy.toml").err
    assert "no bot can pass the gap of 56 units at [" in said and "must be over 60 units wide" in said
    assert "gap" not in neuroevo("match", "--team", "jude", "--seconds", 1, "--map", "hall.toml").err


@pytest.mark.parametrize(
    ("width", "length"), [(61, 1000), (8, 1000), (56, 200)], ids=["wide", "a crack", "beside a crate"]
)
def test_other_gaps_are_no_narrow_doors(width, length):
    assert doubts(with_door(width, length)) == ""


@pytest.mark.parametrize("row", ["S...#......S", "S......#...S"])
def test_the_floor_that_is_drawn_as_unreachable_is_that_of_the_site_that_is_refused(row):
    level = load_map(save("two.toml", f'item = []\ngrid = """\n{row}\n{row.replace("S", ".")}\n"""'))
    (site,), (part,) = misplaced_sites(level, 25), unreachable_parts(level, 25)
    assert shapely.contains_xy(part, site.x, site.y)
