"""The two companions. They watch, learn and move alike, and differ only in how they choose an activity."""

import math
from abc import ABC, abstractmethod
from dataclasses import replace

from arena import Command, Setup, Vector, View
from neuroevo.contrib.activities import Activity, History, Site
from neuroevo.contrib.imagination import rehearse
from neuroevo.contrib.plans import Atlas, Plan
from neuroevo.contrib.prediction import Predictor
from neuroevo.contrib.procedure import Choice, Procedure, default
from neuroevo.contrib.situation import ENEMY_MEMORY, Awareness, Situation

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


class Learner(ABC):
    """All that is slow happens here, before the match starts."""

    def __init__(self, setup: Setup, agent_index: int, history: History | None, ahead: bool) -> None:
        self.awareness = awareness = Awareness(setup, agent_index)
        if awareness.player is None:
            history = History()
        elif history is None:
            history = rehearse(setup, agent_index, awareness.player)
        self.predictor = Predictor(history, ahead)
        self.atlas = Atlas(setup, awareness.terrain, awareness.player is not None)
        for stint in history.stints:
            self.atlas.record(stint.episodes, stint.map == awareness.terrain.fingerprint)
        self._interval = setup.rules.ticks_per_decision / setup.rules.tick_rate
        self._conduct: Conduct | None = None
        self._reason, self._decided_at = "", 0.0

    @abstractmethod
    def choose(self, view: View, now: Situation) -> Choice: ...

    def decide(self, view: View) -> Command | None:
        episodes = self.awareness.observer.episodes
        known = len(episodes)
        self.awareness.update(view)
        self.atlas.record(episodes[known:])
        self.predictor.learn(episodes)
        was_dead, self._decided_at = view.time - self._decided_at > 1.5 * self._interval, view.time

        command = self._conduct.command(view) if self._conduct and not was_dead else None
        if not command:
            now = self.awareness.situation(view)
            # It can learn nothing of a player that it has lost, so finding it comes first.
            searching = view.mate_health and not now.player and not now.enemies
            command = None if searching else self._begin(self.choose(view, now), view)
            command = command or self._begin(default(now), view)
        return replace(command or Command(), reason=self._reason)

    def _begin(self, choice: Choice, view: View) -> Command | None:
        self._conduct, self._reason = Conduct(choice.plan, view, self.awareness), choice.reason
        return self._conduct.command(view)

    def _likeliest(self) -> list[Activity]:
        observer = self.awareness.observer
        if not (observer.latest and observer.activity):
            return []
        return self.predictor.rank(observer.episodes, self.awareness.terrain.state(observer.latest))


class Complementary(Learner):
    def __init__(self, setup: Setup, agent_index: int, history: History | None) -> None:
        super().__init__(setup, agent_index, history, ahead=True)
        self.procedure = Procedure(setup, setup.bots[agent_index].skill, self.atlas)

    def choose(self, view: View, now: Situation) -> Choice:
        likeliest, player = self._likeliest(), now.player
        forecast = self.atlas.forecast(likeliest[0], player.position) if likeliest and player else None
        return self.procedure.choose(now, self.awareness.observer.activity, forecast, view.random)


class Mimic(Learner):
    def __init__(self, setup: Setup, agent_index: int, history: History | None) -> None:
        super().__init__(setup, agent_index, history, ahead=False)

    def choose(self, view: View, now: Situation) -> Choice:
        """What the player would most likely do in the present state, of the things that it can do too."""
        atlas = self.atlas
        for activity in self._likeliest():
            region = atlas.forecast(activity, (now.player or now.me).position).region
            if plans := atlas.plans(activity, [region, atlas.regions.whole], now, view.random):
                return Choice("mimic", plans[0])
        return default(now)
