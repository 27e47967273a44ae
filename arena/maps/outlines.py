"""From areas to the edges and corners of their outlines."""

from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

_SNAP = 64  # coordinates are whole 64ths of a unit, which hides any rounding in the platform's sin and cos

Floats = NDArray[np.float64]


class Outline(NamedTuple):
    """Every vertex of an area, with its two neighbours. The area lies to the right."""

    points: Floats
    before: Floats
    after: Floats

    @classmethod
    def of(cls, area: BaseGeometry) -> "Outline":
        parts = shapely.get_parts(area.normalize())
        polygons = parts[shapely.get_type_id(parts) == shapely.GeometryType.POLYGON]
        points, rings = shapely.get_coordinates(
            shapely.get_rings(shapely.orient_polygons(polygons)), return_index=True
        )
        points = _snapped(points)
        # also drops each ring's start
        moved = (rings[1:] == rings[:-1]) & np.diff(points, axis=0).any(axis=1)
        points, rings = points[1:][moved], rings[1:][moved]
        whole = np.bincount(rings)[rings] >= 3
        points, rings = points[whole], rings[whole]
        first, size = np.searchsorted(rings, rings), np.bincount(rings)[rings]
        place = np.arange(len(points)) - first
        return cls(points, points[first + (place - 1) % size], points[first + (place + 1) % size])

    @property
    def edges(self) -> Floats:
        """Shape (edges, 2 ends, 2 axes)."""
        return np.stack([self.points, self.after], axis=1)

    @property
    def corners(self) -> Floats:
        """The fields of a `Corner`, for each vertex that juts into the area."""
        return np.hstack([self.points, *self._ways()])[self._juts_out()]

    def shifted_edges(self, distance: float) -> Floats:
        """The edges moved into the area, with each jutting corner cut across.

        Unlike a buffer's, they cross each other where the area is narrow, and they take no time to find.
        """
        back, on = self._ways()
        arriving = self.points + distance * back[:, ::-1] * [1, -1]
        aside = distance * on[:, ::-1] * [-1, 1]
        sides = np.stack([self.points + aside, self.after + aside], axis=1)
        edges = _snapped(
            np.concatenate([sides, np.stack([arriving, self.points + aside], axis=1)[self._juts_out()]])
        )
        return np.asarray(edges[(edges[:, 0] != edges[:, 1]).any(axis=1)])

    def _ways(self) -> list[Floats]:
        ways = self.before - self.points, self.after - self.points
        return [way / np.sqrt(way[:, :1] ** 2 + way[:, 1:] ** 2) for way in ways]

    def _juts_out(self) -> NDArray[np.bool_]:
        before, after = self.before - self.points, self.after - self.points
        return np.asarray(before[:, 0] * after[:, 1] > before[:, 1] * after[:, 0])


def _snapped(points: Floats) -> Floats:
    return np.asarray(np.round(points * _SNAP) / _SNAP)
