"""One level is the same level in every format."""

import gzip
import hashlib
from pathlib import Path

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis.extra.numpy import array_shapes, arrays
from hypothesis.strategies import nothing
from PIL import Image, ImageDraw

from arena.maps.layout import area_of_cells, canonical
from commandline import neuroevo
from level_files import (
    PACKERS,
    WALLS,
    csv,
    essence,
    load,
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

GREY = np.where(WALLS, 0, 255).astype(np.uint8)
BOXES = [f'<object x="{16 * x}" y="{16 * y}" width="16" height="16"/>' for y, x in np.argwhere(WALLS)]
TURNED = [
    f'<object x="{16 * x + 16}" y="{16 * y}" rotation="90">'
    '<polygon points="0,0 0,16 16,16 16,8 16,0"/></object>'
    for y, x in np.argwhere(WALLS)[::-1]
]
CHUNKS = "".join(
    f'<chunk x="{x - 48}" y="-5" width="10" height="16">'
    f"{csv(np.pad(WALLS[:, x : x + 10], ((2, 3), (0, 0))))}</chunk>"
    for x in (0, 10)
)
MOVED_BACK = tile_layer(name="x", more='offsetx="-5"')
TILES = "".join('<tile gid="3"/>' if wall else "<tile/>" for wall in WALLS.flat)


def palette_png():
    image = Image.fromarray(WALLS.astype(np.uint8)).convert("P")
    image.putpalette([0, 0, 0, 20, 20, 90])
    image.save("a.png", transparency=0)
    return "a.png"


FORMATS = {
    "movingai": lambda: save("a.MAP", movingai()),
    "movingai gzipped": lambda: save("a.map.gz", gzip.compress(movingai().replace("\n", "\r\n").encode())),
    "csv": lambda: save("a.tmx", tmx(tile_layer())),
    "utf-16": lambda: save("a.tmx", tmx(tile_layer()).encode("utf-16")),
    "xml tiles": lambda: save("a.tmx", tmx(tile_layer(TILES, ""))),
    "class": lambda: save("a.tmx", tmx(tile_layer(name="Rocks", more='class="wall" visible="0"'))),
    "group": lambda: save(
        "a.tmx",
        tmx(f'<group name="walls" offsetx="5">{MOVED_BACK}</group>'),
    ),
    "infinite": lambda: save("a.tmx", tmx(tile_layer(CHUNKS, more='offsetx="163.089"'), infinite=1)),
    "rectangles": lambda: save("a.tmx", tmx(objects(*BOXES))),
    "turned polygons": lambda: save("a.tmx", tmx(objects(*TURNED))),
    "json": lambda: save("a.tmj", tmj(data=WALLS.astype(int).ravel().tolist())),
    "json zstd": lambda: save(
        "a.json", tmj(data=packed(WALLS, "zstd"), encoding="base64", compression="zstd")
    ),
    "png": lambda: png("a.png", GREY),
    "png 1-bit": lambda: png("a.png", ~WALLS),
    "png 16-bit": lambda: png("a.png", np.where(WALLS, 9000, 60000).astype(np.uint16)),
    "png palette": palette_png,
    "png transparent": lambda: png("a.png", np.dstack([0 * GREY] * 3 + [255 - GREY])),
    "png enlarged": lambda: png("a.png", GREY.repeat(40, 0).repeat(40, 1)),
    "png inverted": lambda: save("a.toml", f'source = "{png("a.png", WALLS)}"\ninvert = true'),
    "png traced": lambda: save(
        "a.toml", f'source = "{png("a.png", np.pad(GREY.repeat(16, 0).repeat(16, 1), (0, 1)))}"\ncell = 4'
    ),
} | {
    f"base64 {name}": lambda name=name: save(
        "a.tmx", tmx(tile_layer(packed(WALLS, name), f'encoding="base64" compression="{name}"'))
    )
    for name in PACKERS
}


@pytest.mark.parametrize("write", FORMATS.values(), ids=FORMATS)
def test_every_format_gives_the_same_geometry_and_sites(write):
    assert essence(load(write())) == essence(load(save("typed.toml", toml())))


def test_formats_and_names_give_the_same_match():
    names = save("one.toml", toml()), FORMATS["turned polygons"](), FORMATS["png traced"]()
    played = [neuroevo("match", "--team", "jude", "--map", name, "--seconds", 40, "--json") for name in names]
    assert played[0].code == 0
    assert len({each.out.replace('"one"', '"a"') for each in played}) == 1


@settings(max_examples=300)
@given(arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=9), fill=nothing()))
def test_a_grids_outline_is_the_union_of_its_squares(cells):
    union = shapely.union_all([shapely.box(x, y, x + 1, y + 1) for y, x in np.argwhere(cells)])
    area = area_of_cells(cells, 1)
    assert area.is_valid
    assert area.equals(union)
    assert area.wkb == canonical(union).wkb


