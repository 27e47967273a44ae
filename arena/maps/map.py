"""A level as plain geometry, whatever file it came from. It is in arena units, with y growing downward."""

from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from arena.game_rules import STANDARD_RULES, GameRules

MAX_ITEMS = 256
MAX_SPAWNS = 256
MAX_SIDE = 100_000
CLEARANCE = 1.2
"""Routes keep this many body radii from walls and pits."""


class Site(NamedTuple):
    """A spawn, an item or a base."""

    kind: str
    x: float
    y: float
    place: str = ""  # where its file defines it, for messages


@dataclass(frozen=True)
class Map:
    name: str
    description: str
    open_area: BaseGeometry  # all that is not wall, pits included
    pits: BaseGeometry
    spawns: tuple[Site, ...]
    items: tuple[Site, ...]
    held_out: bool = False
    toml: str = ""  # a map file that reads as exactly this map, under these rules
    rules: GameRules = field(default=STANDARD_RULES, compare=False)  # whose items and unit it has
    bases: tuple[Site, ...] = ()  # for capture the flag: two, or none to have them placed
    placed: frozenset[tuple[float, float]] = frozenset()  # where the items are that we added to the level

    def in_game(self, rules: GameRules) -> "Map":
        """With that game's stand-ins for its items, and without those that it has nothing for."""
        own = rules.stand_ins
        items = tuple(site._replace(kind=own[site.kind]) for site in self.items if site.kind in own)
        return replace(self, items=items, rules=rules)

    def with_own_items(self) -> "Map":
        """For another game, in which those that we placed do not exist."""
        return replace(self, items=tuple(site for site in self.items if (site.x, site.y) not in self.placed))

    @property
    def sites(self) -> tuple[Site, ...]:
        return self.spawns + self.items + self.bases

    @cached_property
    def floor(self) -> BaseGeometry:
        return self.open_area.difference(self.pits)

    @property
    def size(self) -> str:
        left, top, right, bottom = self.open_area.bounds
        return " x ".join(map(self.rules.lengths.number, (right - left, bottom - top)))

    def roaming_area(self, radius: float) -> BaseGeometry:
        """Where a route can lead the centre of a body."""
        return _shrunk(self.floor, radius * CLEARANCE)


@lru_cache(maxsize=2)  # it takes seconds on a large map, and both placing sites and baking need it
def _shrunk(area: BaseGeometry, margin: float) -> BaseGeometry:
    # Parts shrink apart, and far faster one by one than together.
    shrunk = shapely.buffer(shapely.get_parts(area), -margin, join_style="mitre", mitre_limit=1.5)
    pieces = shapely.get_parts(shrunk)
    parts = list(pieces[~shapely.is_empty(pieces)])
    return parts[0] if len(parts) == 1 else shapely.MultiPolygon(parts)
