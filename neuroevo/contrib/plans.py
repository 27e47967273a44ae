"""An activity at a place: the regions in which the player has done each, and which are possible now."""

import math
import random
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from arena import Setup, Vector
from neuroevo.contrib.activities import FETCHES, Activity, Episode, Site, Terrain
from neuroevo.contrib.situation import Situation

SHORTEST_SIDE = 200.0  # no split leaves less than this, which is four bodies wide
SAFE_REGIONS = 4

GUARD_RANGE = 600.0  # an enemy this close to a place keeps the player from it
SHORTEST_TRIP = 400.0  # going less far is not exploring
MAX_PLACES = 100  # the latest for each activity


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
        left, top, right, bottom = region
        return int(((left <= x) & (x <= right) & (top <= y) & (y <= bottom)).sum())

    while len(regions) < count and (roomy := [region for region in regions if region.can_split]):
        regions.remove(busiest := max(roomy, key=busyness))
        regions += busiest.halves()
    return regions


class Plan(NamedTuple):
    activity: Activity | None  # None keeps the player company
    place: Vector
    site: Site | None = None


class Forecast(NamedTuple):
    """What the player is expected to do."""

    activity: Activity
    place: Vector
    region: Region


class Atlas:
    """What the player has done, and where on this map."""

    def __init__(self, setup: Setup, terrain: Terrain, has_player: bool) -> None:
        self._rules, self._sites = setup.rules, terrain.sites
        self.regions = DynamicRegions(Region(*terrain.bounds))
        self._landmarks: list[Vector] = setup.map.tables["spawns"][["x", "y"]].tolist()
        self._landmarks += [site.position for site in terrain.sites]
        self._places: dict[Activity, list[Vector]] = {activity: [] for activity in Activity}
        self._everywhere: list[Vector] = []
        # With no player there are no habits to respect, so everything is open to it.
        self.seen = set() if has_player else set(Activity)
        self._safe: list[Region] | None = [] if has_player else [self.regions.whole]

    def record(self, episodes: Iterable[Episode], on_this_map: bool = True) -> None:
        for episode in episodes:
            self.seen.add(episode.activity)
            if on_this_map and self.regions.whole.holds(episode.place):
                self._places[episode.activity].append(episode.place)
                self._everywhere.append(episode.place)
                self.regions.record(episode.place)
                self._safe = None

    @property
    def safe_regions(self) -> list[Region]:
        if self._safe is None:
            self._safe = safe_regions(self._everywhere)
        return self._safe

    def forecast(self, activity: Activity, player: Vector) -> Forecast:
        """At the closest place where the player has done it."""
        places = self._places[activity][-MAX_PLACES:] or [site.position for site in self._of(activity)]
        place = min(places, key=lambda each: math.dist(each, player), default=player)
        return Forecast(activity, place, self.regions.around(place))

    def is_open(self, forecast: Forecast, situation: Situation) -> bool:
        """Whether the player can do it. A fight is never out of its reach."""
        if forecast.activity == Activity.FIGHT:
            return True
        places = [forecast.place]
        if forecast.activity in FETCHES.values():
            places = [site.position for site in self._stocked(forecast.activity, forecast.region, situation)]
        return any(
            all(math.dist(place, enemy.position) > GUARD_RANGE for enemy in situation.enemies)
            for place in places
        )

    def plan(
        self, activity: Activity, region: Region, situation: Situation, chance: random.Random
    ) -> Plan | None:
        """Where in a region the companion would do it, if it can."""
        here = situation.me.position
        if activity in FETCHES.values():
            stocked = self._stocked(activity, region, situation)
            sites = [site for site in stocked if self._needs(site, situation)]
            site = min(sites, key=lambda each: math.dist(each.position, here), default=None)
            return Plan(activity, site.position, site) if site else None
        if activity == Activity.FIGHT:
            places = [enemy.position for enemy in situation.enemies if any(situation.ammo.values())]
        else:
            places = [] if situation.threatened else self._places[activity][-MAX_PLACES:] or self._landmarks
        places = [place for place in places if region.holds(place)]
        if activity == Activity.EXPLORE:
            places = [place for place in places if math.dist(place, here) >= SHORTEST_TRIP]
            return Plan(activity, chance.choice(places)) if places else None
        return Plan(activity, min(places, key=lambda place: math.dist(place, here))) if places else None

    def plans(
        self, activity: Activity, regions: Sequence[Region], situation: Situation, chance: random.Random
    ) -> list[Plan]:
        found = (self.plan(activity, region, situation, chance) for region in regions)
        return list(dict.fromkeys(filter(None, found)))

    def _of(self, activity: Activity) -> list[Site]:
        return [site for site in self._sites if site.activity == activity]

    def _stocked(self, activity: Activity, region: Region, situation: Situation) -> list[Site]:
        sites = self._of(activity)
        return [site for site in sites if region.holds(site.position) and site.number not in situation.gone]

    def _needs(self, site: Site, situation: Situation) -> bool:
        if site.activity in (Activity.HEALTH, Activity.ARMOUR):
            has = situation.me.health if site.activity == Activity.HEALTH else situation.armour
            return has < self._rules.supplies[site.kind].limit
        weapon = self._rules.items[site.kind].weapon
        if site.activity == Activity.WEAPON:
            return not situation.ammo.get(weapon)
        return situation.ammo.get(weapon, math.inf) < self._rules.weapons[weapon].ammo_most
