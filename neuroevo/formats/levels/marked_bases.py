"""The two bases that a map marks. They are settled last, so that they move nothing of a deathmatch."""

import math
from collections.abc import Sequence
from dataclasses import replace

from arena import InputError, Map, Site, misplaced_sites, polygons_of
from neuroevo.formats.levels.misplaced import nudged
from neuroevo.formats.levels.placing import main_part
from neuroevo.formats.levels.reading import Doubt, Reading

_IGNORING = "base=[]"


def check_bases(bases: Sequence[Site], level_map: Map) -> None:
    """Those that a user wrote. Baking refuses one in a wall, as it does any site."""
    if len(bases) == 1:
        advice = "Add another, or remove this one to have them placed"
        raise InputError(f"{bases[0].place}: a map needs two bases, one for each team. {advice}.")
    if len(bases) > 2:
        raise InputError(f"{bases[2].place}: this is a third base, and a map has two. Remove all but two.")
    if bases and _are_together(bases, level_map):
        advice = f"Move them over {level_map.rules.units.show(_least_gap(level_map))} apart"
        raise InputError(f"{bases[1].place}: this base is within reach of the other. {advice}.")


def mend_bases(reading: Reading, level_map: Map) -> None:
    """Those of a game's own level never get it refused. If they cannot be used, others are placed."""
    bases, radius, units = reading.layout.bases, level_map.rules.radius, level_map.rules.units

    def at(base: Site) -> str:
        return units.point(base.x, base.y)

    def leave_out(why: str) -> None:
        reading.dropped += bases
        reading.layout.bases = []
        reading.doubts_of_bases.append(Doubt(f"{why}, so two others are placed", _IGNORING))

    if not bases:
        return None
    if len(bases) == 1:
        return leave_out(f"its one base, at {at(bases[0])}, is too few")
    if len(bases) > 2:
        return leave_out(f"its {len(bases):,} bases, the first at {at(bases[0])}, are too many")
    moved, parts = {}, polygons_of(level_map.roaming_area(radius))
    for base in bases:
        if base in misplaced_sites(replace(level_map, bases=(base,)), radius):
            if not (parts and (near := nudged(base, main_part(parts, level_map.sites, radius)))):
                return leave_out(f"no bot could get to its base at {at(base)}")
            moved[base] = near
    reading.layout.bases = [moved.get(base, base) for base in bases]
    if _are_together(reading.layout.bases, level_map):
        return leave_out(f"its bases are both at about {at(bases[0])}")
    reading.doubts_of_bases += [
        Doubt(f"the base at {at(base)} is moved a little, away from a wall") for base in moved
    ]
    return None


def _least_gap(level_map: Map) -> float:
    """Any closer, and one agent could touch both flags, and score at every tick."""
    return 2 * level_map.rules.pickup_reach


def _are_together(bases: Sequence[Site], level_map: Map) -> bool:
    return math.dist(bases[0][1:3], bases[1][1:3]) <= _least_gap(level_map)
