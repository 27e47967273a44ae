"""Where a match can be played on a map: its playing area, and spawns, items and bases that fit our bodies."""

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

NUDGE = 40.0  # units: a site that is on the floor, but too near a wall, is no further from a route

# These tell a level in a margin from open ground that has a few closed houses on it.
LEAST_OF_DRAWING = 0.7  # the share of all that is drawn which belongs to the level
LEAST_FLOOR = 0.25  # the share of the level that is floor
LEAST_AREA = 100_000  # square units: about 25 cells
LEAST_OF_PLAY = 0.25  # with less of the ground in play outside, the level plays well enough as it is
FILLS_THE_FRAME = 0.85  # then a gap in its outline leads to no margin that matters


def _placing_radius(level_map: Map) -> float:
    """A game's body, but not a changed rule's: a map's sites must stay put while rules are compared."""
    return (STANDARD_RULES if level_map.rules.name == STANDARD_GAME else level_map.rules).radius


def missing_sites(level_map: Map, wants_items: bool, source: str) -> list[Site]:
    """Spawns if the map has none, and items if they are wanted."""
    given = [site[:3] for site in level_map.spawns + level_map.items]
    inputs = (
        f"sites {wants_items} {_placing_radius(level_map)} {given}".encode()
        + level_map.open_area.wkb
        + level_map.pits.wkb
    )
    found = remembered(
        inputs, lambda: json.dumps(_choose(level_map, wants_items, source)).encode(), Path(__file__).parent
    )
    return [
        Site(kind, x, y, f"{source}, at {level_map.rules.lengths.point(x, y)}")
        for kind, x, y, _ in json.loads(found)
    ]


def _choose(level_map: Map, wants_items: bool, source: str) -> list[Site]:
    given = level_map.spawns + level_map.items
    radius, units = _placing_radius(level_map), level_map.rules.lengths
    advice = how_to_set(f"cell={units.number(128)}") + ", where `cell` is the length of a cell, tile or pixel"
    width = units.show(2 * radius * CLEARANCE)
    cramped = InputError(f"{source}: has no room for two bodies, which need {width} each. {advice}.")
    if not (main := _main_part(level_map, radius)):
        raise cramped
    lattice = lattice_of_area(main, radius * CLEARANCE, whole=bool(given))
    left, top, right, bottom = level_map.open_area.bounds
    wide = right - left >= bottom - top
    if level_map.spawns:
        return choose_items(lattice, level_map.spawns, wide)
    spawns = choose_spawns(lattice, level_map.items, wide)
    if len(spawns) < 2:
        raise cramped
    return spawns + (choose_items(lattice, spawns, wide) if wants_items else [])


def _main_part(level_map: Map, radius: float) -> shapely.Polygon | None:
    """Of where a body can go: the one with most of the sites, and failing that the largest."""
    if not (parts := polygons_of(level_map.roaming_area(radius))):
        return None
    spots = shapely.points(np.reshape([(site.x, site.y) for site in level_map.sites], (-1, 2)))
    holders = shapely.STRtree(spots).query(parts, "dwithin", distance=radius)[0]
    # The parts lack the strip of floor along their edges, which is nearly all of a corridor.
    floor = np.round(shapely.area(parts) + shapely.length(parts) * radius * CLEARANCE)
    left, top = np.round(shapely.bounds(parts)[:, :2], 3).T
    return parts[np.lexsort((left, top, -floor, -np.bincount(holders, minlength=len(parts))))[0]]


def mend_sites(reading: Reading, level_map: Map, own: Sequence[Site]) -> None:
    """Move or leave out those that no bot could reach. `own` are the wrapper's, which stay as they are."""
    radius, units = _placing_radius(level_map), level_map.rules.lengths
    layout, main = reading.layout, _main_part(level_map, radius)
    if not (main and layout.spawns + layout.items):
        return
    given = [site for site in layout.spawns + layout.items if site not in own]
    misplaced = set(misplaced_sites(level_map, radius)).intersection(given)
    if misplaced & reading.decoration or len(reading.decoration) > MAX_ITEMS:
        what = f"its {len(reading.decoration)} item tiles look like decoration, and are left out"
        _drop(reading, sorted(reading.decoration), Doubt(what, naming("item", [])))
        reading.decoration = frozenset()
        mend_sites(reading, replace(level_map, items=tuple(layout.items)), own)
        return

    moved = {site: near for site in given if site in misplaced and (near := _nudged(site, main))}
    if moved:
        layout.spawns, layout.items = (
            [moved.get(each, each) for each in sites] for sites in (layout.spawns, layout.items)
        )
        reading.doubts.append(Doubt(f"{_counted(list(moved), units)} moved a little, away from a wall"))
    if lost := [site for site in given if site in misplaced and site not in moved]:
        _drop(reading, lost, Doubt(f"{_counted(lost, units)} left out, as no bot could get there"))
    if len(layout.spawns) == 1 and layout.spawns[0] not in own:
        what = "its one spawn is too few, so others are placed"
        _drop(reading, layout.spawns, Doubt(what, naming("spawn", [])))


def _nudged(site: Site, area: shapely.Geometry) -> Site | None:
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


def check_bases(bases: Sequence[Site], level_map: Map) -> None:
    """Those that a user wrote. Baking refuses one in a wall, as it does any site."""
    if len(bases) == 1:
        advice = "Add another, or remove this one to have them placed"
        raise InputError(f"{bases[0].place}: a map needs two bases, one for each team. {advice}.")
    if len(bases) > 2:
        raise InputError(f"{bases[2].place}: this is a third base, and a map has two. Remove all but two.")
    if bases and _are_together(bases, level_map):
        advice = f"Move them over {level_map.rules.lengths.show(_least_gap(level_map))} apart"
        raise InputError(f"{bases[1].place}: this base is within reach of the other. {advice}.")


