"""From the options that the commands share to the settings of a match."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from arena import (
    DEFAULT_SECONDS,
    Bot,
    GameRules,
    InputError,
    Seconds,
    Settings,
)
from neuroevo.formats.bots.load_bot import load_team
from neuroevo.formats.catalog import DEFAULT_MAP, DEFAULT_OPPONENT, blaming
from neuroevo.formats.documents import Document
from neuroevo.formats.levels.load_map import load_map
from neuroevo.formats.match_config import MatchConfig
from neuroevo.formats.scenario_file import load_scenario, without_prefix


class _Length(Settings):
    seconds: Seconds | None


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
        return replace(found, seconds=seconds or found.seconds)
    against = f"{DEFAULT_OPPONENT},{DEFAULT_OPPONENT}" if against is None else against
    opponents = read_team("--against", against) if isinstance(against, str) else against
    rules = read_rules(changes)
    with blaming("--map"):
        return MatchConfig(
            tuple(map(load_map, named or usual_maps)), opponents, rules, seconds or DEFAULT_SECONDS
        )


def read_rules(changes: Iterable[str]) -> GameRules:
    """From `KEY=VALUE` texts."""
    return Document("--set", {}).with_settings(map(without_prefix, changes)).validate(GameRules)
