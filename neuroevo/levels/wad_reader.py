"""A flat Doom level, binary or in UDMF, as a map. One that needs heights, doors or lifts is refused."""

import itertools
import re
import struct
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from arena import InputError, Layout, Site, polygons_of, shorten, snapped
from neuroevo.levels.limits import check_polygons
from neuroevo.levels.map_file import MapSettings
from neuroevo.levels.names import listed
from neuroevo.levels.notes import Doubt, Reading
from neuroevo.levels.wad_writer import (
    DEATHMATCH_START,
    KINDS,
    MAX_LINES,
    PLAYER_START,
    TEAM_FLAGS,
    TEAM_STARTS,
    check_installed,
    scale_in,
)
from neuroevo.storage.text import read_bytes

MAX_BYTES = 100_000_000
MAX_LUMPS = 20_000
MAX_LEVEL_BYTES = 4_000_000
LARGEST = 32_768
_PARTS = "THINGS", "LINEDEFS", "SIDEDEFS", "VERTEXES", "SECTORS", "BEHAVIOR", "TEXTMAP"
_UDMF_TOKEN = re.compile(rb'("(?:[^"\\]|\\.)*+")|//[^\n]*|/\*.*?(?:\*/|\Z)|\b(true|false)\b', re.I | re.S)

STEP, BODY_HEIGHT, EYE_HEIGHT = 24, 56, 41  # in Doom's units
MOST_RISE = 72  # from the lowest floor in play to the highest
_BORDER = 64  # of wall, around the level
_FENCE = 2  # half of the thickness of a wall that stands for a line
_EMPTY_SCRIPTS = 32  # bytes, at most, in a BEHAVIOR lump that has none
_BLOCKING = "blocking", "blockplayers", "blockeverything", "midtex3d", "jumpover"
_LATER_BLOCKING, _RUBBISH = 0x2400, 0x800  # a binary line's flags. Old editors set all the high ones
_SHIELDING = "blockeverything", "blockhitscan", "blockprojectiles", "blocksight"

# What the arena has no way to show. The first three would leave it another level, and so are refused.
_REFUSED = FLOORS_3D, POLYOBJECTS, PORTALS = "3D floors", "polyobjects", "portals"
HURTS, SLOPES = "floors that hurt are taken for pits", "slopes are taken for level"
ACTIONS = "lines that work doors, lifts, teleporters and the like do nothing"
SHIELDS = "lines that stop shots or sight do so only where they are walls"
UNCLOSED = "sectors that are not closed are taken for walls"
SELF_REFERENCING = "the lines of self-referencing sectors are left out"
_OBSTACLES = {*range(25, 34), 35, 36, 37, *range(41, 58), 70, *range(72, 79), 85, 86, 2028, 2035, 5050}
_UNREAD_THINGS = {
    "items of kinds that the arena lacks are left out": {8, 2005, 2015, *range(2022, 2027), 2045, 5010},
    "barrels, lamps, bridges and the like are left out": _OBSTACLES | {118, 5061, 5064, 5065, 9990, 9991},
    SLOPES: {1500, 1501, 1504, 1505, *range(9500, 9504), 9510, 9511},
    POLYOBJECTS: {9301, 9302, 9303},
}
_FLATTEN = "The arena is flat: choose another `level`, or flatten this one in an editor"

Spot = tuple[float, float]


class Specials(NamedTuple):
    """What the numbers on sectors and lines mean."""

    kind_bits: int  # of a sector's
    hurting_kinds: set[int]
    hurting_bits: int  # Boom's and MBF21's
    lines: dict[int, str | None]  # any other is one of the ACTIONS. Exits and decoration are None
    of_sectors: dict[int | tuple[int, int], str]  # what a line gives those it tags, perhaps by its `arg1`

    def hurts(self, sector: Any) -> bool:
        if sector.damageamount:  # it overrules the special, and below 0 it heals
            return bool(sector.damageamount > 0)
        special = int(sector.special)
        return special & self.kind_bits in self.hurting_kinds or bool(special & self.hurting_bits)


