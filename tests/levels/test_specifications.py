"""Each field of Tiled, LDtk and UDMF that changes what is solid, deadly, or where it is."""

import json
import struct
from pathlib import Path

import numpy as np
import omg
import pytest
import shapely
from PIL import Image

from arena import InputError
from level_files import (
    WALLS,
    added,
    doom_rooms,
    doubts,
    in_a_folder,  # noqa: F401
    ldtk,
    ldtk_layer,
    load,
    objects,
    save,
    tile_layer,
    tmj,
    tmx,
    with_tile,
)
from neuroevo.config.game import load_game
from neuroevo.levels.map_reader import examine

CELL = shapely.box(240, 112, 256, 128)  # where `with_tile` puts its tile, in pixels
BOX = 'x="240" y="112" width="16" height="16"'
CORNER = '<objectgroup><object width="8" height="4"/></objectgroup>'


def marks(**values):
    each = "".join(f'<property name="{name}" value="{value}"/>' for name, value in values.items())
    return f"<properties>{each}</properties>"


def tile(*parts, more=""):
    return f'<tile id="0" {more}>{"".join(parts)}</tile>'


def pits(name, *changes):
    return shapely.transform(load(name, *changes).pits, lambda points: points / 4)


def edited(name, old, new):
    text = Path(name).read_text()
    assert old in text
    return save(name, text.replace(old, new))


def refused(name, *changes):
    with pytest.raises(InputError) as error:
        examine(name, changes)
    return str(error.value)


# Tiled


@pytest.mark.parametrize("orientation", ["isometric", "staggered", "hexagonal", "oblique"])
def test_a_map_that_is_not_orthogonal_is_refused(orientation):
    said = refused(save("a.tmx", tmx(tile_layer()).replace("orthogonal", orientation)))
    assert f"a.tmx: its orientation is {orientation!r}. Only orthogonal" in said


def test_an_old_layer_has_its_position_in_tiles():
    level = edited(with_tile(tile(more='type="wall"')), 'name="Props"', 'name="Props" x="1" y="-1"')
    assert added(level).bounds == (256, 96, 272, 112)
    moved = objects(f"<object {BOX}/>").replace("<objectgroup", '<objectgroup x="1"')
    assert added(save("b.tmx", tmx(tile_layer(), moved))).bounds == (256, 112, 272, 128)


def test_tiles_in_json_may_start_away_from_the_origin():
    level = save("a.tmj", tmj(data=[1], width=1, height=1, startx=3, starty=2))
    assert (shapely.box(0, 0, 1280, 704) - load(level).open_area).bounds == (192, 128, 256, 192)


@pytest.mark.parametrize("one", ['<tile gid="3" />', "<tile gid='3'></tile>"])
def test_tiles_in_xml_may_be_written_either_way(one):
    none = one.replace("3", "0")
    text = tmx(tile_layer("\n".join(one if wall else none for wall in WALLS.flat), ""))
    assert added(save("a.tmx", text.replace("<map", '<map xmlns="http://mapeditor.org"'))).is_empty
    assert load("a.tmx").floor.area == (~WALLS).sum() * 64**2


@pytest.mark.parametrize(("group", "layer", "scrolls"), [(1, 0.5, True), (0.5, 1, True), (0.5, 2, False)])
def test_a_layer_with_parallax_is_a_doubt(group, layer, scrolls):
    rocks = objects(f'<object class="wall" {BOX}/>', name="Far").replace(">", f' parallaxx="{layer}">', 1)
    level = save("a.tmx", tmx(tile_layer(), f'<group parallaxx="{group}">{rocks}</group>'))
    assert ("'Far' has parallax" in doubts(level)) == scrolls
    assert not scrolls or added(level, examine(level, [])[1].rival.change).is_empty


def test_hidden_groups_layers_and_objects_count():
    rock = objects(f'<object visible="0" {BOX}/>').replace(">", ' visible="0">', 1)
    assert added(save("a.tmx", tmx(tile_layer(), f'<group visible="0">{rock}</group>'))).equals(CELL)


def test_a_tile_that_keeps_its_aspect_is_centred():
    whole = tile('<objectgroup><object width="32" height="64"/></objectgroup>')
    tileset = 'tilewidth="32" tileheight="64" tilerendersize="grid" fillmode="preserve-aspect-fit">'
    assert added(with_tile(whole, tileset=tileset)).bounds == (244, 112, 252, 128)
    placed = objects('<object gid="1" x="224" y="128" width="32" height="16"/>', name="Things")
    assert added(with_tile(whole, 0, tileset=tileset, more=placed)).bounds == (236, 112, 244, 128)