@pytest.mark.parametrize(
    ("name", "digest"),
    [
        ("chasm", "dea94b4f5d76da63"),
        ("courtyard", "849d675807b3a8a6"),
        ("foundry", "20be506e69007836"),
        ("warren", "f6cef794dfbb9e53"),
    ],
)
def test_the_shipped_maps_stay_as_stored_results_knew_them(name, digest):
    level_map = load_map(name)
    areas = level_map.open_area.normalize().wkt, level_map.floor.normalize().wkt
    assert hashlib.sha256(repr((*areas, essence(level_map)[2])).encode()).hexdigest().startswith(digest)


@pytest.mark.parametrize("smooth", [1, 4], ids=["stepped", "anti-aliased"])
def test_a_plan_is_traced_to_within_a_few_pixels(smooth):
    corners = [(100, 80), (330, 140), (190, 290)]
    image = Image.new("L", (800 * smooth, 600 * smooth), 255)
    draw = ImageDraw.Draw(image)
    draw.polygon([(x * smooth, y * smooth) for x, y in corners], fill=0)
    draw.ellipse([side * smooth for side in (500, 300, 700, 500)], fill=0)
    image.resize((800, 600), Image.Resampling.LANCZOS).save("plan.png")
    drawn = shapely.box(0, 0, 800, 600) - shapely.Polygon(corners) - shapely.Point(600, 400).buffer(100)
    area = load("plan.png").open_area
    assert area.bounds == (0, 0, 4096, 3072)
    assert (
        shapely.transform(area, lambda points: points / 5.12).boundary.hausdorff_distance(drawn.boundary)
        < 2.5
    )
    assert shapely.get_num_coordinates(area) < 120


@pytest.mark.parametrize("line", [(0, 0, 599, 599), (599, 0, 0, 599), (0, 100, 599, 317)])
def test_a_line_one_pixel_thick_has_no_gaps(line):
    image = Image.new("1", (600, 600), 1)
    ImageDraw.Draw(image).line(line, fill=0)
    image.save("plan.png")
    assert len(load("plan.png").open_area.geoms) == 2


def test_a_tangle_of_blocks_is_traced_exactly():
    walls = np.random.default_rng(1).random((30, 30)) < 0.4
    pixels = np.pad(~walls.repeat(8, 0).repeat(8, 1), (0, 1))
    assert essence(load(png("a.png", pixels), "cell=8")) == essence(load(save("a.toml", toml(walls))))


def test_a_wrapper_finds_its_source_beside_it_and_adds_to_it():
    Path("maps").mkdir()
    save("maps/level.map", movingai())
    pit = "pit = [{points = [[1200, 100], [1400, 100], [1400, 200]]}]"
    level_map = load(save("maps/mine.toml", f'source = "level.map"\ncell = 100\nitem = []\n{pit}'))
    assert (level_map.name, level_map.items) == ("mine", ())
    assert level_map.floor.area == (~WALLS).sum() * 100**2 - 10_000
