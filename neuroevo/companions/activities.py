"""What a player can be doing, and the record of one stretch of it."""

import hashlib
import math
from collections.abc import Iterable
from enum import StrEnum, auto
from typing import Annotated, NamedTuple

from pydantic import Field

from arena import Gives, Setup, Vector

LEVELS = 8  # each feature of a state is a whole number below this
FEATURES = 10
_SITE_STEP = 150  # of distance, for each level


class Activity(StrEnum):
    FIGHT = auto()
    HEALTH = auto()
    ARMOUR = auto()
    WEAPON = auto()
    AMMO = auto()
    EXPLORE = auto()
    HOLD = auto()


FETCHES = {
    Gives.HEALTH: Activity.HEALTH,
    Gives.ARMOUR: Activity.ARMOUR,
    Gives.WEAPON: Activity.WEAPON,
    Gives.AMMO: Activity.AMMO,
}

Coordinate = Annotated[float, Field(ge=-1e9, le=1e9)]
State = Annotated[
    tuple[Annotated[int, Field(ge=0, lt=LEVELS)], ...], Field(min_length=FEATURES, max_length=FEATURES)
]


class Sighting(NamedTuple):
    """No more than a teammate perceives of an agent, or is told."""

    time: float
    position: Vector
    velocity: Vector
    firing: bool
    health: float  # a share of what it spawns with
    intensity: float


class Episode(NamedTuple):
    activity: Activity
    place: tuple[Coordinate, Coordinate]  # the item's site, or else where it began
    state: State  # as it began
    follows: bool  # the episode before it, with no death or loss of sight between


class Site(NamedTuple):
    number: int  # among the map's items
    kind: str
    activity: Activity
    position: Vector


class Terrain:
    """As much of a map as a baked one and a recording both tell."""

    def __init__(self, bounds: tuple[float, ...], items: Iterable[tuple[str, Gives, float, float]]) -> None:
        self.bounds = bounds
        self.sites = [
            Site(number, kind, FETCHES[gives], (x, y)) for number, (kind, gives, x, y) in enumerate(items)
        ]
        # A map's name will not do, since a copy can have another. A recording rounds its outline.
        marks = [round(round(edge, 1)) for edge in bounds], [site.position for site in self.sites]
        self.fingerprint = hashlib.sha256(repr(marks).encode()).hexdigest()[:16]

    @classmethod
    def of(cls, setup: Setup) -> "Terrain":
        kinds = [(name, kind.gives) for name, kind in setup.rules.items.items()]
        items = setup.map.tables["items"][["kind", "x", "y"]].tolist()
        return cls(setup.map.bounds, [(*kinds[kind], x, y) for kind, x, y in items])

    def state(self, sighting: Sighting) -> State:
        """Health, intensity, speed, heading, place, and the way to each kind of item from just ahead."""
        (x, y), (vx, vy), (left, top, right, bottom) = sighting.position, sighting.velocity, self.bounds
        nearest = dict.fromkeys(FETCHES.values(), float(LEVELS))
        for site in self.sites:
            steps = math.dist((x + vx, y + vy), site.position) / _SITE_STEP
            nearest[site.activity] = min(nearest[site.activity], steps)
        levels = (
            5 * sighting.health,
            LEVELS * sighting.intensity,
            math.hypot(vx, vy) / 100,
            4 * (vx > 0) + 2 * (vy > 0) + (abs(vx) > abs(vy)),
            LEVELS * (x - left) / max(right - left, 1),
            LEVELS * (y - top) / max(bottom - top, 1),
            *nearest.values(),
        )
        return tuple(min(max(int(level), 0), LEVELS - 1) for level in levels)
