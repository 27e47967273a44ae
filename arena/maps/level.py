"""A baked map, as the engine sees it."""

from typing import Annotated

from arena.jit import Byte, Float32, Int32, Table, compiled, rows
from arena.jit.lanes import WIDTH
from arena.maps.segments import FAR, SegmentGrid, cast

LEDGE_MARGIN = 260
"""How far from a pit its edges are listed in `Level.near_pit_edges`."""

LAST_CORNER = -1


class Point:
    x: float
    y: float


class Box:
    left: float
    top: float
    right: float
    bottom: float


class ItemSite:
    x: float
    y: float
    kind: int  # a position in `GameRules.items`


class Corner:
    """A place where a shortest route can bend, just clear of a wall or a pit."""

    x: float
    y: float
    before_x: float  # the two unit vectors along which the obstacle's outline leaves it
    before_y: float
    after_x: float
    after_y: float


class Link:
    corner: int
    distance: float


class Onward:
    """The shortest way from a corner to an item."""

    distance: Float32  # FAR if there is none
    corner: Int32  # the next, or LAST_CORNER


Floats = Annotated[list[Float32], WIDTH]


class Vias:
    """For lanes of items: where the way to each first bends or ends, and the distance from there."""

    xs: Floats
    ys: Floats
    rests: Floats
    corners: Annotated[list[Int32], WIDTH]  # that of the bend, or below 0


class Sight:
    """The ends of lanes of walls that can be seen from a cell."""

    xs: Floats
    ys: Floats
    end_xs: Floats
    end_ys: Floats
    beyond: Float32  # no wall of a later `Sight` of that list is nearer


class Clearance:
    """Nothing of the kind is nearer than this, to any point of a cell."""

    wall: Byte
    pit: Byte  # 0 all over the box around one
    pickup: Byte


class Level:
    radius: float  # of the bodies that it was baked for
    walls: SegmentGrid
    collision_walls: SegmentGrid  # the walls again, listed wherever a body could touch them
    pit_edges: SegmentGrid  # the edges of pits, facing the floor
    near_pit_edges: SegmentGrid  # the same, listed wherever they are within LEDGE_MARGIN
    pit_sides: SegmentGrid  # the same edges, facing the pit
    pit_bounds: Table[Box]  # one around each pit
    barriers: SegmentGrid  # what the centre of a walking body cannot cross
    fine_cells: SegmentGrid  # these two list no segments
    visibility: SegmentGrid
    clearances: Table[Clearance]  # for each of the `fine_cells`
    # Some lists for each cell of `visibility`, the nearest walls first. One that would be long is empty.
    sight_starts: Table[Int32]
    sights: Table[Sight]
    corners: Table[Corner]
    large: bool  # a cell then lists the corners that are in it, in place of all that it can see
    # cell c of `visibility` has corners_by_cell[corner_starts[c]:corner_starts[c + 1]]
    corner_starts: Table[int]
    corners_by_cell: Table[int]
    link_starts: Table[int]  # corner c has links[link_starts[c]:link_starts[c + 1]]
    links: Table[Link]
    onward: Table[Onward]  # a row of all the corners for each item; empty where that would be too many
    anchors: Table[Point]  # a place on the floor in each cell of `visibility`, or FAR; none on a large map
    vias: Table[Vias]  # a row for each of those
    spawns: Table[Point]  # in order from one end of the map to the other
    bases: Table[Point]  # likewise: the two that it marks, if any
    items: Table[ItemSite]
    item_xs: Table[Float32]  # their places again, to load as lanes
    item_ys: Table[Float32]
    items_by_kind: Table[int]  # positions in `items`
    kind_starts: Table[int]  # kind k has items_by_kind[kind_starts[k]:kind_starts[k + 1]]


@compiled
def in_pit(level: Level, x: float, y: float) -> bool:
    for box in rows(level.pit_bounds):
        if box.left < x < box.right and box.top < y < box.bottom:
            # From inside a pit, a ray meets the pit's side before it meets any ledge.
            return cast(level.pit_sides, x, y, 0.8, 0.6, FAR) < cast(level.pit_edges, x, y, 0.8, 0.6, FAR)
    return False
