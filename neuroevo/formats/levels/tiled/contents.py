"""Walking a map's layers, to find its tiles and the objects that mean something."""

import logging
from pathlib import Path
from typing import NamedTuple

from arena import ITEMS, Floats, shorten
from neuroevo.formats.levels.limits import MAX_POINTS
from neuroevo.formats.levels.tiled.names import Names
from neuroevo.formats.levels.tiled.parsing import MAX_DEPTH, Node
from neuroevo.formats.levels.tiled.shapes import Objects
from neuroevo.formats.levels.tiled.tiles import Patch, chunks_of, read_patch

log = logging.getLogger(__name__)

MAX_LAYERS = 1000
MAX_OBJECTS = 50_000
MAX_CHUNKS = 50_000
MAX_TILES = 20_000_000
_LIMITS = {
    "layers": MAX_LAYERS,
    "objects": MAX_OBJECTS,
    "chunks": MAX_CHUNKS,
    "tiles": MAX_TILES,
    "points": MAX_POINTS,
}


class Tiles(NamedTuple):
    role: str | None
    patch: Patch
    place: str


class Shape(NamedTuple):
    role: str
    points: Floats  # counted in tiles
    closed: bool
    place: str


class Contents:
    """Hidden layers count too, as a collision layer usually is hidden."""

    def __init__(self, tree: Node, path: Path, names: Names) -> None:
        self.tiles: list[Tiles] = []
        self.shapes: list[Shape] = []
        self.infinite = tree.text("infinite").lower() in ("1", "true")
        self._tree, self._names, self._objects = tree, names, Objects(tree, path.parent)
        self._counts = dict.fromkeys(_LIMITS, 0)
        self._without_templates: list[Node] = []
        self._walk(tree, None, (0.0, 0.0), 0)
        names.check(tree.place)
        if lost := self._without_templates:
            name = shorten(lost[0].text("template"))
            log.warning(
                "%s: left out, as its template %r is missing (%d in all).", lost[0].place, name, len(lost)
            )

    def _walk(self, group: Node, inherited: str | None, offset: tuple[float, float], depth: int) -> None:
        if depth > MAX_DEPTH:
            raise self._tree.error(
                f"is nested more than {MAX_DEPTH} deep, which is the limit", "Ungroup some layers"
            )
        for child in group.children("layers"):
            self._count("layers", 1)
            layer = Node(child.values, self._tree.place + child.place.removeprefix(group.place))
            kind = layer.text("type").lower()
            if kind == "imagelayer":
                continue
            named = self._names.role("layers", layer.text("name"))
            role = self._names.role("classes", layer.text("class")) or named or inherited
            moved = (
                offset[0] + layer.number("offsetx") / self._tree.count("tilewidth"),
                offset[1] + layer.number("offsety") / self._tree.count("tileheight"),
            )
            if kind == "group":
                self._walk(layer, role, moved, depth + 1)
            elif kind == "objectgroup":
                for node in layer.children("objects"):
                    self._add_object(node, role, moved)
            elif kind == "tilelayer":
                self._add_tiles(layer, role, moved)
            else:
                raise layer.error(f"has the unknown type {shorten(kind)!r}")

    def _add_tiles(self, layer: Node, role: str | None, offset: tuple[float, float]) -> None:
        # Tiles without a role only matter for the extent of an infinite map, where a layer may be empty.
        empty = self.infinite and not (layer.values.get("chunks") or layer.text("data").strip())
        if (role or self.infinite) and not empty:
            for chunk in chunks_of(layer):
                self._count("chunks", 1)
                self._count("tiles", chunk.count("width") * chunk.count("height"))
                if patch := read_patch(layer, chunk, offset):
                    self.tiles.append(Tiles(role, patch, layer.place))

    def _add_object(self, bare: Node, layer_role: str | None, offset: tuple[float, float]) -> None:
        self._count("objects", 1)
        whole = self._objects.with_template(bare)
        node = whole or bare
        named = self._names.role("object names", node.text("name"))
        role = self._names.role("classes", node.text("class"), node.text("type")) or layer_role or named
        if role == "item" and named in ITEMS:
            role = named
        if whole is None and role in ("wall", "floor", "pit"):
            advice = 'Put it back, or export the map with "Detach templates"'
            raise node.error(f"its template {shorten(node.text('template'))!r} is missing", advice)
        if role:
            points, closed = self._objects.outline(node)
            self._count("points", len(points))
            self.shapes.append(Shape(role, points + offset, closed, node.place))
        elif whole is None:
            self._without_templates.append(node)

    def _count(self, what: str, more: int) -> None:
        self._counts[what] += more
        if self._counts[what] > _LIMITS[what]:
            raise self._tree.error(
                f"has more than {_LIMITS[what]:,} {what}, which is the limit", "Remove some"
            )
