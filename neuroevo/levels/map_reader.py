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
from neuroevo.levels.map_file import MapFile, MapSettings, Polygon
from neuroevo.levels.notes import Doubt, Reading
from neuroevo.levels.occupancy import read_occupancy, read_with_its_yaml
from neuroevo.levels.picture import read_picture
from neuroevo.levels.sites import (
    check_bases,
    keep_to_entities,
    mend_bases,
    mend_sites,
    missing_sites,
    wall_off_margin,
)
from neuroevo.levels.tiled_reader import read_tiled
from neuroevo.levels.wad_reader import read_wad
from neuroevo.storage import migrations
from neuroevo.storage.catalog import DEFAULT_MODE, NotFoundError, find, is_shipped
from neuroevo.storage.documents import Document, in_arena_units
from neuroevo.storage.text import MAX_FILE_BYTES

_OF_EDITORS, _NAME_THE_GROUND = ("layers", "solid_tiles", "outside"), "Name its ground in `layers.floor`"

_DEFAULTS = MapFile()

log = logging.getLogger(__name__)


class Format(NamedTuple):
    suffixes: tuple[str, ...]
    read: Callable[[Path, MapSettings], Reading]
    settings: tuple[str, ...] = ()  # those that not every map has
    if_all_wall: str = "Open some of it"


FORMATS = (
    Format((".tmx", ".tmj", ".json", ".xml"), read_tiled, _OF_EDITORS, _NAME_THE_GROUND),
    Format((".ldtk", ".ldtkl"), read_ldtk, (*_OF_EDITORS, "level"), _NAME_THE_GROUND),
    Format((".wad",), read_wad, ("level",)),
    Format((".map",), read_movingai),
    Format((".png",), read_picture, ("invert", "outside"), "If light means wall, set `invert` to true"),
    Format((".pgm",), read_with_its_yaml, ("invert", "outside")),
    Format((".yaml", ".yml"), read_occupancy),
)
_SUFFIXES = ", ".join(suffix for each in FORMATS for suffix in each.suffixes)


def read_map(path: Path) -> Map:
    return build_map(map_name(path), open_map(path))


def map_name(path: Path) -> str:
    return _unzipped(path).stem


def open_map(path: Path) -> Document:
    """A map's settings. A level in another format has just one, which names it as the source."""
    if _format_of(path):
        return Document(str(path), {"source": path.name})
    try:
        return Document.from_toml(path)
    except InputError as error:
        if _unzipped(path).suffix.lower() in (".toml", ""):
            raise
        raise InputError(f"{error} A map is TOML, unless its name ends in one of {_SUFFIXES}.") from None


def source_of(document: Document) -> Path | None:
    """A path in a file starts from that file, and one on the command line from here."""
    if not (name := document.data.get("source")):
        return None
    typed = ("source",) in document.overrides
    if not (document.text or typed):
        return Path(document.source)
    folder = Path() if typed else Path(document.source).parent
    return folder / os.path.expanduser(str(name).strip().replace("\\", "/"))  # noqa: PTH111 (it never raises)


def build_map(
    name: str, document: Document, rules: GameRules = STANDARD_RULES, mode: str = DEFAULT_MODE
) -> Map:
    level_map, reading = _read_level(name, document, rules)
    if doubts := (reading.doubts_of_bases if mode == CaptureTheFlag.name else []) + reading.doubts:
        more = f", and {len(doubts) - 1} more" if len(doubts) > 1 else ""
        game = rules.name if is_shipped("game", rules.name) else "GAME"
        command = command_line("maps", document.source, *([] if game == STANDARD_GAME else ["--game", game]))
        what = doubts[0].what + more
        log.warning("%s: this reading is in doubt: %s. See `%s`.", document.source, what, command)
    return level_map


