"""A game as users write it: its file, its units' bots, and the changes that other files make to it."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from arena import (
    ARENA,
    STANDARD_GAME,
    STANDARD_RULES,
    Bot,
    GameRules,
    Mode,
    ModeName,
    Settings,
    Unit,
    Units,
    flattened,
    format_up_to,
    merged,
    nested,
    unknown,
    with_lengths,
)
from neuroevo.config.bot_file import bot_in, bot_settings
from neuroevo.config.bots import load_bot
from neuroevo.config.calls import as_text
from neuroevo.storage.catalog import NotFoundError, blaming, find, is_shipped, load_named, typed_path
from neuroevo.storage.documents import Description, Document
from neuroevo.storage.run_groups import holds_runs, runs_in
from neuroevo.storage.toml_keys import Place

FORMAT = 2
MAX_ANCESTORS = 16
TABLES = "weapons", "supplies", "units"


class _Labels(Settings):
    format: Annotated[int, format_up_to(FORMAT)] = FORMAT
    description: Description = ""
    extends: str | None = None


class _Head(_Labels):
    """What must be known before the rest can be read."""

    model_config = ConfigDict(extra="ignore")

    unit: Unit | None = None
    scale: Annotated[float, Field(gt=0)] | None = None
    radius: Annotated[float, Field(gt=0)] | None = None
    mode: ModeName | None = None


class GameFile(_Labels, GameRules):
    pass


def load_game(name: str, folder: Path = Path(), heirs: tuple[Path, ...] = ()) -> GameRules:
    """A shipped name, a file, or a run for the rules that it had. `heirs` are the files that led here."""
    path = typed_path(name, folder)
    if not is_shipped("game", name) and holds_runs(path):
        return runs_in(path)[0].manifest().origin().game
    path = find("game", name, folder)
    if path.resolve() in heirs or len(heirs) > MAX_ANCESTORS:
        raise NotFoundError(
            f"the games extend each other in a circle, or over {MAX_ANCESTORS} deep. End that"
        )
    return _read(path, (*heirs, path.resolve()))


def as_table(rules: GameRules) -> dict[str, Any]:
    """Which physics moves the bodies is no part of a game."""
    return rules.model_dump(mode="json", exclude={"physics"})


def _read(path: Path, line: tuple[Path, ...]) -> GameRules:
    document = Document.from_toml(path)
    head, base = document.validate(_Head), STANDARD_RULES
    if head.extends:
        base = load_named(
            document, ("extends",), head.extends, lambda name, near: load_game(name, near, line)
        )
    if "physics" in document.data:
        raise document.error(("physics",), "is no part of a game. Remove it, and choose it for each command")
    unit, scale = _units(document, head, base)
    inherited = as_table(base.model_copy(update={"unit": unit, "scale": scale}))
    data = merged(inherited, document.data)
    data["name"] = document.data.get("name") or path.stem[:100]
    data["mode"] = head.mode or base.mode
    for key in TABLES:
        if isinstance(own := document.data.get(key), dict):
            data[key] = _without_removed(document, key, data[key], inherited[key]) if head.extends else own
    file = replace(document, data=data).validate(GameFile)
    table = file.model_dump(mode="json", exclude={*_Labels.model_fields, "physics"})
    return _with_own_bots(document, GameRules.model_validate(table))


def _units(document: Document, head: _Head, base: GameRules) -> Units:
    """A new unit is scaled so that its body is as large as ours, which fits it to every map and bot."""
    unit = head.unit or base.unit
    if unit == ARENA.name and (head.radius or 1e9) < STANDARD_RULES.radius / 5:
        raise document.error(("radius",), 'is too small for arena units. Name yours, as in unit = "m"')
    if head.scale or unit in (base.unit, ARENA.name):
        return Units(unit, head.scale or (base.scale if unit == base.unit else 1))
    if not head.radius:
        raise document.error(("unit",), f"needs the size of a body too. Add its `radius`, in {unit}")
    return Units(unit, STANDARD_RULES.radius / head.radius)


def _without_removed(
    document: Document, key: str, table: dict[str, Any], inherited: dict[str, Any]
) -> dict[str, Any]:
    """`NAME = false` removes an inherited entry."""
    for name, entry in table.items():
        if entry is False and name not in inherited:
            raise document.error((key, name), unknown("key", name, inherited))
    return {name: entry for name, entry in table.items() if entry is not False}


def _with_own_bots(document: Document, rules: GameRules) -> GameRules:
    """A game holds its units' bots that are not shipped, so that it stands alone. `document` is its file."""
    units = dict(rules.units)
    for name, unit in units.items():
        bot = unit_bot(document, rules, name, ("units", name, "bot"))
        if isinstance(unit.bot, str):
            own = bot.name if is_shipped("bot", unit.bot) else {"name": bot.name} | bot_settings(bot, None)
            units[name] = unit.model_copy(update={"bot": own})
    return rules.model_copy(update={"units": units})


