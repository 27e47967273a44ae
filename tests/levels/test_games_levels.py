"""Levels as games have them: Tiled with its tilesets, LDtk, and plans with a margin."""

import json
import re
import shlex
from pathlib import Path

import numpy as np
import pytest
import shapely
from PIL import Image, ImageDraw

from commandline import neuroevo, refusal
from level_files import (
    CASES,
    WALLS,
    added,
    doubts,
    essence,
    in_a_folder,  # noqa: F401
    ldtk,
    ldtk_layer,
    load,
    objects,
    save,
    tile_layer,
    tmx,
    toml,
    with_tile,
)

SURE = "tile-property.tmj tile-shape.tmx tile-class.tmx tile-offset.tmx external-alignment.tmx room.ldtk"
SURE += " template-tile.tmx"


@pytest.mark.parametrize("name", [*SURE.split(), "empty-canvas.tmx", "decor-items.tmx", "spawn-areas.tmx"])
def test_each_case_is_the_room_and_playing_says_if_that_is_a_guess(name):
    assert essence(load(CASES / name)) == essence(load(CASES / "room.toml"))
    said = neuroevo("match", "--team", "jude", "--seconds", 1, "--map", CASES / name).err
    assert (said.count("\n"), "in doubt" in said) == ((0, False) if name in SURE.split() else (1, True))


def test_a_capsule_has_round_ends():
    assert load(CASES / "capsule.tmx").floor.area == pytest.approx(768 * 512 - np.pi * 128**2, rel=0.003)
    long = objects('<object x="136" y="20" width="40" height="20"><capsule/></object>')
    assert added(save("level.tmx", tmx(tile_layer(), long))).area == pytest.approx(
        400 + np.pi * 100, rel=0.01
    )


def test_maps_lists_each_layer_with_a_setting_that_works():
    told = neuroevo("maps", CASES / "second-layer.tmx", "--out", "level.png")
    assert re.search(r"Walls +44 tiles +wall", told.out) and "is not taken for solid" in told.err
    (_, setting) = shlex.split(re.search(r"Objects +1 object +nothing +(.*)", told.out)[1])
    assert essence(load(CASES / "second-layer.tmx", setting)) == essence(load(CASES / "room.toml"))
    assert (
        doubts(CASES / "second-layer.tmx", setting)
        == doubts(CASES / "second-layer.tmx", "layers.ignore=Objects")
        == ""
    )
    hatching = (np.asarray(Image.open("level.png").convert("RGB"))[:-60] == (213, 94, 0)).all(axis=2)
    assert np.nonzero(hatching)[1].mean() == pytest.approx(550, abs=15)  # the block is in the middle


@pytest.mark.parametrize(
    ("tile", "solid"),
    [
        *(
            (f'<tile id="0"><properties><property name="{name}" value="{value}"/></properties></tile>', solid)
            for name, value, solid in [
                ("Solid", "true", True),
                ("blocked", "1", True),
                ("collide", "", True),
                ("walkable", "false", True),
                ("collides", "false", False),
                ("wet", "true", False),
            ]
        ),
        ('<tile id="0" class="Wall"/>', True),
        ('<tile id="0" type="solid"/>', True),
        ('<tile id="1" class="wall"/>', False),
    ],
)
def test_a_tile_is_solid_by_its_mark_unless_that_is_turned_off(tile, solid):
    level = with_tile(tile, gid=1 | 1 << 31)
    assert added(level).equals(shapely.box(240, 112, 256, 128)) if solid else added(level).is_empty
    assert added(level, "solid_tiles=false").is_empty and added(level, "layers.ignore=Props").is_empty


@pytest.mark.parametrize(
    ("flips", "box"),
    [(0, (0, 0, 8, 4)), (4, (8, 0, 16, 4)), (2, (0, 12, 8, 16)), (1, (0, 0, 4, 8)), (5, (12, 0, 16, 8))],
    ids=["plain", "across", "down", "transposed", "a quarter turn clockwise"],
)
def test_a_collision_shape_is_flipped_with_its_tile(flips, box):
    shape = '<tile id="0"><objectgroup><object x="0" y="0" width="8" height="4"/></objectgroup></tile>'
    assert added(with_tile(shape, 1 | flips << 29)).bounds == tuple(np.add(box, (240, 112) * 2))


