"""Giving a map the spawns or items that it lacks, from its geometry alone."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from arena import (
    CLEARANCE,
    STANDARD_GAME,
    STANDARD_RULES,
    InputError,
    Map,
    Site,
    choose_items,
    choose_spawns,
    lattice_of_area,
    polygons_of,
    remembered,
)
from neuroevo.formats.levels.map_file import how_to_set


def placing_radius(level_map: Map) -> float:
    """A game's body, but not a changed rule's: a map's sites must stay put while rules are compared."""
    return (STANDARD_RULES if level_map.rules.name == STANDARD_GAME else level_map.rules).radius


def missing_sites(level_map: Map, wants_items: bool, source: str) -> list[Site]:
    """Spawns if the map has none, and items if they are wanted."""
    given = [site[:3] for site in level_map.spawns + level_map.items]
    inputs = (
        f"sites {wants_items} {placing_radius(level_map)} {given}".encode()
        + level_map.open_area.wkb
        + level_map.pits.wkb
    )
    found = remembered(
        inputs, lambda: json.dumps(_choose(level_map, wants_items, source)).encode(), Path(__file__).parent
    )
    return [
        Site(kind, x, y, f"{source}, at {level_map.rules.units.point(x, y)}")
        for kind, x, y, _ in json.loads(found)
    ]


def _choose(level_map: Map, wants_items: bool, source: str) -> list[Site]:
    given = level_map.spawns + level_map.items
    radius, units = placing_radius(level_map), level_map.rules.units
    advice = how_to_set(f"cell={units.number(128)}") + ", where `cell` is the length of a cell, tile or pixel"
    width = units.show(2 * radius * CLEARANCE)
    cramped = InputError(f"{source}: has no room for two bodies, which need {width} each. {advice}.")
    if not (parts := polygons_of(level_map.roaming_area(radius))):
        raise cramped
    lattice = lattice_of_area(main_part(parts, given, radius), radius * CLEARANCE, whole=bool(given))
    left, top, right, bottom = level_map.open_area.bounds
    wide = right - left >= bottom - top
    if level_map.spawns:
        return choose_items(lattice, level_map.spawns, wide)
    spawns = choose_spawns(lattice, level_map.items, wide)
    if len(spawns) < 2:
        raise cramped
    return spawns + (choose_items(lattice, spawns, wide) if wants_items else [])


def main_part(parts: list[shapely.Polygon], given: Sequence[Site], radius: float) -> BaseGeometry:
    """The one with most of the given sites, and failing that the largest."""
    spots = shapely.points(np.reshape([(site.x, site.y) for site in given], (-1, 2)))
    holders = shapely.STRtree(spots).query(parts, "dwithin", distance=radius)[0]
    # The parts lack the strip of floor along their edges, which is nearly all of a corridor.
    floor = np.round(shapely.area(parts) + shapely.length(parts) * radius * CLEARANCE)
    left, top = np.round(shapely.bounds(parts)[:, :2], 3).T
    return parts[np.lexsort((left, top, -floor, -np.bincount(holders, minlength=len(parts))))[0]]
