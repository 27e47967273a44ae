"""The seam between a run and its way of searching. To add one, see `experiment.py`."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar, get_args

from arena import Bot
from neuroevo.config.experiment import CommonSettings
from neuroevo.evaluation.training import Job, Training
from neuroevo.genomes.genome import Genome
from neuroevo.genomes.population import Population

Own = TypeVar("Own", bound=CommonSettings)

Reasons = Iterator[tuple[Sequence[str], str]]
"""Some settings, by their dotted keys, and a reason."""


@dataclass
class Optimizer(ABC, Generic[Own]):
    """`population` is all that a checkpoint keeps, so an optimizer that is made from one goes on exactly."""

    settings: Own
    training: Training
    start: Genome  # the untrained bot's, fully linked
    ancestors: Sequence[Genome]  # from an earlier run
    population: Population

    learns: ClassVar[bool] = False  # by gradients, so its networks are feed-forward, and all of tanh nodes

    @abstractmethod
    def ask(self) -> Sequence[Job]:
        """The next jobs. Chance comes from the seed and the generation. A job may return a changed genome."""

    @abstractmethod
    def tell(self, results: list[Any]) -> None:
        """Take those jobs' results, in order. A generation ends when this sets the next `population`."""

    @classmethod
    @abstractmethod
    def matches(cls, settings: Own) -> int:
        """In each generation."""

    @classmethod
    def own_keys(cls) -> list[str]:
        """The settings that only it has."""
        (own,) = get_args(vars(cls)["__orig_bases__"][0])
        return [key for key in own.model_fields if key not in CommonSettings.model_fields]

    @classmethod
    def survivors(cls, settings: Own) -> int:
        return settings.population

    @classmethod
    def seeds_per_level(cls, settings: Own) -> int:
        """How many seeds in a row should share a generated level, so that those it compares meet the same."""
        return settings.trials

    @classmethod
    def faults(cls, settings: Own) -> Reasons:
        """The settings that it cannot work with, and the fix."""
        yield from ()

    @classmethod
    def unfit(cls, bot: Bot) -> str:
        """Why it cannot evolve that bot, with the fix. Empty if it can."""
        return ""

    @classmethod
    def idle(cls, settings: Own, bot: Bot, for_good: bool) -> Reasons:
        """The settings that have no effect on it. Those `for_good` would have none in a longer run either."""
        yield from ()
