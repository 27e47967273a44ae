"""Carrying a plan out, one command at a time."""

import math
from dataclasses import replace

from arena import Command, Vector, View
from neuroevo.companions.activities import Activity, Site
from neuroevo.companions.awareness import ENEMY_MEMORY, Awareness
from neuroevo.companions.plans import Plan

LONGEST_FETCH, LONGEST_FOLLOW, LONGEST_OTHER = 8.0, 1.5, 4.0  # seconds
FOLLOW_AT, POST_WITHIN, ARRIVED = 250.0, 200.0, 100.0
AT_ITEM = 25.0  # under the least reach that the rules allow
_SWEEP = 0.35  # of the widest turn, so that a watch covers the whole circle in about 3 s


class Conduct:
    """One activity, from its choice to its end."""

    def __init__(self, plan: Plan, view: View, awareness: Awareness) -> None:
        self._plan, self._awareness = plan, awareness
        longest = LONGEST_FETCH if plan.site else LONGEST_OTHER if plan.activity else LONGEST_FOLLOW
        self._until = view.time + longest
        self._players_activity = awareness.observer.activity
        self._lead = awareness.tracker.guess  # kept, or a wavering guess would turn it to and fro

    def command(self, view: View) -> Command | None:
        """None once the activity is over."""
        if view.time >= self._until or self._is_interrupted(view):
            return None
        plan = self._plan
        if plan.site:
            command = self._fetch(view, plan.site)
        elif plan.activity == Activity.FIGHT:
            command = self._fight(view)
        elif plan.activity == Activity.HOLD:
            command = _go(view, plan.place, POST_WITHIN) or view.act.drive(turn=_SWEEP)
        elif plan.activity == Activity.EXPLORE:
            command = _go(view, plan.place, ARRIVED)
        else:
            command = self._follow(view)
        return _on_guard(view, command) if command else None

    def _is_interrupted(self, view: View) -> bool:
        """A fight ends the idler activities, and so does the player's moving on from a shared post."""
        before, self._players_activity = self._players_activity, self._awareness.observer.activity
        if self._plan.site or self._plan.activity == Activity.FIGHT:
            return False
        changed = before != self._players_activity
        moved_on = before == self._plan.activity == Activity.HOLD
        joined_battle = self._players_activity == Activity.FIGHT
        return bool(view.enemy_visible and view.has_ammo) or (changed and (moved_on or joined_battle))

    def _fetch(self, view: View, site: Site) -> Command | None:
        if self._awareness.is_doubted(site, view.time):
            return None
        if view.items[site.number].expected and (command := _go(view, site.position, AT_ITEM)):
            return command
        self._awareness.doubt(site, view.time)  # it has the item, or has found the site empty
        return None

    def _fight(self, view: View) -> Command | None:
        if not view.has_ammo:
            return None
        if view.enemy_visible:
            return view.act.skirmish(still=0)
        known = [each for each in view.contacts if not each.teammate and each.ago < ENEMY_MEMORY]
        if known:
            return _go(view, min(known, key=lambda each: each.ago).position, ARRIVED)
        return _go(view, self._plan.place, POST_WITHIN)

    def _follow(self, view: View) -> Command | None:
        if self._awareness.observer.latest and (command := view.act.follow(distance=FOLLOW_AT)):
            return command
        lost = view.mate_health and not view.mate_visible
        return (_go(view, self._lead, ARRIVED) if lost else None) or view.act.collect()


def _go(view: View, place: Vector, within: float) -> Command | None:
    return view.act.go_to(x=place[0], y=place[1], within=within)


def _on_guard(view: View, command: Command) -> Command:
    """It fires back, whatever it is doing."""
    if view.enemy_visible and view.has_ammo:
        seen = [each for each in view.contacts if each.seen and not each.teammate]
        closest = min(seen, key=lambda each: math.dist(each.position, view.position))
        return replace(command, target=closest.index, fire=True)
    if view.hurt_by_unseen:
        turn = view.act.turn_to_attacker()
        return replace(command, face=turn.face if turn else view.facing)
    return command
