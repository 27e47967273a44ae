"""Reading a map: a TOML file, a level in another format, or a TOML file that wraps such a level."""

import logging
import os
import re
import tomllib
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import shapely

from arena import (
    ARENA,
    MAX_ITEMS,
    MAX_SPAWNS,
    RESERVED_NAMES,
    STANDARD_GAME,
    STANDARD_RULES,
    CaptureTheFlag,
    GameRules,
    InputError,
    Layout,
    Map,
    Site,
    shorten,
    unknown,
    write_layout,
)
from neuroevo.arguments import Argument, command_line
from neuroevo.levels.grids import read_grid, read_movingai
from neuroevo.levels.ldtk import read_ldtk
from neuroevo.levels.limits import check_crowding, check_polygons
from neuroevo.levels.map_file import Item, MapFile, MapSettings, Spawn
from neuroevo.levels.notes import Doubt, Reading
from neuroevo.levels.picture import YAML_SUFFIXES, read_occupancy, read_picture, read_with_its_yaml
from neuroevo.levels.sites import Draft, narrow_doors
from neuroevo.levels.tiled_reader import read_tiled
from neuroevo.levels.wad_reader import read_wad
from neuroevo.storage import migrations
from neuroevo.storage.catalog import DEFAULT_MODE, NotFoundError, find, is_shipped, typed_path
from neuroevo.storage.documents import Document, in_arena_units
from neuroevo.storage.text import MAX_FILE_BYTES, unzipped

_OF_EDITORS, _NAME_THE_GROUND = ("layers", "solid_tiles", "outside"), "Name its ground in `layers.floor`"

log = logging.getLogger(__name__)


class Format(NamedTuple):
    read: Callable[[Path, MapSettings], Reading]
    settings: tuple[str, ...] = ()  # those that not every map has
    if_all_wall: str = "Open some of it"


FORMATS = {
    **dict.fromkeys([".tmx", ".tmj", ".json", ".xml"], Format(read_tiled, _OF_EDITORS, _NAME_THE_GROUND)),
    **dict.fromkeys([".ldtk", ".ldtkl"], Format(read_ldtk, (*_OF_EDITORS, "level"), _NAME_THE_GROUND)),
    ".wad": Format(read_wad, ("level",)),
    ".map": Format(read_movingai),
    ".png": Format(read_picture, ("invert", "outside"), "If light means wall, set `invert` to true"),
    ".pgm": Format(read_with_its_yaml, ("invert", "outside")),
    **dict.fromkeys(YAML_SUFFIXES, Format(read_occupancy)),
}
_SUFFIXES = ", ".join(FORMATS)


def load_map(
    name: str,
    folder: Path = Path(),
    changes: Sequence[str] = (),
    rules: GameRules = STANDARD_RULES,
    mode: str = DEFAULT_MODE,
) -> Map:
    """Paths start from `folder`. `changes` are KEY=VALUE texts, as `--set` takes them.

    The map is the same in any `mode`, which only picks the doubts that are worth a warning.
    """
    if not changes and (level_map := _generated(name)):
        return level_map.in_game(rules)
    name, document = _opened(name, folder)
    level_map, reading = _read_level(name, document.with_settings(changes), rules)
    if doubts := (reading.doubts_of_bases if mode == CaptureTheFlag.name else []) + reading.doubts:
        what = doubts[0].what + (f", and {len(doubts) - 1} more" if len(doubts) > 1 else "")
        game = rules.name if is_shipped("game", rules.name) else "GAME"
        command = command_line("maps", document.source, *([] if game == STANDARD_GAME else ["--game", game]))
        log.warning("%s: this reading is in doubt: %s. See `%s`.", document.source, what, command)
    return level_map


def read_map(path: Path) -> Map:
    return load_map(str(path))


def examine(name: str, changes: Sequence[str], rules: GameRules = STANDARD_RULES) -> tuple[Map, Reading]:
    """The map, and how it was read, with what only its designer needs to hear."""
    name, document = _opened(name, Path())
    level_map, reading = _read_level(name, document.with_settings(changes), rules)
    reading.doubts += narrow_doors(level_map)
    return level_map, reading


