"""The one description of a match. Flags, arguments and files all make it. `Setup` is its compiled form."""

import itertools
import json
import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import shapely

import neuroevo
from arena import (
    DEFAULT_SECONDS,
    MAX_BOTS,
    MAX_TEAM,
    STANDARD_RULES,
    BakedMap,
    Bot,
    Deathmatch,
    Engine,
    GameRules,
    InputError,
    Map,
    Mode,
    Scenario,
    Setup,
    bake,
)
from neuroevo.arguments import Argument
from neuroevo.config.game import load_game
from neuroevo.config.origins import check_against_rules, warn_of_unsuited
from neuroevo.storage.catalog import is_shipped

SELF = Bot("self")
"""As a partner or an opponent: a copy of the bot under test."""

GENERATED = Map("generated", "", shapely.Polygon(), shapely.Polygon(), (), ())
"""As a map: ever new levels from the generator."""

log = logging.getLogger(__name__)


def with_player_second(team: tuple[Bot, ...]) -> tuple[Bot, ...]:
    """Of those after the companion, the player is the first simulated one, or else the first other bot."""
    companion, *rest = team
    if rest:
        is_simulated = [bot.role.endswith("player") or bot.gives_orders for bot in rest]
        ranks = [(not simulated, bot == companion) for bot, simulated in zip(rest, is_simulated, strict=True)]
        rest.insert(0, rest.pop(ranks.index(min(ranks))))
    return companion, *rest


def partner_names(specs: Sequence["MatchSpec"], bot: Bot) -> list[str]:
    """One for each different partner of that bot."""
    partners = [
        bot if each == SELF else each for spec in specs if spec.team_size > 1 for each in spec.partners
    ]
    return [each.name for place, each in enumerate(partners) if each not in partners[:place]]


@dataclass(frozen=True)
class MatchSpec:
    """All but the bot under test and the seed, which picks one of the maps, partners and rivals."""

    maps: tuple[Map, ...]
    opponents: tuple[Bot, ...]
    rules: GameRules = STANDARD_RULES
    seconds: float = DEFAULT_SECONDS
    mode: Mode = Deathmatch()  # noqa: RUF009 (it is frozen)
    partners: tuple[Bot, ...] = ()  # with none, the bot is alone
    rivals: tuple[Bot, ...] = ()  # each makes one more team of opponents
    team_size: int = 2  # of the bot and the copies of its partner
    others: tuple[Bot, ...] = ()  # further teammates
    companions: int = 1  # copies of the bot, with itself. All but the first are beyond `team_size`
    engine: Engine | None = None
    base: GameRules = STANDARD_RULES  # the game that `rules` are changes to

    @cached_property
    def baked(self) -> dict[int, BakedMap]:
        """By position, but for generated ones."""
        return {place: bake(each, self.rules.radius) for place, each in enumerate(self.maps) if each.spawns}

    @property
    def scenario(self) -> Scenario | None:
        return self.mode if isinstance(self.mode, Scenario) else None

    @property
    def largest_team(self) -> int:
        return min(MAX_TEAM, MAX_BOTS - len(self.opponents))

    def changed(self, **changes: Any) -> Self:
        """With another cast. It shares the baked maps."""
        other = replace(self, **changes)
        vars(other)["baked"] = self.baked
        return other

    def team(self, bot: Bot, partner: int = 0) -> tuple[Bot, ...]:
        mates = [bot if each == SELF else each for each in self.partners[partner : partner + 1]]
        return bot, *mates * (self.team_size - 1), *self.others, *[bot] * (self.companions - 1)

    def setup(self, team: tuple[Bot, ...], level: int | BakedMap = 0, rival: int = 0) -> Setup:
        """Rival 0 is the `opponents` themselves."""
        baked = self.baked[level] if isinstance(level, int) else level
        against = (self.rivals[rival - 1],) * len(self.opponents) if rival else self.opponents
        against = tuple(team[0] if each.name == SELF.name and each == SELF else each for each in against)
        return Setup(baked, team, against, self.rules, self.seconds, self.mode, engine=self.engine)

    def check(self, judged: Sequence[Bot], mates: Sequence[Bot] = ()) -> None:
        """Refuse what cannot be played, a faulty map included, and say what may surprise."""
        everyone = [*judged, *mates, *self.opponents, *self.rivals]
        check_against_rules(everyone, self.rules, self.engine)
        if late := next((bot for bot in everyone if bot.changes_at >= self.seconds), None):
            sooner = f"{late.parts[0].name} then {late.parts[1].name} at {self.seconds / 2:g}"
            problem = f"would change after {late.changes_at:g} s, and a match has only {self.seconds:g}"
            raise InputError(f"{late.name!r} {problem}. Try {sooner!r}.")
        found = {*self.rules.starting_weapons, *(site.kind for each in self.maps for site in each.items)}
        armed = [*judged, *mates] if self.scenario else everyone  # a scenario's enemies are given theirs
        choosy = {bot.name: bot for bot in armed if bot.weapon and not is_shipped("bot", bot.name)}
        for bot in choosy.values():
            if self.rules.stand_ins[str(bot.weapon)] not in found and GENERATED not in self.maps:
                log.warning(
                    "%s prefers the %s, which is neither in the loadout nor on the map.", bot.name, bot.weapon
                )
        if self.engine:
            teams = [(bot, mate) for bot in judged for mate in mates] if mates else [tuple(judged)]
            for level, team in itertools.product(self.baked, teams):
                self.engine.check(self.setup(team, level))

    def warn_of_unsuited(self, bots: Sequence[Bot], judged: bool = True) -> None:
        """Of those and of the opponents. A horde is part of the game, and has no goal to play for."""
        warn_of_unsuited([*bots, *(() if self.mode.has_horde else self.opponents)], self.mode, judged)

    def checked_setup(self, team: tuple[Bot, ...], argument: str) -> Setup:
        """`argument` is where the team was named."""
        if len(team) > (most := self.largest_team):
            raise Argument(argument).error(f"this team has at most {most} bots, the companion included.")
        self.check(team)
        self.warn_of_unsuited(team, judged=False)
        return self.setup(team)

    def words(self, matches: int = 0) -> str:
        """As in "600 matches of capture the flag, for 120 s, in the game doom, with friendly_fire = true"."""
        name, length = self.rules.name, f"{'up to ' if self.scenario else ''}{self.seconds:g} s"
        base = load_game(name) if is_shipped("game", name) else self.base
        comparable = (base.name, base.items.keys()) == (name, self.rules.items.keys())
        changes = self.rules.changes(base) if comparable else {}
        played = f"{matches:,} matches of {self.mode.title}" if matches else self.mode.title
        parts = [played, f"for {length}", f"in the game {name}"]
        if self.companions > 1:
            parts.append(f"with {self.companions} companions")
        if self.engine:
            parts.append(f"in the engine {self.engine.name}")
        if changes:
            parts.append(
                "with " + ", ".join(f"{key} = {json.dumps(value)}" for key, value in changes.items())
            )
        return ", ".join(parts)

    def to_json(self) -> dict[str, Any]:
        """What every result says of how it came about."""
        game, mode = self.rules.name, self.mode.name
        return {"version": neuroevo.__version__, "game": game, "mode": mode, "seconds": self.seconds}
