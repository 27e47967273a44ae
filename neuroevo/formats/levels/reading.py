"""What a reader made of another tool's level, and where it had to guess."""

import json
import shlex
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from arena import Layout, Site


class LayerUse(NamedTuple):
    name: str
    holds: str
    taken_for: str
    change: str = ""  # a setting that would read it otherwise


class Doubt(NamedTuple):
    what: str
    change: str = ""  # a setting that would settle it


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
    heeds_marks: bool = False
    door: float = 0  # the widest gap in the level's outline that does not let the canvas in

    @property
    def frame(self) -> shapely.Polygon:
        ground, cell = self.layout.ground, self.layout.cell
        width, height = ground if isinstance(ground, tuple) else (ground.shape[1] * cell, len(ground) * cell)
        return shapely.box(0, 0, width, height)

    def as_flags(self, change: str) -> str:
        """With what keeps the rest of the reading as it is."""
        kept = ["solid_tiles=true"] * (self.heeds_marks and change.startswith("layers.wall"))
        return " ".join(f"--set {shlex.quote(each)}" for each in [change, *kept] if each)


def naming(role: str, names: Iterable[str]) -> str:
    """The setting that gives a role to these layers, classes or values."""
    return f"layers.{role}={json.dumps(list(dict.fromkeys(names)), ensure_ascii=False)}"
