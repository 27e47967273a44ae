"""A flat Doom level, binary or in UDMF, as a map. One that needs heights, doors or lifts is refused."""

import re
import struct
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import shapely
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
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
    OBSTACLES,
    OTHER_ITEMS,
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
_PARTS = {
    "THINGS",
    "LINEDEFS",
    "SIDEDEFS",
    "VERTEXES",
    "SEGS",
    "SSECTORS",
    "NODES",
    "SECTORS",
    "REJECT",
    "BLOCKMAP",
    "BEHAVIOR",
    "TEXTMAP",
}

Spot = tuple[float, float]

STEP, BODY_HEIGHT, EYE_HEIGHT = 24, 56, 41  # in Doom's units
MOST_RISE = 72  # from the lowest floor in play to the highest
_BORDER = 64  # of wall, around the level
_FENCE = 2  # half of the thickness of a wall that stands for a line

# The specials of sectors that hurt. Boom's and ZDoom's also have bits for that, above the kind.
_HURT_IN_DOOM = {4, 5, 7, 11, 16}
_HURT_IN_ZDOOM = {68, 69, 71, 75, 80, 82, 83, 84, 85, 104, 105, 115, 116}
_UDMF_TOKEN = re.compile(rb'("(?:[^"\\]|\\.)*+")|//[^\n]*|/\*.*?(?:\*/|\Z)|\b(true|false)\b', re.I | re.S)


class Line(NamedTuple):
    ends: tuple[Spot, Spot]
    front: int  # sectors; -1 for none
    back: int
    blocking: bool


class Level(NamedTuple):
    place: str
    lines: list[Line]
    floors: list[float]  # by sector
    ceilings: list[float]
    hurting: set[int]
    things: list[tuple[int, Spot]]  # those of a deathmatch, with their types

    def places_of(self, wanted: int) -> list[Spot]:
        return [spot for number, spot in self.things if number == wanted]


def _read_level(path: Path, wanted: str | None) -> tuple[Level, list[Doubt]]:
    """`wanted` is a level's name. By default it is the first."""
    check_installed(path, "omgifol")
    import omg

    levels = _levels_in(path)
    if not levels:
        raise InputError(f"{path}: holds no level. Name a WAD that has one.")
    name = next(iter(levels)) if wanted is None else wanted.strip().upper()
    if name not in levels:
        raise InputError(f"{path}: has no level {shorten(name)!r}. Set `level` to one of {listed(levels)}.")
    place = f"{path}, {name}"
    if sum(map(len, levels[name].values())) > MAX_LEVEL_BYTES:
        raise InputError(f"{place}: is larger than the limit of {MAX_LEVEL_BYTES // 1_000_000} MB.")
    try:
        lumps = {part: omg.Lump(bytes(data)) for part, data in ({"_HEADER_": b""} | levels[name]).items()}
        if text := lumps.get("TEXTMAP"):  # omgifol fails on some comments, and on keywords in capitals
            text.data = _UDMF_TOKEN.sub(lambda found: found[1] or (found[2] or b" ").lower(), text.data)
        level = _plain(place, omg.udmf.UMapEditor(lumps))
    except Exception as error:  # omgifol raises nothing narrower
        raise InputError(
            f"{place}: is damaged ({shorten(str(error))}). Save it again from an editor."
        ) from None
    if len(level.lines) > MAX_LINES:
        raise InputError(f"{place}: has over {MAX_LINES:,} lines, which is the limit. Simplify it.")
    what = f"{name} is the first of its {len(levels)} levels"
    return level, [Doubt(what, f"level={other}") for other in list(levels)[1:2] if wanted is None]