def _read_level(name: str, document: Document, rules: GameRules) -> tuple[Map, Reading]:
    settings = _settings(migrations.level(document, rules), rules)
    level_map, reading, stands_alone = _as_drawn(name, document, settings)
    own = {site.kind: rules.stand_ins.get(site.kind) for site in level_map.items}
    reading.replaced = {kind: other for kind, other in own.items() if other != kind}
    reading.dropped += [site for site in level_map.items if not own[site.kind]]
    level_map = replace(level_map.in_game(rules), placed=frozenset(reading.layout.placed))
    reading.layout.items = list(level_map.items)
    level_map = _with_bases(level_map, reading, document, settings)
    if stands_alone:
        return level_map, reading  # its own text has its author's comments
    text = write_layout(reading.layout, level_map.description, level_map.held_out)
    if len(text.encode()) > MAX_FILE_BYTES:
        problem = f"as a TOML map it would be larger than the limit of {MAX_FILE_BYTES // 1_000_000} MB"
        raise InputError(f"{document.source}: {problem}. Simplify its polygons.")
    return replace(level_map, toml=text), reading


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


def _as_drawn(name: str, document: Document, file: MapSettings) -> tuple[Map, Reading, bool]:
    """With its items as it names them, and whether its own text says all of it."""
    origin = document.source
    reading, kind = _ground(document, file)
    layout, given = reading.layout, {*reading.layout.spawns, *reading.layout.items}
    layout.walls += _polygons(file.wall)
    layout.pits += _polygons(file.pit)
    layout.spawns += [
        Site("spawn", *each.at, document.where(("spawn", n))) for n, each in enumerate(file.spawn)
    ]
    layout.items += [
        Site(each.kind, *each.at, document.where(("item", n))) for n, each in enumerate(file.item or ())
    ]
    layout.placed = {each.at for each in file.item or () if each.placed}
    check_polygons(origin, layout.walls + layout.pits)
    for key, polygons in ("wall", layout.walls), ("pit", layout.pits):
        _check_outlines(document, key, polygons[len(polygons) - len(getattr(file, key)) :])

    def as_map() -> Map:
        sites = tuple(layout.spawns), tuple(layout.items)
        return Map(name, file.description, *layout.areas(), *sites, file.held_out, document.text, file.rules)

    level_map = as_map()
    if level_map.open_area.is_empty:
        raise InputError(f"{origin}: is all wall. {kind.if_all_wall if kind else 'Open some of it'}.")
    check_crowding(origin, file.units, level_map.open_area, level_map.pits)
    if keep_to_entities(reading, level_map, file.outside) or wall_off_margin(
        reading, level_map, file.outside
    ):
        level_map = as_map()
    if kind and given:
        mend_sites(reading, level_map, [site for site in layout.spawns + layout.items if site not in given])
        level_map = replace(level_map, spawns=tuple(layout.spawns), items=tuple(layout.items))
    _check_effects(document, file, reading, kind)
    _check_sites(origin, layout)
    wants_items = not layout.items and file.item is None
    if layout.spawns and not wants_items:
        return level_map, reading, not (kind or document.overrides)
    for site in missing_sites(level_map, wants_items, origin):
        layout.add(site)
    if wants_items:
        layout.placed = {(site.x, site.y) for site in layout.items}
    return replace(level_map, spawns=tuple(layout.spawns), items=tuple(layout.items)), reading, False


def _with_bases(level_map: Map, reading: Reading, document: Document, file: MapSettings) -> Map:
    """A wrapper's take the place of its source's."""
    layout, has_source = reading.layout, source_of(document) is not None
    if has_source and file.base is None:
        mend_bases(reading, level_map)
    else:
        own = [Site("base", *each.at, document.where(("base", n))) for n, each in enumerate(file.base or ())]
        layout.bases = own if has_source else layout.bases + own
        check_bases(layout.bases, level_map)
    return replace(level_map, bases=tuple(layout.bases))


def _ground(document: Document, file: MapSettings) -> tuple[Reading, Format | None]:
    source = source_of(document)
    given = [
        key for key, value in (("source", source), ("grid", file.grid.strip()), ("size", file.size)) if value
    ]
    if len(given) != 1:
        advice = 'give just one of a grid, size = [width, height], or source = "FILE"'
        raise document.error((given[-1] if given else "size",), advice)
    kind = _format_of(source) if source else None
    if source and not kind:
        raise document.error(("source",), f"should name a file that ends in one of {_SUFFIXES}")
    for other in FORMATS:
        for key in other.settings:
            if getattr(file, key) != getattr(_DEFAULTS, key) and not (kind and key in kind.settings):
                raise document.error((key,), f"is only for a source such as {other.suffixes[0]}. Remove it")
    if file.legend and "grid" not in given:
        raise document.error(("legend",), "is only for a grid. Remove it")
    if source and kind:
        if not os.path.isfile(source):  # noqa: PTH113 (unlike `Path.is_file`, it takes a name that is too long)
            raise document.error(("source",), f"there is no file {shorten(str(source))!r}. Check the path")
        return kind.read(source, file), kind
    reading = Reading(Layout(file.size) if file.size else read_grid(document, file))
    if not file.size and file.unit != ARENA.name:
        reading.check_scale(file, "cell", reading.layout.cell, "tiles")
    return reading, None


