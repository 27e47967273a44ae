import itertools
import math

import numpy as np
import pytest
import shapely
from scipy.sparse.csgraph import dijkstra

from arena.jit import rows
from arena.maps import routes as routing
from arena.maps.bake import bake, reachable_area
from arena.maps.generator import generate
from arena.maps.routes import plan
from arena.sim.match import Setup, play
from level_files import toml
from neuroevo.config.bots import load_bot
from neuroevo.levels.map_reader import load_map, read_map
from neuroevo.storage.catalog import find, shipped
from staging import ABSENT, FAR_AWAY, at, bot, room, shipped_map, stage, wait


def route_length(match, start, goal):
    route = match.agents[0].blackboard.route
    route.goal_x, route.goal_y = goal
    plan(match.world.level, match.world.workspace.search, route, *start, 25.0)
    stops = [start, *((stop.x, stop.y) for stop in route.stops[: route.stop_count])]
    return sum(itertools.starmap(math.dist, itertools.pairwise(stops))) if route.stop_count else math.inf


@pytest.mark.parametrize("name", shipped("map"))
def test_routes_are_as_short_as_a_brute_force_search_finds(name):
    level_map = read_map(find("map", name))
    sites = [(site.x, site.y) for site in level_map.spawns + level_map.items[:4]]
    area = level_map.roaming_area(25)
    points = np.vstack([sites, shapely.get_coordinates(area)])
    lines = shapely.linestrings([[a, b] for a in points for b in points])
    shapely.prepare(loose := area.buffer(0.01))
    lengths = shapely.length(lines) * shapely.contains(loose, lines)
    shortest = dijkstra(lengths.reshape(len(points), -1), indices=range(len(sites)))
    match = stage([at(*sites[0])], [at(*sites[1])], shipped_map(name))
    for one, other in itertools.combinations(range(len(sites)), 2):
        assert route_length(match, sites[one], sites[other]) == pytest.approx(shortest[one, other], rel=0.02)


PILLARS = list(itertools.product(range(600, 2200, 400), repeat=2))


def lattice():
    """Around its pillars many routes are exactly as long."""
    items = [("pack", 2100, 2100), ("pack", 1310, 1730), ("pack", 900, 2100)]
    return room(walls=[(x, y, x + 200, y + 200) for x, y in PILLARS], items=items)


@pytest.mark.parametrize("name", [*shipped("map"), "lattice"])
def test_a_route_to_an_item_is_baked_and_nearly_as_short_as_a_search_finds(name, monkeypatch):
    match = stage([at(200, 200)], [FAR_AWAY], lattice() if name == "lattice" else shipped_map(name))
    sites = [(float(each.x), float(each.y)) for each in rows(match.world.level.items)]
    starts = [(500.0, 500.0), (430.0, 710.0), (1700.0, 460.0)] if name == "lattice" else sites[::4]
    trips = list(itertools.product(starts, sites[:12]))
    with monkeypatch.context() as without_search:
        without_search.delattr(routing, "_find_last_corner")
        baked = [route_length(match, *trip) for trip in trips]
    monkeypatch.setattr(routing, "_look_up_last_corner", lambda *_: routing._UNKNOWN)
    assert baked == pytest.approx([route_length(match, *trip) for trip in trips], rel=0.05)


def test_among_equal_routes_a_search_finds_a_shortest_whatever_it_searched_before(monkeypatch):
    match = stage([at(200, 200)], [FAR_AWAY], lattice())
    route = match.agents[0].blackboard.route
    trips = [
        (start, (x + 300.0, y + 300.0)) for x, y in PILLARS for start in ((500.0, 500.0), (430.0, 710.0))
    ]

    def routes(trips):
        return {
            trip: (route_length(match, *trip), route.stops[: route.stop_count].tolist()) for trip in trips
        }

    found = routes(trips)
    assert found == routes(reversed(trips))
    monkeypatch.setattr("arena.maps.routes._FIRST_STRIDE", 1e6)  # so that no lead is held back
    assert [route_length(match, *trip) for trip in trips] == pytest.approx(
        [found[trip][0] for trip in trips], rel=1e-9
    )


def test_there_is_no_route_to_an_island():
    moat = [
        (1000, 1000, 2000, 1200),
        (1000, 1800, 2000, 2000),
        (1000, 1000, 1200, 2000),
        (1800, 1000, 2000, 2000),
    ]
    match = stage([at(500, 500)], [FAR_AWAY], room(pits=moat))
    assert route_length(match, (500, 500), (1500, 1500)) == math.inf


def test_a_route_with_more_bends_than_fit_is_walked_to_its_end():
    fins = [
        (300 + 140 * fin, 0 if fin % 2 else 200, 320 + 140 * fin, 300 if fin % 2 else 500)
        for fin in range(22)
    ]
    level = room(walls=[*fins, (0, 500, 3500, 520)], items=[("shock", 3600, 100)])
    match = stage([at(100, 100, bot=bot("fetch_weapon"))], [at(3900, 3900)], level)
    wait(match, 30)
    assert match.agents[0].owns[2]


