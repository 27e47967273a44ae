"""A match as users describe it, with the maps not yet baked."""

from dataclasses import dataclass
from functools import cached_property

from arena import BakedMap, Bot, Deathmatch, Engine, GameRules, Map, Mode, Scenario, Setup, bake
from neuroevo.arguments import Argument
from neuroevo.formats.bots.load_bot import load_bot
from neuroevo.formats.bots.suitability import check_against_rules, warn_of_missing_flags
from neuroevo.formats.catalog import USUAL_PARTNER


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
        self.check_engine(team)
        return self.setup(team)

    def check_engine(self, team: tuple[Bot, ...]) -> None:
        if self.engine:
            for level in range(len(self.maps)):
                self.engine.check(self.setup(team, level))
