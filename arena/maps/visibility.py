"""What can be seen from each place on a map, so that rays and routes look at a short list."""

from arena.jit import Table, compiled, cross, entry, length, rows, subroutine, unit
from arena.maps.level import Level
from arena.maps.segments import FAR, NO_HIT, Segment, SegmentGrid, blocks, cell_of, trace

_WIDEST_GAP = 0.1  # between two rays, along the side of a square of side 2


class Sweep:
    """Scratch space for a large map."""

    marks: Table[int]  # for each cell, the last sweep that took its corners; the last row counts the sweeps
    corners: Table[int]
    count: int


@entry()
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
        passed += reach + 1e-4
    return False


@compiled
def _screens(screen: Segment, target: Segment, left: float, top: float, side: float) -> bool:
    for line in range(8):
        x, y, end = left + side * (line % 2), top + side * (line // 2 % 2), line // 4
        dx, dy = target.x + target.dx * end - x, target.y + target.dy * end - y
        if not blocks(screen, x, y, x + dx * (1 - 1e-6), y + dy * (1 - 1e-6)):
            return False
    return True


@compiled
def corners_around(level: Level, sweep: Sweep, x: float, y: float) -> list[int]:
    """On a small map, all that can be seen, from a baked list. On a large one, those that rays come near."""
    if level.large:
        _sweep(level, sweep, x, y)
        return rows(sweep.corners)[: sweep.count]
    starts, cell = rows(level.corner_starts), cell_of(level.visibility, x, y)
    return rows(level.corners_by_cell)[starts[cell] : starts[cell + 1]]


@subroutine
def _sweep(level: Level, sweep: Sweep, x: float, y: float) -> None:
    """Rays all round, closer together the further they reach, so that they skip no cell."""
    rows(sweep.marks)[sweep.marks.length - 1] += 1
    sweep.count, former = 0, NO_HIT
    for side in range(4):
        along = -1.0
        while along < 1:
            sign = 1.0 if side < 2 else -1.0
            dx, dy = unit(sign, sign * along) if side % 2 else unit(-sign * along, sign)
            reach, struck = _follow(level, sweep, x, y, dx, dy)
            along += min(_WIDEST_GAP, 2 * level.visibility.cell / max(reach, 1.0))
            if struck != NO_HIT and struck != former:
                # The far end of a narrow passage shows only to a ray that runs along its wall.
                wall, former = rows(level.barriers.segments)[struck], struck
                if length(wall.dx, wall.dy) > level.visibility.cell:
                    dx, dy = unit(wall.dx, wall.dy)
                    _follow(level, sweep, x, y, dx, dy)
                    _follow(level, sweep, x, y, -dx, -dy)


@subroutine
def _follow(level: Level, sweep: Sweep, x: float, y: float, dx: float, dy: float) -> tuple[float, int]:
    """Take the corners of the cells beside one ray. Returns what `trace` does."""
    grid = level.visibility
    reach, struck = trace(level.barriers, x, y, dx, dy, FAR)
    reach = min(reach, grid.cell * (grid.columns + grid.lines))
    for step in range(int(reach / grid.cell) + 2):
        distance = min(step * grid.cell, reach)
        middle = cell_of(grid, x + dx * distance, y + dy * distance)
        for line in range(middle - grid.columns, middle + grid.columns + 1, grid.columns):
            for cell in range(max(line - 1, 0), min(line + 2, grid.columns * grid.lines)):
                _take(level, sweep, cell)
    return reach, struck


@compiled
def _take(level: Level, sweep: Sweep, cell: int) -> None:
    marks, starts = rows(sweep.marks), rows(level.corner_starts)
    if marks[cell] != marks[len(marks) - 1]:
        marks[cell] = marks[len(marks) - 1]
        for corner in rows(level.corners_by_cell)[starts[cell] : starts[cell + 1]]:
            rows(sweep.corners)[sweep.count] = corner
            sweep.count += 1
