"""The seam between a run and its way of searching. To add one, see `experiment.py`."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar, get_args

from arena import Bot, Network
from neuroevo.config.experiment import CommonSettings
from neuroevo.evaluation.training import Job, Training
from neuroevo.genomes.genome import Genome, GenomeSpec
from neuroevo.genomes.population import Population

Own = TypeVar("Own", bound=CommonSettings)

Rounds = Generator[Sequence[Job], list[Any], Population]
"""A generation. It yields each round's jobs, is sent their results, and returns the next population."""

Idle = list[tuple[object, Sequence[str], str]]
"""Each row has a condition, the dotted keys of the settings that then have no effect, and the reason."""


@dataclass
class Optimizer(ABC, Generic[Own]):
    """`population` is all that a checkpoint keeps, so an optimizer that is made from one goes on exactly."""

    settings: Own
    training: Training
    start: Genome  # the untrained bot's, fully linked
    ancestors: Sequence[Genome]  # from an earlier run
    population: Population
    _under_way: tuple[Rounds, Sequence[Job]] | None = field(default=None, init=False)

    @abstractmethod
    def generation(self) -> Rounds:
        """The next. Chance comes from the seed and its number. A job may return a changed genome."""

    def ask(self) -> Sequence[Job]:
        """The next jobs."""
        self._under_way = self._under_way or (rounds := self.generation(), next(rounds))
        return self._under_way[1]

    def tell(self, results: list[Any]) -> None:
        """Take those jobs' results, in order. A generation ends when this sets the next `population`."""
        assert self._under_way
        rounds, _ = self._under_way
        try:
            self._under_way = rounds, rounds.send(results)
        except StopIteration as end:
            self.population, self._under_way = end.value, None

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
    def genome_spec(cls, wanted: GenomeSpec) -> GenomeSpec:
        """As near to what the settings ask for as it can work with."""
        return wanted

    @classmethod
    def check_ancestor(cls, network: Network) -> None:
        """Raises ValueError with advice, if it cannot start from that."""
        return

    @classmethod
    def faults(cls, settings: Own, bot: Bot) -> dict[str, str]:
        """For each setting that it cannot work with: why not, and the fix."""
        return {}

    @classmethod
    @abstractmethod
    def idle(cls, settings: Own, bot: Bot, for_good: bool) -> Idle:
        """The settings that have no effect on it. Those `for_good` would have none in a longer run either."""