_FLOORS_3D_IN_DOOM = 281, 289, *range(300, 307), 332, *range(400, 409), *range(413, 418)
_DOOM = Specials(
    kind_bits=0x1F,
    hurting_kinds={4, 5, 7, 11, 16, 18, 19, 20},
    hurting_bits=0x1060,
    lines=dict.fromkeys([0, 11, 48, 51, 52, 85, 124, 255, 260]) | dict.fromkeys(range(340, 348), SLOPES),
    of_sectors={335: HURTS, **dict.fromkeys(_FLOORS_3D_IN_DOOM, FLOORS_3D)},
)
_ZDOOM = Specials(
    kind_bits=0xFF,
    hurting_kinds={68, 69, 71, 75, 80, 82, 83, 84, 85, 104, 105, 115, 116},
    hurting_bits=0x8300,
    lines=dict.fromkeys([0, 9, 16, *range(100, 104), 121, 182, 208, 221, 222, 225, 243, 244])
    | {118: SLOPES, 181: SLOPES, 156: PORTALS, 301: PORTALS},
    of_sectors={160: FLOORS_3D, (190, 2): HURTS, (57, 6): PORTALS},
)
_NAMESPACES = {"doom": _DOOM, "zdoomtranslated": _DOOM, "zdoom": _ZDOOM, "hexen": _ZDOOM}


class Line(NamedTuple):
    ends: tuple[Spot, Spot]
    front: int  # sectors; -1 for none
    back: int
    blocking: bool


class Level:
    """In Doom's units. `source` is omgifol's. A damaged one may raise anything."""

    def __init__(self, source: Any, specials: Specials) -> None:
        corners, self.lines = dict(enumerate(map(_spot, source.vertexes))), list[Line]()
        sectors = {index: index for index in range(len(source.sectors))}
        sides = {index: sectors.get(each.sector) for index, each in enumerate(source.sidedefs)}
        outlines = defaultdict(list)
        for index, each in enumerate(source.linedefs):
            front, back = sides.get(each.sidefront), -1 if each.sideback == -1 else sides.get(each.sideback)
            if front is None or back is None or not {each.v1, each.v2} <= corners.keys():
                raise ValueError(f"line {index} lacks a corner or a side")
            self.lines.append(Line((corners[each.v1], corners[each.v2]), front, back, _has(each, _BLOCKING)))
            for sector in {front} ^ {back}:
                outlines[sector].append(self.lines[-1].ends)
        edges = [shapely.MultiLineString(outlines[each]) for each in sectors]
        self.areas = shapely.make_valid(shapely.build_area(shapely.node(edges)))
        self.floors = [_number(each.heightfloor) for each in source.sectors]
        self.ceilings = [_number(each.heightceiling) for each in source.sectors]
        # The items are those of a deathmatch at the middle skill. Starts count whatever their flags say.
        self.things = [(int(each.type), _spot(each)) for each in source.things if not _is_absent(each)]
        marked = list(_of_sectors(source, specials))
        self.hurting = {sector for what, sector in marked if what == HURTS}
        marked += [(UNCLOSED, each) for each in sectors if self.areas[each].is_empty]
        self.unread = [(what, edges[sector]) for what, sector in marked]  # all that is not as Doom plays it
        self.unread += _of_the_rest(source, specials, self.lines)
        unseen = (each for each in self.lines if each.front == each.back and not outlines[each.front])
        self.unread += [(SELF_REFERENCING, shapely.LineString(each.ends)) for each in unseen]

    def places_of(self, *wanted: int) -> list[Spot]:
        return [spot for number, spot in self.things if number in wanted]

    def is_passable(self, line: Line) -> bool:
        """On foot, both ways."""
        if line.back < 0 or line.blocking or {line.front, line.back} & self.hurting:
            return False
        low, high = sorted((self.floors[line.front], self.floors[line.back]))
        ceiling = min(self.ceilings[line.front], self.ceilings[line.back])
        return high - low <= STEP and ceiling - high >= BODY_HEIGHT


