"""From the options that the commands share to a match's setup."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from arena import (
    DEFAULT_SECONDS,
    MAX_TEAM,
    BakedMap,
    Bot,
    GameRules,
    InputError,
    Map,
    Seconds,
    Settings,
    Setup,
    Staging,
    bake,
    load_engine,
)
from neuroevo.api.progress import progress
from neuroevo.formats.bots.load_bot import load_bot, load_team, warn_of_other_rules
from neuroevo.formats.catalog import DEFAULT_MAP, DEFAULT_OPPONENT, blaming
from neuroevo.formats.documents import Document
from neuroevo.formats.levels.load_map import load_map
from neuroevo.formats.recording import Recording
from neuroevo.formats.scenario_file import load_scenario, read_rules
from neuroevo.reports.replay.recorder import check_recordable, record


class _Length(Settings):
    seconds: Seconds | None


@dataclass(frozen=True)
class MatchConfig:
    """All of a match but the team, and the seed."""

    maps: tuple[Map, ...]
    opponents: tuple[Bot, ...]
    rules: GameRules
    seconds: float
    staging: Staging | None = None
    players: tuple[Bot, ...] = ()  # a scenario's

    @cached_property
    def baked(self) -> tuple[BakedMap, ...]:
        return tuple(bake(each, self.rules.radius) for each in self.maps)

    @property
    def usual_partner(self) -> tuple[Bot, ...]:
        return self.players[:1] if self.staging else (load_bot(DEFAULT_OPPONENT),)

    def setup(self, team: tuple[Bot, ...], level: int = 0) -> Setup:
        return Setup(self.baked[level], team, self.opponents, self.rules, self.seconds, self.staging)

    def checked_setup(self, team: tuple[Bot, ...], option: str) -> Setup:
        """`option` is where the team was named."""
        if len(team) > (most := 2 if self.staging else MAX_TEAM):
            raise InputError(f"{option}: this team has at most {most} bots, the companion included.")
        warn_of_other_rules(team + self.opponents, self.rules)
        return self.setup(team)


def read_team(option: str, names: str) -> tuple[Bot, ...]:
    return load_team(option, [name for name in map(str.strip, names.split(",")) if name])


def read_config(
    scenario: str | None,
    against: str | tuple[Bot, ...] | None,
    maps: Sequence[str | None],
    seconds: float | None,
    changes: Sequence[str],
    usual_maps: Sequence[str] = (DEFAULT_MAP,),
) -> MatchConfig:
    """None stands for an option that was not given."""
    Document("", {"seconds": seconds}, overrides={("seconds",): "--seconds"}).validate(_Length)
    named = [name for name in maps if name is not None]
    if scenario is not None:
        if named or against is not None:
            raise InputError(f"{'--map' if named else '--against'}: a scenario has its own. Leave it out.")
        with blaming("--scenario"):
            found = load_scenario(scenario, changes)
        return MatchConfig(
            (found.map,), found.opponents, found.rules, seconds or found.seconds, found.staging, found.players
        )
    against = f"{DEFAULT_OPPONENT},{DEFAULT_OPPONENT}" if against is None else against
    opponents = read_team("--against", against) if isinstance(against, str) else against
    rules = read_rules(changes)
    with blaming("--map"):
        return MatchConfig(
            tuple(map(load_map, named or usual_maps)), opponents, rules, seconds or DEFAULT_SECONDS
        )


def recorded(setup: Setup, level_map: Map, seed: int) -> Recording:
    check_recordable(setup, "--seconds")
    load_engine()
    with progress("recording", round(setup.seconds * setup.rules.tick_rate)) as meter:
        return record(setup, level_map, seed, lambda: meter.update(1))