def usual_opponents(mode: Mode, rules: GameRules, document: Document | None = None) -> tuple[Bot, ...]:
    """The `document` has those rules."""
    if not mode.has_horde:
        return tuple(map(load_bot, mode.usual_opponents))
    blamed = document or Document(f"the game {rules.name}", {})
    return tuple(unit_bot(blamed, rules, unit, ("rules", "units", unit, "bot")) for unit in rules.units)


def unit_bot(document: Document, rules: GameRules, unit: str, place: Place) -> Bot:
    """A fault is blamed on that place."""
    if isinstance(given := rules.units[unit].bot, str):
        return load_named(document, place, given, _load_for_unit)
    settings: dict[str, Any] = dict(given)
    name = str(settings.pop("name", unit))[:100].replace("/", "-")
    inner = Document(document.where(place), settings)
    if "network" in settings:
        raise inner.error(("network",), "a game holds only rules. Remove this")
    return bot_in(inner, Path(f"{name}.toml"), _shipped_for_unit)


def _load_for_unit(name: str, folder: Path) -> Bot:
    bot = load_bot(name, folder, stored=True)  # a game is data, so it approves no Python code
    if not bot.root or (bot.network and not is_shipped("bot", name)):
        advice = "To set an evolved bot against the team, name it among the opponents"
        raise NotFoundError(f"a unit's bot is a shipped one with rules, or a file with no network. {advice}.")
    return bot


def _shipped_for_unit(name: str) -> Bot:
    if not is_shipped("bot", name):
        raise NotFoundError("a bot that is written inside a game can name only shipped bots")
    return _load_for_unit(name, Path())


class _Game(BaseModel):
    game: str | None = None


class RulesAlone(BaseModel):
    rules: GameRules = STANDARD_RULES


def named_game(name: object) -> GameRules:
    """From the argument `game`."""
    with blaming("game"):
        return STANDARD_RULES if name is None else load_game(as_text("game", name))


def rules_of(document: Document, stored: bool = False, usual: GameRules = STANDARD_RULES) -> GameRules:
    """Its game, with its changes."""
    return with_game(document, stored=stored, usual=usual).validate(RulesAlone).rules


def with_game(
    document: Document, game: GameRules | None = None, stored: bool = False, usual: GameRules = STANDARD_RULES
) -> Document:
    """With all of the game under `rules`, in place of its name. One that is given replaces the file's own.

    `usual` is for a file that has none.
    """
    file = Document(document.source, document.written, document.text)
    if game is None and "game" in document.typed_keys:
        game = _game_of(document, stored)
    if game is None and not has_game(document) and usual != STANDARD_RULES:
        game = usual
    changes = document.data.get("rules", {})
    if game is not None and isinstance(changes, dict):
        changes = merged(_carried_over(file, game, stored), nested(typed_rules(document)))
    if game is None and stored_game(file):
        return document
    base = game or _game_of(file, stored) or STANDARD_RULES
    data = document.without("game").data | {"rules": _changed(document, base, changes)}
    return replace(document, data=data)


def has_game(document: Document) -> bool:
    return "game" in document.data or bool(stored_game(document))


def stored_game(document: Document) -> str:
    """The name of the whole game that a stored file has under `rules`, or nothing."""
    rules = document.written.get("rules")
    return str(rules.get("name", "")) if isinstance(rules, dict) and "weapons" in rules else ""


def typed_rules(document: Document) -> dict[str, Any]:
    """By dotted key."""
    typed = tuple(".".join(map(str, place)) + "." for place in document.overrides)
    rules = flattened({"rules": document.data.get("rules", {})})
    return {key.removeprefix("rules."): value for key, value in rules.items() if f"{key}.".startswith(typed)}


def written_rules(document: Document) -> dict[str, Any]:
    """By dotted key, the file's changes to its game. A stored file's show only in the standard game."""
    rules, stored = document.written.get("rules", {}), stored_game(document)
    if not isinstance(rules, dict) or stored not in ("", STANDARD_GAME):
        return {}
    standard = flattened(as_table(STANDARD_RULES)) if stored else {}
    return {key: value for key, value in flattened(rules).items() if value != standard.get(key)}


def _game_of(document: Document, stored: bool) -> GameRules | None:
    name = document.validate(_Game).game
    return None if name is None else load_named(document, ("game",), name, load_game, stored)


def _carried_over(file: Document, game: GameRules, stored: bool) -> dict[str, Any]:
    """What the file changes in its own game, in the unit of another."""
    own, written = _game_of(file, stored) or STANDARD_RULES, written_rules(file)
    table = flattened(as_table(own))
    changes = nested({key: value for key, value in written.items() if value != table.get(key)})
    if own.unit == game.unit:
        return changes
    converted = with_lengths(
        GameRules, changes, lambda each: game.lengths.from_arena(own.lengths.to_arena(each))
    )
    return dict(converted)


def _changed(document: Document, game: GameRules, changes: Any) -> Any:
    if not isinstance(changes, dict):
        return changes  # for validation to refuse
    table = as_table(game)
    for key in TABLES:
        for name in changes[key] if isinstance(changes.get(key), dict) else ():
            if name not in table[key]:
                raise document.error(("rules", key, name), unknown("key", name, table[key]))
    return changes if game == STANDARD_RULES else merged(table, changes)
