"""How far each small cell is from walls, pits and items, so that most steps need look for none of them."""

from arena.jit import clamp, compiled, entry, length, rows
from arena.maps.level import Clearance, Level
from arena.maps.segments import Segment, SegmentGrid, cell_of, column_at, line_at, offset_from

MOST_CLEARANCE = 255


@compiled
def clearance_at(level: Level, x: float, y: float) -> Clearance:
    return rows(level.clearances)[cell_of(level.fine_cells, x, y)]


@entry()
def find_clearances(grid: SegmentGrid, segments: list[Segment], most: float, found: list[float]) -> None:
    """Write into `found` the least distance from anywhere in each cell to a segment, up to `most`."""
    for cell in range(len(found)):
        found[cell] = most
    for segment in segments:
        left, right = min(segment.x, segment.x + segment.dx), max(segment.x, segment.x + segment.dx)
        top, bottom = min(segment.y, segment.y + segment.dy), max(segment.y, segment.y + segment.dy)
        for line in range(line_at(grid, top - most), line_at(grid, bottom + most) + 1):
            for column in range(column_at(grid, left - most), column_at(grid, right + most) + 1):
                x, y = grid.left + (column + 0.5) * grid.cell, grid.top + (line + 0.5) * grid.cell
                dx, dy = offset_from(segment, x, y)
                cell = line * grid.columns + column
                found[cell] = clamp(length(dx, dy) - 0.71 * grid.cell, 0.0, found[cell])
