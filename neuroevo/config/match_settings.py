"""From the settings of a match, in a file or as arguments, to its description."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from pydantic import ConfigDict, Field, WrapValidator

from arena import (
    DEFAULT_SECONDS,
    MAX_SECONDS,
    MAX_TEAM,
    MAX_UNITS,
    NAMED_MODES,
    ONE_OR_MANY,
    STANDARD_RULES,
    Bot,
    Engine,
    GameRules,
    Map,
    Mode,
    ModeName,
    Physics,
    Scenario,
    Seconds,
    Settings,
    flattened,
    nested,
    unknown,
)
from neuroevo.config.bots import load_bot, population_named
from neuroevo.config.game import (
    as_table,
    has_game,
    load_game,
    rules_of,
    typed_rules,
    usual_opponents,
    written_rules,
)
from neuroevo.config.match_spec import GENERATED, SELF, MatchSpec
from neuroevo.config.origins import game_of, mode_of
from neuroevo.config.scenario import load_scenario
from neuroevo.levels.map_reader import load_map
from neuroevo.storage.catalog import DEFAULT_MAP, DEFAULT_MODE, load_named
from neuroevo.storage.documents import Document

MAX_CAST = 64  # partners, or rivals

_Name = Annotated[str, WrapValidator(lambda given, check: given if isinstance(given, Bot) else check(given))]
Names = Annotated[tuple[_Name, ...], ONE_OR_MANY]


class MatchSettings(Settings):
    """None leaves a setting to the bots, or to the mode."""

    game: str | None = None  # once it is read, all of it is in `rules`
    mode: ModeName | None = None
    partners: Annotated[Names, Field(min_length=1, max_length=MAX_CAST)] | None = None
    team_size: Annotated[int, Field(ge=1, le=MAX_TEAM)] = 2
    companions: Annotated[int, Field(ge=1, lt=MAX_TEAM)] = 1
    opponents: Annotated[Names, Field(min_length=1, max_length=MAX_UNITS)] | None = None
    rivals: Annotated[Names, Field(max_length=MAX_CAST)] = ()
    maps: Annotated[Names, Field(min_length=1, max_length=256)] = (DEFAULT_MAP,)
    scenario: Annotated[Names, Field(max_length=64)] = ()  # in place of all from `partners` to here
    seconds: Seconds = DEFAULT_SECONDS
    physics: Physics = "compiled"


class _Among(MatchSettings):
    model_config = ConfigDict(extra="ignore")


def read_match(
    document: Document,
    bots: Sequence[Bot] = (),
    stored: bool = False,
    engine: Engine | None = None,
    of_level: Sequence[str] = (),
) -> list[MatchSpec]:
    """One description, or one for each scenario. The `bots` under test may decide the game and the mode.

    The document is `stored` if it is part of a folder of results. `of_level` changes how its maps are read.
    """
    settings = document.validate(_Among)

    def each(key: str, load: Callable[[Any, Path], Any]) -> tuple[Any, ...]:
        names = enumerate(getattr(settings, key) or ())
        return tuple(load_named(document, (key, place), name, load, stored) for place, name in names)

    def cast(key: str) -> tuple[Bot, ...]:
        """A name may stand for a population."""
        if len(bots := sum(each(key, _population), ())) > MAX_CAST:
            raise document.error(
                (key,), f"stands for {len(bots)} bots, and the limit is {MAX_CAST}. Name fewer"
            )
        return tuple(bots)

    if engine:
        _check_engine(document, settings, engine)
    if settings.scenario:
        partners = cast("partners") if "partners" in document.typed_keys else ()
        specs = each("scenario", _scenario_loader(document, settings, [*bots, *partners], stored))
        timed = "seconds" in document.typed_keys or ("seconds" in document.data and not stored)
        length: dict[str, Any] = {"seconds": settings.seconds} if timed else {}
        specs = tuple(replace(spec, partners=partners or spec.partners, **length) for spec in specs)
        return [_with_companions(document, spec, settings.companions) for spec in specs]
    partners = cast("partners")
    opponents = each("opponents", _bot_or_self)
    opponents *= settings.team_size if opponents == (SELF,) else 1
    rivals = cast("rivals")
    bots = [*bots, *partners, *opponents, *rivals]
    mode, base, rules = _mode_and_game(document, settings, bots, stored, engine)

    def level(name: str, folder: Path) -> Map:
        ever_new = name.strip().lower() == GENERATED.name and bool(document.source)  # only a file may ask
        return GENERATED if ever_new else load_map(name, folder, of_level, rules, mode.name)

    if "map" in document.data:  # a study's protocol has just one
        load = partial(load_map, rules=rules, mode=mode.name)
        maps: tuple[Map, ...] = (load_named(document, ("map",), str(document.data["map"]), load, stored),)
    else:
        maps = each("maps", level)
    if GENERATED in maps and rules.radius > STANDARD_RULES.radius:
        raise document.error(
            ("rules", "radius"), "is too wide for generated levels. Lower it, or name other maps"
        )
    own = (engine.own_bot,) if engine else ()
    partners = partners or own or (load_bot(mode.usual_partner),)
    if mode.has_horde:
        opponents = _for_each_unit(document, rules, opponents, rivals)
    elif len(opponents) > MAX_TEAM:
        raise document.error(("opponents",), f"a team has at most {MAX_TEAM} bots, not {len(opponents)}")
    opponents = opponents or own * 2 or usual_opponents(mode, rules, document)
    seconds = settings.seconds if "seconds" in document.data else min(mode.seconds_in(rules), MAX_SECONDS)
    spec = MatchSpec(maps, opponents, rules, seconds, mode, partners, rivals, settings.team_size)
    return [_with_companions(document, replace(spec, engine=engine, base=base), settings.companions)]


def _mode_and_game(
    document: Document, settings: MatchSettings, bots: Sequence[Bot], stored: bool, engine: Engine | None
) -> tuple[Mode, GameRules, GameRules]:
    """Also the rules, which are that game's with the document's changes."""
    base = load_game(engine.game) if engine else STANDARD_RULES
    rules = rules_of(document, stored) if has_game(document) else None
    name = settings.mode or (rules and rules.mode) or (DEFAULT_MODE if engine else mode_of(bots))
    if not (mode := NAMED_MODES.get(name)):
        raise document.error(("rules", "mode"), unknown("mode", name, NAMED_MODES))
    _check_rules_apply(document, name)
    if settings.game:
        base = load_named(document, ("game",), settings.game, load_game, stored)
    elif not (engine or rules):
        base = game_of(bots, typed_rules(document), mode)
    if problem := mode.unfit(rules := rules or rules_of(document, stored, base)):
        raise document.error(("game",), problem)
    if "physics" in document.data and settings.physics != rules.physics:
        rules = rules.model_copy(update={"physics": settings.physics})
    return mode, base, rules


def _for_each_unit(
    document: Document, rules: GameRules, named: tuple[Bot, ...], rivals: tuple[Bot, ...]
) -> tuple[Bot, ...]:
    """Those that are named stand in for the units' own."""
    for key, bots in ("opponents", named), ("rivals", rivals):
        if any(not bot.root for bot in bots):
            raise document.error((key,), "an enemy of a wave is played by rules. Name a bot that has them")
    if len(named) not in (0, 1, len(rules.units)):
        advice = f"Name one bot for all, or one for each of {', '.join(rules.units)}, or leave it out"
        raise document.error(("opponents",), f"the enemies are the units of the game {rules.name}. {advice}")
    return named * len(rules.units) if len(named) == 1 else named


