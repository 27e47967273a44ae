"""A bot that a run made, as Python callers hold it."""

from dataclasses import dataclass, field
from pathlib import Path

from arena import Bot


@dataclass(frozen=True, eq=False)
class Member:
    """It goes wherever a bot does, and stays the same bot when its run goes on."""

    id: int
    objectives: dict[str, float | None]  # its last scores in training
    numbers: dict[str, float]
    _bot: Bot = field(repr=False)
    _run: Path = field(repr=False)
    _is_champion: bool = field(repr=False, default=False)

    def __fspath__(self) -> str:
        """For a setting, which can hold only its name."""
        return str(self._run) if self._is_champion else f"{self._run}#{self.id}"

    def __str__(self) -> str:
        return self.__fspath__()
