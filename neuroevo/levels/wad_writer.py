"""Doom's sizes and things beside ours, and a map as MAP01 of a WAD, in UDMF. Doom builds its nodes itself."""

import itertools
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import shapely

from arena import STANDARD_ITEMS, BakedMap, GameRules, Gives, InputError, Map, Site, Units, polygons_of

SCALE = 25 / 16  # arena units to one of Doom's: the two bodies' radii
PLAYER_START, DEATHMATCH_START = 1, 11
TEAM_STARTS, TEAM_FLAGS = (5080, 5081), (5130, 5131)  # blue and red, in Zandronum and Odamex

LONGEST_SIDE = 30_000  # Doom's numbers overflow at 32,768
MAX_LINES = 30_000
_FLOOR, _PIT, _NONE = 0, 1, -1  # sectors
_HEIGHT, _DEPTH = 160, 48
_ALWAYS = dict.fromkeys(["skill1", "skill2", "skill3", "skill4", "skill5", "single", "coop", "dm"], True)


class Thing(NamedTuple):
    number: int  # its type in a level
    standard: str  # the standard kind of item that it is most like


THINGS = {  # by the kinds of the game `doom`
    "medikit": Thing(2012, "pack"),
    "bonus": Thing(2014, "vial"),
    "soulsphere": Thing(2013, "keg"),
    "green_armour": Thing(2018, "armour"),
    "blue_armour": Thing(2019, "heavy_armour"),
    "chaingun": Thing(2002, "minigun"),
    "plasma": Thing(2004, "shock"),
    "shotgun": Thing(2001, "flak"),
    "rocket": Thing(2003, "rocket"),
    "pistol_ammo": Thing(2048, "rifle_ammo"),
    "chaingun_ammo": Thing(2048, "minigun_ammo"),
    "plasma_ammo": Thing(17, "shock_ammo"),
    "shotgun_ammo": Thing(2049, "flak_ammo"),
    "rocket_ammo": Thing(2046, "rocket_ammo"),
}
KINDS = {thing.number: thing.standard for thing in THINGS.values()} | {
    82: "flak",  # the super shotgun
    2006: "shock",  # the BFG
    83: "keg",  # the megasphere
    2011: "pack",
    2007: "minigun_ammo",
    2008: "flak_ammo",
    2010: "rocket_ammo",
    2047: "shock_ammo",
}


def scale_in(units: Units) -> float:
    """Arena units to one of a WAD's. A game in map units shares them, and for any other the bodies match."""
    return units.scale if units.name == "mu" else SCALE


def check_installed(place: object, *packages: str) -> None:
    for package in packages:
        if not find_spec({"omgifol": "omg"}.get(package, package)):
            raise InputError(
                f"{place}: needs the package {package}. Install it with: pip install {' '.join(packages)}"
            )


def check_convertible(level_map: Map) -> None:
    longest = LONGEST_SIDE * scale_in(level_map.rules.lengths)
    if max(map(abs, level_map.open_area.bounds)) > longest:
        limit = level_map.rules.lengths.show(longest)
        raise InputError(f"{level_map.name}: is too large for Doom, whose limit is {limit} a side. Crop it.")
    if shapely.get_num_coordinates([level_map.open_area, level_map.pits]).sum() > MAX_LINES:
        raise InputError(f"{level_map.name}: has over {MAX_LINES:,} walls, the limit for Doom. Simplify it.")


