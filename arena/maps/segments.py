"""Line segments sorted into a grid of cells, and the rays and distances that are measured against them."""

from arena.jit import Float32, Table, clamp, compiled, cross, rows, squared_length, subroutine
from arena.jit.lanes import WIDTH, Lanes, Mask, first, least, load, where

FAR = 1e9
NO_HIT = -1


class Segment:
    """It faces its right-hand side, and stops only the rays that come from there."""

    x: float
    y: float
    dx: float
    dy: float


Fields = tuple[float, float, float, float]
"""Those of a `Segment`, or all zero for none."""


class SegmentGrid:
    left: float
    top: float
    cell: float
    cells_per_unit: float
    columns: int
    lines: int
    last_column: float
    last_line: float
    starts: Table[int]  # cell c holds segments[starts[c]:starts[c + 1]]
    segments: Table[Segment]
    # Their ends by field, to load as lanes. Lanes run past the end of a cell, into segments that are as real.
    xs: Table[Float32]
    ys: Table[Float32]
    end_xs: Table[Float32]
    end_ys: Table[Float32]


@compiled
def column_at(grid: SegmentGrid, x: float) -> int:
    return int(clamp((x - grid.left) * grid.cells_per_unit, 0.0, grid.last_column))


@compiled
def line_at(grid: SegmentGrid, y: float) -> int:
    return int(clamp((y - grid.top) * grid.cells_per_unit, 0.0, grid.last_line))


@compiled
def cell_of(grid: SegmentGrid, x: float, y: float) -> int:
    return line_at(grid, y) * grid.columns + column_at(grid, x)


@compiled
def near(grid: SegmentGrid, x: float, y: float) -> list[Segment]:
    """The segments that are listed for a point's cell."""
    starts, cell = rows(grid.starts), cell_of(grid, x, y)
    return rows(grid.segments)[starts[cell] : starts[cell + 1]]


@compiled
def _meeting_from(
    grid: SegmentGrid, start: int, x: float, y: float, dx: float, dy: float
) -> tuple[Mask, Lanes, Lanes]:
    xs, ys = load(rows(grid.xs), start), load(rows(grid.ys), start)
    return meeting(xs, ys, load(rows(grid.end_xs), start), load(rows(grid.end_ys), start), x, y, dx, dy)


@compiled
def offset_from(segment: Segment, x: float, y: float) -> tuple[float, float]:
    """The vector to a point from the closest point of a segment."""
    x, y, scale = x - segment.x, y - segment.y, 1 / squared_length(segment.dx, segment.dy)
    along = clamp((x * segment.dx + y * segment.dy) * scale, 0.0, 1.0)
    return x - along * segment.dx, y - along * segment.dy


@compiled
def cast(grid: SegmentGrid, x: float, y: float, dx: float, dy: float, limit: float) -> float:
    """How many times (dx, dy) fits between a point and the first segment that way, up to `limit`."""
    return trace(grid, x, y, dx, dy, limit)[0]


@compiled
def is_clear(grid: SegmentGrid, x: float, y: float, to_x: float, to_y: float) -> bool:
    return _find_blocker(grid, x, y, to_x, to_y) == NO_HIT


@compiled
def find_crossing(grid: SegmentGrid, x: float, y: float, to_x: float, to_y: float) -> Fields:
    """Any segment that crosses a line."""
    struck = _find_blocker(grid, x, y, to_x, to_y)
    if struck == NO_HIT:
        return 0.0, 0.0, 0.0, 0.0
    end_x, end_y = rows(grid.end_xs)[struck], rows(grid.end_ys)[struck]
    return as_segment(rows(grid.xs)[struck], rows(grid.ys)[struck], end_x, end_y)


@compiled
def as_segment(x: float, y: float, end_x: float, end_y: float) -> Fields:
    """Adding 0.0 widens a float32."""
    return x + 0.0, y + 0.0, end_x + 0.0 - x, end_y + 0.0 - y


@compiled
def is_none(found: Fields) -> bool:
    return (found[2] == 0) & (found[3] == 0)


