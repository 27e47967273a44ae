"""From pixels to polygons, with pymunk's marching squares."""

import math
from pathlib import Path

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from arena import Floats, Mask, canonical, count_edges, polygons_of, remembered

MAX_EDGES = 150_000
MAX_OUTLINES = 3000
MAX_SAMPLES = 1200  # a side. pymunk calls back into Python for each sample
TOLERANCE = 0.7  # pixels: enough to straighten a slope, and too little to flatten a line one pixel thick


def trace(walls: Mask) -> BaseGeometry | None:
    """The walls, measured in pixels. None if they have too much outline."""
    height, width = walls.shape
    shrink = math.ceil(max(height, width) / MAX_SAMPLES)
    for axis in 0, 1:  # any dark pixel makes its block a wall, so that thin lines stay
        walls = np.logical_or.reduceat(walls, np.arange(0, walls.shape[axis], shrink), axis)
    if count_edges(walls) > MAX_EDGES or _count_outlines(walls) > MAX_OUTLINES:
        return None
    inputs = f"trace {walls.shape}".encode() + np.packbits(walls).tobytes()
    area = shapely.from_wkb(remembered(inputs, lambda: _march(_joined(walls)).wkb, Path(__file__).parent))
    return shapely.transform(area, lambda points: points * shrink)


def _count_outlines(walls: Mask) -> int:
    from scipy import ndimage

    return int(ndimage.label(walls, np.ones((3, 3)))[1] + ndimage.label(~walls)[1])


def _joined(walls: Mask) -> Mask:
    """Pixels that touch only at a corner are one line, which must not have gaps to shoot through."""
    walls = walls.copy()
    while True:
        top_left, top_right, bottom_left = walls[:-1, :-1], walls[:-1, 1:], walls[1:, :-1]
        pinched = (top_left == walls[1:, 1:]) & (top_right == bottom_left) & (top_left != top_right)
        # Two solid blocks that meet at a corner keep their shapes, as they do in any other format.
        solid = np.pad(top_left & top_right & bottom_left & walls[1:, 1:], 1)
        pinched &= ~(solid[:-2, :-2] & solid[2:, 2:] | solid[:-2, 2:] & solid[2:, :-2])
        if not pinched.any():
            return walls
        top_left |= pinched
        top_right |= pinched


def _march(walls: Mask) -> BaseGeometry:
    import pymunk
    from pymunk.autogeometry import march_hard

    rows = np.pad(walls, 1).astype(float).tolist()  # the margin closes every outline
    height, width = len(rows), len(rows[0])
    frame = pymunk.BB(0, 0, width - 1, height - 1)
    lines = march_hard(frame, width, height, 0.5, lambda at: rows[round(at[1])][round(at[0])])
    rings = [shapely.Polygon(_without_steps(np.round(np.array(line) - 0.5, 1))) for line in lines]
    area = shapely.make_valid(shapely.MultiPolygon(rings))  # a ring inside another becomes a hole
    return shapely.MultiPolygon(polygons_of(canonical(area).simplify(TOLERANCE)))


def _without_steps(ring: Floats) -> Floats:
    """A closed outline of pixels, with its true corners sharp and each step of a slope cut to its middle."""
    points = ring[:-1]
    arriving, leaving = points - np.roll(points, 1, axis=0), np.roll(points, -1, axis=0) - points
    points = points[(np.sign(arriving) != np.sign(leaving)).any(axis=1)]
    sides = np.roll(points, -1, axis=0) - points
    carries_on = (np.sign(np.roll(sides, 1, axis=0)) == np.sign(np.roll(sides, -1, axis=0))).all(axis=1)
    steps = carries_on & (np.abs(sides).sum(axis=1) == 1)
    kept = steps | ~np.roll(steps, 1)
    points = (points + steps[:, None] * sides / 2)[kept]
    return np.concatenate([points, points[:1]])