def test_an_oblong_tile_that_is_turned_keeps_its_bottom_left():
    whole = tile('<objectgroup><object width="8" height="16"/></objectgroup>')
    level = with_tile(whole, 1 | 5 << 29, tileset='tilewidth="8" tileheight="16">')
    assert added(level).bounds == (240, 120, 256, 128)


@pytest.mark.parametrize(
    ("alignment", "corner"), [("unspecified", (240, 104)), ("top", (232, 120)), ("right", (224, 112))]
)
def test_a_tile_object_is_aligned_as_its_tileset_says(alignment, corner):
    tileset = f'tilewidth="16" tileheight="16" objectalignment="{alignment}">'
    level = with_tile("", 0, tileset=tileset, more=objects('<object gid="1" x="240" y="120"/>'))
    assert added(level).bounds[:2] == corner


def test_a_marked_tile_that_overhangs_its_cell_is_a_doubt():
    level = with_tile(tile(marks(solid="true")), tileset='tilewidth="32" tileheight="32">')
    assert added(level).equals(CELL) and "tiles in 'Props' overhang" in doubts(level)
    assert doubts(level, "solid_tiles=true") == ""


def test_a_marked_tile_is_solid_only_in_its_shapes():
    assert added(with_tile(tile(marks(collides="true"), CORNER))).bounds == (240, 112, 248, 116)


def test_a_collision_shape_may_be_open_or_come_from_a_template():
    sensor = f'<object width="16" height="16">{marks(solid="false")}</object>'
    level = with_tile(tile(f'<objectgroup>{sensor}<object template="post.tx" x="8"/></objectgroup>'))
    assert "its template 'post.tx' is missing. Put it back" in doubts(level)
    save("post.tx", '<template><object width="8" height="4"/></template>')
    assert added(level).bounds == (248, 112, 256, 116)


def test_an_isometric_tileset_is_a_doubt():
    level = with_tile(tile(CORNER), tileset='tilewidth="16" tileheight="16"><grid orientation="isometric"/>')
    assert "'set.tsx' is missing, unreadable or isometric" in doubts(level)


def test_a_site_whose_template_is_missing_is_a_doubt():
    spawns = objects('<object template="gone.tx" x="24" y="24"/><object x="280" y="24"/>', name="Spawns")
    assert "layer 'Spawns', object 1: its template 'gone.tx' is missing" in doubts(
        save("a.tmx", tmx(tile_layer(), spawns))
    )


def test_what_says_that_it_is_not_solid_is_open():
    off = marks(collides="false")
    assert added(save("a.tmx", tmx(tile_layer(), objects(f"<object {BOX}>{off}</object>")))).is_empty
    assert added(with_tile(tile(off), layer="Collision")).is_empty
    assert added("level.tmx", "layers.wall=[Walls, Collision]").equals(CELL)
    roof = edited(with_tile(tile(marks(collides="true"))), 'name="Props" width="20" height="11" >', "PROPS")
    assert added(edited(roof, "PROPS", f'name="Props" width="20" height="11">{off}')).is_empty


def test_a_mark_may_be_a_member_of_a_property():
    body = f'<properties><property name="body" type="class">{marks(solid="true")}</property></properties>'
    assert added(with_tile(tile(body))).equals(CELL)
    rock = {
        "x": 0,
        "y": 0,
        "width": 32,
        "height": 32,
        "properties": [{"name": "body", "value": {"solid": True}}],
    }
    level = save("a.tmj", tmj(type="objectgroup", name="Things", objects=[rock]))
    assert load(level).open_area.area == (20 * 11 - 1) * 64**2


def test_a_class_of_tile_can_be_ignored():
    assert added(with_tile(tile(CORNER, more='class="Bush"')), "layers.ignore=Bush").is_empty


@pytest.mark.parametrize(
    "deadly", [tile(marks(deadly="true")), tile(marks(damage="2.5")), tile(more='type="Lava"')]
)
def test_a_deadly_tile_is_a_pit_even_if_the_walls_are_named(deadly):
    level = with_tile(deadly)
    assert pits(level).equals(CELL) and pits(level, "layers.wall=Walls").equals(CELL)
    assert pits(level, "solid_tiles=false").is_empty