def _of_sectors(source: Any, specials: Specials) -> Iterator[tuple[str, int]]:
    tagged, meanings = defaultdict(set), specials.of_sectors
    for line in source.linedefs:
        if what := meanings.get(line.special) or meanings.get((line.special, line.arg1)):
            tagged[str(line.arg0)].add(what)
    for index, each in enumerate(source.sectors):
        found = {what for tag in f"{each.id or ''} {each.moreids}".split() for what in tagged[tag]}
        if specials.hurts(each):
            found.add(HURTS)
        if _has(each, ("floorplane_a", "floorplane_b", "ceilingplane_a", "ceilingplane_b")):
            found.add(SLOPES)
        yield from ((what, index) for what in sorted(found))


def _of_the_rest(source: Any, specials: Specials, lines: list[Line]) -> Iterator[tuple[str, BaseGeometry]]:
    for each in source.things:
        at = shapely.Point(_spot(each))
        yield from ((what, at) for what, numbers in _UNREAD_THINGS.items() if each.type in numbers)
        if _is_absent(each):
            yield "items whose flags lack `dm` or `skill3` are left out", at
    yield from ((SLOPES, shapely.Point(_spot(each))) for each in source.vertexes if each.zfloor is not None)
    for line, each in zip(lines, source.linedefs, strict=True):
        if what := specials.lines.get(each.special, ACTIONS):
            yield what, shapely.LineString(line.ends)
        if line.back >= 0 and _has(each, _SHIELDING) and not (line.blocking and line.front == line.back):
            yield SHIELDS, shapely.LineString(line.ends)


def _is_absent(thing: Any) -> bool:
    return thing.type in KINDS and not (thing.dm and thing.skill3)


def _has(block: Any, flags: tuple[str, ...]) -> bool:
    return any(getattr(block, each) for each in flags)


def _number(value: Any) -> float:
    if not abs(value) <= LARGEST:
        raise ValueError(f"{value} is out of range")
    return float(value)


def _spot(block: Any) -> Spot:
    return _number(block.x), _number(block.y)


def _levels_in(path: Path) -> dict[str, dict[str, memoryview]]:
    """Each level's lumps. omgifol would load every lump of the file, at whatever size that claims."""
    data = memoryview(read_bytes(path, MAX_BYTES))
    mark, count, start = struct.unpack_from("<4sii", bytes(data[:12]).ljust(12))
    if mark not in (b"IWAD", b"PWAD") or min(count, start) < 0 or start + 16 * count > len(data):
        raise InputError(f"{path}: is not a WAD, or is cut short. Copy it again.")
    if count > MAX_LUMPS:
        raise InputError(f"{path}: has over {MAX_LUMPS:,} lumps, which is the limit. Save the level alone.")
    levels: dict[str, dict[str, memoryview]] = {}
    previous, lumps = "", dict[str, memoryview]()
    for at, size, padded in struct.iter_unpack("<ii8s", data[start : start + 16 * count]):
        name = padded.partition(b"\0")[0].decode("latin-1").upper()
        if name in ("THINGS", "TEXTMAP"):  # either follows the lump that names a level
            lumps = levels[previous] = {}
        if name in _PARTS:
            if size and not 0 <= at < at + size <= len(data):
                raise InputError(f"{path}: is cut short, in its lump {name}. Copy it again.")
            lumps.setdefault(name, data[at : at + size])
        previous = name
    if not levels:
        raise InputError(f"{path}: holds no level. Name a WAD that has one.")
    return levels