def examine_rival(
    name: str, changes: Sequence[str], rules: GameRules, rival: Doubt
) -> tuple[Map, Reading] | None:
    """The other reading, named by its setting. None if it cannot be played."""
    try:
        level_map, reading = examine(name, [*changes, rival.change], rules)
    except InputError:
        return None
    return replace(level_map, name=f"with --set {rival.change}"), reading


def _generated(name: str) -> Map | None:
    if not (found := re.fullmatch("generated-([0-9]+)", name.strip().lower())):
        return None
    from arena import MAX_LEVEL_SEED, generate

    if len(seed := found[1]) > 40 or int(seed) > MAX_LEVEL_SEED:
        advice = f"Use one from 0 to {MAX_LEVEL_SEED}"
        raise NotFoundError(f"the seed in {shorten(name)!r} is too large. {advice}.")
    return generate(int(seed))


def _opened(name: str, folder: Path) -> tuple[str, Document]:
    """A map's name and settings. A level in another format has just one, which names it as the source."""
    if level_map := _generated(name):
        return level_map.name, Document(level_map.name, tomllib.loads(level_map.toml), level_map.toml)
    try:
        plain = unzipped(path := find("map", name, folder))
    except NotFoundError:
        if re.fullmatch(r"generated[^./\\]*", name.strip().lower()):
            raise NotFoundError("a generated map is named with its seed, such as 'generated-1'.") from None
        raise
    if plain.suffix.lower() in FORMATS:
        return plain.stem, Document(str(path), {"source": path.name})
    try:
        return plain.stem, Document.from_toml(path)
    except InputError as error:
        if plain.suffix.lower() in (".toml", ""):
            raise
        raise InputError(f"{error} A map is TOML, unless its name ends in one of {_SUFFIXES}.") from None


def _read_level(name: str, document: Document, rules: GameRules) -> tuple[Map, Reading]:
    file, origin = _settings(migrations.level(document, rules), rules), document.source
    reading, kind = _ground(document, file)
    layout = reading.layout
    _add_polygons(layout, document, file)
    bare = Map(name, file.description, *layout.areas(), (), (), file.held_out, document.text, rules)
    if bare.open_area.is_empty:
        raise reading.error(f"{origin}: is all wall", kind.if_all_wall if kind else "Open some of it")
    check_crowding(origin, file.units, bare.open_area, bare.pits)

    draft = Draft(bare, reading, file, origin)
    draft.own = _sites(document, "spawn", file.spawn) + _sites(document, "item", file.item)
    for site in draft.own:
        layout.add(site)
    layout.placed = {each.at for each in file.item or () if each.placed}
    if kind:
        draft.wall_off_margin()
        draft.mend_sites()
    else:
        draft.own = layout.spawns + layout.items
    _check_effects(document, draft, kind)
    _check_sites(origin, layout)
    wants_items = not layout.items and file.item is None
    if lacks_sites := wants_items or not layout.spawns:
        draft.place_sites(wants_items)

    stand_ins = {site.kind: rules.stand_ins.get(site.kind) for site in layout.items}
    reading.replaced = {own: other for own, other in stand_ins.items() if other != own}
    reading.dropped += [site for site in layout.items if not stand_ins[site.kind]]
    layout.items = list(draft.map.in_game(rules).items)
    if kind and file.base is None:
        draft.mend_bases()
    else:  # a wrapper's take the place of its source's
        layout.bases = ([] if kind else layout.bases) + _sites(document, "base", file.base)
        draft.check_bases()

    text = document.text  # which has its author's comments
    if kind or lacks_sites or document.overrides:
        text = write_layout(layout, file.description, file.held_out)
        if len(text.encode()) > MAX_FILE_BYTES:
            problem = f"as a TOML map it would be larger than the limit of {MAX_FILE_BYTES // 1_000_000} MB"
            raise InputError(f"{origin}: {problem}. Simplify its polygons.")
    return replace(draft.map, toml=text, bases=tuple(layout.bases), placed=frozenset(layout.placed)), reading


def _settings(document: Document, rules: GameRules) -> MapSettings:
    file = in_arena_units(document, MapFile, rules).validate(MapFile)
    settings = MapSettings.model_construct(**dict(file), rules=rules)
    for role in file.layers:
        if role not in (roles := [*RESERVED_NAMES, "base", *settings.kinds]):
            raise document.error(("layers", role), unknown("key", role, roles))
    for place, item in enumerate(file.item or ()):
        if item.kind not in settings.kinds:
            own_game = f" If it is a game's own, name that with {Argument('game')}."
            advice = own_game if rules.name == STANDARD_GAME else ""
            raise document.error(("item", place, "kind"), unknown("item", item.kind, settings.kinds) + advice)
    return settings


