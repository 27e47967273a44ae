"""A user's own game as a TOML file: its unit, bodies, weapons and supplies."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import ConfigDict, Field

from arena import ARENA, STANDARD_RULES, GameRules, Settings, Unit, Units, format_up_to, merged, unknown
from neuroevo.formats.catalog import NotFoundError, find, is_shipped, load_named, typed_path
from neuroevo.formats.documents import Description, Document
from neuroevo.formats.run.groups import GroupFolder, runs_in
from neuroevo.formats.run.run_folder import RunFolder

FORMAT = 1
MAX_ANCESTORS = 16
TABLES = "weapons", "supplies"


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


class GameFile(_Labels, GameRules):
    pass


def load_game(name: str, folder: Path = Path(), heirs: tuple[Path, ...] = ()) -> GameRules:
    """A shipped name, a file, or a run for the rules that it had. `heirs` are the files that led here."""
    path = typed_path(name, folder)
    if not is_shipped("game", name) and (RunFolder(path).exists or GroupFolder(path).exists):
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
    for key in TABLES:
        if isinstance(own := document.data.get(key), dict):
            data[key] = _without_removed(document, key, data[key], inherited[key]) if head.extends else own
    file = replace(document, data=data).validate(GameFile)
    return GameRules.model_validate(file.model_dump(mode="json", exclude={*_Labels.model_fields, "physics"}))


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
