"""All that the companion believes at one moment. It comes from a `View` alone, or is imagined."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena import Setup, Vector, View
from neuroevo.contrib.activities import Activity, Observer, Sighting, Site, Terrain

MAX_SPOTS = 256
INTERVAL = 0.5  # seconds between readings
_SLACK = 150.0  # the teammate is seldom right on a spot
_FADING = 0.9

ENEMY_MEMORY = 3.0  # seconds
DOUBT = 15.0  # seconds for which it leaves a site alone, once it or the player has been there


class Body(NamedTuple):
    position: Vector
    velocity: Vector
    health: float


class Situation(NamedTuple):
    me: Body
    facing: Vector
    armour: float
    weapon: str
    ammo: dict[str, int]  # for each weapon that it owns
    player: Body | None  # None if it is dead, lost, or not in the match
    enemies: tuple[Body, ...]  # those perceived lately
    gone: frozenset[int]  # the items that it does not expect to find
    threatened: bool  # it sees an enemy, and can shoot
    energy: float
    time: float


class Tracker:
    """Guesses where an unseen teammate is, since a bot is told only how far away it is.

    For each of some spots on the floor, it keeps how badly the best path that ends there fits the distances.
    """

    def __init__(self, setup: Setup) -> None:
        tables = (setup.map.tables[name][["x", "y"]].tolist() for name in ("spawns", "items", "corners"))
        spots = np.array([spot for table in tables for spot in table])
        self._spots = spots[:: -(-len(spots) // MAX_SPOTS)]
        stride = setup.rules.run_speed * INTERVAL + _SLACK
        self._leaps = np.maximum([self._distances(spot) - stride for spot in self._spots], 0)
        self._misfit = np.zeros(len(self._spots))
        self._due = 0.0

    def read(self, time: float, here: Vector, distance: float, there: Vector | None) -> None:
        """`there` is where the teammate is, if it is perceived."""
        if there:
            self._misfit = 2 * self._distances(there)
        elif time >= self._due:
            self._due = time + INTERVAL
            arriving = (_FADING * self._misfit + self._leaps).min(axis=1)
            self._misfit = arriving + np.abs(self._distances(here) - distance)

    @property
    def guess(self) -> Vector:
        x, y = self._spots[self._misfit.argmin()].tolist()
        return x, y

    def _distances(self, point: Vector) -> NDArray[np.float64]:
        return np.asarray(np.sqrt(np.square(self._spots - point).sum(axis=1)))


class Awareness:
    def __init__(self, setup: Setup, agent_index: int) -> None:
        self._rules, size = setup.rules, len(setup.team)
        team = range(size) if agent_index < size else range(size, len(setup.bots))
        self.player = next((other for other in team if other != agent_index), None)  # its first teammate
        self.terrain = Terrain.of(setup)
        self.observer, self.tracker = Observer(self.terrain), Tracker(setup)
        self._doubted_until: dict[int, float] = {}

    def update(self, view: View) -> None:
        time, observer = view.time, self.observer
        if self.player is None or not view.mate_health:
            return observer.lose()
        contact = next((each for each in view.contacts if each.index == self.player and not each.ago), None)
        self.tracker.read(time, view.position, view.mate_distance, contact.position if contact else None)
        if not contact:
            return observer.wait(time)
        health = view.mate_health / self._rules.spawn_health
        observer.see(
            Sighting(time, contact.position, contact.velocity, contact.firing, health, view.mate_intensity)
        )
        for site in self.terrain.sites:
            taken = site.activity == observer.activity != Activity.WEAPON  # weapons stay
            if taken and math.dist(site.position, contact.position) <= self._rules.pickup_reach:
                self.doubt(site, time)

    def doubt(self, site: Site, time: float) -> None:
        self._doubted_until[site.number] = time + DOUBT

    def is_doubted(self, site: Site, time: float) -> bool:
        return self._doubted_until.get(site.number, 0) > time

    def situation(self, view: View) -> Situation:
        latest = self.observer.latest
        enemies = tuple(
            Body(each.position, each.velocity, self._rules.spawn_health)  # its wounds do not show
            for each in view.contacts
            if not each.teammate and each.ago < ENEMY_MEMORY
        )
        gone = frozenset(
            site.number
            for site in self.terrain.sites
            if not view.items[site.number].expected or self.is_doubted(site, view.time)
        )
        return Situation(
            me=Body(view.position, view.velocity, view.health),
            facing=view.facing,
            armour=view.armour,
            weapon=view.weapon,
            ammo=view.ammo,
            player=Body(latest.position, latest.velocity, view.mate_health) if latest else None,
            enemies=enemies,
            gone=gone,
            threatened=bool(view.enemy_visible and view.has_ammo),
            energy=view.energy,
            time=view.time,
        )