@compiled
def note_blocker(blocker: Segment, found: Fields) -> bool:
    """Returns whether one was found. What blocks a line that moves little is worth trying first next time."""
    if is_none(found):
        return False
    blocker.x, blocker.y, blocker.dx, blocker.dy = found
    return True


@compiled
def blocks(segment: Segment, x: float, y: float, to_x: float, to_y: float) -> bool:
    end_x, end_y = segment.x + segment.dx, segment.y + segment.dy
    meets, ahead, facing = meeting(segment.x, segment.y, end_x, end_y, x, y, to_x - x, to_y - y)
    return bool(meets & (ahead < facing))


@subroutine
def _find_blocker(grid: SegmentGrid, x: float, y: float, to_x: float, to_y: float) -> int:
    """Any segment that crosses a line. In each line of cells, those that it passes lie side by side."""
    starts, dx, dy = rows(grid.starts), to_x - x, to_y - y
    top, bottom = min(y, to_y), max(y, to_y)
    line, last_line = line_at(grid, top), line_at(grid, bottom)
    enters, ends = (x, to_x) if y < to_y else (to_x, x)
    slope = dx / dy if dy else 0.0
    while line <= last_line:
        leaves = where(line < last_line, x + (grid.top + (line + 1) * grid.cell - y) * slope, ends)
        start = starts[line * grid.columns + column_at(grid, min(enters, leaves))]
        end = starts[line * grid.columns + column_at(grid, max(enters, leaves)) + 1]
        while True:
            meets, ahead, facing = _meeting_from(grid, start, x, y, dx, dy)
            lane = first(meets & (ahead < facing))
            if lane < WIDTH:
                return start + lane
            start += WIDTH
            if start >= end:
                break
        line, enters = line + 1, leaves
    return NO_HIT


@subroutine
def trace(grid: SegmentGrid, x: float, y: float, dx: float, dy: float, limit: float) -> tuple[float, int]:
    """The first hit and its segment. It visits the cells in the ray's order, after Amanatides and Woo."""
    starts, column, line = rows(grid.starts), column_at(grid, x), line_at(grid, y)
    column_step, to_column, per_column = _crossings(x - grid.left, dx, column, grid.cell)
    line_step, to_line, per_line = _crossings(y - grid.top, dy, line, grid.cell)
    struck = NO_HIT
    while (column >= 0) & (column < grid.columns) & (line >= 0) & (line < grid.lines):
        cell = line * grid.columns + column
        start = starts[cell]
        while start < starts[cell + 1]:
            meets, ahead, facing = _meeting_from(grid, start, x, y, dx, dy)
            meets = meets & (ahead < limit * facing)
            if first(meets) < WIDTH:
                reach = where(meets, abs(ahead / facing), FAR)
                limit, struck = min(limit, least(reach)), start + first(reach == least(reach))
            start += WIDTH
        if limit <= min(to_column, to_line):
            break
        sideways = to_column < to_line
        column, line = column + column_step * sideways, line + line_step * (not sideways)
        to_column, to_line = to_column + per_column * sideways, to_line + per_line * (not sideways)
    return limit, struck


@compiled
def _crossings(start: float, speed: float, index: int, cell: float) -> tuple[int, float, float]:
    """Along one axis: the step, when the ray first leaves its cell, and how long each cell takes."""
    forward = speed >= 0
    pace = 1 / max(abs(speed), 1e-18)
    return 2 * forward - 1, abs((index + forward) * cell - start) * pace, cell * pace


@compiled
def meeting(
    xs: Lanes, ys: Lanes, end_xs: Lanes, end_ys: Lanes, x: float, y: float, dx: float, dy: float
) -> tuple[Mask, Lanes, Lanes]:
    """Whether a ray meets a segment, or each of lanes of them, and where, as a numerator and a denominator.

    Two segments that share an end round it alike, so no ray slips between them.
    """
    along_x, along_y, xs, ys = end_xs - xs, end_ys - ys, xs - x, ys - y
    before, after = cross(xs, ys, dx, dy), cross(dx, dy, end_xs - x, end_ys - y)
    ahead, aside = cross(xs, ys, along_x, along_y), where(before < after, before, after)
    return where(ahead < aside, ahead, aside) >= 0, ahead, cross(dx, dy, along_x, along_y)
