"""Scenarios: a map, rules, a cast and an ending, as one TOML file."""

import itertools
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

from pydantic import Field

from arena import (
    ARENA,
    DEFAULT_SECONDS,
    MAX_ENEMIES,
    STANDARD_GAME,
    STANDARD_RULES,
    Bot,
    GameRules,
    Map,
    Post,
    Scenario,
    Seconds,
    Site,
    Spot,
    Unit,
    format_up_to,
    reachable_area,
    unknown,
)
from neuroevo.config.bots import load_bot
from neuroevo.config.game import RulesAlone, has_game, stored_game, unit_bot, with_game
from neuroevo.config.match_spec import MatchSpec
from neuroevo.levels.map_reader import load_map
from neuroevo.storage import migrations
from neuroevo.storage.catalog import find, load_named
from neuroevo.storage.documents import Description, Document, in_arena_units
from neuroevo.storage.toml_keys import Place

FORMAT = 3


class Enemy(Post):
    bot: str = ""  # by default its unit's


class _Rules(RulesAlone):
    """These are read first, as they say what its lengths mean."""

    format: Annotated[int, format_up_to(FORMAT)] = FORMAT


class ScenarioFile(Scenario):
    format: Annotated[int, format_up_to(FORMAT)] = FORMAT
    description: Description = ""
    game: str | None = None
    unit: Unit = ARENA.name  # of its places
    map: str
    seconds: Seconds = DEFAULT_SECONDS  # at most
    players: Annotated[tuple[str, ...], Field(max_length=64)] = ()  # with none, the companion is alone
    enemy: Annotated[tuple[Enemy, ...], Field(max_length=MAX_ENEMIES)] = ()
    rules: GameRules = GameRules()


def load_scenario(
    name: str,
    folder: Path = Path(),
    changes: Document | None = None,
    game: GameRules | None = None,
    usual: Callable[[], GameRules] = GameRules,
) -> MatchSpec:
    """`changes` has `rules` to lay over its own. A `game` replaces its own, and `usual` gives one."""
    path = find("scenario", name, folder)
    document = migrations.with_rules(Document.from_toml(path))
    if changes:
        document = document.overridden_by(changes)
    if game and stored_game(document) not in ("", STANDARD_GAME):
        raise document.error(("rules", "name"), "this scenario was stored with its game. Name no other")
    base = STANDARD_RULES if game or has_game(document) else usual()
    document = with_game(document, game, usual=base)
    rules = document.validate(_Rules).rules
    file = in_arena_units(document, Scenario, rules).validate(ScenarioFile)
    if "goals" in file.ends_when and not file.goals:
        raise document.error(("ends_when",), "names goals, and there are none. Add some, or remove that")
    if not (file.players or file.enemy):
        raise document.error((), "has neither players nor an enemy. Add one or the other")
    level_map = load_named(document, ("map",), file.map, partial(load_map, rules=rules))
    _check_spots(document, file, level_map)

    def bot(place: Place, name: str) -> Bot:
        return load_named(document, place, name, _load_safely)

    def opponent(place: int, enemy: Enemy) -> Bot:
        if enemy.unit and enemy.unit not in rules.units:
            advice = unknown("unit", enemy.unit, rules.units) if rules.units else "this game has no [units]"
            raise document.error(("enemy", place, "unit"), advice)
        if not (enemy.bot or enemy.unit):
            raise document.error(("enemy", place), "needs a `bot`, or one of the game's units as its `unit`")
        if enemy.bot:
            return bot(("enemy", place, "bot"), enemy.bot)
        return unit_bot(document, rules, enemy.unit, ("enemy", place, "unit"))

    opponents = tuple(itertools.starmap(opponent, enumerate(file.enemy)))
    players = tuple(bot(("players", place), name) for place, name in enumerate(file.players))
    mode = file.model_dump(include=set(Scenario.model_fields), exclude={"enemy": {"__all__": {"bot"}}})
    for post, enemy in zip(mode["enemy"], file.enemy, strict=True):
        if enemy.unit and "health" not in enemy.model_fields_set:
            post["health"] = rules.units[enemy.unit].health or rules.spawn_health
    return MatchSpec((level_map,), opponents, file.rules, file.seconds, Scenario(**mode), players, base=base)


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
