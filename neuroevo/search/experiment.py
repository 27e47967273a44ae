"""A whole experiment, and how many matches it plays.

To add an optimizer, name it in `OPTIMIZERS`, and its settings among the bases of `Experiment`.
"""

import math
from pathlib import Path
from typing import Annotated, Any

from arena import choice
from neuroevo.search.lamarckian import Lamarckian, LamarckianSettings
from neuroevo.search.mutation import Mutation, MutationSettings
from neuroevo.search.optimizer import Optimizer
from neuroevo.search.strategy import Strategy, StrategySettings
from neuroevo.storage import migrations
from neuroevo.storage.documents import Document

OPTIMIZERS: dict[str, type[Optimizer[Any]]] = {
    "lamarckian": Lamarckian,
    "mutation": Mutation,
    "strategy": Strategy,
}

TRAINING_PER_WATCHED = 20  # matches, unless the experiment says how often to watch


class Experiment(LamarckianSettings, MutationSettings, StrategySettings):
    optimizer: Annotated[str, choice("optimizer", OPTIMIZERS)] = "mutation"

    @property
    def method(self) -> type[Optimizer[Any]]:
        return OPTIMIZERS[self.optimizer]

    @property
    def curve_matches(self) -> int:
        """For each point."""
        return self.curve.matches or max(self.finals.report_matches // 4, 2)

    @property
    def total_matches(self) -> int:
        """Those that count as spent, which the curve's and the untrained bot's do not."""
        choosing = min(self.finals.finalists, self.method.survivors(self)) * self.finals.matches
        return self.training_matches(self.generations) + choosing + 2 * self.finals.report_matches

    def training_matches(self, generations: int) -> int:
        return generations * self.method.matches(self)

    def matches_left(self, done: int) -> int:
        """Of every kind, after so many generations."""
        points = sum(map(self.is_watched, range(done + 1, self.generations + 1)))
        points += 1 + len(self.baselines) if points and not done else 0
        unspent = points * self.curve_matches + self.finals.report_matches
        return self.total_matches - self.training_matches(done) + unspent

    def is_watched(self, generation: int) -> bool:
        """Whether the curve has a point there."""
        if (every := self.curve.every) is None:
            every = math.ceil(TRAINING_PER_WATCHED * self.curve_matches / self.training_matches(1))
        return every > 0 and (generation in (1, self.generations) or generation % every == 0)


def open_experiment(path: Path) -> Document:
    return migrations.experiment(Document.from_toml(path))
