"""Rays and lines of sight against the walls, from a table of those that each place can see."""

from arena.jit import compiled, rows, square, squared_length
from arena.jit.lanes import WIDTH, Lanes, first, least, load, where
from arena.maps.level import Level, Sight
from arena.maps.segments import FAR, cast, cell_of, is_clear, meeting


@compiled
def cast_ray(level: Level, x: float, y: float, dx: float, dy: float, limit: float) -> float:
    """The distance along a unit vector to the first wall, up to `limit`."""
    sights = _sights(level, x, y, dx, dy)
    if not len(sights):
        return cast(level.walls, x, y, dx, dy, limit)
    for sight in sights:
        meets, ahead, facing = _meeting(sight, x, y, dx, dy)
        limit = min(limit, least(where(meets & (facing > 0), abs(ahead / facing), FAR)))
        if limit <= sight.beyond:
            break
    return limit


@compiled
def is_in_sight(level: Level, x: float, y: float, to_x: float, to_y: float) -> bool:
    """Whether no wall is between two points."""
    dx, dy = to_x - x, to_y - y
    sights = _sights(level, x, y, dx, dy)
    if not len(sights):
        return is_clear(level.walls, x, y, to_x, to_y)
    clear = True
    for sight in sights:
        meets, ahead, facing = _meeting(sight, x, y, dx, dy)
        clear = first(meets & (ahead < facing)) == WIDTH
        if (not clear) | (squared_length(dx, dy) <= square(sight.beyond)):
            break
    return clear


@compiled
def _sights(level: Level, x: float, y: float, dx: float, dy: float) -> list[Sight]:
    starts, place = rows(level.sight_starts), 4 * cell_of(level.visibility, x, y) + (dx < 0) + 2 * (dy < 0)
    return rows(level.sights)[starts[place] : starts[place + 1]]


@compiled
def _meeting(sight: Sight, x: float, y: float, dx: float, dy: float) -> tuple[Lanes, Lanes, Lanes]:
    return meeting(
        load(sight.xs, 0), load(sight.ys, 0), load(sight.end_xs, 0), load(sight.end_ys, 0), x, y, dx, dy
    )