def test_a_creature_that_does_damage_and_a_floor_that_does_none_are_no_pits():
    creature = objects(f"<object {BOX}>{marks(damage='5')}</object>", name="Things")
    assert pits(with_tile(tile(marks(damage="0.0")), more=creature)).is_empty


def test_a_layer_with_a_deadly_name_is_a_pit_and_the_other_reading_is_offered():
    level = with_tile("", layer="Hazards")
    assert pits(level).equals(CELL) and "'Hazards' is taken for a pit" in doubts(level)
    under = save("b.tmx", tmx(tile_layer(",".join("1" * WALLS.size), name="Lava"), tile_layer()))
    assert "--set 'layers.pit=[]'" in refused(under)
    assert pits(under, "layers.pit=[]").is_empty


def with_classes(**classes):
    kinds = [
        {"name": name, "type": "class", "members": [{"name": key, "value": values[key]} for key in values]}
        for name, values in classes.items()
    ]
    save("game.tiled-project", json.dumps({"propertyTypes": kinds}))


def test_a_property_has_the_defaults_of_its_class():
    with_classes(Body={"solid": True})
    body = '<properties><property name="body" type="class" propertytype="Body">{}</property></properties>'
    assert added(with_tile(tile(body.format("")))).equals(CELL)
    assert added(with_tile(tile(body.format(marks(solid="false"))))).is_empty


def test_a_text_that_a_class_leaves_empty_is_no_mark():
    with_classes(Prop={"collision": "", "hazard": ""})
    level = with_tile(tile(more='class="Prop"'))
    assert added(level).is_empty and pits(level).is_empty


def placed_tile(*parts):
    return objects(f'<object gid="1" x="240" y="128">{"".join(parts)}</object>', name="Things")


def test_what_is_not_solid_is_still_what_its_tiles_class_says():
    off = marks(solid="false")
    assert pits(with_tile(tile(off, more='class="Lava"'))).equals(CELL)
    assert pits(with_tile(tile(more='class="Lava"'), 0, more=placed_tile(off))).equals(CELL)
    level = with_tile(tile(more='class="keg"'), 0, more=placed_tile(off))
    assert [site[:3] for site in load(level).items] == [("keg", 992, 480)]


@pytest.mark.parametrize(("gid", "more"), [(1, ""), (0, placed_tile())])
def test_a_tile_of_the_floor_is_floor_beyond_its_shapes(gid, more):
    room = objects('<object class="Grass" x="16" y="16" width="288" height="96"/>', name="Room")
    level = with_tile(tile(CORNER, more='class="Grass"'), gid, more=room + more)
    assert load(level, "layers.floor=Grass").floor.contains(shapely.box(960, 448, 1024, 512))


def test_a_class_of_tile_can_be_named_as_a_site():
    level = with_tile(tile(more='class="Barrel"'))
    assert [site[:3] for site in load(level, "layers.keg=Barrel").items] == [("keg", 992, 480)]


# LDtk

GRID = ldtk_layer("Walls", "IntGrid", intGridCsv=(WALLS * 1).ravel().tolist())


def project(*layers, tags=(), size=16, definition=None, level=None):
    tree = json.loads(ldtk(*layers, GRID))
    tagged = [{"enumValueId": name, "tileIds": [5]} for name in tags]
    tree["defs"]["tilesets"] = [{"uid": 9, "tileGridSize": size, "enumTags": tagged}]
    tree["defs"]["layers"][0] |= definition or {}
    tree["levels"][0] |= level or {}
    return save("a.ldtk", json.dumps(tree))


def drawn(kind="AutoLayer", at=(240, 112), **more):
    tiles = {"autoLayerTiles": [{"px": at, "t": 5, "f": 3}], "intGridCsv": [0] * WALLS.size}
    return ldtk_layer("Props", kind, __tilesetDefUid=9, **tiles | more)


def entity(name, offset=0, **more):
    found = {"__identifier": name, "px": [256, 120], "__pivot": [1, 0.5], "width": 16, "height": 16} | more
    return ldtk_layer("Things", "Entities", entityInstances=[found], __pxTotalOffsetX=offset)


@pytest.mark.parametrize("kind", ["AutoLayer", "IntGrid"])
def test_tiles_that_rules_draw_count_by_their_tags(kind):
    assert added(project(drawn(kind, visible=False), tags=["Solid"])).equals(CELL)
    assert pits(project(drawn(kind), tags=["Lava"])).equals(CELL)


