"""Marking the bases of capture the flag, in each format."""

import json
from pathlib import Path

import numpy as np
import omg
import pytest
from PIL import Image
from scipy import ndimage

from arena import bake, ends_of
from commandline import neuroevo, refusal
from level_files import (
    ROWS,
    WALLS,
    csv,
    doom_rooms,
    essence,
    in_a_folder,  # noqa: F401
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
from neuroevo.levels.map_reader import examine, load_map

BASES = [(160, 96), (1120, 480)]  # the middles of the cells 2, 1 and 17, 7
KEY = "base = [{at = [160, 96]}, {at = [1120, 480]}]"
SITES = """spawn = [{at = [96, 96]}, {at = [1184, 96]}, {at = [1184, 480]}]
item = [{kind = "keg", at = [96, 480]}]"""


def places(level_map):
    return [(site.x, site.y) for site in level_map.bases]


def grid(head="", symbol="*", cells=((2, 1), (17, 7))):
    rows = [list(row) for row in ROWS]
    for x, y in cells:
        rows[y][x] = symbol
    return f'{head}\ngrid = """\n' + "\n".join(map("".join, rows)) + '\n"""\n'


def marks(attributes='class="Base"', spots=BASES, layer="Things"):
    """Squares in Tiled, where a tile is 16 pixels."""
    texts = (
        f'<object id="{n}" {attributes} x="{x / 4 - 4}" y="{y / 4 - 4}" width="8" height="8"/>'
        for n, (x, y) in enumerate(spots)
    )
    return objects(*texts, name=layer)


def entities(*names):
    size = {"__pivot": [0.5, 1], "width": 16, "height": 16}
    found = [
        {"__identifier": name, "px": [x / 4, y / 4 + 8], **size}
        for name, (x, y) in zip(names, BASES, strict=True)
    ]
    walls = ldtk_layer("Grid", "IntGrid", intGridCsv=(WALLS * 1).ravel().tolist())
    return ldtk(ldtk_layer("Entities", "Entities", entityInstances=found), walls)


def pads():
    cells = np.zeros_like(WALLS)
    cells[1, 1:4] = cells[7, 17] = True
    return tile_layer(csv(cells), name="Pads")


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    (path := tmp_path_factory.mktemp("plain") / "plain.toml").write_text(toml())
    return essence(load_map(str(path)))


@pytest.mark.parametrize(
    ("name", "text", "changes"),
    [
        ("a.toml", toml(head=KEY), []),
        ("a.toml", grid(), []),
        ("a.toml", grid('legend = {s = "Base"}', "s"), []),
        ("a.toml", grid("base = [{at = [1120, 480]}]", cells=[(2, 1)]), []),
        ("a.tmx", tmx(tile_layer(), marks()), []),
        ("a.tmx", tmx(tile_layer(), marks('name="Blue flag"')), []),
        ("a.tmx", tmx(tile_layer(), marks("", layer="Flags")), []),
        ("a.tmx", tmx(tile_layer(), marks('type="Goal"'), marks(spots=[(96, 96)])), ["layers.base=goal"]),
        ("a.tmx", tmx(tile_layer(), pads()), ["layers.base=pads"]),
        ("a.tmx", tmx(tile_layer(), marks(spots=[(96, 96)] * 3)), [KEY]),
        ("a.ldtk", entities("RedFlag", "Base_blue"), []),
        ("a.ldtk", entities("Goal", "Goal"), ["layers.base=Goal"]),
        ("a.map", movingai(), [KEY]),
        ("a.png", None, [KEY]),
    ],
    ids=lambda given: given if isinstance(given, str) and len(given) < 9 else "",
)
def test_each_format_marks_the_same_bases_and_they_move_nothing_else(name, text, changes, plain):
    save(name, text) if text else png(name, ~WALLS)
    level_map, reading = examine(name, changes)
    assert (places(level_map), essence(level_map)) == (BASES, plain)
    assert not reading.doubts_of_bases
    assert not reading.unused or len(changes) == 1
    assert places(load_map(save("copy.toml", level_map.toml))) == BASES


@pytest.mark.parametrize(
    ("layers", "changes"),
    [
        ([tile_layer(csv(~WALLS), name="Base")], []),
        ([marks(layer="Spawns")], []),
        ([marks('class="flag"', layer="Items")], []),
        ([marks('name="flag"', layer="Collision")], []),
        ([marks()], ["layers.base=[]"]),
        ([marks()], ["base=[]"]),
    ],
)
def test_what_had_a_role_keeps_it_and_tiles_called_base_are_the_ground(layers, changes):
    text = tmx(tile_layer(), *layers)
    level_map = load(save("a.tmx", text), *changes)
    renamed = load(save("b.tmx", text.replace('"Base"', '"Other"').replace('"flag"', '"other"')))
    assert (level_map.bases, essence(level_map)) == ((), essence(renamed))


def test_a_games_own_item_called_base_stays_an_item():
    rules = load_game(
        save("game.toml", 'supplies.base = { gives = "health", amount = 5, limit = 100, returns_after = 9 }')
    )
    for name, text in ("a.tmx", tmx(tile_layer(), marks())), ("a.toml", grid('legend = {x = "base"}', "x")):
        level_map = load_map(save(name, text), rules=rules)
        assert ([site[:3] for site in level_map.items], level_map.bases) == (
            [("base", *at) for at in BASES],
            (),
        )
    both = load_map(save("b.toml", grid('item = [{kind = "base", at = [96, 96]}]')), rules=rules)
    assert (len(both.items), places(both)) == (1, BASES)


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (
            grid(SITES, cells=[(2, 1)]),
            "row 2, column 3: a map needs two bases, one for each team. Add another",
        ),
        (grid(SITES, cells=[(2, 1), (9, 1), (17, 7)]), "row 8, column 18: this is a third base"),
        (toml(head=f"{SITES}\n{KEY.replace('1120, 480', '170, 96')}"), "is within reach of the other. Move"),
        (
            toml(head=f"{SITES}\n{KEY.replace('1120, 480', '32, 32')}"),
            "no room for a body at this base. Move",
        ),
    ],
    ids=["one", "three", "together", "in a wall"],
)
def test_bad_bases_are_refused_with_their_place(text, told):
    said = refusal("match", "--team", "idle", "--map", save("bad.toml", text))
    assert "bad.toml, line" in said
    assert told in said


