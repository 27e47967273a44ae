"""A bad level gets one message, with the cause."""

import base64
import contextlib
import gzip
import json
from pathlib import Path

import numpy as np
import pytest

from arena.errors import InputError
from commandline import refusal
from level_files import (
    PACKERS,
    WALLS,
    csv,
    ldtk,
    ldtk_layer,
    movingai,
    objects,
    packed,
    png,
    save,
    tile_layer,
    tmj,
    tmx,
    toml,
)
from level_files import in_a_folder as in_a_folder
from neuroevo.levels.map_reader import load_map

LEVEL = tmx(tile_layer())
BARS = [
    f'<object x="{n / 4}" width="0.1" height="176"/><object y="{n / 8}" width="320" height="0.1"/>'
    for n in range(900)
]


def bomb(compression):
    data = base64.b64encode(PACKERS[compression](bytes(50_000_000))).decode()
    return tmx(tile_layer(data, f'encoding="base64" compression="{compression}"'))


def cut(compression):
    data = base64.b64encode(base64.b64decode(packed(WALLS, compression))[:-12]).decode()
    return tmx(tile_layer(data, f'encoding="base64" compression="{compression}"'))


def picture(pixels):
    return Path(png("made.png", pixels)).read_bytes()


def nested_groups(depth):
    return tmj()[:-1] + ', "layers": [' + '{"type": "group", "layers": [' * depth + "]}" * depth + "]}"


CASES = [
    ("a.tmx", lambda: LEVEL[:400], "is cut short"),
    ("a.tmx", lambda: LEVEL.replace("</data>", ""), "is not valid XML: mismatched tag"),
    ("a.tmx", lambda: "", "is empty"),
    (
        "a.tmx",
        lambda: LEVEL.replace("<map", '<!DOCTYPE map [<!ENTITY a "aa">]><map'),
        "line 2: declares an XML entity",
    ),
    ("a.tmx", lambda: tmx("<group>" * 5000), "nested more than 64 deep"),
    ("a.tmx", lambda: tmx("<a/>" * 300_001), "more than 300,000 elements"),
    ("a.tmx", lambda: gzip.compress(b" " * 17_000_000), "limit of 16 MB"),
    ("a.tmx", lambda: LEVEL.replace("orthogonal", "isometric"), "Only orthogonal maps"),
    ("a.tmx", lambda: LEVEL.replace('width="20"', 'width="99999"'), "limit of 1536 cells"),
    ("a.tmx", lambda: LEVEL.replace('tilewidth="16"', 'tilewidth="0"'), "tilewidth should be a whole number"),
    ("a.tmx", lambda: LEVEL.replace("Walls", "Rocks"), "Its layers are 'Rocks'. Name the solid ones"),
    ("a.tmx", lambda: tmx(tile_layer("1,2,3")), "layer 'Walls': holds only 3 tiles for its 20 x 11 cells"),
    ("a.tmx", lambda: tmx(tile_layer("1,x")), "should be whole numbers"),
    ("a.tmx", lambda: tmx(tile_layer(csv(WALLS | True))), "is all wall"),
    ("a.tmx", lambda: tmx(tile_layer("A!", 'encoding="base64"')), "base64 data is damaged"),
    ("a.tmx", lambda: bomb("zlib"), "holds more tiles"),
    ("a.tmx", lambda: bomb("zstd"), "holds more tiles"),
    ("a.tmx", lambda: cut("gzip"), "cut short"),
    ("a.tmx", lambda: cut("zstd"), "holds only"),
    (
        "a.tmx",
        lambda: tmx(objects('<object id="7" x="nan"/>')),
        "layer 'Collision', object 7: x should be a number",
    ),
    ("a.tmx", lambda: tmx(objects('<object><polygon points="1,2 3"/></object>')), "list of x,y points"),
    ("a.tmx", lambda: tmx(objects('<object template="gone.tx"/>')), "template 'gone.tx' is missing"),
    ("a.tmx", lambda: tmx(objects(*BARS)), "sides overlap"),
    ("a.tmx", lambda: '<tileset name="x"/>', "is not a Tiled map"),
    ("a.tmj", lambda: tmj()[:50], "cut short"),
    ("a.tmj", lambda: "[" * 100_000, "nested more than 64 deep"),
    ("a.tmj", lambda: nested_groups(100), "more than 64 nested groups"),
    ("a.map", lambda: movingai()[:120], "has 5 rows, but its height is 11. It is cut short"),
    ("a.map", lambda: movingai().replace("T..T.", "T..T?"), "line 8, column 5: unknown symbol '?'"),
    ("a.map", lambda: movingai().replace("height 11", "height 1537"), "limit of 1536 cells"),
    ("a.map", lambda: "version 1\n", "begins with the lines"),
    ("a.map", lambda: movingai(np.zeros((1, 1), bool)), "no room for two bodies"),
    ("a.png", lambda: picture(WALLS)[:-20], "damaged or cut short"),
    ("a.png", lambda: b"P5 90000 90000 255 ", "the limit is 6,000 a side"),
    ("a.png", lambda: picture(np.zeros((1, 6001), bool)), "6,001 x 1 pixels"),
    ("a.png", lambda: picture(np.random.default_rng(0).random((700, 700)) < 0.5), "pixels of outline"),
    ("a.png", lambda: picture(np.dstack([WALLS | True, WALLS]).astype(np.uint8) * 255), "invert=true"),
    ("a.png", lambda: "GIF89a", "is not a PNG"),
    ("a.jpg", lambda: b"\xff\xd8", "unless its name ends in one of .tmx"),
    ("a.toml", lambda: toml(np.random.default_rng(0).random((400, 400)) < 0.3, "cell = 8"), "fine detail"),
    ("a.toml", lambda: 'source = "gone.tmx"', "line 1, source: there is no file 'gone.tmx'"),
    ("a.toml", lambda: 'source = "a.toml"', "should name a file that ends in"),
    ("a.toml", lambda: toml(head='source = "a.map"'), "give just one of"),
    ("a.toml", lambda: toml(head="invert = true"), "only for a source such as .png"),
    (
        "a.toml",
        lambda: 'source = "a.tmx"\n[layers]\nwal = "x"',
        "line 3, layers.wal: unknown key 'wal'. Did you mean 'wall'?",
    ),
]


