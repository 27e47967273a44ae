"""Where a match can be played on a map: its playing area, and spawns, items and bases that fit our bodies."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from arena import (
    CLEARANCE,
    MAX_ITEMS,
    STANDARD_GAME,
    STANDARD_RULES,
    InputError,
    Map,
    Site,
    choose_items,
    choose_spawns,
    lattice_of_area,
    misplaced_sites,
    polygons_of,
    remembered,
    snapped,
)
from neuroevo.levels.map_file import MapSettings, how_to_set
from neuroevo.levels.notes import Doubt, Reading, Rival, naming

NUDGE = 40.0  # units: a site that is on the floor, but too near a wall, is no further from a route
LEAST_AREA = 100_000  # square units, about 25 cells: anything smaller is a closet, and no level
LEAST_DETOUR = 60  # body radii. A gap with a shorter way round is only beside a pillar or a crate
MOST_OUTLINES = 50  # the longest, among which doors are sought

# These tell a level in a margin from open ground that has a few closed houses on it.
LEAST_OF_DRAWING = 0.7  # the share of all that is drawn which belongs to the level
LEAST_FLOOR = 0.25  # the share of the level that is floor
LEAST_OF_PLAY = 0.25  # with less of the ground in play outside, the level plays well enough as it is
FILLS_THE_FRAME = 0.85  # then a gap in its outline leads to no margin that matters


class Part(NamedTuple):
    """Of where a body can go, with what speaks for it as the playing area, weightiest first."""

    sites: int
    entities: int
    floor: float
    area: shapely.Polygon


def _parts(level_map: Map, radius: float, entities: Sequence[tuple[float, float]] = ()) -> list[Part]:
    """The one rule for the playing area, which comes first."""
    inputs = f"parts {radius}".encode() + level_map.open_area.wkb + level_map.pits.wkb
    roaming = remembered(inputs, lambda: level_map.roaming_area(radius).wkb)
    if not (areas := polygons_of(shapely.from_wkb(roaming))):
        return []

    def held(spots: Sequence[tuple[float, float]]) -> NDArray[np.intp]:
        tree = shapely.STRtree(shapely.points(np.reshape(spots, (-1, 2))))
        return np.bincount(tree.query(areas, "dwithin", distance=radius)[0], minlength=len(areas))

    # The parts lack the strip of floor along their edges, which is nearly all of a corridor.
    floors = np.round(shapely.area(areas) + shapely.length(areas) * radius * CLEARANCE)
    sites, others = held([site[1:3] for site in level_map.sites]), held(entities) * (floors >= LEAST_AREA)
    left, top = np.round(shapely.bounds(areas)[:, :2], 3).T
    order = np.lexsort((left, top, -floors, -others, -sites))
    return [Part(sites[each], others[each], floors[each], areas[each]) for each in order]


def unreachable_parts(level_map: Map, radius: float) -> list[BaseGeometry]:
    """The floor that has room for a body, but no way to the sites that baking accepts."""
    refused = misplaced_sites(level_map, radius)
    accepted = tuple(site for site in level_map.sites if site not in refused)
    parts = _parts(replace(level_map, spawns=accepted, items=(), bases=()), radius)
    others = [part.area for part in parts[1:]]
    return list(shapely.buffer(others, radius * CLEARANCE, join_style="mitre", mitre_limit=1.5))


def narrow_doors(level_map: Map) -> list[Doubt]:
    """Gaps that look open, but send a body the long way round. One that cuts floor off is not among them."""
    radius, units, spawn = level_map.rules.radius, level_map.rules.lengths, level_map.spawns[0]
    needed = 2 * radius * CLEARANCE
    floor = [part for part in polygons_of(level_map.floor) if shapely.contains_xy(part, spawn.x, spawn.y)]
    # Each outline is that of one piece of wall. The way round a gap between two is about the shorter.
    outlines = [ring for ring in shapely.get_rings(floor) if ring.length >= LEAST_DETOUR * radius]
    outlines = sorted(outlines, key=lambda ring: -ring.length)[:MOST_OUTLINES]
    shapely.prepare(outlines)
    near = (pair for pair in combinations(outlines, 2) if shapely.dwithin(*pair, needed))
    gaps = [shapely.shortest_line(*pair) for pair in near]
    if not (doors := [gap for gap in gaps if gap.length >= radius and floor[0].covers(gap.centroid)]):
        return []
    where, more = units.point(*doors[0].centroid.coords[0]), len(doors) - 1
    what = f"no bot can pass the gap of {units.show(doors[0].length)} at {where}"
    what += f", nor {more} more" if more else ""
    return [Doubt(f"{what}: a passage must be over {units.show(needed)} wide")]


class Draft:
    """A level that is being fitted for a match. Each step changes its reading's layout."""

    def __init__(self, bare: Map, reading: Reading, settings: MapSettings, source: str) -> None:
        self.bare = bare  # without sites
        self.reading, self.layout, self.settings, self.source = reading, reading.layout, settings, source
        self.own: list[Site] = []  # those that a user wrote, which stay as they are
        # A game's body, but not a changed rule's: a map's sites must stay put while rules are compared.
        self.radius = (STANDARD_RULES if settings.rules.name == STANDARD_GAME else settings.rules).radius

    @property
    def map(self) -> Map:
        """Without bases, which are settled last, so that they move nothing of a deathmatch."""
        return replace(self.bare, spawns=tuple(self.layout.spawns), items=tuple(self.layout.items))

    def _at(self, site: Site) -> str:
        return self.settings.units.point(site.x, site.y)

    def _wall_off(self, areas: list[shapely.Polygon], what: str, is_settled: bool) -> None:
        self.layout.walls += areas
        self.bare = replace(self.bare, open_area=self.layout.areas()[0])
        if not is_settled:
            self.reading.doubts.append(Rival(what, "outside=floor"))

    def wall_off_margin(self) -> None:
        choice, frame, drawn = self.settings.outside, self.reading.frame, self.reading.drawn
        if choice == "floor" or drawn is None or drawn.is_empty:
            return
        door = self.reading.door if choice or drawn.envelope.area < FILLS_THE_FRAME * frame.area else 0
        closed = _closed(drawn, door).intersection(frame)
        open_parts = polygons_of(frame.difference(closed))
        outside = shapely.union_all([part for part in open_parts if part.intersects(frame.exterior)])
        if outside.is_empty:
            return
        if choice is None:
            level = max(polygons_of(frame.difference(outside)), key=lambda part: part.area)
            floor = level.difference(closed) if door else level.intersection(self.bare.open_area)
            is_level = level.intersection(drawn).area >= LEAST_OF_DRAWING * drawn.area
            has_floor = floor.area >= max(LEAST_FLOOR * level.area, LEAST_AREA)
            if not (is_level and has_floor and self._strays_into(outside)):
                return
        areas = polygons_of(shapely.make_valid(shapely.transform(outside, snapped)))
        self._wall_off(areas, "the empty margin around the level is taken for wall", bool(choice))

    def _strays_into(self, outside: BaseGeometry) -> bool:
        """Whether a match would. If most of its own sites are there, that is meant."""
        sites, parts = self.map.sites, _parts(self.map, self.radius)
        if not parts or 2 * sum(shapely.contains_xy(outside, each.x, each.y) for each in sites) > len(sites):
            return False
        return bool(parts[0].area.intersection(outside).area >= LEAST_OF_PLAY * parts[0].area.area)

    @cached_property
    def playing_area(self) -> shapely.Polygon:
        """Slow to find. If only entities speak for it against a larger part, the rest becomes wall."""
        number = self.settings.part
        entities = () if self.settings.outside == "floor" else self.reading.entities
        if not (parts := _parts(self.map, self.radius, entities)):
            raise self._cramped()
        if self.own:
            return parts[0].area
        if number and number > len(parts):
            raise InputError(f"{self.source}: its floor has no part {number}. Lower `part` to {len(parts)}.")
        main = parts[(number or 1) - 1]
        if main.entities and not main.sites and any(each.floor > main.floor for each in parts):
            what = f"the part with {main.entities} of its {len(entities)} entities is taken for the level"
            others = [each for each in polygons_of(self.bare.open_area) if not each.intersects(main.area)]
            self._wall_off(others, f"{what}, rather than a larger one", bool(number or self.settings.outside))
        elif not number and len(parts) > 1 and _is_close(main, parts[1]):
            there = self.settings.units.point(*parts[1].area.point_on_surface().coords[0])
            what = f"its floor is in separate parts, and the match could as well be in the one around {there}"
            self.reading.doubts.append(Rival(what, "part=2"))
        return main.area

    def _cramped(self) -> InputError:
        units = self.settings.units
        problem = f"has no room for two bodies, which need {units.show(2 * self.radius * CLEARANCE)} each"
        advice = how_to_set(f"cell={units.number(128)}")
        advice += ", where `cell` is the length of a cell, tile or pixel"
        return self.reading.error(f"{self.source}: {problem}", advice)

    def mend_sites(self) -> None:
        """Moves or leaves out those of an editor's that no bot could reach."""
        tiles = self.reading.decoration
        if tiles and (len(tiles) > MAX_ITEMS or tiles.intersection(misplaced_sites(self.map, self.radius))):
            what = f"its {len(tiles)} item tiles look like decoration, and are left out"
            self._change(dict.fromkeys(sorted(tiles)), what, naming("item", []))
        if not (given := [site for site in self.map.sites if site not in self.own]):
            return
        main = self.playing_area
        near = [site for site in given if main.dwithin(shapely.Point(site.x, site.y), self.radius)]
        bad = misplaced_sites(replace(self.bare, spawns=tuple(near)), self.radius) if near else []
        places = {site: _nudged(site, main) for site in given if site in bad or site not in near}
        if moved := {site: place for site, place in places.items() if place}:
            self._change(moved, f"{self._counted(list(moved))} moved a little, away from a wall")
        if lost := [site for site in places if site not in moved]:
            self._change(dict.fromkeys(lost), f"{self._counted(lost)} left out, as no bot could get there")
        if len(spawns := self.layout.spawns) == 1 and spawns[0] not in self.own:
            setting = naming("spawn", []) if self.reading.layers else ""
            self._change({spawns[0]: None}, "its one spawn is too few, so others are placed", setting)

    def _counted(self, sites: list[Site]) -> str:
        first = f"the {sites[0].kind} at {self._at(sites[0])}"
        return f"{first} is" if len(sites) == 1 else f"{first} and {len(sites) - 1} more are"

    def _change(self, places: Mapping[Site, Site | None], what: str, setting: str = "") -> None:
        """A site without a new place is dropped."""
        self.reading.dropped += [site for site, place in places.items() if not place]
        self.reading.doubts.append(Doubt(what, setting))
        for sites in self.layout.spawns, self.layout.items:
            sites[:] = filter(None, [places.get(each, each) for each in sites])

    def place_sites(self, wants_items: bool) -> None:
        """Spawns if it has none, and items if they are wanted."""
        main, spawns, items = self.playing_area, self.layout.spawns, self.layout.items
        left, top, right, bottom = self.bare.open_area.bounds
        wide = right - left >= bottom - top

        def choose() -> bytes:
            lattice = lattice_of_area(main, self.radius * CLEARANCE, whole=bool(spawns + items))
            placed = [] if spawns else choose_spawns(lattice, items, wide)
            if len(spawns or placed) < 2:
                raise self._cramped()
            placed += choose_items(lattice, spawns or placed, wide) if wants_items else []
            return json.dumps(placed).encode()

        inputs = f"sites {wants_items} {self.radius} {wide} {[site[:3] for site in spawns + items]}".encode()
        for kind, x, y, _ in json.loads(remembered(inputs + main.wkb, choose, Path(__file__).parent)):
            self.layout.add(Site(kind, x, y, f"{self.source}, at {self.settings.units.point(x, y)}"))
        if wants_items:
            self.layout.placed = {(site.x, site.y) for site in items}

    def check_bases(self) -> None:
        """Those that a user wrote. Baking refuses one in a wall, as it does any site."""
        if len(bases := self.layout.bases) == 1:
            advice = "Add another, or remove this one to have them placed"
            raise InputError(f"{bases[0].place}: a map needs two bases, one for each team. {advice}.")
        if len(bases) > 2:
            raise InputError(
                f"{bases[2].place}: this is a third base, and a map has two. Remove all but two."
            )
        if bases and math.dist(bases[0][1:3], bases[1][1:3]) <= self._least_gap:
            advice = f"Move them over {self.settings.units.show(self._least_gap)} apart"
            raise InputError(f"{bases[1].place}: this base is within reach of the other. {advice}.")

    def mend_bases(self) -> None:
        """Those of a game's own level never get it refused. If they cannot be used, others are placed."""
        if (bases := self.layout.bases) and (problem := self._move_bases(bases)):
            self.reading.dropped += bases
            self.layout.bases = []
            self.reading.doubts_of_bases.append(Doubt(f"{problem}, so two others are placed", "base=[]"))

    def _move_bases(self, bases: list[Site]) -> str | None:
        """Away from walls. Returns why they cannot be used, if so."""
        first, radius = self._at(bases[0]), self.settings.rules.radius
        if len(bases) == 1:
            return f"its one base, at {first}, is too few"
        if len(bases) > 2:
            return f"its {len(bases):,} bases, the first at {first}, are too many"
        moved, parts = {}, _parts(self.map, radius)
        for base in bases:
            if base in misplaced_sites(replace(self.map, bases=(base,)), radius):
                if not (parts and (near := _nudged(base, parts[0].area))):
                    return f"no bot could get to its base at {self._at(base)}"
                moved[base] = near
        one, other = self.layout.bases = [moved.get(base, base) for base in bases]
        if math.dist(one[1:3], other[1:3]) <= self._least_gap:
            return f"its bases are both at about {first}"
        for base in moved:
            what = f"the base at {self._at(base)} is moved a little, away from a wall"
            self.reading.doubts_of_bases.append(Doubt(what))
        return None

    @property
    def _least_gap(self) -> float:
        """Any closer, and one agent could touch both flags, and score at every tick."""
        return 2 * self.settings.rules.pickup_reach


def _is_close(main: Part, other: Part) -> bool:
    """Whether the other has half as much of what decided."""
    ours, theirs = next(pair for pair in zip(main[:3], other[:3], strict=True) if pair[0])
    return bool(other.floor >= LEAST_AREA and 2 * theirs >= ours)


def _closed(drawn: BaseGeometry, gap: float) -> BaseGeometry:
    if not gap:
        return drawn
    grown = drawn.buffer(gap / 2, join_style="mitre", mitre_limit=2)
    return grown.buffer(-gap / 2, join_style="mitre", mitre_limit=2).union(drawn)


def _nudged(site: Site, area: shapely.Geometry) -> Site | None:
    way = shapely.shortest_line(shapely.Point(site.x, site.y), area)
    x, y = snapped(shapely.get_coordinates(way)[1]).tolist()
    return site._replace(x=x, y=y) if way.length <= NUDGE else None
