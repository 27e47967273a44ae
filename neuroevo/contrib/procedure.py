"""The thesis's decision procedure, which picks the companion's next activity."""

import math
import random
from collections.abc import Iterable
from typing import NamedTuple

from arena import Setup
from neuroevo.contrib.activities import FETCHES, Activity
from neuroevo.contrib.imagination import Imagination
from neuroevo.contrib.plans import Atlas, Forecast, Plan
from neuroevo.contrib.situation import Situation

SHARED = Activity.FIGHT, Activity.HOLD  # a second gun helps with these, while an item goes to one agent
LONGEST_ERRAND = 1500.0  # for an item that look-ahead has not vouched for
REST = 30.0  # seconds before it tries an unseen activity again, or the last resort could be all that it does

KILL = 100.0  # these are worth so many points of health
LOADED_WEAPON = 40.0
FULL_MAGAZINE = 20.0
STRAYING = 0.05  # for each unit beyond COMPANY
COMPANY = 500.0


class Chances(NamedTuple):
    assist: float = 0.75
    do: float = 0.25
    unseen: float = 0.1


class Choice(NamedTuple):
    branch: str
    plan: Plan

    @property
    def reason(self) -> str:
        return f"{self.plan.activity or 'follow'} ({self.branch})"


def default(now: Situation) -> Choice:
    """The thesis's companion waits, which in a shooter would be fatal."""
    return Choice("default", Plan(Activity.FIGHT if now.threatened else None, now.me.position))


class Procedure:
    def __init__(self, setup: Setup, skill: int, atlas: Atlas) -> None:
        self.chances = Chances()
        self._atlas, self._imagination = atlas, Imagination(setup, skill)
        self._most_ammo = {name: max(weapon.ammo_most, 1) for name, weapon in setup.rules.weapons.items()}
        self._tried_at: dict[Activity | None, float] = {}

    def choose(
        self, now: Situation, doing: Activity | None, forecast: Forecast | None, chance: random.Random
    ) -> Choice:
        """`doing` is the player's present activity, and `forecast` its next."""
        choice = self._deliberate(now, doing, forecast, chance)
        untried = [each for each in self._unseen() if each not in self._tried_at]
        if untried and chance.random() < self.chances.unseen:
            choice = self._experiment("experiment", untried, now, chance) or choice
        self._tried_at[choice.plan.activity] = now.time
        return choice

    def _deliberate(
        self, now: Situation, doing: Activity | None, forecast: Forecast | None, chance: random.Random
    ) -> Choice:
        def leaves_open(outcome: Situation) -> bool:
            return forecast is None or self._atlas.is_open(forecast, outcome)

        if is_open := leaves_open(now):
            if doing in SHARED and chance.random() < self.chances.assist and (plan := _assist(doing, now)):
                return Choice("assist", plan)
            if forecast and chance.random() < self.chances.do and (plan := self._do(forecast, now, chance)):
                return Choice("do", plan)
        outlook = self._look_ahead(now, forecast, chance)
        harmless = [(plan, outcome) for plan, outcome in outlook if leaves_open(outcome)]
        if harmless and not is_open:
            return Choice("enable", harmless[0][0])
        for plan, outcome in harmless if is_open else outlook:
            if self._worth(outcome) >= self._worth(now):
                return Choice("best", plan)
        rested = [each for each in self._unseen() if now.time - self._tried_at.get(each, -math.inf) >= REST]
        return self._experiment("unseen", rested, now, chance) or default(now)

    def _do(self, forecast: Forecast, now: Situation, chance: random.Random) -> Plan | None:
        """An item cannot be handed over, so it fetches the same kind and leaves the player's own alone."""
        atlas, here = self._atlas, now.me.position
        if forecast.activity not in FETCHES.values():
            plan = atlas.plan(forecast.activity, forecast.region, now, chance)
            scouts = forecast.activity == Activity.FIGHT and any(now.ammo.values())
            return plan or (Plan(Activity.FIGHT, forecast.place) if scouts else None)
        stays = forecast.activity == Activity.WEAPON
        plans = [
            plan
            for plan in atlas.plans(forecast.activity, [forecast.region, *atlas.safe_regions], now, chance)
            if (stays or not forecast.region.holds(plan.place))
            and math.dist(plan.place, here) < LONGEST_ERRAND
        ]
        return min(plans, key=lambda plan: math.dist(plan.place, here), default=None)

    def _look_ahead(
        self, now: Situation, forecast: Forecast | None, chance: random.Random
    ) -> list[tuple[Plan, Situation]]:
        """Each activity that the player has been seen at, in each safe region where it can be. Best first."""
        atlas = self._atlas
        seen = [activity for activity in Activity if activity in atlas.seen]
        plans = [plan for each in seen for plan in atlas.plans(each, atlas.safe_regions, now, chance)]
        goal = forecast.place if forecast else None
        outcomes = self._imagination.outcomes(now, plans, goal, chance.getrandbits(48))
        return sorted(zip(plans, outcomes, strict=True), key=lambda pair: -self._worth(pair[1]))

    def _experiment(
        self, branch: str, activities: Iterable[Activity], now: Situation, chance: random.Random
    ) -> Choice | None:
        """One of these at random, in one of the dynamic regions where it is possible."""
        atlas, regions = self._atlas, self._atlas.regions.all()
        options = list(filter(None, (atlas.plans(each, regions, now, chance) for each in activities)))
        return Choice(branch, chance.choice(chance.choice(options))) if options else None

    def _unseen(self) -> list[Activity]:
        return [activity for activity in Activity if activity not in self._atlas.seen]

    def _worth(self, situation: Situation) -> float:
        """The score of a state, for the team."""
        me, player = situation.me, situation.player
        total = sum(body.health + KILL for body in (me, player) if body and body.health > 0)
        total -= sum(enemy.health + KILL for enemy in situation.enemies)
        if me.health > 0:
            total += situation.armour
            for weapon, rounds in situation.ammo.items():
                total += LOADED_WEAPON + FULL_MAGAZINE * rounds / self._most_ammo[weapon] if rounds else 0
        if player:
            total -= STRAYING * max(math.dist(me.position, player.position) - COMPANY, 0)
        return total


def _assist(doing: Activity | None, now: Situation) -> Plan | None:
    if not (now.player and any(now.ammo.values())) or (doing == Activity.HOLD and now.threatened):
        return None
    player = now.player.position
    places = [enemy.position for enemy in now.enemies if doing == Activity.FIGHT]
    return Plan(doing, min(places, key=lambda place: math.dist(place, player), default=player))