@pytest.mark.parametrize(("name", "content", "expected"), CASES, ids=[case[2][:30] for case in CASES])
def test_bad_files(name, content, expected):
    message = refusal("maps", save(name, content()))
    assert message.startswith(f"Error: {name}")
    assert expected in message


def test_a_misspelt_layer_is_not_ignored():
    assert "Did you mean 'Walls'?" in refusal("maps", save("a.tmx", LEVEL), "--set", "layers.pit=Wals")


def places_in(tree):
    for key in list(tree) if isinstance(tree, dict) else range(len(tree)):
        yield tree, key
        if isinstance(tree[key], dict | list):
            yield from places_in(tree[key])


def a_tiled_tree():
    shapes = [
        {"x": 1, "rotation": 3, "polyline": [{"x": 0, "y": 0}, {"x": 9, "y": 9}]},
        {"gid": 1, "width": 4, "template": ""},
    ]
    chunk = {"x": 0, "y": 0, "width": 2, "height": 1, "data": [1, 2]}
    layers = [
        {"type": "objectgroup", "name": "wall", "objects": shapes},
        {"type": "tilelayer", "offsetx": 1, "chunks": [chunk], "properties": []},
        {"type": "objectgroup", "objects": [{"gid": 1}, {"gid": 2, "properties": [{"name": "solid"}]}]},
    ]
    tiles = [
        {"id": 0, "imagewidth": 8, "imageheight": 8, "objectgroup": {"objects": [{"width": 2, "height": 2}]}},
        {"id": 1, "type": "pit", "properties": [{"name": "collides", "value": True}]},
    ]
    tilesets = [{"firstgid": 1, "source": "", "tilewidth": 8, "tileoffset": {"x": 1}, "tiles": tiles}]
    return json.loads(tmj()) | {"infinite": True, "layers": layers, "tilesets": tilesets}


def an_ldtk_tree():
    small = {"__cWid": 2, "__cHei": 1, "__pxTotalOffsetX": 0}
    entity = {
        "__identifier": "Wall",
        "px": [1, 1],
        "__pivot": [0, 0],
        "width": 4,
        "height": 4,
        "__tags": ["a"],
    }
    layers = (
        ldtk_layer("Things", "Entities", entityInstances=[entity]),
        ldtk_layer("Props", "Tiles", 8, gridTiles=[{"px": [0, 0], "t": 1}], __tilesetDefUid=9) | small,
        ldtk_layer("Walls", "IntGrid", intGridCsv=[1, 0]) | small,
    )
    tree = json.loads(ldtk(*layers, values=["walls"], worlds=[]))
    tree["defs"]["tilesets"] = [{"uid": 9, "enumTags": [{"enumValueId": "Solid", "tileIds": [1]}]}]
    return tree


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    ("name", "tree"), [("a.tmj", a_tiled_tree()), ("a.ldtk", an_ldtk_tree())], ids=["tiled", "ldtk"]
)
def test_no_value_in_an_editors_file_causes_a_crash(name, tree):
    save("a.toml", f'source = "{name}"\nspawn = [{{at = [1, 1]}}, {{at = [1, 1]}}]\nitem = []')
    for holder, key in list(places_in(tree)):
        original = holder[key]
        for holder[key] in None, "x\0", -1, 1e-300, 4e9, 1e308, [], [[]], {}, True, 10**400:
            save(name, json.dumps(tree))
            with contextlib.suppress(InputError):
                load_map("a.toml")
        holder[key] = original