def test_layers_and_entities_are_moved_by_their_offsets():
    assert added(project(drawn(__pxTotalOffsetY=-4), tags=["Solid"])).bounds == (240, 108, 256, 124)
    assert added(project(entity("Wall", offset=3))).bounds == (243, 112, 259, 128)


@pytest.mark.parametrize(("at", "size"), [((238, 112), 16), ((240, 112), 32)])
def test_a_tagged_tile_off_its_cell_is_a_doubt(at, size):
    level = project(drawn(at=at), tags=["Solid"], size=size)
    assert added(level).equals(CELL) and "tiles in 'Props' overhang" in doubts(level)


def test_parallax_is_a_doubt_in_ldtk_too():
    level = project(drawn(), tags=["Solid"], definition={"parallaxFactorY": 0.3})
    assert "'Props' has parallax" in doubts(level)


def test_an_entity_is_marked_by_its_tags_and_fields():
    def field(name, value):
        return {"fieldInstances": [{"__identifier": name, "__value": value}]}

    assert added(project(entity("Crate", __tags=["solid"]))).equals(CELL)
    assert added(project(entity("Crate", **field("solid", True)))).equals(CELL)
    assert added(project(entity("Wall", **field("solid", False)))).is_empty
    assert pits(project(entity("Trap", **field("deadly", True)))).equals(CELL)


def test_a_value_with_a_deadly_name_is_a_pit():
    cells = WALLS * 1
    cells[7, 15] = 2
    text = ldtk(GRID | {"intGridCsv": cells.ravel().tolist()}, values=["wall", "lava"])
    assert pits(save("a.ldtk", text)).equals(CELL)


@pytest.mark.parametrize("kind", ["Tiles", "IntGrid"])
def test_a_deadly_tile_is_a_pit_in_a_layer_of_collisions_too(kind):
    level = project(drawn(kind) | {"__identifier": "Collisions"}, tags=["Lava"])
    assert pits(level).equals(CELL) and added(level).is_empty


@pytest.mark.parametrize(("name", "group"), [("grass", "Walkable"), ("Doors", None)])
def test_a_value_is_open_by_its_group_or_in_the_plural(name, group):
    cells = WALLS * 1
    cells[7, 15] = 2
    tree = json.loads(ldtk(GRID | {"intGridCsv": cells.ravel().tolist()}, values=["brick", name]))
    tree["defs"]["layers"][0]["intGridValuesGroups"] = [{"uid": 1, "identifier": group}]
    tree["defs"]["layers"][0]["intGridValues"][1]["groupUid"] = 1
    assert added(save("a.ldtk", json.dumps(tree))).is_empty


def test_a_level_ends_at_its_size_in_pixels():
    assert load(project(level={"pxWid": 300, "pxHei": 176})).open_area.bounds[2] == 1200


def test_a_name_that_two_worlds_share_picks_no_level():
    levels = json.loads(ldtk())["levels"]
    name = save("a.ldtk", ldtk(levels=[], worlds=[{"levels": levels}] * 2))
    assert examine(name, [])[1].doubts[0].change == "level=1"
    assert "several worlds have a level called 'hall'. Set `level` to the number" in refused(
        name, "level=hall"
    )


# Doom

ROOMS = """namespace = "{namespace}";
vertex {{ x = 0.0; y = 0.0; }} vertex {{ x = 0.0; y = 256.0; }} vertex {{ x = 512.0; y = 256.0; {vertex} }}
vertex {{ x = 512.0; y = 0.0; }} vertex {{ x = 768.0; y = 256.0; }} vertex {{ x = 768.0; y = 0.0; }}
vertex {{ x = 900.0; y = 0.0; }} vertex {{ x = 900.0; y = 64.0; }}
linedef {{ v1 = 0; v2 = 1; sidefront = 0; }} linedef {{ v1 = 1; v2 = 2; sidefront = 0; }}
linedef {{ v1 = 3; v2 = 0; sidefront = 0; }} linedef {{ v1 = 2; v2 = 4; sidefront = 1; }}
linedef {{ v1 = 4; v2 = 5; sidefront = 1; }} linedef {{ v1 = 5; v2 = 3; sidefront = {last_side}; }}
linedef {{ v1 = 2; v2 = 3; sidefront = 0; sideback = 1; twosided = true; {line} }}
linedef {{ v1 = 6; v2 = 7; sidefront = 2; {control} }}
sidedef {{ sector = 0; }} sidedef {{ sector = 1; }} sidedef {{ sector = 2; }}
sector {{ {ceiling} }} sector {{ heightceiling = 128; id = 7; moreids = "8 9"; {sector} }}
sector {{ id = 3; }}
thing {{ x = 64.0; y = 64.0; type = 11; }} thing {{ x = 448.0; y = 64.0; type = 11; }}
thing {{ x = 600.0; y = 100.0; {thing} }}
{more}
"""


