"""The walking distance from a point to every item at once."""

from arena.jit import compiled, entry, length, rows, subroutine
from arena.jit.lanes import WIDTH, load, root, store
from arena.maps.level import Level, Point, Vias
from arena.maps.routes import Route, Search, can_reach, nearest_corner, plan, plan_to, vias_at
from arena.maps.segments import FAR, cell_of

PLANNED_WITHIN = 1500.0
USUAL_DETOUR = 1.3


@compiled
def measure_item_walks(
    level: Level, search: Search, route: Route, x: float, y: float, found: list[float]
) -> None:
    """`found` has room for whole lanes.

    It sets out as the cell's anchor would, so it may be off by up to twice the distance to that.
    """
    cell = cell_of(level.visibility, x, y)
    if not (level.anchors.length and _is_anchored(level, rows(level.anchors)[cell], x, y)):
        _measure_by_corner(level, search, route, x, y, found)
        return
    row = vias_at(level, x, y)
    for block in range(len(row)):
        vias = row[block]
        dx, dy = load(vias.xs, 0) - x, load(vias.ys, 0) - y
        store(found, block * WIDTH, root(dx * dx + dy * dy) + load(vias.rests, 0))


@compiled
def _is_anchored(level: Level, anchor: Point, x: float, y: float) -> bool:
    return anchor.x != FAR and can_reach(level, x, y, anchor.x, anchor.y, 0.0)


@subroutine
def _measure_by_corner(
    level: Level, search: Search, route: Route, x: float, y: float, found: list[float]
) -> None:
    """The nearest corner stands in for the anchor. With no table of routes, nearby ones are planned."""
    items = rows(level.items)
    corner = nearest_corner(level, search, x, y) if level.onward.length else -1
    for index in range(len(items)):
        item = items[index]
        found[index] = length(item.x - x, item.y - y)
        if corner < 0 and found[index] < PLANNED_WITHIN:
            route.goal_x, route.goal_y = item.x, item.y
            plan(level, search, route, x, y, level.radius)
            found[index] = route.length if route.stop_count else FAR
        elif corner < 0:
            found[index] *= USUAL_DETOUR
        elif not can_reach(level, x, y, item.x, item.y, level.radius):
            via = rows(level.corners)[corner]
            onward = rows(level.onward)[index * level.corners.length + corner]
            found[index] = length(via.x - x, via.y - y) + onward.distance


@entry()
def find_vias(level: Level, search: Search, route: Route, anchors: list[Point], found: list[Vias]) -> None:
    items, width = rows(level.items), len(found) // len(anchors)
    for cell in range(len(anchors)):
        anchor = anchors[cell]
        for index in range(len(items) if anchor.x != FAR else 0):
            vias, lane = found[cell * width + index // WIDTH], index % WIDTH
            vias.rests[lane] = FAR
            if plan_to(level, search, route, anchor, items[index].x, items[index].y, level.radius):
                via = route.stops[0]
                vias.xs[lane], vias.ys[lane], vias.corners[lane] = via.x, via.y, route.first_corner
                vias.rests[lane] = max(route.length - length(via.x - anchor.x, via.y - anchor.y), 0.0)
