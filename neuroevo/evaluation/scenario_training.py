"""Training in scenarios, which bring their own maps, players, enemies and rules."""

import math
from dataclasses import dataclass, replace

from arena import Bot, GameRules, Setup
from neuroevo.evaluation.training import Training
from neuroevo.formats.match_config import MatchConfig
from neuroevo.seeds import line_up


@dataclass(frozen=True)
class ScenarioTraining(Training):
    """A fixture is a scenario and one of its players."""

    scenarios: tuple[MatchConfig, ...] = ()

    @property
    def rules(self) -> GameRules:
        return self.scenarios[0].rules

    def fixture(self, seed: int) -> tuple[int, ...]:
        players = math.lcm(*(len(each.players) or 1 for each in self.scenarios))
        scenario, turn = line_up(seed, len(self.scenarios), players)
        return scenario, turn % max(len(self.scenarios[scenario].players), 1)

    def setup(self, bot: Bot, fixture: tuple[int, ...]) -> Setup:
        scenario, player = self.scenarios[fixture[0]], fixture[1]
        return replace(scenario.setup((bot, *scenario.players[player : player + 1])), averages=self._averages)
