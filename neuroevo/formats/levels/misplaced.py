"""A game's own spawns and items, which were not placed with our bodies in mind."""

from collections.abc import Sequence
from dataclasses import replace

import shapely

from arena import MAX_ITEMS, Map, Site, Units, misplaced_sites, polygons_of, snapped
from neuroevo.formats.levels.placing import main_part, placing_radius
from neuroevo.formats.levels.reading import Doubt, Reading, naming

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