@pytest.mark.parametrize(
    ("spots", "doubt", "kept"),
    [
        (BASES[:1], "its one base, at [160, 96], is too few, so two others are placed", []),
        ([*BASES, (96, 96)], "its 3 bases, the first at [160, 96], are too many", []),
        (BASES[:1] * 2, "its bases are both at about [160, 96]", []),
        ([BASES[0], (1e6, 8)], "no bot could get to its base at [", []),
        ([(160, 72), BASES[1]], "the base at [160, 72] is moved a little", [(160, 94), BASES[1]]),
    ],
)
def test_a_games_own_bad_bases_are_a_doubt_that_only_flags_raise(spots, doubt, kept, plain, caplog):
    name = save("a.tmx", tmx(tile_layer(), marks(spots=spots)))
    assert essence(load_map(name)) == plain
    assert "base" not in caplog.text
    level_map = load_map(name, mode="ctf")
    assert doubt in caplog.text
    assert places(level_map) == kept
    assert len(ends_of(bake(level_map, 25))) == 2


def test_a_wad_keeps_the_bases_as_the_two_team_flags():
    assert neuroevo("maps", save("a.toml", grid(SITES)), "--out", "a.wad").code == 0
    things = omg.udmf.UMapEditor(omg.WAD("a.wad").udmfmaps["MAP01"]).things
    assert [thing.type for thing in things if thing.type > 5000] == [5130, 5131]
    assert np.subtract(places(load_map("a.wad")), 100 - 64) == pytest.approx(np.array(BASES), abs=0.05)


def test_a_wad_with_only_team_starts_is_read():
    wad = omg.WAD(str(doom_rooms("rooms.wad", binary=True)))
    level = omg.MapEditor(wad.maps["E1M1"])
    for thing, number in zip(level.things, (5080, 5081, 5130, 5131), strict=True):
        thing.type = number
    wad.maps["E1M1"] = level.to_lumps()
    wad.to_file("teams.wad")
    level_map = load_map("teams.wad")
    assert (len(level_map.spawns), places(level_map)) == (2, [(300, 187.5), (412.5, 187.5)])


def test_bases_are_saved_in_a_games_own_unit():
    game = Path(__file__).parents[1] / "fixtures/games/metres.toml"
    assert neuroevo("maps", save("a.toml", grid(SITES)), "--game", game, "--out", "b.toml").code == 0
    assert "[160, 96]" not in Path("b.toml").read_text()
    assert np.array(places(load_map("b.toml", rules=load_game(str(game))))) == pytest.approx(np.array(BASES))


def stars_in(picture):
    """How far across each base is drawn, as a share of the width."""
    pixels = np.asarray(Image.open(picture).convert("RGB"))[:-60]
    stars = ndimage.find_objects(ndimage.label((pixels == (230, 159, 0)).all(axis=2), np.ones((3, 3)))[0])
    return sorted((across.start + across.stop) / 2 / pixels.shape[1] for _, across in stars)


def test_maps_tells_and_draws_the_bases_that_would_be_used():
    marked, unmarked = save("a.toml", grid(SITES)), save("b.toml", toml(head=SITES))
    assert (
        "Bases:  marked at [160, 96] and at [1120, 480]\n" in neuroevo("maps", marked, "--out", "c.toml").out
    )
    assert "Bases:  none marked" in neuroevo("maps", "foundry").out
    told = "marked at [160, 96] with 1 spawn, and at [1120, 480] with 2 spawns"
    assert told in neuroevo("maps", marked, "--mode", "CTF").out
    placed = [end.base for end in ends_of(bake(load_map(unmarked), 25))]
    told = "placed at [{:g}, {:g}] and at [{:g}, {:g}]".format(*placed[0], *placed[1])
    assert told in neuroevo("maps", unmarked, "--mode", "ctf").out
    for picture, bases in ("a-map.png", BASES), ("b-map.png", placed):
        assert stars_in(picture) == pytest.approx([(x - 4) / 1272 for x, _ in bases], abs=0.01)
    assert "--mode: unknown mode 'cft'" in refusal("maps", "foundry", "--mode", "cft")


def test_a_comparison_keeps_the_bases_of_a_level_from_an_editor():
    level = save("a.tmx", tmx(tile_layer(), marks()))
    small = "--matches", 2, "--seconds", 1, "--workers", 1, "--partner", "idle"
    assert (
        neuroevo("compare", "runner", "keeper", "--mode", "ctf", "--map", level, *small, "--out", "c").code
        == 0
    )
    (copy,) = json.loads(Path("c/cast.json").read_text())["maps"]
    assert places(load_map(f"c/{copy['file']}")) == BASES


@pytest.mark.parametrize("name", ["flag_a", "Flag1", "Team1Flag", "flag-green", "Base B"])
def test_a_base_may_name_its_side(name):
    assert places(load(save("a.tmx", tmx(tile_layer(), marks(f'name="{name}"'))))) == BASES


def test_an_object_that_is_not_understood_is_named():
    level = save("a.tmx", tmx(tile_layer(), marks('class="Banner"')))
    assert "Unknown: 'Banner'" in neuroevo("maps", level).out
