"""What a reader made of another tool's level, and where it had to guess."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from arena import ARENA, InputError, Layout, Site, polygons_of, snapped
from neuroevo.arguments import quoted
from neuroevo.levels.map_file import MapSettings, how_to_set


class LayerUse(NamedTuple):
    name: str
    holds: str
    taken_for: str
    change: str = ""  # a setting that would read it otherwise


class Doubt(NamedTuple):
    what: str
    change: str = ""  # a setting that would settle it


class Rival(Doubt):
    """Its setting gives another reading, which may well be the right one."""


@dataclass
class Reading:
    layout: Layout
    layers: list[LayerUse] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    doubts_of_bases: list[Doubt] = field(default_factory=list)  # which are no concern of a deathmatch
    unused: list[BaseGeometry] = field(default_factory=list)  # what is drawn, and might have been solid
    replaced: dict[str, str | None] = field(default_factory=dict)  # kinds of item, by the game's stand-ins
    dropped: list[Site] = field(default_factory=list)
    decoration: frozenset[Site] = frozenset()  # items of no kind, from tiles
    drawn: BaseGeometry | None = None  # all but the empty canvas, where there may be one
    entities: list[tuple[float, float]] = field(default_factory=list)  # where objects without a role stand
    heeds_marks: bool = False
    door: float = 0  # the widest gap in the level's outline that does not let the canvas in

    @property
    def frame(self) -> shapely.Polygon:
        ground, cell = self.layout.ground, self.layout.cell
        width, height = ground if isinstance(ground, tuple) else (ground.shape[1] * cell, len(ground) * cell)
        return shapely.box(0, 0, width, height)

    @property
    def rival(self) -> Doubt | None:
        return next((each for each in self.doubts if isinstance(each, Rival)), None)

    def error(self, problem: str, advice: str) -> InputError:
        """Of a level that cannot be played. Another likely reading is then the best advice."""
        if self.rival:
            problem, advice = f"{problem}, and {self.rival.what}", how_to_set(self.rival.change)
        return InputError(f"{problem}. {advice}.")

    def check_scale(self, settings: MapSettings, part: str, length: float, *own_units: str) -> Self:
        """A game in a unit of its own, which the level lacks, leaves the `length` of that `part` a guess."""
        units = settings.units
        if settings.cell is None and units.name not in (ARENA.name, *own_units):
            what = f"no `cell` is given, so a {part} is {units.show(length)}"
            self.doubts.append(Doubt(what, f"cell={units.number(length)}"))
        return self

    def stretch(self, factor: float) -> None:
        """Downward. A grid's cells are square, so it becomes polygons."""

        def stretched(area: BaseGeometry) -> BaseGeometry:
            return shapely.make_valid(shapely.transform(area, lambda points: snapped(points * (1, factor))))

        def moved(sites: Iterable[Site]) -> list[Site]:
            return [site._replace(y=float(snapped(np.array(site.y * factor)))) for site in sites]

        old, (open_area, pits) = self.layout, self.layout.areas()
        walls, pits = (polygons_of(stretched(area)) for area in (self.frame.difference(open_area), pits))
        sites = moved(old.spawns), moved(old.items), moved(old.bases)
        self.layout = Layout(stretched(self.frame).bounds[2:], old.cell, walls, pits, *sites)
        self.unused, self.decoration = list(map(stretched, self.unused)), frozenset(moved(self.decoration))
        self.entities = [(x, y * factor) for x, y in self.entities]
        self.drawn = self.drawn and stretched(self.drawn)

    def as_flags(self, change: str) -> str:
        """With what keeps the rest of the reading as it is."""
        kept = ["solid_tiles=true"] if self.heeds_marks and change.startswith("layers.wall") else []
        return " ".join(f"--set {quoted(each)}" for each in [change, *kept] if each)


def naming(role: str, names: Iterable[str]) -> str:
    """The setting that gives a role to these layers, classes or values."""
    return f"layers.{role}={json.dumps(list(dict.fromkeys(names)), ensure_ascii=False)}"
