"""Line segments sorted into a grid of cells, and the rays and distances that are measured against them."""

from arena.compiled.jit import compiled, inlined
from arena.compiled.maths import clamp, cross
from arena.compiled.records import Table, rows

FAR = 1e9
_SEAM = 1e-9  # segments overlap their ends by this share, so that no ray slips through a corner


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


@inlined
def near(grid: SegmentGrid, x: float, y: float) -> list[Segment]:
    """At least all the segments that lie within the grid's margin of a point."""
    column, line = _cell_at(grid, x, y)
    starts, cell = rows(grid.starts), line * grid.columns + column
    return rows(grid.segments)[starts[cell] : starts[cell + 1]]


@compiled
def offset_from(segment: Segment, x: float, y: float) -> tuple[float, float]:
    """The vector to a point from the closest point of a segment."""
    x, y = x - segment.x, y - segment.y
    along = clamp((x * segment.dx + y * segment.dy) / (segment.dx**2 + segment.dy**2), 0.0, 1.0)
    return x - along * segment.dx, y - along * segment.dy


@compiled
def cast(grid: SegmentGrid, x: float, y: float, dx: float, dy: float, limit: float) -> float:
    """How many times (dx, dy) fits between a point and the first segment that way, up to `limit`.

    It visits the cells in the ray's order, after Amanatides and Woo.
    """
    starts, segments = rows(grid.starts), rows(grid.segments)
    column, line = _cell_at(grid, x, y)
    column_step, to_column, per_column = _crossings(x - grid.left, dx, column, grid.cell)
    line_step, to_line, per_line = _crossings(y - grid.top, dy, line, grid.cell)
    while 0 <= column < grid.columns and 0 <= line < grid.lines:
        cell = line * grid.columns + column
        for index in range(starts[cell], starts[cell + 1]):
            limit = _first_hit(segments[index], x, y, dx, dy, limit)
        if limit <= min(to_column, to_line):
            break
        if to_column < to_line:
            column, to_column = column + column_step, to_column + per_column
        else:
            line, to_line = line + line_step, to_line + per_line
    return limit


@compiled
def is_clear(grid: SegmentGrid, x: float, y: float, to_x: float, to_y: float) -> bool:
    return cast(grid, x, y, to_x - x, to_y - y, 1.0) >= 1.0


@compiled
def _crossings(start: float, speed: float, index: int, cell: float) -> tuple[int, float, float]:
    """Along one axis: the step, when the ray first leaves its cell, and how long each cell takes."""
    if speed == 0:
        return 1, FAR, FAR
    pace = 1 / speed
    if speed > 0:
        return 1, ((index + 1) * cell - start) * pace, cell * pace
    return -1, (index * cell - start) * pace, -cell * pace


@compiled
def _first_hit(segment: Segment, x: float, y: float, dx: float, dy: float, limit: float) -> float:
    facing = cross(dx, dy, segment.dx, segment.dy)
    ahead = cross(segment.x - x, segment.y - y, segment.dx, segment.dy)
    along = cross(segment.x - x, segment.y - y, dx, dy)
    # One branch in place of four: which of them fails is too random for the processor to predict.
    if (ahead >= 0) & (ahead < limit * facing) & (along >= -_SEAM * facing) & (along <= (1 + _SEAM) * facing):
        return min(ahead / facing, limit)
    return limit