def test_a_large_tile_stands_on_its_cell_and_an_object_scales_its_shapes():
    trunk = '<tile id="0"><objectgroup><object x="12" y="24" width="8" height="8"/></objectgroup></tile>'
    tree = {"tile": trunk, "tileset": 'tilewidth="32" tileheight="32"><tileoffset x="-8" y="0"/>'}
    assert added(with_tile(**tree)).bounds == (244, 120, 252, 128)
    doubled = objects('<object gid="1" x="224" y="128" width="64" height="64"/>', name="Trees")
    assert added(with_tile(**tree, gid=0, more=doubled)).bounds == (232, 112, 248, 128)


def test_naming_the_walls_overrules_marks_but_not_silently():
    level = with_tile(
        '<tile id="0" class="Tree"><objectgroup><object width="8" height="8"/></objectgroup></tile>'
    )
    assert added(level, "layers.wall=Walls").is_empty and "is left open" in doubts(level, "layers.wall=Walls")
    for changes in ["layers.wall=Walls", "solid_tiles=true"], ["layers.wall=[Walls, Tree]"], []:
        assert (added(level, *changes).area, doubts(level, *changes)) == (64, "")
    assert "]' --set solid_tiles=true" in neuroevo("maps", CASES / "tile-property.tmj").out


def test_a_pickup_with_a_hit_box_is_no_wall_and_takes_its_tiles_class():
    keg = '<tile id="0" class="keg"><objectgroup><object width="16" height="16"/></objectgroup></tile>'
    level = with_tile(keg, gid=0, more=objects('<object gid="1" x="240" y="128"/>', name="Things"))
    assert added(level).is_empty and [site[:3] for site in load(level).items] == [("keg", 992, 480)]


def test_a_missing_tileset_is_a_doubt_only_where_it_could_matter():
    assert doubts(save("level.tmx", tmx(tile_layer()))) == ""
    ground = tile_layer(",".join("1" * WALLS.size), name="Ground")
    assert "'gone.tsx' is missing" in doubts(save("level.tmx", tmx(ground, tile_layer())))


def test_a_games_sites_are_moved_or_left_out():
    spots = (24, 24), (280, 24), (17, 140), (8, 8)  # two that fit, one against a wall, and one inside it
    spawns = objects(*(f'<object x="{x}" y="{y}"/>' for x, y in spots), name="Spawns")
    level = save("level.tmx", tmx(tile_layer(), spawns))
    assert [(site.x, site.y) for site in load(level).spawns] == [(96, 96), (1120, 96), (94, 560)]
    assert "[68, 560] is moved" in doubts(level) and "[32, 32] is left out" in doubts(level)


def test_ground_that_ends_without_a_wall_is_the_edge_but_a_house_on_open_ground_is_not():
    def layer(name, cells):
        return tile_layer(",".join(map(str, (cells * 1).ravel())), name=name)

    ground, rock, house = np.zeros((3, *WALLS.shape), bool)
    ground[:7, :9], rock[3, 3], house[2:8, 5:12] = True, True, True
    house[3:7, 6:11] = False
    corner = save("corner.tmx", tmx(layer("Ground", ground), layer("Walls", rock)))
    assert load(corner).open_area.bounds == (0, 0, 9 * 64, 7 * 64)
    assert load(corner, "outside=floor").open_area.bounds == (0, 0, 1280, 704)
    field = save("field.tmx", tmx(layer("Ground", np.ones_like(ground)), layer("Walls", house)))
    assert essence(load(field)) == essence(load(save("field.toml", toml(house))))


