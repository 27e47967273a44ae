"""Reading another file under a game: its `[rules]` change the game's, and its lengths may be in that unit."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from pydantic import BaseModel

from arena import (
    ARENA,
    STANDARD_GAME,
    STANDARD_RULES,
    GameRules,
    ModeName,
    Unit,
    flattened,
    merged,
    nested,
    unknown,
    with_lengths,
)
from neuroevo.arguments import Argument
from neuroevo.formats.catalog import blaming, load_named
from neuroevo.formats.documents import Document, validated
from neuroevo.formats.game_file import TABLES, as_table, load_game


class _Game(BaseModel):
    game: str | None = None


class _Mode(BaseModel):
    mode: ModeName | None


class _Unit(BaseModel):
    unit: Unit = ARENA.name


def read_rules(changes: Iterable[str], game: str | GameRules | None = None) -> GameRules:
    """From `KEY=VALUE` texts."""
    document = Document(str(Argument("rules")), {}).with_settings(map(without_prefix, changes), "rules")
    base = named_game(game) if isinstance(game, str) else game or STANDARD_RULES
    return replace(document, data=_changed(document, (), base, document.data)).validate(GameRules)


def named_game(name: str) -> GameRules:
    with blaming("game"):
        return load_game(name)


def without_prefix(change: str) -> str:
    """An experiment calls the same settings `rules.KEY`, so that works too."""
    return re.sub(r"(?i)^\s*(rules\.)?", "", change)


def assignments(changes: Mapping[str, Any]) -> list[str]:
    """As `KEY=VALUE` texts."""
    return [f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in changes.items()]


def naming(game: str | None, mode: str | None) -> list[str]:
    """Those arguments, as changes to a file that has such settings."""
    if game is not None:
        named_game(game)  # so that a message blames the argument
    validated(_Mode, {"mode": mode})
    return assignments({key: name for key, name in (("game", game), ("mode", mode)) if name is not None})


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
    data = {key: value for key, value in document.data.items() if key != "game"}
    return replace(document, data=data | {"rules": _changed(document, ("rules",), base, changes)})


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


def in_arena_units(document: Document, model: type[BaseModel], rules: GameRules) -> Document:
    """What was typed is in the game's unit. The file's own lengths are so only if it names that unit."""
    unit = document.validate(_Unit).unit
    if unit not in (ARENA.name, rules.unit):
        problem = f"is {unit}, and the game's is {rules.unit}. Name a game in {unit}, with {Argument('game')}"
        raise document.error(("unit",), problem)
    converted = with_lengths(model, document.data, rules.units.to_arena)
    keys = document.typed_keys if unit == ARENA.name else converted
    return replace(document, data=document.data | {key: converted[key] for key in keys if key in converted})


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
    converted = with_lengths(GameRules, changes, lambda each: game.units.from_arena(own.units.to_arena(each)))
    return dict(converted)


def _changed(document: Document, place: tuple[str, ...], game: GameRules, changes: Any) -> Any:
    if not isinstance(changes, dict):
        return changes  # for validation to refuse
    table = as_table(game)
    for key in TABLES:
        for name in changes[key] if isinstance(changes.get(key), dict) else ():
            if name not in table[key]:
                raise document.error((*place, key, name), unknown("key", name, table[key]))
    return changes if game == STANDARD_RULES else merged(table, changes)
