"""From the options that the commands share to the settings of a match."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from arena import DEFAULT_SECONDS, Bot, Engine, Seconds, Settings
from neuroevo.arguments import Argument
from neuroevo.formats.bots.load_bot import load_team
from neuroevo.formats.catalog import DEFAULT_MAP, DEFAULT_OPPONENT, blaming, shipped
from neuroevo.formats.documents import validated
from neuroevo.formats.in_game import named_game, read_rules
from neuroevo.formats.levels.load_map import load_map
from neuroevo.formats.match_config import MatchConfig
from neuroevo.formats.scenario_file import load_scenario


class _Length(Settings):
    seconds: Seconds | None


class MatchOptions(NamedTuple):
    """As a caller gives them. None is one that was not given."""

    against: str | Sequence[str | Bot] | None = None
    scenario: str | None = None
    map: str | None = None
    seconds: float | None = None
    rules: Sequence[str] = ()  # changes, as KEY=VALUE
    game: str | None = None
    engine: Engine | None = None


def read_config(options: MatchOptions, maps: Sequence[str] | None = None) -> MatchConfig:
    """A comparison has `maps` in place of one map. Without any, it plays on all the shipped ones."""
    against, scenario, level, seconds, rules, game, engine = (
        _fitted(options, options.engine) if options.engine else options
    )
    validated(_Length, {"seconds": seconds})
    named, argument = ([] if level is None else [level], "map") if maps is None else (maps, "maps")
    if scenario is not None:
        if named or against is not None:
            raise Argument(argument if named else "against").error("a scenario has its own. Leave it out.")
        with blaming("scenario"):
            found = load_scenario(scenario, rules, game=None if game is None else named_game(game))
        return replace(found, seconds=seconds or found.seconds)
    against = f"{DEFAULT_OPPONENT},{DEFAULT_OPPONENT}" if against is None else against
    opponents = read_team("against", against)
    game_rules = read_rules(rules, game)
    with blaming(argument):
        named = named or ([DEFAULT_MAP] if maps is None else list(shipped("map")))
        levels = tuple(load_map(name, rules=game_rules) for name in named)
    players = (engine.own_bot,) if engine else ()
    return MatchConfig(
        levels, opponents, game_rules, seconds or DEFAULT_SECONDS, players=players, engine=engine
    )


def _fitted(options: MatchOptions, engine: Engine) -> MatchOptions:
    """Another engine has rules and bots of its own."""
    other_game = options.game is not None and options.game.strip().lower() != engine.game
    for argument, given in ("scenario", options.scenario), ("rules", options.rules), ("game", other_game):
        if given:
            problem = f"the engine {engine.name} plays a deathmatch by its own rules and physics"
            raise Argument(argument).error(f"{problem}. Leave it out.")
    return options._replace(game=engine.game, against=options.against or [engine.own_bot] * 2)


def read_team(argument: str, names: str | Sequence[str | Bot]) -> tuple[Bot, ...]:
    """One text has commas between its names."""
    return load_team(
        argument, list(filter(None, map(str.strip, names.split(",")))) if isinstance(names, str) else names
    )