def test_bots_that_meet_in_a_passage_get_past_each_other():
    level = room(
        walls=[(1000, 0, 2000, 940), (1000, 1060, 2000, 4000)],
        items=[("shock", 500, 1000), ("flak", 2500, 1000)],
    )
    fetcher = bot("fetch_weapon")
    match = stage([at(900, 1000, bot=fetcher), at(2100, 1000, 180, bot=fetcher)], [FAR_AWAY], level)
    eastward, westward = match.agents[:2]
    eastward.ammo[2] = westward.ammo[3] = 1
    wait(match, 5)
    assert eastward.owns[3]
    assert westward.owns[2]


@pytest.mark.parametrize(("name", "count"), [("arena", 160), ("den312d", 320)])
def test_agents_walk_every_movingai_route_about_as_directly_as_its_optimum(name, count, shared_maps):
    level = bake(load_map(str(shared_maps / f"{name}.map")), 25)
    trips = [
        line.split()[4:] for line in (shared_maps / f"{name}.map.scen").read_text().splitlines()[1:] if line
    ]
    assert len(trips) == count
    for *cells, optimum in trips:
        x, y, goal_x, goal_y = (64 * int(cell) + 32 for cell in cells)
        assert walk(level, (x, y), (goal_x, goal_y)) <= 64 * (1.1 * float(optimum) + 1)


def walk(level, start, goal):
    """How far an agent goes in the engine, to within a radius of the goal and then straight on to it."""
    walker = bot(f"go_to(x={goal[0]}, y={goal[1]}, within=0)")
    match = stage([at(*start, bot=walker)], [ABSENT], level)
    here, path = match.state["agents"][0, :1][["x", "y"]], [start]
    while math.dist(path[-1], goal) > 25:
        assert len(path) < 6000, (start, goal)
        match.step()
        path.append(here.item())
    return sum(itertools.starmap(math.dist, itertools.pairwise([*path, goal])))


def share_stuck(level_map, matches):
    teams = (load_bot("jude"), load_bot("ethan")), (load_bot("native"), load_bot("veteran"))
    counts = play(Setup(bake(level_map, 25), *teams), range(matches))["agents"][:, :4]
    return (counts["ticks_stuck"].sum(axis=0) / counts["ticks_alive"].sum(axis=0)).max()


@pytest.mark.parametrize("name", ["arena", "den312d"])
def test_bots_are_seldom_stuck_on_the_movingai_maps(name, shared_maps):
    assert share_stuck(load_map(str(shared_maps / f"{name}.map")), 300) < 0.01


def test_bots_are_seldom_stuck_on_generated_maps():
    assert max(share_stuck(generate(seed), 10) for seed in range(0, 100, 5)) < 0.01


@pytest.mark.parametrize("walls", ["noise", "serpentine"])
def test_a_large_maps_sweeps_find_routes_as_short_as_trying_every_pair(walls, tmp_path, monkeypatch):
    chance = np.random.default_rng(1)
    solid = chance.random((40, 90)) < 0.2
    if walls == "serpentine":  # passages one cell wide and 50 long, beside the noise
        solid[:, :52], solid[::2, :52] = True, False
        solid[1::4, 0] = solid[3::4, 50] = False
        solid[2:, 51] = True
    (tmp_path / "level.toml").write_text(toml(solid))
    level_map = load_map(str(tmp_path / "level.toml"))
    exact = bake(level_map, 25)
    monkeypatch.setattr("arena.maps.bake.LARGE_FROM", 0)
    monkeypatch.setattr("arena.maps.bake.CACHED_FROM", math.inf)
    swept = bake(level_map, 25)
    assert (exact.large, swept.large) == (False, True)
    cells = np.argwhere(~solid)[:, ::-1] * 64 + 32
    cells = cells[shapely.contains_xy(reachable_area(level_map, 25), *cells.T)]
    for start, goal in chance.choice(cells, (12, 2)).tolist():
        assert walk(swept, start, goal) <= 1.03 * walk(exact, start, goal) + 30


def test_a_baked_map_comes_back_from_the_cache_as_it_was(tmp_path, monkeypatch):
    monkeypatch.setenv("NEUROEVO_CACHE", str(tmp_path))
    monkeypatch.setattr("arena.maps.bake.CACHED_FROM", 0)
    teams = (load_bot("ethan"),), (load_bot("native"),)
    bake(load_map("chasm"), 25)
    monkeypatch.setattr("arena.maps.bake._bake", None)
    cached = bake(load_map("chasm"), 25)
    monkeypatch.undo()
    assert (
        play(Setup(cached, *teams), [0])["agents"].tolist()
        == play(Setup(shipped_map("chasm"), *teams), [0])["agents"].tolist()
    )
