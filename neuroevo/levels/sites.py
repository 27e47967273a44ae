"""A map's spawns, items and bases: moving those that do not fit our bodies, and placing any it lacks."""

import json
import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from arena import (
    CLEARANCE,
    MAX_ITEMS,
    STANDARD_GAME,
    STANDARD_RULES,
    InputError,
    Map,
    Site,
    Units,
    choose_items,
    choose_spawns,
    lattice_of_area,
    misplaced_sites,
    polygons_of,
    remembered,
    snapped,
)
from neuroevo.levels.map_file import how_to_set
from neuroevo.levels.notes import Doubt, Reading, naming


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


NUDGE = 40.0  # units: a site that is on the floor, but too near a wall, is no further from a route


def mend_sites(reading: Reading, level_map: Map, own: Sequence[Site]) -> None:
    """Move or leave out those that no bot could reach. `own` are the wrapper's, which stay as they are."""
    radius, units = placing_radius(level_map), level_map.rules.units
    layout, parts = reading.layout, polygons_of(level_map.roaming_area(radius))
    if not (parts and layout.spawns + layout.items):
        return
    given = [site for site in layout.spawns + layout.items if site not in own]
    misplaced = set(misplaced_sites(level_map, radius)).intersection(given)
    if misplaced & reading.decoration or len(reading.decoration) > MAX_ITEMS:
        what = f"its {len(reading.decoration)} item tiles look like decoration, and are left out"
        _drop(reading, sorted(reading.decoration), Doubt(what, naming("item", [])))
        reading.decoration = frozenset()
        mend_sites(reading, replace(level_map, items=tuple(layout.items)), own)
        return

    main = main_part(parts, level_map.spawns + level_map.items, radius)
    moved = {site: near for site in given if site in misplaced and (near := nudged(site, main))}
    if moved:
        layout.spawns, layout.items = (
            [moved.get(each, each) for each in sites] for sites in (layout.spawns, layout.items)
        )
        reading.doubts.append(Doubt(f"{_counted(list(moved), units)} moved a little, away from a wall"))
    if lost := [site for site in given if site in misplaced and site not in moved]:
        _drop(reading, lost, Doubt(f"{_counted(lost, units)} left out, as no bot could get there"))
    if len(layout.spawns) == 1 and layout.spawns[0] not in own:
        _drop(
            reading,
            layout.spawns,
            Doubt("its one spawn is too few, so others are placed", naming("spawn", [])),
        )


def nudged(site: Site, area: shapely.Geometry) -> Site | None:
    way = shapely.shortest_line(shapely.Point(site.x, site.y), area)
    x, y = snapped(shapely.get_coordinates(way)[1]).tolist()
    return site._replace(x=x, y=y) if way.length <= NUDGE else None


def _drop(reading: Reading, sites: Sequence[Site], doubt: Doubt) -> None:
    layout, gone = reading.layout, set(sites)
    reading.dropped += sites
    reading.doubts.append(doubt)
    layout.spawns, layout.items = (
        [each for each in kept if each not in gone] for kept in (layout.spawns, layout.items)
    )


def _counted(sites: Sequence[Site], units: Units) -> str:
    first = f"the {sites[0].kind} at {units.point(sites[0].x, sites[0].y)}"
    return f"{first} is" if len(sites) == 1 else f"{first} and {len(sites) - 1} more are"


# The two bases that a map marks. They are settled last, so that they move nothing of a deathmatch.

_IGNORING = "base=[]"


def check_bases(bases: Sequence[Site], level_map: Map) -> None:
    """Those that a user wrote. Baking refuses one in a wall, as it does any site."""
    if len(bases) == 1:
        advice = "Add another, or remove this one to have them placed"
        raise InputError(f"{bases[0].place}: a map needs two bases, one for each team. {advice}.")
    if len(bases) > 2:
        raise InputError(f"{bases[2].place}: this is a third base, and a map has two. Remove all but two.")
    if bases and _are_together(bases, level_map):
        advice = f"Move them over {level_map.rules.units.show(_least_gap(level_map))} apart"
        raise InputError(f"{bases[1].place}: this base is within reach of the other. {advice}.")


def mend_bases(reading: Reading, level_map: Map) -> None:
    """Those of a game's own level never get it refused. If they cannot be used, others are placed."""
    bases, radius, units = reading.layout.bases, level_map.rules.radius, level_map.rules.units

    def at(base: Site) -> str:
        return units.point(base.x, base.y)

    def leave_out(why: str) -> None:
        reading.dropped += bases
        reading.layout.bases = []
        reading.doubts_of_bases.append(Doubt(f"{why}, so two others are placed", _IGNORING))

    if not bases:
        return None
    if len(bases) == 1:
        return leave_out(f"its one base, at {at(bases[0])}, is too few")
    if len(bases) > 2:
        return leave_out(f"its {len(bases):,} bases, the first at {at(bases[0])}, are too many")
    moved, parts = {}, polygons_of(level_map.roaming_area(radius))
    for base in bases:
        if base in misplaced_sites(replace(level_map, bases=(base,)), radius):
            if not (parts and (near := nudged(base, main_part(parts, level_map.sites, radius)))):
                return leave_out(f"no bot could get to its base at {at(base)}")
            moved[base] = near
    reading.layout.bases = [moved.get(base, base) for base in bases]
    if _are_together(reading.layout.bases, level_map):
        return leave_out(f"its bases are both at about {at(bases[0])}")
    reading.doubts_of_bases += [
        Doubt(f"the base at {at(base)} is moved a little, away from a wall") for base in moved
    ]
    return None


def _least_gap(level_map: Map) -> float:
    """Any closer, and one agent could touch both flags, and score at every tick."""
    return 2 * level_map.rules.pickup_reach


def _are_together(bases: Sequence[Site], level_map: Map) -> bool:
    return math.dist(bases[0][1:3], bases[1][1:3]) <= _least_gap(level_map)