def _read_level(place: str, parts: dict[str, memoryview]) -> Level:
    import omg

    if sum(map(len, parts.values())) > MAX_LEVEL_BYTES:
        raise InputError(f"{place}: is larger than the limit of {MAX_LEVEL_BYTES // 1_000_000} MB.")
    try:
        lumps = {part: omg.Lump(bytes(data)) for part, data in ({"_HEADER_": b""} | parts).items()}
        if text := lumps.get("TEXTMAP"):  # omgifol fails on some comments, on capitals, and on Latin-1
            plain = _UDMF_TOKEN.sub(lambda found: found[1] or (found[2] or b" ").lower(), text.data)
            text.data = plain.decode("latin-1").encode()
        source = omg.udmf.UMapEditor(lumps)
        namespace = str(source.namespace or "doom").lower()
        if namespace not in _NAMESPACES:
            problem = f"its namespace is {shorten(namespace)!r}, whose specials and things are not Doom's"
            raise InputError(f"{place}: {problem}. Save it for Doom or ZDoom.")
        if len(source.linedefs) > MAX_LINES:
            raise InputError(f"{place}: has over {MAX_LINES:,} lines, which is the limit. Simplify it.")
        if "TEXTMAP" not in lumps:  # omgifol drops Doom's later flags, and takes a trigger for blocking
            for line, packed in zip(source.linedefs, omg.MapEditor(lumps).linedefs, strict=True):
                has_later_flags = namespace == "doom" and not packed.flags & _RUBBISH
                line.blocking = packed.flags & (_LATER_BLOCKING | 1 if has_later_flags else 1)
        return Level(source, _NAMESPACES[namespace])
    except InputError:
        raise
    except Exception as error:  # omgifol raises nothing narrower
        problem = f"is damaged ({shorten(str(error))})"
        raise InputError(f"{place}: {problem}. Save it again from an editor.") from None


def read_wad(path: Path, settings: MapSettings) -> Reading:
    check_installed(path, "omgifol")
    levels = _levels_in(path)
    name = next(iter(levels)) if settings.level is None else settings.level.strip().upper()
    if name not in levels:
        raise InputError(f"{path}: has no level {shorten(name)!r}. Set `level` to one of {listed(levels)}.")
    what = f"{name} is the first of its {len(levels)} levels"
    doubts = [Doubt(what, f"level={other}") for other in list(levels)[1:2] if settings.level is None]
    level = _read_level(place := f"{path}, {name}", levels[name])

    starts = level.places_of(DEATHMATCH_START) or level.places_of(PLAYER_START)
    in_play = _sectors_in_play(place, level, starts := starts or level.places_of(*TEAM_STARTS))
    pits = shapely.union_all(level.areas[_seen_across(level, in_play)])
    in_sight = shapely.union_all(level.areas[list(in_play)]).union(pits)
    doubts += _doubts(place, level, in_sight)
    if len(levels[name].get("BEHAVIOR", b"")) > _EMPTY_SCRIPTS:
        doubts.append(Doubt("its scripts are not run, so the level stays as it is drawn"))
    inner = (each for each in level.lines if {each.front, each.back} <= in_play)
    if fences := [each.ends for each in inner if not level.is_passable(each)]:
        doubts.append(Doubt(f"fences and ledges are taken for walls, which also block sight ({len(fences)})"))
    fences += _thin_walls(level, in_sight)

    left, bottom, right, top = in_sight.bounds
    corner, scale = np.array([left - _BORDER, top + _BORDER]), scale_in(settings.units)

    def in_arena(points: Any) -> Any:
        return snapped((np.asarray(points) - corner) * [scale, -scale])

    def polygons(area: BaseGeometry) -> list[shapely.Polygon]:
        return polygons_of(shapely.make_valid(shapely.transform(area, in_arena)))

    frame = shapely.box(left - _BORDER, bottom - _BORDER, right + _BORDER, top + _BORDER)
    walls = polygons(frame.difference(in_sight))
    walls += polygons(shapely.MultiLineString(fences).buffer(_FENCE, cap_style="square", join_style="mitre"))
    check_polygons(place, walls)
    width, height = in_arena([right + _BORDER, bottom - _BORDER]).tolist()
    layout = Layout((width, height), walls=walls, pits=polygons(pits))

    def site(kind: str, spot: Spot) -> Site:
        x, y = in_arena(spot).tolist()
        return Site(kind, x, y, f"{place}, the thing at {spot[0]:g}, {spot[1]:g}")

    layout.spawns = [site("spawn", spot) for spot in starts]
    layout.items = [site(KINDS[number], spot) for number, spot in level.things if number in KINDS]
    layout.bases = [site("base", spot) for spot in level.places_of(*TEAM_FLAGS)]
    return Reading(layout, doubts=doubts)


