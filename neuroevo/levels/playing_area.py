"""Where a match can be played: not in the empty margin round a level, nor where no agent can walk."""

import shapely
from shapely.geometry.base import BaseGeometry

from arena import CLEARANCE, Map, polygons_of, snapped
from neuroevo.levels.notes import Doubt, Reading
from neuroevo.levels.sites import main_part, placing_radius

# These tell a level in a margin from open ground that has a few closed houses on it.
LEAST_OF_DRAWING = 0.7  # the share of all that is drawn which belongs to the level
LEAST_FLOOR = 0.25  # the share of the level that is floor
LEAST_AREA = 100_000  # square units: about 25 cells
LEAST_OF_PLAY = 0.25  # with less of the ground in play outside, the level plays well enough as it is
FILLS_THE_FRAME = 0.85  # then a gap in its outline leads to no margin that matters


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
        is_level = level.intersection(drawn).area >= LEAST_OF_DRAWING * drawn.area and floor.area >= max(
            LEAST_FLOOR * level.area, LEAST_AREA
        )
        if not (is_level and _plays_in(outside, level_map)):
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
    radius = placing_radius(level_map)
    sites, parts = (
        level_map.spawns + level_map.items,
        polygons_of(level_map.roaming_area(radius)),
    )
    if not parts or 2 * sum(outside.contains(shapely.Point(each.x, each.y)) for each in sites) > len(sites):
        return False
    main = main_part(parts, sites, radius)
    return bool(main.intersection(outside).area >= LEAST_OF_PLAY * main.area)


def unreachable_parts(level_map: Map, radius: float) -> list[BaseGeometry]:
    """The floor that has room for a body, but no way to most of the sites."""
    parts = polygons_of(level_map.roaming_area(radius))
    if len(parts) < 2:
        return []
    main = main_part(parts, level_map.spawns + level_map.items, radius)
    others = [part for part in parts if part is not main]
    return list(shapely.buffer(others, radius * CLEARANCE, join_style="mitre", mitre_limit=1.5))
