"""Rays and sight against pymunk, and bodies and shots against shapely."""

import itertools
import math

import numpy as np
import pymunk
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from shapely import affinity

from arena.bots.sensor_choice import Sensors
from arena.game_rules import GameRules
from arena.maps.bake import bake
from arena.maps.map import Map, Site
from arena.sim.match import Match, Setup
from arena.sim.world import Happening
from neuroevo.config.bots import load_bot
from neuroevo.levels.map_reader import read_map
from neuroevo.storage.catalog import find, shipped
from staging import WEAPON_NAMES, arm, at, place, shipped_map, stage


def pymunk_walls(level_map):
    space = pymunk.Space()
    for ring in shapely.get_rings(shapely.get_parts(level_map.open_area)):
        points = list(ring.coords)
        space.add(*(pymunk.Segment(space.static_body, a, b, 1e-7) for a, b in itertools.pairwise(points)))
    return space


def places_on(level_map, count, rng):
    roomy = level_map.floor.buffer(-26)
    points = rng.uniform(roomy.bounds[:2], roomy.bounds[2:], (count * 20, 2))
    return [tuple(point) for point in points[shapely.contains_xy(roomy, *points.T)][:count]]


def colonnade():
    """So many walls are in view that rays are traced one by one."""
    columns = [
        shapely.Point(300 * x, 300 * y).buffer(40, quad_segs=3) for x in range(1, 8) for y in range(1, 8)
    ]
    open_area = shapely.set_precision(shapely.box(0, 0, 2400, 2400).difference(shapely.union_all(columns)), 1)
    return Map(
        "colonnade", "", open_area, shapely.Polygon(), (Site("spawn", 50, 50), Site("spawn", 150, 50)), ()
    )


@pytest.mark.parametrize("name", [*shipped("map"), "colonnade"])
def test_wall_rays_agree_with_pymunk(name):
    level_map = colonnade() if name == "colonnade" else read_map(find("map", name))
    rng = np.random.default_rng(1)
    space, sensors = pymunk_walls(level_map), Sensors(groups=["walls"], rays=36)
    match = stage([at(0, 0)], [at(0, 0)], bake(level_map, 25))
    agent = match.agents[0]
    for x, y in places_on(level_map, 200, rng):
        heading = rng.uniform(0, math.tau)
        agent.x, agent.y, agent.face_x, agent.face_y = x, y, math.cos(heading), math.sin(heading)
        ends = [pymunk.Vec2d(9000, 0).rotated(heading + ray * math.tau / 36) + (x, y) for ray in range(36)]  # noqa: RUF005
        expected = [
            9000 * space.segment_query_first((x, y), end, 0, pymunk.ShapeFilter()).alpha for end in ends
        ]
        assert -500 * np.log(match.read_sensors(0, sensors)) == pytest.approx(expected, abs=0.05)


@pytest.mark.parametrize("name", shipped("map"))
def test_sight_and_hearing_agree_with_pymunk(name):
    level_map, rng = read_map(find("map", name)), np.random.default_rng(2)
    space, outcomes = pymunk_walls(level_map), set()
    for _ in range(6):
        spots, headings = places_on(level_map, 16, rng), rng.uniform(0, 360, 16)
        placed = [at(*spot, heading) for spot, heading in zip(spots, headings, strict=True)]
        match = stage(placed[:8], placed[8:], shipped_map(name))
        spots = [pymunk.Vec2d(*place(agent)) for agent in match.agents]
        match.step()
        for one, agent in enumerate(match.agents):
            for other in set(range(16)) - {one}:
                line = spots[other] - spots[one]
                clear = space.segment_query_first(spots[one], spots[other], 0, pymunk.ShapeFilter()) is None
                seen = clear and line.rotated_degrees(-headings[one]).x >= 0
                expected = seen, seen or (clear and line.length <= 1000)
                assert (
                    agent.contacts[other].seen,
                    agent.contacts[other].sensed,
                ) == expected
                outcomes.add(expected)
    assert len(outcomes) == 3


