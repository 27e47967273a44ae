"""The engines that can play a match in the arena's place. To add one, list it in `ENGINES`."""

from collections.abc import Callable
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from arena import Engine, Match, unknown
from neuroevo.arguments import Argument
from neuroevo.engines.doom.engine import Doom
from neuroevo.levels.wad_writer import check_installed

ARENA = "arena"


class FilmedEngine(Engine, Protocol):
    """Its matches leave no recording, so it shows them as it plays."""

    @property
    def packages(self) -> tuple[str, ...]:
        """What must be installed for it to play."""

    def play(self, match: Match, on_view: Callable[[NDArray[np.uint8]], None] | None = None) -> None:
        """`on_view` gets the companion's view after each tick, in RGB. That must not change the match."""


ENGINES: dict[str, FilmedEngine] = {engine.name: engine for engine in [Doom()]}


def engine_named(name: str | None) -> FilmedEngine | None:
    """None is the arena."""
    if (plain := (name or ARENA).strip().lower()) == ARENA:
        return None
    if plain not in ENGINES:
        raise Argument("engine").error(unknown("engine", plain, [ARENA, *ENGINES]))
    check_installed(Argument("engine", plain), *ENGINES[plain].packages)
    return ENGINES[plain]
