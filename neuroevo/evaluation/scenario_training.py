"""Training in scenarios, which bring their own maps, players, enemies and rules."""

from dataclasses import dataclass, replace

from arena import Bot, GameRules, Setup
from neuroevo.evaluation.training import Training
from neuroevo.formats.match_config import MatchConfig


@dataclass(frozen=True)
class ScenarioTraining(Training):
    """A fixture is a scenario and one of its players. The seeds take each in turn."""

    scenarios: tuple[MatchConfig, ...] = ()

    @property
    def rules(self) -> GameRules:
        return self.scenarios[0].rules

    def fixture(self, seed: int) -> tuple[int, ...]:
        turn, scenario = divmod(seed, len(self.scenarios))
        return scenario, turn % max(len(self.scenarios[scenario].players), 1)

    def setup(self, bot: Bot, fixture: tuple[int, ...]) -> Setup:
        scenario, player = self.scenarios[fixture[0]], fixture[1]
        return replace(scenario.setup((bot, *scenario.players[player : player + 1])), averages=self._averages)