def _check_effects(document: Document, file: MapSettings, reading: Reading, kind: Format | None) -> None:
    """A setting that can do nothing here is refused if it was typed. In a file it is only a doubt."""
    idle = {}
    if file.cell and (file.size or (kind and kind.read is read_wad)):
        idle["cell"] = "does nothing, as this map has lengths and no cells"
    for key, own in ("spawn", reading.layout.spawns), ("item", reading.layout.items):
        if own and document.data.get(key) == [] and not document.written.get(key):
            fix = (
                "give their names to `layers.ignore`" if kind and "layers" in kind.settings else "erase them"
            )
            idle[key] = f"does not remove the {len(own)} in the level itself. To do that, {fix}"
    for key, problem in idle.items():
        if key in document.typed_keys:
            raise document.error((key,), problem)
        reading.doubts.append(Doubt(f"`{key}` {problem}"))


def _polygons(polygons: Sequence[Polygon]) -> list[shapely.Polygon]:
    return [shapely.Polygon(polygon.points, polygon.holes) for polygon in polygons]


def _check_outlines(document: Document, key: str, polygons: list[shapely.Polygon]) -> None:
    for index, polygon in enumerate(polygons):
        if not polygon.is_valid:
            if shapely.Polygon(polygon.exterior).is_valid:
                raise document.error((key, index, "holes"), "should lie apart, inside the outline")
            problem = "the outline crosses itself or has no area. List its corners in order around it"
            raise document.error((key, index, "points"), problem)


def _check_sites(origin: str, layout: Layout) -> None:
    if len(layout.spawns) == 1:
        advice = "Add another, or remove this one to have them placed"
        raise InputError(f"{layout.spawns[0].place}: a map needs at least two spawns. {advice}.")
    for found, limit, what in (layout.spawns, MAX_SPAWNS, "spawns"), (layout.items, MAX_ITEMS, "items"):
        if len(found) > limit:
            raise InputError(f"{origin}: has more than {limit} {what}, which is the limit. Remove some.")


def _format_of(path: Path) -> Format | None:
    return next((each for each in FORMATS if _unzipped(path).suffix.lower() in each.suffixes), None)


def _unzipped(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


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
    return build_map(*_opened(name, folder, changes), rules, mode)


def examine(name: str, changes: Sequence[str], rules: GameRules = STANDARD_RULES) -> tuple[Map, Reading]:
    """The map, and how it was read."""
    return _read_level(*_opened(name, Path(), changes), rules)


def _opened(name: str, folder: Path, changes: Sequence[str]) -> tuple[str, Document]:
    if level_map := _generated(name):
        document = Document(level_map.name, tomllib.loads(level_map.toml), level_map.toml)
        return level_map.name, document.with_settings(changes)
    path = _find(name, folder)
    return map_name(path), open_map(path).with_settings(changes)


def _generated(name: str) -> Map | None:
    if not (found := re.fullmatch("generated-([0-9]+)", name.strip().lower())):
        return None
    from arena import MAX_LEVEL_SEED, generate

    if len(seed := found[1]) > 40 or int(seed) > MAX_LEVEL_SEED:
        raise NotFoundError(
            f"the seed in {shorten(name)!r} is too large. Use one from 0 to {MAX_LEVEL_SEED}."
        )
    return generate(int(seed))


def _find(name: str, folder: Path) -> Path:
    try:
        return find("map", name, folder)
    except NotFoundError:
        if re.fullmatch(r"generated[^./\\]*", name.strip().lower()):
            raise NotFoundError("a generated map is named with its seed, such as 'generated-1'.") from None
        raise