def _add_polygons(layout: Layout, document: Document, file: MapSettings) -> None:
    walls = [shapely.Polygon(each.points, each.holes) for each in file.wall]
    pits = [shapely.Polygon(each.points, each.holes) for each in file.pit]
    layout.walls += walls
    layout.pits += pits
    check_polygons(document.source, layout.walls + layout.pits)
    for key, polygons in ("wall", walls), ("pit", pits):
        for index in (index for index, each in enumerate(polygons) if not each.is_valid):
            if shapely.Polygon(polygons[index].exterior).is_valid:
                raise document.error((key, index, "holes"), "should lie apart, inside the outline")
            problem = "the outline crosses itself or has no area. List its corners in order around it"
            raise document.error((key, index, "points"), problem)


def _sites(document: Document, key: str, given: Sequence[Spawn] | None) -> list[Site]:
    return [
        Site(each.kind if isinstance(each, Item) else key, *each.at, document.where((key, index)))
        for index, each in enumerate(given or ())
    ]


def _ground(document: Document, file: MapSettings) -> tuple[Reading, Format | None]:
    grounds = {"source": file.source, "grid": file.grid.strip(), "size": file.size}
    if len(given := [key for key, value in grounds.items() if value]) != 1:
        advice = 'give just one of a grid, size = [width, height], or source = "FILE"'
        raise document.error((given[-1] if given else "size",), advice)
    # A path in a file starts from that file, and one on the command line from here.
    is_typed, own = ("source",) in document.overrides, Path(document.source)
    source = typed_path(file.source, Path() if is_typed else own.parent) if document.text or is_typed else own
    kind = FORMATS.get(unzipped(source).suffix.lower()) if file.source else None
    if file.source and not kind:
        raise document.error(("source",), f"should name a file that ends in one of {_SUFFIXES}")
    for suffix, other in FORMATS.items():
        for key in other.settings:
            if getattr(file, key) and not (kind and key in kind.settings):
                raise document.error((key,), f"is only for a source such as {suffix}. Remove it")
    if file.legend and "grid" not in given:
        raise document.error(("legend",), "is only for a grid. Remove it")
    if kind:
        if not os.path.isfile(source):  # noqa: PTH113 (unlike `Path.is_file`, it takes a name that is too long)
            raise document.error(("source",), f"there is no file {shorten(str(source))!r}. Check the path")
        return kind.read(source, file), kind
    reading = Reading(Layout(file.size) if file.size else read_grid(document, file))
    if not file.size and file.unit != ARENA.name:
        reading.check_scale(file, "cell", reading.layout.cell, "tiles")
    return reading, None


def _check_effects(document: Document, draft: Draft, kind: Format | None) -> None:
    """A setting that can do nothing here is refused if it was typed. In a file it is only a doubt."""
    idle, file = {}, draft.settings
    if file.cell and (file.size or (kind and kind.read is read_wad)):
        idle["cell"] = "does nothing, as this map has lengths and no cells"
    if file.part and draft.own:
        idle["part"] = "does nothing, as the spawns or items that are written here say where the match is"
    fix = "give their names to `layers.ignore`" if draft.reading.layers else "erase them"
    for key, own in ("spawn", draft.layout.spawns), ("item", draft.layout.items):
        if own and document.data.get(key) == [] and not document.written.get(key):
            idle[key] = f"does not remove the {len(own)} in the level itself. To do that, {fix}"
    for key, problem in idle.items():
        if key in document.typed_keys:
            raise document.error((key,), problem)
        draft.reading.doubts.append(Doubt(f"`{key}` {problem}"))


def _check_sites(origin: str, layout: Layout) -> None:
    if len(layout.spawns) == 1:
        advice = "Add another, or remove this one to have them placed"
        raise InputError(f"{layout.spawns[0].place}: a map needs at least two spawns. {advice}.")
    for found, limit, what in (layout.spawns, MAX_SPAWNS, "spawns"), (layout.items, MAX_ITEMS, "items"):
        if len(found) > limit:
            raise InputError(f"{origin}: has more than {limit} {what}, which is the limit. Remove some.")