def _thin_walls(level: Level, in_sight: BaseGeometry) -> list[tuple[Spot, Spot]]:
    """Lines with one side that stand back to back, and so leave no gap between the sectors."""
    walls = [line.ends for line in level.lines if line.back < 0]
    inside = shapely.contains_xy(in_sight.buffer(-0.01), np.reshape(walls, (-1, 2, 2)).mean(axis=1))
    return list(itertools.compress(walls, inside))


def _doubts(place: str, level: Level, in_sight: BaseGeometry) -> Iterator[Doubt]:
    """Of what is not read, where it touches the match."""
    shapely.prepare(in_sight)
    found = defaultdict(list)
    for what, where in level.unread:
        if in_sight.intersects(where):
            found[what].append(where)
    for what, places in found.items():
        first = "the first at {:g}, {:g}".format(*places[0].point_on_surface().coords[0])
        if what in _REFUSED:
            raise InputError(f"{place}: has {what}, {first}. {_FLATTEN}.")
        yield Doubt(f"{what} ({len(places)}), {first}: replace any that matter, in an editor")


def _sectors_in_play(place: str, level: Level, starts: list[Spot]) -> set[int]:
    from scipy.sparse import coo_array, csgraph  # it is slow to load

    ways = np.reshape([(line.front, line.back) for line in level.lines if level.is_passable(line)], (-1, 2))
    links = coo_array((np.ones(len(ways)), ways.T.astype(int)), (len(level.areas),) * 2)
    part_of = csgraph.connected_components(links, directed=False)[1]
    within = shapely.STRtree(level.areas).query(shapely.points(np.reshape(starts, (-1, 2))), "intersects")
    holders = {start: sector for start, sector in within.T.tolist() if sector not in level.hurting}
    if not any(level.ceilings[each] - level.floors[each] >= BODY_HEIGHT for each in holders.values()):
        problem = "has no player start on a floor that is safe and has headroom"
        raise InputError(f"{place}: {problem}. Add deathmatch starts.")
    counts = np.bincount(part_of[list(holders.values())])
    if apart := len(holders) - counts.max():
        problem = "starts are cut off by doors, lifts, teleporters, drops or lava"
        raise InputError(f"{place}: {apart} of its {len(holders)} {problem}. {_FLATTEN}.")
    in_play = set(np.flatnonzero(part_of == counts.argmax()).tolist())
    if (rise := np.ptp([level.floors[sector] for sector in in_play])) > MOST_RISE:
        problem = f"its floors differ in height by {rise:g}, and the limit is {MOST_RISE}"
        raise InputError(f"{place}: {problem}. {_FLATTEN}.")
    return in_play


def _seen_across(level: Level, in_play: set[int]) -> list[int]:
    """The sectors beside those that cannot be walked, but are open at the height of the eye."""
    sides = {(line.front, line.back) for line in level.lines if line.back >= 0}
    beside = (pair for pair in sides | {pair[::-1] for pair in sides} if set(pair) & in_play == {pair[0]})
    eyes = ((level.floors[here] + EYE_HEIGHT, there) for here, there in beside if here != there)
    return sorted({there for eye, there in eyes if level.floors[there] < eye < level.ceilings[there]})
