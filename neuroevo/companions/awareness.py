"""Turning each `View` into what the companion believes, and into episodes of the player's."""

import math

from arena import Setup, View
from neuroevo.companions.activities import Activity, Sighting, Site, Terrain
from neuroevo.companions.observer import Observer
from neuroevo.companions.situation import Body, Situation
from neuroevo.companions.tracking import Tracker

ENEMY_MEMORY = 3.0  # seconds
DOUBT = 15.0  # seconds for which it leaves a site alone, once it or the player has been there


def player_of(setup: Setup, agent_index: int) -> int | None:
    """The first of its teammates."""
    size = len(setup.team)
    seats = range(size) if agent_index < size else range(size, len(setup.bots))
    return next((other for other in seats if other != agent_index), None)


class Awareness:
    def __init__(self, setup: Setup, agent_index: int) -> None:
        self._seat, self._rules, self.player = agent_index, setup.rules, player_of(setup, agent_index)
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
        latest, player = self.observer.latest, None
        if latest and self.player is not None:
            player = Body(self.player, latest.position, latest.velocity, view.mate_health)
        enemies = tuple(
            Body(each.index, each.position, each.velocity, self._rules.spawn_health)  # its wounds do not show
            for each in view.contacts
            if not each.teammate and each.ago < ENEMY_MEMORY
        )
        gone = frozenset(
            site.number
            for site in self.terrain.sites
            if not view.items[site.number].expected or self.is_doubted(site, view.time)
        )
        return Situation(
            me=Body(self._seat, view.position, view.velocity, view.health),
            facing=view.facing,
            armour=view.armour,
            weapon=view.weapon,
            ammo=view.ammo,
            player=player,
            enemies=enemies,
            gone=gone,
            threatened=bool(view.enemy_visible and view.has_ammo),
            energy=view.energy,
            time=view.time,
        )
