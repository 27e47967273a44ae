"""A match as users describe it, with the maps not yet baked."""

import json
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import neuroevo
from arena import BakedMap, Bot, Deathmatch, Engine, GameRules, Map, Mode, Scenario, Setup, bake
from neuroevo.arguments import Argument
from neuroevo.config.bots import load_bot
from neuroevo.config.game import load_game
from neuroevo.config.suitability import check_against_rules, warn_of_missing_flags
from neuroevo.storage.catalog import USUAL_PARTNER, is_shipped

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class MatchConfig:
    """All of a match but the team, and the seed."""

    maps: tuple[Map, ...]
    opponents: tuple[Bot, ...]
    rules: GameRules
    seconds: float
    mode: Mode = Deathmatch()  # noqa: RUF009 (it is frozen)
    players: tuple[Bot, ...] = ()  # a scenario's, or another engine's own
    engine: Engine | None = None
    base: GameRules | None = None  # the game, before any changes that were typed

    @cached_property
    def baked(self) -> tuple[BakedMap, ...]:
        return tuple(bake(each, self.rules.radius) for each in self.maps)

    @property
    def scenario(self) -> Scenario | None:
        return self.mode if isinstance(self.mode, Scenario) else None

    @property
    def usual_partner(self) -> tuple[Bot, ...]:
        return (
            self.players[:1] if self.scenario or self.engine else (load_bot(USUAL_PARTNER[self.mode.name]),)
        )

    @property
    def game_words(self) -> str:
        """As in "the game doom, with friendly_fire = true"."""
        name = self.rules.name
        base = load_game(name) if is_shipped("game", name) else self.base or self.rules
        changes = self.rules.changes(base) if list(base.items) == list(self.rules.items) else {}
        words = f"the game {name}" + (f", in the engine {self.engine.name}" if self.engine else "")
        changed = [f"{key} = {json.dumps(value)}" for key, value in changes.items()]
        return f"{words}, with {', '.join(changed)}" if changed else words

    def to_json(self) -> dict[str, Any]:
        """What every result says of how it came about."""
        return {
            "version": neuroevo.__version__,
            "game": self.rules.name,
            "mode": self.mode.name,
            "seconds": self.seconds,
        }

    def setup(self, team: tuple[Bot, ...], level: int = 0) -> Setup:
        return Setup(
            self.baked[level], team, self.opponents, self.rules, self.seconds, self.mode, engine=self.engine
        )

    def checked_setup(self, team: tuple[Bot, ...], argument: str) -> Setup:
        """`argument` is where the team was named."""
        if len(team) > (most := self.mode.largest_team):
            raise Argument(argument).error(f"this team has at most {most} bots, the companion included.")
        check_against_rules(team + self.opponents, self.rules, self.engine)
        warn_of_missing_flags(team + self.opponents, self.mode.name)
        self.warn_of_missing_weapons(team)
        self.check_engine(team)
        return self.setup(team)

    def warn_of_missing_weapons(self, team: Sequence[Bot]) -> None:
        """A scenario's enemies are given theirs."""
        found = {*self.rules.starting_weapons, *(site.kind for each in self.maps for site in each.items)}
        for bot in {bot.name: bot for bot in (*team, *(() if self.scenario else self.opponents))}.values():
            if (
                bot.weapon
                and not is_shipped("bot", bot.name)
                and self.rules.stand_ins[bot.weapon] not in found
            ):
                log.warning(
                    "%s prefers the %s, which is neither in the loadout nor on the map.", bot.name, bot.weapon
                )

    def check_engine(self, team: tuple[Bot, ...]) -> None:
        if self.engine:
            for level in range(len(self.maps)):
                self.engine.check(self.setup(team, level))
