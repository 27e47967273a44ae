"""One level of a WAD, in the binary format or in UDMF, as plain numbers in Doom's units."""

import struct
from pathlib import Path
from typing import Any, NamedTuple

from arena import InputError, shorten
from neuroevo.levels.names import listed
from neuroevo.levels.notes import Doubt
from neuroevo.levels.wad_writer import DEATHMATCH_START, MAX_LINES, PLAYER_START, check_installed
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
    things: list[tuple[int, Spot]]  # those of a deathmatch, with their types

    def places_of(self, wanted: int) -> list[Spot]:
        return [spot for number, spot in self.things if number == wanted]


def read_level(path: Path, wanted: str | None) -> tuple[Level, list[Doubt]]:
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
        level = _plain(place, omg.udmf.UMapEditor(lumps))
    except Exception as error:  # omgifol raises nothing narrower
        raise InputError(
            f"{place}: is damaged ({shorten(str(error))}). Save it again from an editor."
        ) from None
    if len(level.lines) > MAX_LINES:
        raise InputError(f"{place}: has over {MAX_LINES:,} lines, which is the limit. Simplify it.")
    others = [each for each in levels if each != name and wanted is None]
    return level, [
        Doubt(f"{name} is the first of its {len(levels)} levels", f"level={others[0]}")
    ] if others else []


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
        lines.append(Line((corners[each.v1], corners[each.v2]), front, back, bool(each.blocking)))
    heights = [
        [number(getattr(each, key)) for each in level.sectors] for key in ("heightfloor", "heightceiling")
    ]
    # Starts count whatever their flags say.
    things = [
        (int(each.type), (number(each.x), number(each.y)))
        for each in level.things
        if each.dm or each.type in (PLAYER_START, DEATHMATCH_START)
    ]
    return Level(place, lines, heights[0], heights[1], things)
