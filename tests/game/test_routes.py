import itertools
import math

import numpy as np
import pytest
import shapely
from scipy.sparse.csgraph import dijkstra

from arena.levels.reader import read_map
from arena.maps.bake import bake
from arena.maps.routes import plan
from neuroevo.catalog import find, shipped
from staging import ABSENT, FAR_AWAY, at, bot, place, room, shipped_map, stage, wait


def route_length(match, start, goal):
    route = match.agents[0].mind.route
    route.goal_x, route.goal_y = goal
    plan(match.world.level, match.world.search, route, *start, 25.0)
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


@pytest.mark.parametrize("name", ["arena", "den312d"])
def test_agents_walk_the_movingai_routes_about_as_directly_as_their_optimum(name, shared_maps, tmp_path):
    lines = (shared_maps / f"{name}.map").read_text().split()[7:]
    grid = "\n".join("".join("." if mark in ".GS" else "#" for mark in line) for line in lines)
    trips = [
        line.split()[4:] for line in (shared_maps / f"{name}.map.scen").read_text().splitlines()[1:] if line
    ]
    for *cells, optimum in trips[20::15]:
        x, y, goal_x, goal_y = (64 * int(cell) + 32 for cell in cells)
        sites = f"spawn = [{{at = [{x}, {y}]}}, {{at = [{x}, {y}]}}]\n"
        sites += f"item = [{{kind = 'shock', at = [{goal_x}, {goal_y}]}}]"
        (tmp_path / "map.toml").write_text(f"{sites}\ngrid = '''{grid}'''")
        level = bake(read_map(tmp_path / "map.toml"), 25)
        match = stage([at(x, y, bot=bot("fetch_weapon"))], [ABSENT], level)
        agent, walked = match.agents[0], 0.0
        while not agent.owns[2] and match.world.time < 60:
            before = place(agent)
            match.step()
            walked += math.dist(before, place(agent))
        assert agent.owns[2]
        assert walked <= 64 * (1.1 * float(optimum) + 1)
