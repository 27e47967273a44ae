"""What can be seen from each cell of a map, so that rays and routes look at a short list."""

from numba import types

from arena.compiled.jit import compiled, entry
from arena.compiled.maths import cross
from arena.compiled.records import numba_type, rows
from arena.maps.segments import FAR, NO_HIT, SEAM, Segment, SegmentGrid, hit, trace

LONGEST_VISTA = 90  # walls; past this, tracing each ray through the grid is faster


@compiled
def fan(
    walls: list[Segment], x: float, y: float, dxs: list[float], dys: list[float], reach: list[float]
) -> None:
    """`cast` for many rays from one point, against a list of walls. The inner loop runs as vector code."""
    for ray in range(len(reach)):
        reach[ray] = 1 / FAR  # inverted until the end, which needs one division a wall and none a ray
    for wall in walls:
        to_x, to_y, dx, dy = wall.x - x, wall.y - y, wall.dx, wall.dy
        ahead = cross(to_x, to_y, dx, dy)
        if ahead > 0:
            scale = 1 / ahead
            for ray in range(len(reach)):
                facing, along = cross(dxs[ray], dys[ray], dx, dy), cross(to_x, to_y, dxs[ray], dys[ray])
                meets = (along >= -SEAM * facing) & (along <= (1 + SEAM) * facing)
                # A plain maximum would compile to a masked store, which some processors do very slowly.
                reach[ray] += max((facing * scale if meets else 0.0) - reach[ray], 0.0)
    for ray in range(len(reach)):
        reach[ray] = 1 / reach[ray]


@entry(numba_type(SegmentGrid), numba_type(Segment)[::1], *[types.float64] * 3, types.int64[::1])
def find_in_view(
    grid: SegmentGrid, targets: list[Segment], left: float, top: float, side: float, found: list[int]
) -> int:
    """Write into `found` at least all the targets that can be seen from a square; count them.

    A target may be a point, as a segment of no length.
    """
    count = 0
    for index in range(len(targets)):
        if not _is_hidden(grid, targets[index], left, top, side):
            found[count] = index
            count += 1
    return count


@compiled
def _is_hidden(grid: SegmentGrid, target: Segment, left: float, top: float, side: float) -> bool:
    """Whether it faces away from all of the square, or one segment stands across every line to it."""
    faces_away = True
    for corner in range(4):
        x, y = left + side * (corner % 2), top + side * (corner // 2)
        faces_away &= cross(target.x - x, target.y - y, target.dx, target.dy) < 0
    if faces_away:
        return True
    # Each segment on the line between their middles gets a try.
    x, y = left + side / 2, top + side / 2
    dx, dy = target.x + target.dx / 2 - x, target.y + target.dy / 2 - y
    passed = 0.0
    while passed < 1:
        reach, blocker = trace(grid, x + dx * passed, y + dy * passed, dx, dy, 1 - passed)
        if blocker == NO_HIT:
            return False
        if _screens(rows(grid.segments)[blocker], target, left, top, side):
            return True
        passed += reach + 1e-6
    return False


@compiled
def _screens(screen: Segment, target: Segment, left: float, top: float, side: float) -> bool:
    for line in range(8):
        x, y, end = left + side * (line % 2), top + side * (line // 2 % 2), line // 4
        if hit(screen, x, y, target.x + target.dx * end - x, target.y + target.dy * end - y) >= 1 - 1e-6:
            return False
    return True