def _levels_in(path: Path) -> dict[str, dict[str, memoryview]]:
    """Each level's lumps. omgifol would load every lump of the file, at whatever size that claims."""
    data = memoryview(read_bytes(path, MAX_BYTES))
    mark, count, start = struct.unpack_from("<4sii", bytes(data[:12]).ljust(12))
    if mark not in (b"IWAD", b"PWAD") or min(count, start) < 0 or start + 16 * count > len(data):
        raise InputError(f"{path}: is not a WAD, or is cut short. Copy it again.")
    if count > MAX_LUMPS:
        raise InputError(f"{path}: has over {MAX_LUMPS:,} lumps, which is the limit. Save the level alone.")
    levels: dict[str, dict[str, memoryview]] = {}
    header = ""
    for at, size, padded in struct.iter_unpack("<ii8s", data[start : start + 16 * count]):
        name = padded.partition(b"\0")[0].decode("latin-1").upper()
        if name in _PARTS:
            levels.setdefault(header, {})[name] = data[at : at + size]
        else:
            header = name
    return {name: parts for name, parts in levels.items() if parts.keys() & {"LINEDEFS", "TEXTMAP"}}


def _plain(place: str, level: Any) -> Level:
    def number(value: Any) -> float:
        if not abs(value) <= LARGEST:
            raise ValueError(f"{value} is out of range")
        return float(value)

    corners = {index: (number(each.x), number(each.y)) for index, each in enumerate(level.vertexes)}
    sectors = {index: index for index in range(len(level.sectors))}
    sides = {index: sectors.get(each.sector) for index, each in enumerate(level.sidedefs)}
    lines = []
    for index, each in enumerate(level.linedefs):
        front, back = sides.get(each.sidefront), -1 if each.sideback == -1 else sides.get(each.sideback)
        if front is None or back is None or not {each.v1, each.v2} <= corners.keys():
            raise ValueError(f"line {index} lacks a corner or a side")
        blocking = bool(each.blocking or each.blockplayers or each.blockeverything)
        lines.append(Line((corners[each.v1], corners[each.v2]), front, back, blocking))
    heights = [
        [number(getattr(each, key)) for each in level.sectors] for key in ("heightfloor", "heightceiling")
    ]
    # Starts count whatever their flags say.
    things = [
        (int(each.type), (number(each.x), number(each.y)))
        for each in level.things
        if each.dm or each.type in (PLAYER_START, DEATHMATCH_START)
    ]
    hurting = {
        index for index, each in enumerate(level.sectors) if _hurts(each, str(level.namespace).lower())
    }
    return Level(place, lines, heights[0], heights[1], hurting, things)


def _hurts(sector: Any, namespace: str) -> bool:
    special = int(sector.special or 0)
    if namespace in ("doom", "heretic", "strife", "zdoomtranslated"):
        return special & 0x1F in _HURT_IN_DOOM or bool(special & 0x60)
    return special & 0xFF in _HURT_IN_ZDOOM or bool(special & 0x300) or (sector.damageamount or 0) > 0


def read_wad(path: Path, settings: MapSettings) -> Reading:
    level, doubts = _read_level(path, settings.level)
    areas = _sector_areas(level)
    starts = level.places_of(DEATHMATCH_START) or level.places_of(PLAYER_START)
    starts = starts or [spot for number, spot in level.things if number in TEAM_STARTS]
    in_play = _sectors_in_play(level, areas, starts)
    floor = shapely.union_all([areas[sector] for sector in in_play])
    pits = shapely.union_all([areas[sector] for sector in _seen_across(level, in_play)])
    fences = [
        line.ends
        for line in level.lines
        if {line.front, line.back} <= in_play and not _is_passable(level, line)
    ]

    left, bottom, right, top = floor.union(pits).bounds
    corner, scale = np.array([left - _BORDER, top + _BORDER]), scale_in(settings.units)

    def in_arena(points: Any) -> Any:
        return snapped((np.asarray(points) - corner) * [scale, -scale])

    def polygons(area: BaseGeometry) -> list[shapely.Polygon]:
        return polygons_of(shapely.make_valid(shapely.transform(area, in_arena)))

    frame = shapely.box(left - _BORDER, bottom - _BORDER, right + _BORDER, top + _BORDER)
    walls = polygons(frame.difference(floor.union(pits)))
    walls += polygons(shapely.MultiLineString(fences).buffer(_FENCE, cap_style="square", join_style="mitre"))
    check_polygons(level.place, walls)
    width, height = in_arena([right + _BORDER, bottom - _BORDER]).tolist()
    layout = Layout((width, height), walls=walls, pits=polygons(pits))

    def site(kind: str, spot: Spot) -> Site:
        x, y = in_arena(spot).tolist()
        return Site(kind, x, y, f"{level.place}, the thing at {spot[0]:g}, {spot[1]:g}")

    layout.spawns = [site("spawn", spot) for spot in starts]
    layout.items = [site(KINDS[number], spot) for number, spot in level.things if number in KINDS]
    layout.bases = [site("base", spot) for number, spot in level.things if number in TEAM_FLAGS]
    for numbers, what in (
        (OTHER_ITEMS, "items of kinds that the arena lacks"),
        (OBSTACLES, "barrels, lamps and the like"),
    ):
        if count := sum(number in numbers for number, _ in level.things):
            doubts.append(Doubt(f"{what} are left out ({count})"))
    if hurting := level.hurting & _seen_across(level, in_play):
        doubts.append(Doubt(f"floors that hurt are taken for pits ({len(hurting)})"))
    if fences:
        doubts.append(Doubt(f"fences and ledges are taken for walls, which also block sight ({len(fences)})"))
    return Reading(layout, doubts=doubts)