def _with_companions(document: Document, spec: MatchSpec, companions: int) -> MatchSpec:
    if companions > 1 and (spec.team_size == 1 or not spec.partners):
        raise document.error(("companions",), "there is no player for them to accompany. Leave it out")
    if companions > (most := spec.largest_team - spec.team_size + 1):
        raise document.error(("companions",), f"this match has room for {most}. Lower it")
    return replace(spec, companions=companions)


def _bot_or_self(name: str | Bot, folder: Path) -> Bot:
    return SELF if isinstance(name, str) and name.strip().lower() == SELF.name else load_bot(name, folder)


def _population(name: str | Bot, folder: Path) -> tuple[Bot, ...]:
    return population_named(name, folder) or (_bot_or_self(name, folder),)


def _scenario_loader(
    document: Document, settings: MatchSettings, bots: Sequence[Bot], stored: bool
) -> Callable[[str, Path], MatchSpec]:
    """A scenario's rules go between the game's and the document's own."""
    for key in sorted(document.typed_keys & {"maps", "opponents"}):
        raise document.error((key,), "has no effect, as a scenario has its own map and enemies. Leave it out")
    if settings.mode not in (None, DEFAULT_MODE):
        raise document.error(("mode",), "a scenario has goals of its own. Leave it out")
    _check_rules_apply(document, Scenario.name)
    own, game = ({} if stored else written_rules(document)) | typed_rules(document), None
    if settings.game:
        game = rules_of(document, stored)
        own |= {key: value for key, value in flattened(as_table(game)).items() if key in own}
    if settings.physics != "compiled":
        own["physics"] = settings.physics
    changes = replace(document, data=nested({f"rules.{key}": value for key, value in own.items()}))
    return partial(load_scenario, changes=changes, game=game, usual=lambda: game_of(bots, own))


def _check_rules_apply(document: Document, mode: str) -> None:
    for key in typed_rules(document):
        owners = [name for name, each in NAMED_MODES.items() if key.partition(".")[0] in each.own_rules]
        if owners and mode not in owners:
            problem = f"has no effect, as the mode is {mode}. Choose the mode {owners[0]}, or leave it out"
            raise document.error(("rules", *key.split(".")), problem)


def _check_engine(document: Document, settings: MatchSettings, engine: Engine) -> None:
    clashes = {
        "scenario": settings.scenario,
        "rules": typed_rules(document),
        "physics": settings.physics != "compiled",
        "game": (settings.game or engine.game).strip().lower() != engine.game,
        "mode": settings.mode not in (None, DEFAULT_MODE),
    }
    for key in filter(clashes.get, clashes):
        problem = f"the engine {engine.name} plays a deathmatch by its own rules and physics. Leave it out"
        raise document.error((key,), problem)