def write_wad(path: Path, level_map: Map, script: bytes = b"") -> None:
    """Pits are fenced off. `script` is compiled ACS, which knows the items by their numbers from 1."""
    import omg
    from omg import udmf

    level = udmf.UMapEditor(namespace="ZDoom")
    level.sectors = [
        udmf.USector(flat, "CEIL3_5", heightfloor=height, heightceiling=_HEIGHT, lightlevel=208)
        for flat, height in (("FLOOR4_8", 0), ("NUKAGE1", -_DEPTH))
    ]
    _add_lines(level, level_map)
    first = level_map.spawns[0]
    things = [(PLAYER_START, first), *((DEATHMATCH_START, site) for site in level_map.spawns)]
    things += zip(TEAM_FLAGS, level_map.bases, strict=False)
    level.things = [
        udmf.UThing(*_in_doom(level_map, site.x, site.y), number, **_ALWAYS) for number, site in things
    ]
    items = zip(_thing_numbers(level_map), level_map.items, strict=True)
    for tag, (number, site) in enumerate(items, start=1):
        level.things.append(udmf.UThing(*_in_doom(level_map, site.x, site.y), number, id=tag, **_ALWAYS))
    level.behavior = omg.Lump(script) if script else None
    wad = omg.WAD()
    wad.udmfmaps["MAP01"] = level.to_lumps()
    wad.to_file(str(path))


def _in_doom(level_map: Map, x: float, y: float) -> tuple[float, float]:
    """There, y grows upward."""
    scale = scale_in(level_map.rules.lengths)
    return round(x / scale, 3), round(-y / scale, 3) + 0.0


def _add_lines(level: Any, level_map: Map) -> None:
    from omg import udmf

    open_area, pits = level_map.open_area, level_map.pits.intersection(level_map.open_area)
    outlines = shapely.union_all(
        [polygon.boundary for area in (open_area, pits) for polygon in polygons_of(area)]
    )
    edges = np.array(
        [edge for line in shapely.get_parts(outlines) for edge in itertools.pairwise(line.coords)]
    )
    ways = edges[:, 1] - edges[:, 0]
    right = ways[:, ::-1] * [-1, 1] / np.linalg.norm(ways, axis=1, keepdims=True) / 1000
    sectors = [
        np.select(
            [shapely.contains_xy(area, edges.mean(axis=1) + aside) for area in (pits, open_area)],
            [_PIT, _FLOOR],
            _NONE,
        )
        for aside in (right, -right)
    ]
    corners: dict[tuple[float, float], int] = {}
    for edge, front, back in zip(edges.tolist(), *(each.tolist() for each in sectors), strict=True):
        ends = [corners.setdefault(_in_doom(level_map, *end), len(corners)) for end in edge]
        if front == _NONE:
            ends, front, back = ends[::-1], back, front
        line = udmf.ULinedef(*ends, len(level.sidedefs), blocking=True)
        if back == _NONE:
            level.sidedefs.append(udmf.USidedef(front, texturemiddle="STARTAN2"))
        else:
            line.sideback, line.twosided = len(level.sidedefs) + 1, True
            level.sidedefs += [udmf.USidedef(each, texturebottom="NUKE24") for each in (front, back)]
        level.linedefs.append(line)
    level.vertexes = [udmf.UVertex(*corner) for corner in corners]


def _thing_numbers(level_map: Map) -> list[int]:
    """A kind that is neither Doom's nor a standard one takes the next of Doom's that gives the same."""
    numbers = {name: thing.number for kind, thing in THINGS.items() for name in (kind, thing.standard)}
    spare = {
        gives: itertools.cycle(
            [each.number for each in THINGS.values() if STANDARD_ITEMS[each.standard].gives == gives]
        )
        for gives in Gives
    }
    numbers |= {
        name: next(spare[kind.gives]) for name, kind in level_map.rules.items.items() if name not in numbers
    }
    return [numbers[site.kind] for site in level_map.items]


def map_of(level: BakedMap, rules: GameRules) -> Map:
    """For a deathmatch in Doom itself, which has no flags, and so without its bases."""
    spawns = tuple(Site("spawn", *spot) for spot in level.tables["spawns"].tolist())
    items = tuple(Site(level.kinds[kind], x, y) for x, y, kind in level.tables["items"].tolist())
    return Map(level.name, "", level.area("walls"), level.area("pit_sides"), spawns, items, rules=rules)
