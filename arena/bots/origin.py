"""Where a bot comes from. It is apart from networks, so that reading a run's folder loads no Numba."""

from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import Field, ValidationError, model_validator

from arena.game_rules import GameRules
from arena.settings import Settings, nested

MAX_MET = 10_000


class Origin(Settings):
    """Of a network, or of a bot's tuned numbers. None is unknown."""

    version: str = ""  # of neuroevo
    command: str = ""  # makes it again
    genome: int = 0
    rules_version: int = 0
    mode: str | None = None
    rules: dict[str, Any] = {}  # noqa: RUF012 (as `GameRules.changes` gives them)
    met: Annotated[tuple[str, ...], Field(max_length=MAX_MET)] | None = None  # bots and maps, as NAME#HASH

    @cached_property
    def game(self) -> GameRules:
        return GameRules.model_validate(nested(self.rules))

    def after(self, *earlier: "Origin") -> Self:
        """With all that its ancestors met, too."""
        lists = [self.met, *(each.met for each in earlier)]
        met = None if None in lists else tuple(sorted({tag for each in lists for tag in each or ()}))
        return self.model_copy(update={"met": met})

    @model_validator(mode="after")
    def _has_a_game(self) -> Self:
        try:
            _ = self.game
        except ValidationError as failure:
            first = failure.errors()[0]
            key = ".".join(map(str, ("rules", *first["loc"])))
            raise ValueError(f"{key} is wrong ({first['msg']}). Put back what was saved") from None
        return self
