"""What a player can be doing, how that is told from sightings, and the record of earlier matches."""

import hashlib
import math
from collections.abc import Iterable
from enum import StrEnum, auto
from typing import Annotated, NamedTuple

from pydantic import Field

from arena import Gives, Settings, Setup, Vector, format_up_to

LEVELS = 8  # each feature of a state is a whole number below this
FEATURES = 10
_SITE_STEP = 150  # of distance, for each level

Coordinate = Annotated[float, Field(ge=-1e9, le=1e9)]
State = Annotated[
    tuple[Annotated[int, Field(ge=0, lt=LEVELS)], ...], Field(min_length=FEATURES, max_length=FEATURES)
]

LONGEST_GAP = 2.0  # seconds without a sighting, after which the thread is lost
FIGHT_LINGERS = 1.0  # seconds: longer than the pause between any two shots
STILL_SPEED = 60.0
FETCH_RANGE, FETCH_AIM = 500.0, 50.0  # a site is a goal if it is this near, and this close to straight ahead

_USUAL_SETTLING = 0.25

FORMAT = 1
MAX_EPISODES = 2000  # the latest are kept, so that learning from them all fits in a tick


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


_SETTLING = {Activity.FIGHT: 0.0, Activity.HOLD: 0.75}  # seconds of evidence before it believes a change


class Observer:
    def __init__(self, terrain: Terrain) -> None:
        self._terrain = terrain
        self.episodes: list[Episode] = []
        self.lose()

    def lose(self) -> None:
        """The agent has died, or has been out of sight for too long."""
        self.latest: Sighting | None = None
        self.activity: Activity | None = None
        self._hunch: Activity | None = None
        self._hunch_since = self._fired_at = -math.inf

    def wait(self, time: float) -> None:
        if self.latest and time - self.latest.time > LONGEST_GAP:
            self.lose()

    def see(self, sighting: Sighting) -> None:
        self.wait(sighting.time)
        self.latest = sighting
        if sighting.firing:
            self._fired_at = sighting.time
        hunch, place = self._read(sighting)
        if hunch != self._hunch:
            self._hunch, self._hunch_since = hunch, sighting.time
        settled = sighting.time - self._hunch_since >= _SETTLING.get(hunch, _USUAL_SETTLING)
        if settled and hunch != self.activity:
            state = self._terrain.state(sighting)
            self.episodes.append(Episode(hunch, place, state, follows=self.activity is not None))
            self.activity = hunch

    def _read(self, sighting: Sighting) -> tuple[Activity, Vector]:
        (x, y), (vx, vy) = sighting.position, sighting.velocity
        if sighting.time - self._fired_at < FIGHT_LINGERS:
            return Activity.FIGHT, (x, y)
        if (speed := math.hypot(vx, vy)) < STILL_SPEED:
            return Activity.HOLD, (x, y)
        found, nearest = (Activity.EXPLORE, (x, y)), FETCH_RANGE
        for site in self._terrain.sites:
            dx, dy = site.position[0] - x, site.position[1] - y
            ahead = (dx * vx + dy * vy) / speed
            aimed = 0 < ahead < nearest and abs(dx * vy - dy * vx) <= FETCH_AIM * speed
            if aimed and not (site.kind == "pack" and sighting.health >= 1):
                found, nearest = (site.activity, site.position), ahead
        return found


class Stint(Settings):
    """The episodes of one match."""

    map: Annotated[str, Field(max_length=64)]  # `Terrain.fingerprint`
    episodes: Annotated[tuple[Episode, ...], Field(max_length=MAX_EPISODES)]


class History(Settings):
    format: Annotated[int, format_up_to(FORMAT)] = FORMAT
    stints: Annotated[tuple[Stint, ...], Field(max_length=MAX_EPISODES)] = ()

    @classmethod
    def of(cls, matches: list[tuple[str, list[Episode]]]) -> "History":
        """From each match's map and episodes, oldest first."""
        stints: list[Stint] = []
        room = MAX_EPISODES
        for fingerprint, episodes in reversed(matches):
            if room and episodes:
                stints.append(Stint(map=fingerprint, episodes=tuple(episodes[-room:])))
                room -= len(stints[-1].episodes)
        return cls(stints=tuple(reversed(stints)))
