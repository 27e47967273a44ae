"""A whole experiment's settings, and what follows from them.

To add an optimizer, name it in `OPTIMIZERS`, and its settings among the bases of `Experiment`.
"""

import math
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from arena import NAMED_MODES, Mode, choice, merged
from neuroevo.search.lamarckian import Lamarckian, LamarckianSettings
from neuroevo.search.mutation import Mutation, MutationSettings
from neuroevo.search.optimizer import Optimizer
from neuroevo.search.strategy import Strategy, StrategySettings
from neuroevo.storage import migrations
from neuroevo.storage.catalog import CONFIGS, DEFAULT_MODE
from neuroevo.storage.documents import Document

OPTIMIZERS: dict[str, type[Optimizer[Any]]] = {
    "lamarckian": Lamarckian,
    "mutation": Mutation,
    "strategy": Strategy,
}

TRAINING_PER_WATCHED = 20  # matches, unless the experiment says how often to watch

# The bot that has all the mode's actions, with no priorities, and a network that senses all.
MENU = "menu"
OUTPUTS = ["target", "range", "press", "dodge"]
GROUPS = [
    *("weapon", "items", "projectiles", "teamwork"),
    *("motion", "arms", "fight", "supplies", "company", "intent", "scoreboard"),
]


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


def with_menu(document: Document) -> Document:
    """An experiment's own `sensors` and `outputs` stand."""
    settings = document.without("rules").validate(Experiment)
    if settings.bot.strip().lower() != MENU:
        return document
    file, groups = menu_of(NAMED_MODES[settings.mode or DEFAULT_MODE])
    usual = {"outputs": OUTPUTS, "sensors": {"groups": groups}}
    return replace(document, data=merged(usual, document.data) | {"bot": file})


def menu_of(mode: Mode) -> tuple[str, list[str]]:
    """Its bot's file, and the groups of its inputs."""
    return str(CONFIGS / "experiments" / "bots" / f"{mode.menu}.toml"), [*mode.sensors, *GROUPS]