def udmf(scripts=bytes(16), **fields):
    """Two starts in a room, a second room of 256 x 256 beyond a line, and a control line outside."""
    usual = {"namespace": "zdoom", "ceiling": "heightceiling = 128;", "thing": "type = 3001;", "last_side": 1}
    text = ROOMS.format(**dict.fromkeys(["vertex", "line", "control", "sector", "more"], "") | usual | fields)
    lumps = {
        b"MAP01": b"",
        b"TEXTMAP": text.encode("latin-1"),
        b"ZNODES": b"",
        b"BEHAVIOR": scripts,
        b"ENDMAP": b"",
    }
    starts = np.cumsum([12, *map(len, lumps.values())])
    listing = (
        struct.pack("<ii8s", at, len(lumps[name]), name) for at, name in zip(starts, lumps, strict=False)
    )
    return save("a.wad", struct.pack("<4sii", b"PWAD", 5, starts[-1]) + b"".join([*lumps.values(), *listing]))


def rooms_of(name):
    """How many squares of 256 are floor."""
    level = examine(name, ["item=[]"], load_game("doom"))[0]
    return round(level.floor.area / level.rules.lengths.scale**2 / 256**2, 2)


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"line": 'comment = "caf\xe9 // {"; blockmonsters = true; special = 243;'},
        {"sector": "special = 71; damageamount = -5;"},
        {"control": "special = 160; arg0 = 3;"},
        {"namespace": "Doom", "sector": "special = 0x9;", "control": "special = 160; arg0 = 7;"},
        {"thing": "type = 34;"},
    ],
)
def test_what_does_not_touch_the_match_raises_no_doubt(fields):
    assert (rooms_of(udmf(**fields)), doubts("a.wad")) == (3, "")


@pytest.mark.parametrize(
    "fields",
    [
        {"line": "midtex3d = true;"},
        {"line": "jumpover = true;"},
        {"sector": "heightfloor = 25;"},
        {"sector": "heightceiling = 55;"},
        {"sector": "special = 32768;"},
        {"sector": "special = 4096;", "namespace": "doom"},
        {"sector": "special = 19;", "namespace": "ZDoomTranslated"},
        {"sector": "special = 5;", "namespace": ""},
        {"control": "special = 190; arg0 = 9; arg1 = 2;"},
        {"control": "special = 335; arg0 = 7;", "namespace": "doom"},
    ],
)
def test_what_is_shut_off_or_deadly_is_not_played_in(fields):
    assert rooms_of(udmf(**fields)) == 2


@pytest.mark.parametrize(
    ("fields", "told"),
    [
        ({"control": "special = 160; arg0 = 8;"}, "has 3D floors, the first at"),
        ({"control": "special = 281; arg0 = 7;", "namespace": "doom"}, "has 3D floors"),
        ({"thing": "type = 9301;"}, "has polyobjects, the first at 600, 100. The arena is flat"),
        ({"line": "special = 156;"}, "has portals"),
        ({"control": "special = 57; arg0 = 7; arg1 = 6;"}, "has portals"),
        ({"namespace": "Heretic"}, "its namespace is 'heretic'"),
        ({"ceiling": ""}, "has no player start on a floor that is safe and has headroom"),
    ],
)
def test_what_would_be_another_level_is_refused(fields, told):
    assert f"a.wad, MAP01: {told}" in refused(udmf(**fields))


@pytest.mark.parametrize(
    ("fields", "told"),
    [
        ({"line": "special = 181;"}, "slopes are taken for level (1), the first at 512"),
        ({"sector": "floorplane_a = 0.1;"}, "slopes"),
        ({"vertex": "zfloor = 0.0;"}, "slopes"),
        ({"thing": "type = 9502;"}, "slopes"),
        ({"line": "special = 70;"}, "teleporters and the like do nothing"),
        ({"line": "blockhitscan = true;"}, "lines that stop shots or sight"),
        ({"thing": "type = 9990;"}, "bridges and the like are left out (1), the first at 600, 100"),
        ({"thing": "type = 2001; dm = true; skill1 = true;"}, "items whose flags lack"),
        ({"thing": "type = 2001; skill3 = true;"}, "items whose flags lack"),
        ({"last_side": 2}, "sectors that are not closed"),
        ({"scripts": bytes(100)}, "its scripts are not run"),
    ],
)
def test_what_is_left_out_is_told_with_its_place(fields, told):
    assert told in doubts(udmf(**fields))


