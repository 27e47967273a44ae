"""Placed sites, generated maps, and the command that shows them."""

import hashlib
import itertools
from pathlib import Path

import numpy as np
import pytest
import shapely
from PIL import Image
from scipy.sparse.csgraph import dijkstra

from arena.maps import level_cache
from arena.maps.bake import reachable_area
from arena.maps.generator import generate
from commandline import neuroevo, refusal
from level_files import WALLS, essence, load, movingai, png, save, toml
from level_files import in_a_folder as in_a_folder
from neuroevo.reports import colours


def walks_from_the_ends(level_map):
    """True shortest walks, by lines of sight: from each end to the other, and to the items."""
    area = reachable_area(level_map, 25)
    left, top, right, bottom = level_map.open_area.bounds
    spawns = sorted(
        (site[1:3] for site in level_map.spawns),
        key=lambda at: at if right - left >= bottom - top else at[::-1],
    )
    points = np.array(
        [spawns[0], spawns[-1], *(site[1:3] for site in level_map.items), *shapely.get_coordinates(area)]
    )
    one, other = np.triu_indices(len(points), 1)
    lines, roomy = shapely.linestrings(np.stack([points[one], points[other]], axis=1)), area.buffer(1)
    shapely.prepare(roomy)
    lengths = np.zeros((len(points),) * 2)
    lengths[one, other] = shapely.length(lines) * shapely.covers(roomy, lines)
    walks = dijkstra(lengths, directed=False, indices=[0, 1])
    return walks[0, 1], walks[:, 2 : 2 + len(level_map.items)]


def assert_fair(level_map, slack):
    apart, walks = walks_from_the_ends(level_map)
    assert apart > 0.6 * max(np.ptp(shapely.get_coordinates(level_map.floor), axis=0))
    kinds = np.array([site.kind for site in level_map.items])
    for kind in set(kinds):
        one, other = walks[:, kinds == kind].min(axis=1)
        assert abs(one - other) <= slack + 0.05 * one, kind


@pytest.mark.parametrize(
    "walls",
    [WALLS, WALLS.T, np.zeros((1, 50), bool), np.zeros((40, 40), bool)],
    ids=["rooms", "tall", "corridor", "open"],
)
def test_both_ends_are_equally_near_to_each_kind_of_item(walls):
    assert_fair(load(save("a.toml", toml(walls))), 50)


@pytest.mark.parametrize("name", ["arena.map", "den312d.map"])
def test_others_maps_are_fair(name, shared_maps):
    assert_fair(load(shared_maps / name), 50)


def test_spawns_are_fitted_to_a_maps_own_items_and_items_to_its_spawns():
    with_item = load(save("a.toml", toml(head='item = [{kind = "rocket", at = [650, 160]}]')))
    assert len(with_item.items) == 1
    assert_fair(with_item, 50)
    with_spawns = load(save("b.toml", toml(head="spawn = [{at = [100, 100]}, {at = [1150, 600]}]")))
    assert (len(with_spawns.spawns), len(with_spawns.items) > 5) == (2, True)
    assert_fair(with_spawns, 50)


def test_moving_a_level_moves_its_sites():
    plain, moved = (
        load(save("a.toml", toml(np.pad(WALLS, pad, constant_values=True)))) for pad in (0, (3, 1))
    )
    assert [(kind, x + 192, y + 192) for kind, x, y in essence(plain)[2]] == essence(moved)[2]


def test_a_huge_level_keeps_its_sites_together():
    walls = np.zeros((512, 512), bool)
    walls[::16], walls[:, ::16] = True, True
    walls[8::16], walls[:, 8::16] = False, False
    level_map = load(save("a.map", movingai(walls)))
    reachable_area(level_map, 25)
    assert 3000 < np.ptp([site[1:3] for site in level_map.spawns + level_map.items], axis=0).max() < 8000


def test_the_largest_part_is_used_and_the_rest_is_pointed_out():
    walls = np.hstack([np.zeros((11, 4), bool), WALLS])
    outcome = neuroevo("maps", save("a.map", movingai(walls)))
    assert f"1 part of the floor ({44 / (~walls).sum():.1%} of it) is unreachable" in outcome.err
    assert outcome.out.endswith("a-map.png\n")
    shown = Image.open("a-map.png").convert("RGB").getcolors(2**24)
    assert colours.ORANGE in {
        "#{:02X}{:02X}{:02X}".format(*colour) for count, colour in shown if count > 9999
    }
    assert min(x for _, x, _ in essence(load("a.map"))[2]) > 5 * 64


def test_a_map_is_saved_with_its_settings_but_never_over_its_source():
    png("a.png", ~WALLS)
    save("wrapper.toml", 'source = "a.png"')
    for name, out in ("a.png", "./a.png"), ("wrapper", "a.png"), ("wrapper", "wrapper.toml"):
        assert "is read from that file" in refusal("maps", name, "--out", out)
    assert neuroevo("maps", "a.png", "--set", "cell=80", "--out", "saved.toml").code == 0
    Path("a.png").unlink()
    assert essence(load("saved")) == essence(load(save("typed.toml", toml(head="cell = 80"))))


def test_the_cache_saves_work_and_cannot_do_harm(monkeypatch):
    calls = itertools.count()

    def ask(key=b"key"):
        return level_cache.remembered(key, lambda: b"%d" % next(calls))

    assert (ask(), ask()) == (b"0", b"0")
    (entry,) = Path("cache/levels").iterdir()
    entry.write_bytes(entry.read_bytes()[:-1] + b"7")
    assert (ask(), ask(), ask(b"other")) == (b"1", b"1", b"2")
    monkeypatch.setattr(level_cache, "MAX_FILES", 2)
    ask(b"third")
    assert len(list(Path("cache/levels").iterdir())) == 2
    monkeypatch.setattr(level_cache, "cache_root", lambda: Path(save("a file", "")))
    assert (ask(), ask()) == (b"4", b"5")


def test_generated_maps_are_connected_varied_and_of_an_arenas_size():
    maps = [generate(seed) for seed in [*range(98), 2**63 - 1, 2**63]]
    for level_map in maps:
        assert level_map.roaming_area(25).geom_type == "Polygon"
        assert 2.5e6 < level_map.floor.area < 10e6
        assert (shapely.get_coordinates(level_map.floor) % 1 == 0).all()
        reachable_area(level_map, 25)
    assert len({level_map.open_area.wkb for level_map in maps}) == 100
    assert len({level_map.description for level_map in maps}) >= 8


@pytest.mark.parametrize("seed", range(8))
def test_generated_maps_are_fair_and_load_by_name(seed):
    level_map = load(f"Generated-{seed}")
    assert (level_map.name, essence(level_map)) == (f"generated-{seed}", essence(generate(seed)))
    assert_fair(level_map, 150)


def test_a_seed_gives_the_same_level_on_every_machine():
    texts = "".join(generate(seed).toml for seed in range(10))
    assert hashlib.sha256(texts.encode()).hexdigest()[:12] == "de9d532f49f6"


@pytest.mark.parametrize(
    ("name", "expected"), [("generated", "'generated-1'"), (f"generated-{2**63 + 1}", "too large")]
)
def test_a_generated_map_needs_a_seed(name, expected):
    assert expected in refusal("match", "--team", "jude", "--map", name)
