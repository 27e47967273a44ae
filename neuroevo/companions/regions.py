"""The thesis's two ways of dividing a map by where the player has acted."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from arena import Vector

SHORTEST_SIDE = 200.0  # no split leaves less than this, which is four bodies wide
SAFE_REGIONS = 4


class Region(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def holds(self, point: Vector) -> bool:
        return self.left <= point[0] <= self.right and self.top <= point[1] <= self.bottom

    @property
    def can_split(self) -> bool:
        return max(self.right - self.left, self.bottom - self.top) >= 2 * SHORTEST_SIDE

    def halves(self) -> tuple["Region", "Region"]:
        """Across its longer side."""
        left, top, right, bottom = self
        if right - left >= bottom - top:
            middle = (left + right) / 2
            return Region(left, top, middle, bottom), Region(middle, top, right, bottom)
        middle = (top + bottom) / 2
        return Region(left, top, right, middle), Region(left, middle, right, bottom)


class DynamicRegions:
    """Each of the player's activities halves the region that it is in, so busy places have the finest."""

    def __init__(self, whole: Region) -> None:
        self.whole = whole
        self._halves: dict[Region, tuple[Region, Region]] = {}

    def record(self, place: Vector) -> None:
        if (region := self.around(place)).can_split:
            self._halves[region] = region.halves()

    def around(self, place: Vector) -> Region:
        region = self.whole
        while halves := self._halves.get(region):
            region = halves[0] if halves[0].holds(place) else halves[1]
        return region

    def all(self) -> list[Region]:
        parts = [half for halves in self._halves.values() for half in halves]
        return [region for region in parts or [self.whole] if region not in self._halves]


def safe_regions(places: Sequence[Vector], count: int = SAFE_REGIONS) -> list[Region]:
    """The box around all the places, with its busiest part halved until there are `count`."""
    if not places:
        return []
    x, y = np.array(places, float).T
    regions = [Region(float(x.min()), float(y.min()), float(x.max()), float(y.max()))]

    def busyness(region: Region) -> int:
        return int(
            ((region.left <= x) & (x <= region.right) & (region.top <= y) & (y <= region.bottom)).sum()
        )

    while len(regions) < count and (roomy := [region for region in regions if region.can_split]):
        regions.remove(busiest := max(roomy, key=busyness))
        regions += busiest.halves()
    return regions
