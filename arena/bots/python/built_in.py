"""A Python bot that comes with the package, and so has a name in place of a source."""

from dataclasses import dataclass
from typing import Any

from arena.bots.script import Script


@dataclass(frozen=True)
class BuiltIn(Script):
    name: str

    def prepare(self, setup: Any, agent_index: int) -> Any:
        """Make the player from the match's `Setup`, before the first tick, so that it can take its time."""
        raise NotImplementedError

    def data(self) -> dict[str, Any] | None:
        """All that a copy must keep besides the name, as JSON. `name:FILE` reads it back."""
        raise NotImplementedError
