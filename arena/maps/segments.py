"""Line segments sorted into a grid of cells, and the rays and distances that are measured against them."""

from arena.compiled.jit import compiled, slicer, subroutine
from arena.compiled.maths import clamp, cross
from arena.compiled.records import Table, rows

FAR = 1e9
NO_HIT = -1
SEAM = 1e-9  # segments overlap their ends by this share, so that no ray slips through a corner


class Segment:
    """It faces its right-hand side, and stops only the rays that come from there."""

    x: float
    y: float
    dx: float
    dy: float


class SegmentGrid:
    left: float
    top: float
    cell: float
    cells_per_unit: float
    columns: int
    lines: int
    starts: Table[int]  # cell c holds segments[starts[c]:starts[c + 1]]
    segments: Table[Segment]


@compiled
def _cell_at(grid: SegmentGrid, x: float, y: float) -> tuple[int, int]:
    column = clamp((x - grid.left) * grid.cells_per_unit, 0.0, grid.columns - 1.0)
    line = clamp((y - grid.top) * grid.cells_per_unit, 0.0, grid.lines - 1.0)
    return int(column), int(line)


@compiled
def cell_of(grid: SegmentGrid, x: float, y: float) -> int:
    column, line = _cell_at(grid, x, y)
    return line * grid.columns + column


@slicer
def near(grid: SegmentGrid, x: float, y: float) -> list[Segment]:
    """The segments that are listed for a point's cell."""
    starts, cell = rows(grid.starts), cell_of(grid, x, y)
    return rows(grid.segments)[starts[cell] : starts[cell + 1]]


@compiled
def offset_from(segment: Segment, x: float, y: float) -> tuple[float, float]:
    """The vector to a point from the closest point of a segment."""
    x, y = x - segment.x, y - segment.y
    along = clamp((x * segment.dx + y * segment.dy) / (segment.dx**2 + segment.dy**2), 0.0, 1.0)
    return x - along * segment.dx, y - along * segment.dy


@compiled
def cast(grid: SegmentGrid, x: float, y: float, dx: float, dy: float, limit: float) -> float:
    """How many times (dx, dy) fits between a point and the first segment that way, up to `limit`."""
    return trace(grid, x, y, dx, dy, limit)[0]


@compiled
def is_clear(grid: SegmentGrid, x: float, y: float, to_x: float, to_y: float) -> bool:
    return trace(grid, x, y, to_x - x, to_y - y, 1.0)[1] == NO_HIT


@compiled
def is_clear_again(grid: SegmentGrid, x: float, y: float, to_x: float, to_y: float, blocker: Segment) -> bool:
    """`is_clear` for a line that moves little between calls. What blocked it last time is tried first.

    `blocker` is the caller's note of that, and must only ever be used with this grid.
    """
    if hit(blocker, x, y, to_x - x, to_y - y) < 1:
        return False
    _, struck = trace(grid, x, y, to_x - x, to_y - y, 1.0)
    if struck != NO_HIT:
        found = rows(grid.segments)[struck]
        blocker.x, blocker.y, blocker.dx, blocker.dy = found.x, found.y, found.dx, found.dy
    return struck == NO_HIT


@subroutine
def trace(grid: SegmentGrid, x: float, y: float, dx: float, dy: float, limit: float) -> tuple[float, int]:
    """The first hit and its segment. It visits the cells in the ray's order, after Amanatides and Woo."""
    starts, segments = rows(grid.starts), rows(grid.segments)
    column, line = _cell_at(grid, x, y)
    column_step, to_column, per_column = _crossings(x - grid.left, dx, column, grid.cell)
    line_step, to_line, per_line = _crossings(y - grid.top, dy, line, grid.cell)
    struck = NO_HIT
    while (column >= 0) & (column < grid.columns) & (line >= 0) & (line < grid.lines):
        cell = line * grid.columns + column
        for index in range(starts[cell], starts[cell + 1]):
            reach = hit(segments[index], x, y, dx, dy)
            struck = index if reach < limit else struck
            limit = min(reach, limit)
        if limit <= min(to_column, to_line):
            break
        if to_column < to_line:
            column, to_column = column + column_step, to_column + per_column
        else:
            line, to_line = line + line_step, to_line + per_line
    return limit, struck


@compiled
def _crossings(start: float, speed: float, index: int, cell: float) -> tuple[int, float, float]:
    """Along one axis: the step, when the ray first leaves its cell, and how long each cell takes."""
    forward = speed >= 0
    pace = 1 / max(abs(speed), 1 / FAR**2)
    return 2 * forward - 1, abs((index + forward) * cell - start) * pace, cell * pace


@compiled
def hit(segment: Segment, x: float, y: float, dx: float, dy: float) -> float:
    """Where a ray meets a segment, or FAR. It has no branch, since the processor could not predict one."""
    facing = cross(dx, dy, segment.dx, segment.dy)
    ahead = cross(segment.x - x, segment.y - y, segment.dx, segment.dy)
    along = cross(segment.x - x, segment.y - y, dx, dy)
    meets = (facing > 0) & (ahead >= 0) & (abs(along - facing / 2) <= (0.5 + SEAM) * facing)
    return ahead / facing if meets else FAR
