"""Telling what an agent is doing from sightings of it, whether live or recorded."""

import math

from arena import Vector
from neuroevo.companions.activities import Activity, Episode, Sighting, Terrain

LONGEST_GAP = 2.0  # seconds without a sighting, after which the thread is lost
FIGHT_LINGERS = 1.0  # seconds: longer than the pause between any two shots
STILL_SPEED = 60.0
FETCH_RANGE, FETCH_AIM = 500.0, 50.0  # a site is a goal if it is this near, and this close to straight ahead
_SETTLING = {Activity.FIGHT: 0.0, Activity.HOLD: 0.75}  # seconds of evidence before it believes a change
_USUAL_SETTLING = 0.25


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