@pytest.mark.parametrize("door", [False, True])
def test_a_plan_is_the_inside_of_its_building(door):
    plan = Image.open(CASES / "margin.png").convert("L")
    if door:
        ImageDraw.Draw(plan).rectangle((300, 195, 335, 212), fill=255)
        ImageDraw.Draw(plan).rectangle((100, 620, 220, 626), fill=0)  # a scale bar
    plan.save("plan.png")
    inside = shapely.box(*np.array([250, 200, 651, 501]) * 4096 / 900)
    level = load("plan.png")
    assert inside.buffer(1).contains(level.floor) and level.floor.area > 0.8 * inside.area


def test_pillars_on_a_white_page_are_no_building():
    page = Image.new("L", (900, 700), 255)
    for x, y in np.ndindex(6, 4):
        ImageDraw.Draw(page).rectangle((250 + 61 * x, 200 + 61 * y, 270 + 61 * x, 220 + 61 * y), fill=0)
    page.save("plan.png")
    assert (doubts("plan.png"), load("plan.png").open_area.bounds[:3]) == ("", (0, 0, 4096))


def test_ldtk_entities_are_placed_by_their_pivots():
    expected = toml(head="spawn = [{at = [96, 96]}, {at = [1120, 96]}]")
    assert essence(load(save("level.ldtk", ldtk()))) == essence(load(save("level.toml", expected)))


def test_ldtk_values_have_roles_of_their_own():
    cells = WALLS * 1
    cells[7, 14], cells[7, 16] = 2, 3
    level = save("level.ldtk", ldtk(ldtk_layer("Collisions", "IntGrid", intGridCsv=cells.ravel().tolist())))
    assert (load(level).pits.bounds, added(level).is_empty) == ((896, 448, 960, 512), True)
    assert "'Collisions:grass' is not taken" in doubts(level)
    for name in "grass", "Collisions:3", "collisions:Grass":
        assert added(level, f"layers.wall=[walls, {name}]").bounds == (256, 112, 272, 128)


def test_ldtk_has_finer_grids_tagged_tiles_and_an_unnamed_grid():
    fine = np.zeros((22, 40), int)
    fine[15, 31] = 1
    walls = ldtk_layer("Walls", "IntGrid", intGridCsv=(WALLS * 1).ravel().tolist())
    tiles = [{"px": [224, 112], "t": 5}, {"px": [256, 112], "t": 6}]
    props = ldtk_layer("Props", "Tiles", gridTiles=tiles, __tilesetDefUid=9)
    project = json.loads(
        ldtk(walls, props, ldtk_layer("Rocks", "IntGrid", 8, intGridCsv=fine.ravel().tolist()))
    )
    project["defs"]["tilesets"] = [{"uid": 9, "enumTags": [{"enumValueId": "Solid", "tileIds": [5]}]}]
    expected = shapely.box(224, 112, 240, 128).union(shapely.box(248, 120, 256, 128))
    assert added(save("level.ldtk", json.dumps(project))).equals(expected)

    unnamed = save("new.ldtk", ldtk(walls | {"__identifier": "IntGrid"}, values=[None]))
    assert added(unnamed).is_empty and "its one IntGrid layer" in doubts(unnamed)


def test_an_ldtk_level_is_chosen_and_may_have_a_file_of_its_own():
    (hall,), (room,) = (json.loads(text)["levels"] for text in (ldtk(), (CASES / "room.ldtk").read_text()))
    Path("game").mkdir()
    save("game/Level_0.ldtkl", json.dumps(room))
    apart = {"identifier": "Level_0", "layerInstances": None, "externalRelPath": "game/Level_0.ldtkl"}
    project = save("game.ldtk", ldtk(levels=[], worlds=[{"levels": [hall, apart]}]))
    assert "'Hall', 'Level_0', and the first is used" in doubts(project)
    for name, *changes in (project, "level=level_0"), (project, "level=1"), ("game/Level_0.ldtkl",):
        assert essence(load(name, *changes)) == essence(load(CASES / "room.toml"))
    assert "Did you mean 'Hall'" in refusal("maps", project, "--set", "level=Hal")