@pytest.mark.parametrize(("flags", "is_open"), [(0, True), (0x2000, False), (0x400, False), (0xFE00, True)])
def test_a_binary_line_has_the_later_flags_unless_they_are_rubbish(flags, is_open):
    wad = omg.WAD(str(doom_rooms("rooms.wad", second_start=(200, 64), binary=True)))
    level = omg.MapEditor(wad.maps["E1M1"])
    for line in level.linedefs:
        line.flags |= flags
    wad.maps["E1M1"] = level.to_lumps()
    wad.to_file("flags.wad")
    assert load("flags.wad").floor.area == (2 if is_open else 1) * 400**2


@pytest.mark.parametrize(
    ("flags", "special", "is_open"),
    [
        (0, (), True),
        (0x1, (), False),
        (0x4000, (), False),  # players
        (0x8000, (), False),  # everything
        (0x2002, (), True),  # monsters are blocked, and may work it
        (0x400, (243,), True),  # it is worked by using it
        (0x1800, (243,), True),  # by using it, which goes on to the lines behind
        (0, (121, 1, 2), False),  # a railing
        (0, (121, 1, 32), False),  # a solid texture
    ],
)
def test_a_binary_line_in_hexens_format_has_flags_of_its_own(flags, special, is_open):
    wad = omg.WAD(str(doom_rooms("rooms.wad", second_start=(200, 64), binary=True)))
    level, lumps = omg.MapEditor(wad.maps["E1M1"]), wad.maps["E1M1"]
    numbers = [*special, 0, 0, 0, 0, 0, 0][:6]
    lines = (
        struct.pack("<3H6B2H", each.vx_a, each.vx_b, each.flags & 4 | flags, *numbers, each.front, each.back)
        for each in level.linedefs
    )
    things = (struct.pack("<7H6x", 0, each.x, each.y, 0, 0, each.type, 0x7E7) for each in level.things)
    for name, parts in ("LINEDEFS", lines), ("THINGS", things), ("BEHAVIOR", [bytes(16)]):
        lumps[name] = omg.Lump(b"".join(parts))
    wad.to_file("hexen.wad")
    read = load("hexen.wad")
    assert (read.floor.area, read.items[0].kind) == ((2 if is_open else 1) * 400**2, "flak")


POST = "vertex { x = 200.0; y = 60.0; } vertex { x = 200.0; y = 200.0; } vertex { x = 260.0; y = 200.0; }"


def test_a_wall_of_no_thickness_is_a_wall():
    lines = "linedef { v1 = 8; v2 = 9; sidefront = 0; } linedef { v1 = 9; v2 = 8; sidefront = 0; }"
    level = load(udmf(more=POST + lines))
    assert [shapely.Polygon(hole).area for hole in level.open_area.interiors] == [
        pytest.approx(144 * 4 * (25 / 16) ** 2, rel=0.01)
    ]


def test_a_sector_with_itself_on_both_sides_is_told():
    lines = "".join(
        f"linedef {{ v1 = {one}; v2 = {other}; sidefront = 3; sideback = 3; }}"
        for one, other in ((8, 9), (9, 10), (10, 8))
    )
    pillar = "sidedef { sector = 3; } sector { heightfloor = 100; heightceiling = 128; }"
    assert "self-referencing sectors" in doubts(udmf(more=POST + lines + pillar))


def test_a_lump_that_runs_past_the_end_of_the_file_is_refused():
    data = bytearray(Path(udmf()).read_bytes())
    struct.pack_into("<i", data, len(data) - 2 * 16, len(data))  # where BEHAVIOR starts
    assert "is cut short" in refused(save("cut.wad", bytes(data)))


# Robots' maps


def test_in_raw_mode_a_pixel_is_its_occupation():
    pixels = np.full((301, 401), 255, np.uint8)
    pixels[50:250, 50:350] = 0
    Image.fromarray(pixels).save("lab.pgm")
    level = load(save("lab.yaml", "image: lab.pgm\nresolution: 0.05\nmode: raw"))
    assert level.open_area.area == pytest.approx(15 * 10 * 62.5**2, rel=0.01)
