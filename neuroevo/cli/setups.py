"""From the options of `match` and `replay` to a match's setup."""

from collections.abc import Iterator
from contextlib import contextmanager

from arena.brains.bot import Bot
from arena.inputs import Document, InputError, Settings
from arena.maps.bake import bake
from arena.maps.map import Map
from arena.maps.reader import read_map
from arena.match import Setup
from arena.rules import MAX_TEAM, Rules, Seconds
from neuroevo.bots import load_bot, warn_of_other_rules
from neuroevo.catalog import NotFoundError, find


class _Length(Settings):
    seconds: Seconds


def read_team(option: str, names: str) -> tuple[Bot, ...]:
    listed = [name for name in names.split(",") if name.strip()]
    if not 1 <= len(listed) <= MAX_TEAM:
        raise InputError(
            f"{option}: a team has 1 to {MAX_TEAM} bots, not {len(listed)}. Separate them by commas."
        )
    with _blaming(option):
        bots = {name: load_bot(name) for name in dict.fromkeys(listed)}
    return tuple(bots[name] for name in listed)


def read_setup(
    team: tuple[Bot, ...], against: str, map_name: str, seconds: float, changes: list[str] | None
) -> tuple[Setup, Map]:
    opponents = read_team("--against", against)
    Document("", {"seconds": seconds}, overrides={("seconds",): "--seconds"}).validate(_Length)
    # An experiment calls the same settings `rules.KEY`, so that spelling works here too.
    assignments = [change.removeprefix("rules.") for change in changes or []]
    rules = Document("--set", {}).with_settings(assignments).validate(Rules)
    with _blaming("--map"):
        level_map = read_map(find("map", map_name))
    warn_of_other_rules(team + opponents, rules)
    return Setup(bake(level_map, rules.radius), team, opponents, rules, seconds), level_map


@contextmanager
def _blaming(option: str) -> Iterator[None]:
    try:
        yield
    except NotFoundError as error:
        raise InputError(f"{option}: {error}") from None
