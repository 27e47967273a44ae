import math
from pathlib import Path

import numpy as np
import pytest
import pytiled_parser
import shapely

from arena.maps.bake import bake
from commandline import neuroevo
from level_files import WALLS, csv, essence, load, objects, save, tile_layer, tmx
from level_files import in_a_folder as in_a_folder

FRAME = shapely.box(0, 0, 1280, 704)
SHARED = {
    "arena.map": [],
    "den312d.map": [],
    "orthogonal-outside.tmx": ["layers.wall=[Fringe, Fixture]"],
    "acid0.tmx": ["layers.wall=[Object Layer 1, Group 1]"],
    "infinite_map.tmx": ["layers.floor=tile layer 1"],
    "b64_gzip.json": ["layers.wall=Object Layer 1"],
}


def solid(*layers):
    return FRAME - load(save("a.tmx", tmx(*layers))).open_area


@pytest.mark.parametrize("name", SHARED)
def test_others_maps_load_and_can_be_played(name, shared_maps):
    level_map = load(shared_maps / name, *SHARED[name])
    assert len(level_map.items) >= 3
    bake(level_map, 25)


def test_tiles_agree_with_pytiled_parser(shared_maps):
    path = shared_maps / "orthogonal-outside.tmx"
    fringe = next(layer for layer in pytiled_parser.parse_map(path).layers if layer.name == "Fringe")
    y, x = np.indices(np.shape(fringe.data)) * 64 + 32
    found = shapely.contains_xy(load(path, "layers.wall=FRINGE").open_area, x, y)
    assert (found == (np.array(fringe.data) == 0)).all()


def test_a_polygon_agrees_with_pytiled_parser(shared_maps):
    path = shared_maps / "orthogonal-outside.tmx"
    rock = next(each for each in pytiled_parser.parse_map(path).layers[2].tiled_objects if each.id == 3)
    expected = shapely.Polygon((np.array(rock.points) + rock.coordinates) * 4).buffer(0)
    walls = shapely.box(0, 0, 45 * 64, 31 * 64) - load(path, "layers.wall=Fixture").open_area
    assert walls.symmetric_difference(expected).area < 10


@pytest.mark.parametrize(
    ("text", "bounds", "area"),
    [
        ('width="20" height="10"/>', (400, 200, 480, 240), 3200),
        ('width="20" height="10" rotation="90"/>', (360, 200, 400, 280), 3200),
        ('width="10" height="10" rotation="45"/>', (371.72, 200, 428.28, 256.57), 1600),
        ('width="20" height="10" gid="2147483650"/>', (400, 160, 480, 200), 3200),
        ('width="20" height="10" gid="2" rotation="90"/>', (400, 200, 440, 280), 3200),
        ('gid="2"/>', (400, 136, 464, 200), 4096),
        ('width="20" height="10"><ellipse/></object>', (400, 200, 480, 240), math.pi * 800),
        ('><polygon points="0,0 20,0 0,-10"/></object>', (400, 160, 480, 200), 1600),
        ('><polygon points="0,0 20,10 20,0 0,10"/></object>', (400, 200, 480, 240), 1600),
        ('><polyline points="0,0 20,0 20,10"/></object>', (392, 192, 488, 248), 136 * 16),
        ('width="2000" height="10"/>', (400, 200, 1280, 240), 35200),
    ],
)
def test_shapes_lie_where_tiled_draws_them(text, bounds, area):
    walls = solid(objects(f'<object x="100" y="50" {text}'))
    assert walls.bounds == pytest.approx(bounds, abs=0.02)
    assert walls.area == pytest.approx(area, rel=0.015)


def test_points_and_text_are_not_solid():
    text = '<object width="90" height="20"><text>Hello</text></object>'
    assert solid(objects('<object x="9" y="9"/>', "<object><point/></object>", text)).is_empty


def test_a_tile_layer_may_be_moved_off_the_grid():
    one = np.zeros_like(WALLS)
    one[3, 5] = True
    layer = tile_layer(csv(one), more='offsetx="2.5" offsety="-20"')
    assert solid(f'<group offsetx="1">{layer}</group>').equals(shapely.box(334, 112, 398, 176))


def test_sites_and_pits_are_found_by_name_and_class():
    level = tmx(
        objects(
            '<object type="WALL" width="16" height="16"/>',
            '<object class="Pit" x="160" width="16" height="32"/>',
            name="x",
        ),
        objects(
            '<object x="32" y="32" width="16" height="16"/><object x="280" y="150"><point/></object>',
            name="Spawns",
        ),
        objects('<object name="Heavy Armour" x="99" y="90"/><object x="200" y="100"/>', name="items"),
    )
    level_map = load(save("a.tmx", level))
    sites = [("spawn", 160, 160), ("spawn", 1120, 600), ("heavy_armour", 396, 360), ("pack", 800, 400)]
    assert essence(level_map)[2] == sites
    assert level_map.pits.equals(shapely.box(640, 0, 704, 128))


def test_objects_inherit_from_templates():
    level = objects('<object template="rock.tx" x="100" y="50" height="10"/>', name="Things")
    save("rock.tx", '<template><object type="wall" width="20" height="99"/></template>')
    assert solid(level).equals(shapely.box(400, 200, 480, 240))
    Path("rock.tx").unlink()
    outcome = neuroevo("maps", "a.tmx", "--set", "layers.wall=[]", "--out", "a.toml")
    assert (outcome.code, "template 'rock.tx' is missing" in outcome.err) == (0, True)