def _sector_areas(level: Level) -> list[BaseGeometry]:
    outlines = defaultdict(list)
    for line in level.lines:
        if line.front != line.back:
            outlines[line.front].append(line.ends)
            outlines[line.back].append(line.ends)
    return [
        shapely.make_valid(shapely.build_area(shapely.node(shapely.MultiLineString(outlines[sector]))))
        for sector in range(len(level.floors))
    ]


def _is_passable(level: Level, line: Line) -> bool:
    """On foot, both ways."""
    if line.back < 0 or line.blocking or {line.front, line.back} & level.hurting:
        return False
    low, high = sorted(level.floors[each] for each in (line.front, line.back))
    return (
        high - low <= STEP
        and min(level.ceilings[line.front], level.ceilings[line.back]) - high >= BODY_HEIGHT
    )


def _sectors_in_play(level: Level, areas: list[BaseGeometry], starts: list[Spot]) -> set[int]:
    ways = np.array(
        [(line.front, line.back) for line in level.lines if _is_passable(level, line)], int
    ).reshape(-1, 2)
    part_of = connected_components(
        coo_array((np.ones(len(ways)), ways.T), (len(areas),) * 2), directed=False
    )[1]
    holders = dict(
        shapely.STRtree(areas).query(shapely.points(np.reshape(starts, (-1, 2))), "intersects").T.tolist()
    )
    holders = {start: sector for start, sector in holders.items() if sector not in level.hurting}
    if not holders:
        raise InputError(
            f"{level.place}: has no player start on a floor that is safe. Add deathmatch starts."
        )
    counts = np.bincount(part_of[list(holders.values())])
    advice = "The arena is flat: choose another `level`, or flatten this one in an editor"
    if apart := len(holders) - counts.max():
        problem = (
            f"{apart} of its {len(holders)} starts are cut off by doors, lifts, teleporters, drops or lava"
        )
        raise InputError(f"{level.place}: {problem}. {advice}.")
    in_play = set(np.flatnonzero(part_of == counts.argmax()).tolist())
    if (rise := np.ptp([level.floors[sector] for sector in in_play])) > MOST_RISE:
        problem = f"its floors differ in height by {rise:g}, and the limit is {MOST_RISE}"
        raise InputError(f"{level.place}: {problem}. {advice}.")
    return in_play


def _seen_across(level: Level, in_play: set[int]) -> set[int]:
    """The sectors beside those that cannot be walked, but are open at the height of the eye."""
    sides = [
        pair
        for line in level.lines
        if line.back >= 0
        for pair in ((line.front, line.back), (line.back, line.front))
    ]
    return {
        there
        for here, there in sides
        if here in in_play
        and there not in in_play
        and level.floors[there] < level.floors[here] + EYE_HEIGHT < level.ceilings[there]
    }
