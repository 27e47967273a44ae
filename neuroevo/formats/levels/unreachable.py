"""The parts of a map that no agent can walk to."""

import shapely
from shapely.geometry.base import BaseGeometry

from arena import CLEARANCE, Map, polygons_of
from neuroevo.formats.levels.placing import main_part


def unreachable_parts(level_map: Map, radius: float) -> list[BaseGeometry]:
    """The floor that has room for a body, but no way to most of the sites."""
    parts = polygons_of(level_map.roaming_area(radius))
    if len(parts) < 2:
        return []
    main = main_part(parts, level_map.spawns + level_map.items, radius)
    others = [part for part in parts if part is not main]
    return list(shapely.buffer(others, radius * CLEARANCE, join_style="mitre", mitre_limit=1.5))
