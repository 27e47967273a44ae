"""What an action is declared with: the kinds of number that it takes, and why it may be unable to act."""

from collections.abc import Callable
from typing import Annotated, TypeVar

from arena.game_rules import MAX_WEAPONS
from arena.jit import compiled, subroutine

LONGEST = 100_000

Distance = Annotated[float, 0, LONGEST]
Seconds = Annotated[float, 0, 3600]
Share = Annotated[float, 0, 1]
Output = Annotated[float, -1, 1]
Slot = Annotated[float, 0, MAX_WEAPONS]
Coordinate = Annotated[float, -LONGEST, LONGEST]

Action = Callable[..., bool]
Declared = TypeVar("Declared", bound=Action)

OBSTACLES: dict[str, str] = {}
"""Why each action may be unable to act, in words for a replay. One that is not here always can."""

NO_ENEMY = "it sees no enemy"
NO_FLAGS = "the mode has no flags"
GONE = "or has just reached it or given it up"
THERE = "or it is there already or has no way there"


class Actions(list[Action]):
    """Those on one subject, in the order in which they are declared."""

    def action(self, unless: str = "", large: bool = False) -> Callable[[Declared], Declared]:
        """`unless` must cover every way in which it returns False. A `large` one is a `subroutine`."""

        def declare(function: Declared) -> Declared:
            self.append(function)
            if unless:
                OBSTACLES[function.__name__] = unless
            return subroutine(function) if large else compiled(function)

        return declare
