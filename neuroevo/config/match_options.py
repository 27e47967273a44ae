"""From the options that the commands share to the settings of a match."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from arena import (
    DEFAULT_SECONDS,
    NAMED_MODES,
    Bot,
    Engine,
    InputError,
    ModeName,
    Scenario,
    Seconds,
    Settings,
    shorten,
)
from neuroevo.arguments import Argument
from neuroevo.config.bots import load_team
from neuroevo.config.game import named_game, read_rules, without_prefix
from neuroevo.config.match_config import MatchConfig
from neuroevo.config.origins import game_of, mode_of
from neuroevo.config.scenario import load_scenario
from neuroevo.levels.map_reader import load_map
from neuroevo.storage.catalog import DEFAULT_MAP, DEFAULT_MODE, USUAL_OPPONENTS, blaming, shipped
from neuroevo.storage.documents import validated


class _Checked(Settings):
    mode: ModeName | None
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
    mode: str | None = None


def read_config(
    options: MatchOptions, maps: Sequence[str] | None = None, bots: Sequence[Bot] = ()
) -> MatchConfig:
    """The game and the mode are those of the `bots` that were named, unless the options say otherwise.

    A comparison has `maps` in place of one map. Without any, it plays on all the shipped ones.
    """
    against, scenario, level, seconds, rules, game, engine, mode = (
        _fitted(options, options.engine) if options.engine else options
    )
    mode = validated(_Checked, {"seconds": seconds, "mode": mode}).mode
    if engine and mode not in (None, DEFAULT_MODE):
        raise _not_in("mode", engine)
    named, argument = ([] if level is None else [level], "map") if maps is None else (maps, "maps")
    if scenario is not None:
        if named or against is not None:
            raise Argument(argument if named else "against").error("a scenario has its own. Leave it out.")
        if mode not in (None, DEFAULT_MODE):
            raise Argument("mode").error("a scenario has goals of its own. Leave it out.")
        _check_rules_apply(rules, Scenario.name)
        with blaming("scenario"):
            given = None if game is None else named_game(game)
            found = load_scenario(scenario, rules, game=given, usual=lambda: game_of(bots, rules))
        return replace(found, seconds=seconds or found.seconds)
    opponents = () if against is None else read_team("against", against)
    mode = mode or (DEFAULT_MODE if engine else mode_of([*bots, *opponents]))
    base = game_of([*bots, *opponents], rules) if game is None else named_game(game)
    game_rules = read_rules(rules, base)
    _check_rules_apply(rules, mode)
    with blaming(argument):
        named = named or ([DEFAULT_MAP] if maps is None else list(shipped("map")))
        levels = tuple(load_map(name, rules=game_rules, mode=mode) for name in named)
    players = (engine.own_bot,) if engine else ()
    opponents = opponents or read_team("against", USUAL_OPPONENTS[mode])
    return MatchConfig(
        levels, opponents, game_rules, seconds or DEFAULT_SECONDS, NAMED_MODES[mode], players, engine, base
    )


def _check_rules_apply(changes: Sequence[str], mode: str) -> None:
    for change in changes:
        table = re.split("[.=]", without_prefix(change))[0].strip().lower()
        if table in NAMED_MODES.keys() - {mode}:
            advice = f"Add {Argument('mode', table)}, or leave it out"
            raise Argument("rules", shorten(change)).error(f"has no effect in a {mode}. {advice}.")


def _fitted(options: MatchOptions, engine: Engine) -> MatchOptions:
    """Another engine has rules and bots of its own."""
    other_game = options.game is not None and options.game.strip().lower() != engine.game
    for argument, given in ("scenario", options.scenario), ("rules", options.rules), ("game", other_game):
        if given:
            raise _not_in(argument, engine)
    return options._replace(game=engine.game, against=options.against or [engine.own_bot] * 2)


def _not_in(argument: str, engine: Engine) -> InputError:
    problem = f"the engine {engine.name} plays a deathmatch by its own rules and physics"
    return Argument(argument).error(f"{problem}. Leave it out.")


def read_team(argument: str, names: str | Sequence[str | Bot]) -> tuple[Bot, ...]:
    """One text has commas between its names."""
    return load_team(
        argument, list(filter(None, map(str.strip, names.split(",")))) if isinstance(names, str) else names
    )
