"""The two companions. They watch, learn and move alike, and differ only in how they choose an activity."""

from abc import ABC, abstractmethod
from dataclasses import replace

from arena import Command, Setup, View
from neuroevo.companions.activities import Activity
from neuroevo.companions.awareness import Awareness
from neuroevo.companions.conduct import Conduct
from neuroevo.companions.history import History
from neuroevo.companions.plans import Atlas
from neuroevo.companions.prediction import Predictor
from neuroevo.companions.procedure import Choice, Procedure, default
from neuroevo.companions.rehearsal import rehearse
from neuroevo.companions.situation import Situation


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
        likeliest = self._likeliest()
        forecast = (
            self.atlas.forecast(likeliest[0], now.player.position) if likeliest and now.player else None
        )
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
