"""Rays and lines against the walls and the barriers, from a table of those that each cell can see."""

from typing import Annotated

from arena.jit import Float32, compiled, cross, rows, square, squared_length, subroutine
from arena.jit.lanes import WIDTH, Lanes, first, greatest, least, load, spread, store, where
from arena.maps.level import Floats, Level, Sight
from arena.maps.segments import (
    FAR,
    Fields,
    SegmentGrid,
    as_segment,
    cast,
    cell_of,
    find_crossing,
    is_none,
    meeting,
)

MAX_RAYS = 72
MAX_VISIBLE_WALLS = 128  # in one list; past this, tracing each ray through the grid is faster
WALLS, ALL_ROUND, BARRIERS, LISTS = 0, 4, 5, 9
"""A cell's lists: its walls toward each quadrant and all round, and its barriers toward each quadrant."""


class FanWalls:
    """Lanes of walls, from the middle of a fan."""

    xs: Floats
    ys: Floats
    end_xs: Floats
    end_ys: Floats
    scales: Floats  # so that rays need no division; 0 for one that faces away


class Fan:
    count: int
    dxs: Annotated[list[Float32], MAX_RAYS + WIDTH]
    dys: Annotated[list[Float32], MAX_RAYS + WIDTH]
    reaches: Annotated[list[float], MAX_RAYS + WIDTH]
    walls: Annotated[list[FanWalls], MAX_VISIBLE_WALLS // WIDTH]  # scratch


@compiled
def cast_ray(level: Level, x: float, y: float, dx: float, dy: float, limit: float) -> float:
    """The distance along a unit vector to the first wall, up to `limit`."""
    return _cast(level.walls, _toward(level, WALLS, x, y, dx, dy), x, y, dx, dy, limit)


@compiled
def cast_body(level: Level, x: float, y: float, dx: float, dy: float, limit: float) -> float:
    """The same, to the first barrier."""
    return _cast(level.barriers, _toward(level, BARRIERS, x, y, dx, dy), x, y, dx, dy, limit)


@compiled
def is_in_sight(level: Level, x: float, y: float, to_x: float, to_y: float) -> bool:
    """Whether no wall is between two points."""
    return is_none(find_wall(level, x, y, to_x, to_y))


@compiled
def find_wall(level: Level, x: float, y: float, to_x: float, to_y: float) -> Fields:
    """Any that is between two points."""
    return _find(level.walls, _toward(level, WALLS, x, y, to_x - x, to_y - y), x, y, to_x, to_y)


@subroutine
def find_barrier(level: Level, x: float, y: float, to_x: float, to_y: float) -> Fields:
    return _find(level.barriers, _toward(level, BARRIERS, x, y, to_x - x, to_y - y), x, y, to_x, to_y)


@compiled
def cast_fan(level: Level, x: float, y: float, fan: Fan) -> None:
    """`cast_ray` along each of the fan's rays, which are spread evenly all round."""
    sights = _listed(level, x, y, ALL_ROUND)
    if fan.count & 1 or not len(sights):
        for ray in range(fan.count):
            fan.reaches[ray] = cast_ray(level, x, y, fan.dxs[ray], fan.dys[ray], FAR)
        return
    for place in range(len(sights)):
        _centre_on(sights[place], x, y, fan.walls[place])
    lines = fan.count // 2  # each is two opposite rays
    for ray in range(lines):
        dx, dy = spread(fan.dxs[ray]), spread(fan.dys[ray])
        forth, back = spread(1 / FAR), spread(-1 / FAR)  # one over the distance
        for walls in fan.walls[: len(sights)]:
            before = cross(load(walls.xs, 0), load(walls.ys, 0), dx, dy)
            after = cross(dx, dy, load(walls.end_xs, 0), load(walls.end_ys, 0))
            closeness = where(before * after >= 0, (before + after) * load(walls.scales, 0), 0.0)
            forth = where(closeness > forth, closeness, forth)
            back = where(closeness < back, closeness, back)
        fan.reaches[ray], fan.reaches[ray + lines] = 1 / greatest(forth), 1 / greatest(-back)


@compiled
def _centre_on(sight: Sight, x: float, y: float, walls: FanWalls) -> None:
    xs, ys, end_xs, end_ys = _ends(sight)
    ahead = cross(xs - x, ys - y, end_xs - xs, end_ys - ys)
    store(walls.xs, 0, xs - x)
    store(walls.ys, 0, ys - y)
    store(walls.end_xs, 0, end_xs - x)
    store(walls.end_ys, 0, end_ys - y)
    store(walls.scales, 0, where(ahead > 0, 1 / ahead, 0.0))


@compiled
def _cast(
    grid: SegmentGrid, sights: list[Sight], x: float, y: float, dx: float, dy: float, limit: float
) -> float:
    if not len(sights):
        return cast(grid, x, y, dx, dy, limit)
    for sight in sights:
        meets, ahead, facing = _meeting(sight, x, y, dx, dy)
        limit = min(limit, least(where(meets & (facing > 0), abs(ahead / facing), FAR)))
        if limit <= sight.beyond:
            break
    return limit


@compiled
def _find(grid: SegmentGrid, sights: list[Sight], x: float, y: float, to_x: float, to_y: float) -> Fields:
    if not len(sights):
        return find_crossing(grid, x, y, to_x, to_y)
    dx, dy = to_x - x, to_y - y
    for sight in sights:
        meets, ahead, facing = _meeting(sight, x, y, dx, dy)
        lane = first(meets & (ahead < facing))
        if lane < WIDTH:
            return as_segment(sight.xs[lane], sight.ys[lane], sight.end_xs[lane], sight.end_ys[lane])
        if squared_length(dx, dy) <= square(sight.beyond):
            break
    return 0.0, 0.0, 0.0, 0.0


@compiled
def _toward(level: Level, quadrants: int, x: float, y: float, dx: float, dy: float) -> list[Sight]:
    return _listed(level, x, y, quadrants + (dx < 0) + 2 * (dy < 0))


@compiled
def _listed(level: Level, x: float, y: float, which: int) -> list[Sight]:
    starts, place = rows(level.sight_starts), LISTS * cell_of(level.visibility, x, y) + which
    return rows(level.sights)[starts[place] : starts[place + 1]]


@compiled
def _ends(sight: Sight) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    return load(sight.xs, 0), load(sight.ys, 0), load(sight.end_xs, 0), load(sight.end_ys, 0)


@compiled
def _meeting(sight: Sight, x: float, y: float, dx: float, dy: float) -> tuple[Lanes, Lanes, Lanes]:
    xs, ys, end_xs, end_ys = _ends(sight)
    return meeting(xs, ys, end_xs, end_ys, x, y, dx, dy)
