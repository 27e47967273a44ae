"""Scenarios: a map, rules, a cast and an ending, as one TOML file."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import Field

from arena.brains.bot import Bot
from arena.inputs import Description, Document, Place, format_up_to
from arena.maps.bake import reachable_area
from arena.maps.map import Map, Site
from arena.rules import DEFAULT_SECONDS, Rules, Seconds, without_prefix
from arena.staging import MAX_ENEMIES, Post, Spot, Staging
from neuroevo.bots import load_bot
from neuroevo.catalog import find, load_named
from neuroevo.maps import load_map

FORMAT = 1


class Enemy(Post):
    bot: str


class ScenarioFile(Staging):
    format: Annotated[int, format_up_to(FORMAT)] = FORMAT
    description: Description = ""
    map: str
    seconds: Seconds = DEFAULT_SECONDS  # at most
    players: Annotated[tuple[str, ...], Field(max_length=64)] = ()  # with none, the companion is alone
    enemy: Annotated[tuple[Enemy, ...], Field(max_length=MAX_ENEMIES)] = ()
    rules: Rules = Rules()


class Scenario(NamedTuple):
    map: Map
    opponents: tuple[Bot, ...]
    players: tuple[Bot, ...]
    rules: Rules
    seconds: float
    staging: Staging


def load_scenario(name: str, changes: Sequence[str] = ()) -> Scenario:
    """`changes` are to its rules, as `KEY=VALUE` texts."""
    path = find("scenario", name)
    assignments = [f"rules.{without_prefix(change)}" for change in changes]
    document = Document.from_toml(path).with_settings(assignments)
    file = document.validate(ScenarioFile)
    if "goals" in file.ends_when and not file.goals:
        raise document.error(("ends_when",), "names goals, and there are none. Add some, or remove that")
    if not (file.players or file.enemy):
        raise document.error((), "has neither players nor an enemy. Add one or the other")
    level_map = load_named(document, ("map",), file.map, load_map)
    _check_spots(document, file, level_map)

    def bot(place: Place, name: str) -> Bot:
        return load_named(document, place, name, _load_safely)

    return Scenario(
        level_map,
        tuple(bot(("enemy", place, "bot"), enemy.bot) for place, enemy in enumerate(file.enemy)),
        tuple(bot(("players", place), name) for place, name in enumerate(file.players)),
        file.rules,
        file.seconds,
        Staging.model_validate(
            file.model_dump(include=set(Staging.model_fields), exclude={"enemy": {"__all__": {"bot"}}})
        ),
    )


def _load_safely(name: str, folder: Path) -> Bot:
    """A scenario is data, so naming it approves no Python code."""
    return load_bot(name, folder, stored=True)


def _check_spots(document: Document, file: ScenarioFile, level_map: Map) -> None:
    spots: dict[Place, Spot] = {("companion_at",): file.companion_at, ("player_at",): file.player_at}
    spots |= {("goals", place): goal for place, goal in enumerate(file.goals)}
    for number, enemy in enumerate(file.enemy):
        spots |= {("enemy", number, "patrol", place): spot for place, spot in enumerate(enemy.patrol)}
    sites = tuple(Site("point", *spot, document.where(place)) for place, spot in spots.items())
    reachable_area(replace(level_map, spawns=sites + level_map.spawns), file.rules.radius)
