"""Writing one level in each format, without any of the code that reads them."""

import base64
import gzip
import json
import zlib
from pathlib import Path

import numpy as np
import omg
import pytest
import shapely
import zstandard
from PIL import Image

from neuroevo.levels.map_reader import examine, load_map

ROWS = """
####################
#......#...........#
#......#....##.....#
#..#........##.....#
#...#..#...........#
#......####..#######
###..###...........#
#......#...#.......#
#..........#...##..#
#......#...#.......#
####################
""".split()  # noqa: SIM905
WALLS = np.array([[mark == "#" for mark in row] for row in ROWS])
PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstandard.compress}
FLIPPED = 0xE0000007
CASES = Path(__file__).parent / "fixtures" / "levels"


def save(name, content):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def rows_of(walls, wall="#"):
    return "\n".join("".join(wall if cell else "." for cell in row) for row in walls)


def toml(walls=WALLS, head=""):
    return f'{head}\ngrid = """\n{rows_of(walls)}\n"""\n'


def movingai(walls=WALLS):
    return f"type octile\nheight {len(walls)}\nwidth {len(walls[0])}\nmap\n{rows_of(walls, 'T')}\n"


def packed(walls, compression):
    return base64.b64encode(PACKERS[compression]((walls * FLIPPED).astype("<u4").tobytes())).decode()


def csv(walls):
    return ",\n".join(",".join(map(str, row)) for row in (walls * FLIPPED).tolist())


def tile_layer(data=None, attributes='encoding="csv"', name="Walls", more=""):
    data = csv(WALLS) if data is None else data
    return f'<layer name="{name}" width="20" height="11" {more}><data {attributes}>{data}</data></layer>'


def objects(*texts, name="Collision"):
    return f'<objectgroup name="{name}">{"".join(texts)}</objectgroup>'


def tmx(*layers, infinite=0):
    size = f'width="20" height="11" tilewidth="16" tileheight="16" infinite="{infinite}"'
    head = f'<?xml version="1.0"?>\n<map orientation="orthogonal" {size}>'
    return "\n".join([head, '<tileset firstgid="1" source="gone.tsx"/>', *layers, "</map>\n"])


def tmj(**layer):
    size = {"width": 20, "height": 11}
    layers = [{"type": "tilelayer", "name": "WALL", **size, **layer}]
    return json.dumps({"type": "map", "tilewidth": 32, "tileheight": 32, "layers": layers, **size})


def ldtk_layer(name, kind, size=16, **more):
    grid = {"__cWid": 320 // size, "__cHei": 176 // size, "__gridSize": size}
    return {"__identifier": name, "__type": kind, **grid, "layerDefUid": name, **more}


def ldtk(*layers, values=("walls", "pit", "grass"), **more):
    """Of one level, by default `WALLS` with two spawns."""
    spawns = [
        {"__identifier": "Spawn", "px": [x, 32], "__pivot": [0.5, 1], "width": 16, "height": 16}
        for x in (24, 280)
    ]
    layers = layers or (
        ldtk_layer("Entities", "Entities", entityInstances=spawns),
        ldtk_layer("Grid", "IntGrid", intGridCsv=(WALLS * 1).ravel().tolist()),
    )
    named = [{"value": value, "identifier": name} for value, name in enumerate(values, start=1)]
    defs = {"layers": [{"uid": each["layerDefUid"], "intGridValues": named} for each in layers]}
    levels = [{"identifier": "Hall", "layerInstances": layers}]
    return json.dumps({"jsonVersion": "1.5.3", "defs": defs, "levels": levels} | more)


def png(name, pixels, **options):
    Image.fromarray(pixels).save(name, **options)
    return name


def essence(level_map):
    """All that a match depends on."""
    sites = [site[:3] for site in level_map.spawns + level_map.items]
    return level_map.open_area.wkb, level_map.pits.wkb, sites


def load(name, *changes):
    """Also checks that the map's own text reads back as the same map."""
    level_map = load_map(str(name), changes=changes)
    assert "source" not in level_map.toml
    assert essence(load_map(save("copy of it.toml", level_map.toml))) == essence(level_map)
    return level_map


def doubts(name, *changes):
    return " ".join(each.what for each in examine(str(name), changes)[1].doubts)


def added(name, *changes):
    """The walls beyond `WALLS`, in tiles of 16 pixels."""
    extra = load(save("plain.toml", toml())).open_area.difference(load(name, *changes).open_area)
    return shapely.transform(extra, lambda points: points / 4)


def with_tile(tile, gid=1, layer="Props", tileset='tilewidth="16" tileheight="16">', more=""):
    """One tile, at column 15 and row 7."""
    cells = np.zeros(WALLS.shape, np.int64)
    cells[7, 15] = gid
    props = tile_layer(",".join(map(str, cells.ravel())), name=layer)
    save("set.tsx", f"<tileset {tileset}{tile}</tileset>")
    return save("level.tmx", tmx(tile_layer(), props, more).replace("gone.tsx", "set.tsx"))


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    """With a cache of levels of its own, so that no test is answered by an earlier one."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("arena.maps.level_cache.cache_root", lambda: tmp_path / "cache")


def doom_rooms(path, floor=0, ceiling=128, second_start=(384, 128), binary=False, rooms=2):
    """Squares of 256 side by side. The second has this floor and ceiling, and further ones climb on."""
    level = omg.MapEditor()
    for room in range(rooms):
        left, heights = 256 * room, (floor * room, ceiling + floor * (room - 1) if room else 128)
        corners = [(left, 0), (left, 256), (left + 256, 256), (left + 256, 0)][::-1]
        level.draw_sector(corners, omg.mapedit.Sector(*heights))
    things = [(64, 64, 11), (*second_start, 11), (128, 200, 2001), (200, 200, 2015)]
    level.things = [omg.mapedit.Thing(x, y, 0, kind, 7) for x, y, kind in things]
    wad = omg.WAD()
    if binary:
        wad.maps["E1M1"] = level.to_lumps()
    else:
        wad.udmfmaps["E1M1"] = omg.udmf.UMapEditor(level.to_lumps()).to_lumps()
    wad.to_file(str(path))
    return path