def test_sight_agrees_with_pymunk_through_a_whole_match():
    """From tick to tick, the engine first tries the wall that hid an agent before."""
    space, native = pymunk_walls(read_map(find("map", "warren"))), load_bot("native")
    match = Match(
        Setup(shipped_map("warren"), (native,), (native,), GameRules(hearing=9000, spawn_health=9000)), 0
    )
    outcomes = []
    match.step(2)
    while not match.over:
        clear = space.segment_query_first(*map(place, match.agents), 0, pymunk.ShapeFilter()) is None
        match.step(2)
        assert match.agents[0].contacts[1].sensed == clear
        outcomes.append(clear)
    assert np.count_nonzero(np.diff(outcomes)) > 20


def thicket(rng):
    """Thin walls at all angles, which cross each other in sharp wedges."""
    blades = [
        affinity.rotate(shapely.box(x - 250, y, x + 250, y + rng.choice([0.5, 2, 30])), rng.uniform(0, 180))
        for x, y in rng.uniform(350, 1150, (7, 2))
    ]
    open_area = shapely.box(0, 0, 1500, 1500).difference(shapely.union_all(blades))
    return Map(
        "thicket", "", open_area, shapely.Polygon(), (Site("spawn", 40, 40), Site("spawn", 1460, 1460)), ()
    )


@given(st.integers(0, 10**6), st.sampled_from([440, 2000, 20_000]))
def test_no_body_enters_or_crosses_a_wall(seed, speed):
    rng = np.random.default_rng(seed)
    level_map = thicket(rng)
    # A fast body can go round a wall within a tick, so one wall cuts the map in two.
    open_area = level_map.open_area.difference(shapely.box(0, 700, 1500, 700.5))
    level_map = Map(
        "pens", "", open_area, shapely.Polygon(), (Site("spawn", 40, 40), Site("spawn", 99, 40)), ()
    )
    placed = [at(*spot) for spot in places_on(level_map, 8, rng)]
    match = stage(placed[:4], placed[4:], bake(level_map, 25), {"run_speed": speed, "acceleration": 100_000})
    path = [[place(agent) for agent in match.agents]]
    for tick in range(60):
        if tick % 10 == 0:
            crush = rng.uniform(0, 1500, 2)  # all run to one place, and press each other into the walls
            for agent in match.agents:
                agent.command.move_x, agent.command.move_y = crush - place(agent)
        match.step()
        path.append([place(agent) for agent in match.agents])
    path = np.array(path)
    assert shapely.distance(open_area.boundary, shapely.points(path.reshape(-1, 2))).min() > 24.9
    for trail in path.transpose(1, 0, 2):
        assert any(shapely.contains_xy(pen, *trail.T).all() for pen in shapely.get_parts(open_area))
        if speed == 440:
            assert open_area.contains(shapely.LineString(trail)) or np.ptp(trail, axis=0).max() == 0


@given(st.integers(0, 10**6), st.sampled_from(WEAPON_NAMES))
def test_no_shot_crosses_a_wall(seed, weapon):
    rng = np.random.default_rng(seed)
    level_map = thicket(rng)
    placed = [at(*spot, rng.uniform(0, 360), health=9000) for spot in places_on(level_map, 6, rng)]
    match = stage(placed[:3], placed[3:], bake(level_map, 25), seed=seed)
    for agent in match.agents:
        arm(agent, weapon)
        agent.command.fire = True
    world, flights, ends = match.world, [], (Happening.SHOT, Happening.BLAST, Happening.STRIKE)
    for _ in range(25):
        match.step()
        flights += [(shot.shooter, shot.x, shot.y) for shot in world.projectiles[: world.projectile_count]]
        flights += [
            (each.actor, each.x, each.y) for each in world.events[: world.event_count] if each.what in ends
        ]
    assert flights
    lines = shapely.linestrings([[place(match.agents[shooter]), end] for shooter, *end in flights])
    assert shapely.contains(level_map.open_area.buffer(0.02), lines).all()
