"""Many matches of one setup."""

from dataclasses import dataclass, replace

from arena import Bot, Setup
from neuroevo.evaluation.evaluator import Evaluator


@dataclass(frozen=True)
class Series(Evaluator[None]):
    original: Setup

    def fixture(self, seed: int) -> None:
        return None

    def setup(self, bot: Bot, fixture: None) -> Setup:
        return replace(self.original, team=(bot, *self.original.team[1:]))