def mend_bases(reading: Reading, level_map: Map) -> None:
    """Those of a game's own level never get it refused. If they cannot be used, others are placed.

    They are settled last, so that they move nothing of a deathmatch.
    """
    if (bases := reading.layout.bases) and (problem := _move_bases(reading, level_map)):
        reading.dropped += bases
        reading.layout.bases = []
        reading.doubts_of_bases.append(Doubt(f"{problem}, so two others are placed", "base=[]"))


def _move_bases(reading: Reading, level_map: Map) -> str | None:
    """Away from walls. Returns why they cannot be used, if so."""
    bases, radius, point = reading.layout.bases, level_map.rules.radius, level_map.rules.lengths.point
    first = point(bases[0].x, bases[0].y)
    if len(bases) == 1:
        return f"its one base, at {first}, is too few"
    if len(bases) > 2:
        return f"its {len(bases):,} bases, the first at {first}, are too many"
    moved, main = {}, _main_part(level_map, radius)
    for base in bases:
        if base in misplaced_sites(replace(level_map, bases=(base,)), radius):
            if not (main and (near := _nudged(base, main))):
                return f"no bot could get to its base at {point(base.x, base.y)}"
            moved[base] = near
    reading.layout.bases = [moved.get(base, base) for base in bases]
    if _are_together(reading.layout.bases, level_map):
        return f"its bases are both at about {first}"
    reading.doubts_of_bases += [
        Doubt(f"the base at {point(base.x, base.y)} is moved a little, away from a wall") for base in moved
    ]
    return None


def _least_gap(level_map: Map) -> float:
    """Any closer, and one agent could touch both flags, and score at every tick."""
    return 2 * level_map.rules.pickup_reach


def _are_together(bases: Sequence[Site], level_map: Map) -> bool:
    return math.dist(bases[0][1:3], bases[1][1:3]) <= _least_gap(level_map)


def keep_to_entities(reading: Reading, level_map: Map, choice: str | None) -> bool:
    """Without sites, a match is in the largest part. Its entities tell better. Returns whether they did."""
    if choice == "floor" or level_map.sites or len(reading.entities) < 2:
        return False
    parts, radius = polygons_of(level_map.open_area), _placing_radius(level_map)
    holders = shapely.STRtree(shapely.points(reading.entities)).query(parts, "contains")[0]
    counts = np.bincount(holders, minlength=len(parts))
    held, main = parts[counts.argmax()], _main_part(level_map, radius)
    if 2 * counts.max() <= counts.sum() or held.area < LEAST_AREA or not main or held.intersects(main):
        return False
    reading.layout.walls += [part for part in parts if part is not held]
    if choice is None:
        what = f"the part with {counts.max()} of its {len(reading.entities)} entities is taken for the level"
        reading.doubts.append(Doubt(f"{what}, and a larger one for wall", "outside=floor"))
    return True


def wall_off_margin(reading: Reading, level_map: Map, choice: str | None) -> bool:
    """`choice` is the setting `outside`. Returns whether the layout has changed."""
    if choice == "floor" or reading.drawn is None or reading.drawn.is_empty:
        return False
    frame, drawn = reading.frame, reading.drawn
    door = reading.door if choice or drawn.envelope.area < FILLS_THE_FRAME * frame.area else 0
    closed = _closed(drawn, door).intersection(frame)
    outside = shapely.union_all(
        [part for part in polygons_of(frame.difference(closed)) if part.intersects(frame.exterior)]
    )
    if outside.is_empty:
        return False
    if choice is None:
        level = max(polygons_of(frame.difference(outside)), key=lambda part: part.area)
        floor = level.difference(closed) if door else level.intersection(level_map.open_area)
        is_level = level.intersection(drawn).area >= LEAST_OF_DRAWING * drawn.area
        has_floor = floor.area >= max(LEAST_FLOOR * level.area, LEAST_AREA)
        if not (is_level and has_floor and _plays_in(outside, level_map)):
            return False
        reading.doubts.append(Doubt("the empty margin around the level is taken for wall", "outside=floor"))
    reading.layout.walls += polygons_of(shapely.make_valid(shapely.transform(outside, snapped)))
    return True


def _closed(drawn: BaseGeometry, gap: float) -> BaseGeometry:
    if not gap:
        return drawn
    grown = drawn.buffer(gap / 2, join_style="mitre", mitre_limit=2)
    return grown.buffer(-gap / 2, join_style="mitre", mitre_limit=2).union(drawn)


def _plays_in(outside: BaseGeometry, level_map: Map) -> bool:
    """Unless most of its own sites are there, which says that it is meant."""
    sites, main = level_map.sites, _main_part(level_map, _placing_radius(level_map))
    if not main or 2 * sum(outside.contains(shapely.Point(each.x, each.y)) for each in sites) > len(sites):
        return False
    return bool(main.intersection(outside).area >= LEAST_OF_PLAY * main.area)


def unreachable_parts(level_map: Map, radius: float) -> list[BaseGeometry]:
    """The floor that has room for a body, but no way to most of the sites."""
    parts = polygons_of(level_map.roaming_area(radius))
    if len(parts) < 2:
        return []
    main = _main_part(level_map, radius)
    others = [part for part in parts if part != main]
    return list(shapely.buffer(others, radius * CLEARANCE, join_style="mitre", mitre_limit=1.5))
