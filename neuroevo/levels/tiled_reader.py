"""A Tiled map's solids and sites. Its pictures are never read, and its tilesets need not be present."""

import logging
from pathlib import Path

import numpy as np

from arena import Floats, InputError, shorten
from neuroevo.levels.drawing import AREAS, MAX_DEPTH, SQUARE, Drawing, Layer, Node, lay_out
from neuroevo.levels.map_file import MapSettings
from neuroevo.levels.names import IGNORED, Names
from neuroevo.levels.notes import Doubt, Reading
from neuroevo.levels.tiled_files import (
    TILE_BITS,
    TRANSPOSED,
    Assets,
    Object,
    Tile,
    chunks_of,
    read_tiles,
    read_tree,
)

log = logging.getLogger(__name__)


def read_tiled(path: Path, settings: MapSettings) -> Reading:
    tree = read_tree(path)
    if "jsonVersion" in tree.values:
        raise tree.error("is an LDtk project", "Give it a name that ends in .ldtk")
    if tree.text("type").lower() not in ("map", "") or not {"layers", "orientation"} & tree.values.keys():
        raise tree.error("is not a Tiled map", "Name the map's own file, rather than a tileset or a project")
    if (orientation := tree.text("orientation").lower()) not in ("orthogonal", ""):
        advice = "Only orthogonal maps can be read: change it under Map Properties"
        raise tree.error(f"its orientation is {shorten(orientation)!r}", advice)
    width, height = tree.count("tilewidth"), tree.count("tileheight")
    infinite = tree.text("infinite").lower() in ("1", "true")
    size = None if infinite else (tree.count("width"), tree.count("height"))
    drawing = Drawing(tree, Names(settings), settings, width, size)
    _Walk(drawing, path.parent, settings).read()
    reading = lay_out(drawing)
    if width != height and settings.units.name == "px" and not settings.cell:
        reading.stretch(height / width)
    return reading


class _Walk:
    """Hidden layers count too, as a collision layer usually is hidden."""

    def __init__(self, drawing: Drawing, folder: Path, settings: MapSettings) -> None:
        self._drawing, self._tree, self._names = drawing, drawing.tree, drawing.names
        self._choice, self._assets = settings.solid_tiles, Assets(self._tree, folder)
        # Whoever named the walls has said what is solid.
        walls_named = {"wall", "floor"} & settings.layers.keys()
        self._heeds_marks = not walls_named if self._choice is None else self._choice
        self._overruled = False
        self._without_templates: list[Node] = []
        self._asked_tilesets = False  # about something that may be solid, or misplaced, for all we know

    def read(self) -> None:
        self._walk(self._tree, None, np.zeros(2), 0)
        if lost := self._without_templates:
            name = shorten(lost[0].text("template"))
            log.warning(
                "%s: left out, as its template %r is missing (%d in all).", lost[0].place, name, len(lost)
            )
        if self._overruled and self._choice is None:
            what = "the walls are named, so what the map or its tilesets mark as solid is left open"
            self._drawing.doubts.append(Doubt(what, "solid_tiles=true"))
        if (unknown := self._assets.unknown) and self._asked_tilesets:
            more = f" (and {len(unknown) - 1} more)" if len(unknown) > 1 else ""
            what = "which of its tiles are solid, or how they are offset"
            self._drawing.doubts.append(
                Doubt(f"the tileset {unknown[0]!r}{more} is missing or unreadable, so nothing says {what}")
            )

    def _walk(self, group: Node, inherited: str | None, offset: Floats, depth: int) -> None:
        self._tree.check_limit(depth, MAX_DEPTH, "nested groups", "Ungroup some layers")
        for child in group.children("layers", named_by="name"):
            self._drawing.count("layers", 1)
            node = Node(child.values, self._tree.place + child.place.removeprefix(group.place))
            kind = node.text("type").lower()
            if kind == "imagelayer":
                self._drawing.add_layer(node.text("name"), "picture", node.place)
                continue
            named = self._names.role("layers", node.text("name"))
            role = self._names.role("classes", node.text("class")) or named or inherited
            role = (
                IGNORED
                if IGNORED in (named, inherited)
                else role or self._heeded(self._assets.is_solid(node))
            )
            moved = offset + node.pair("offsetx", "offsety") / self._assets.grid
            if kind == "group":
                self._walk(node, role, moved, depth + 1)
            elif kind == "objectgroup":
                layer = self._drawing.add_layer(node.text("name"), "object", node.place)
                for each in node.children("objects"):
                    self._drawing.count("objects", 1)
                    self._add_object(layer, self._assets.object(each), role, moved)
            elif kind == "tilelayer":
                layer = self._drawing.add_layer(node.text("name"), "tile", node.place)
                self._add_tile_layer(layer, node, role, moved)
            else:
                raise node.error(f"has the unknown type {shorten(kind)!r}")

    def _add_tile_layer(self, layer: Layer, node: Node, role: str | None, offset: Floats) -> None:
        infinite = self._drawing.size is None
        if infinite and not (node.values.get("chunks") or node.text("data").strip()):
            return
        try:
            for chunk in chunks_of(node):
                self._drawing.count("chunks", 1)
                self._drawing.count("tiles", chunk.count("width") * chunk.count("height"))
                corner = offset + chunk.pair("x", "y")
                self._add_tiles(layer, read_tiles(node, chunk), role, corner)
        except InputError:
            if role or infinite:
                raise
            self._drawing.doubts.append(
                Doubt(f"the layer {layer.name!r} is damaged or too large, and is left out")
            )

    def _add_tiles(self, layer: Layer, gids: np.ndarray, role: str | None, corner: Floats) -> None:
        """A tile of a layer that is no wall may be solid by its tileset."""
        plain = gids & TILE_BITS != 0
        if role not in ("wall", "pit", IGNORED):
            self._asked_tilesets |= bool(self._heeds_marks and plain.any())
            filling: dict[str, list[int]] = {}
            for gid in np.unique(gids[plain]).tolist():
                tile = self._assets.tile(gid)
                shapes, marked = tile.shapes(), self._marked(tile)
                if marked and not (shapes and tile.solid is None):
                    filling.setdefault(marked, []).append(gid)
                elif marked or (role in (None, "floor") and self._heeded(shapes and tile.solid is not False)):
                    self._add_shapes(layer, tile, gids == gid, marked or "wall", corner)
                    plain &= (gids != gid) | (role == "floor")
            for marked, numbers in filling.items():
                cells = np.isin(gids, numbers)
                self._drawing.add_tiles(layer, marked, cells, corner, by_tileset=True)
                plain &= ~cells
        self._drawing.add_tiles(layer, role, plain, corner)

    def _add_shapes(self, layer: Layer, tile: Tile, cells: np.ndarray, role: str, corner: Floats) -> None:
        """A tile that is larger than a cell stands on that cell's bottom left."""
        span = tile.span
        shift = tile.offset * span
        span = span[::-1] if tile.flips & TRANSPOSED else span
        shapes = [(points * span + shift + (0, 1 - span[1]), closed) for points, closed in tile.shapes()]
        if any(closed and set(map(tuple, points)) == set(map(tuple, SQUARE)) for points, closed in shapes):
            self._drawing.add_tiles(layer, role, cells, corner, by_tileset=True)
            return
        self._drawing.add_tiles(layer, IGNORED, cells, corner, counted=False)  # it is no canvas
        for at in np.argwhere(cells)[:, ::-1] + corner:
            self._drawing.add_shapes(
                layer, role, [(points + at, closed) for points, closed in shapes], layer.place, True
            )

    def _marked(self, tile: Tile) -> str | None:
        """The kind of area that its class or its properties make it."""
        role = self._names.role("classes", *tile.classes)
        if role in AREAS:
            named = any(self._names.chose(role, each) for each in tile.classes)
            return role if named or self._heeded(True) else None
        return self._heeded(self._names.sounds_solid(*tile.classes) if tile.solid is None else tile.solid)

    def _heeded(self, marked_solid: object) -> str | None:
        self._overruled |= bool(marked_solid) and not self._heeds_marks
        self._drawing.heeds_marks |= bool(marked_solid and self._heeds_marks)
        return "wall" if marked_solid and self._heeds_marks else None

    def _add_object(self, layer: Layer, found: Object, layer_role: str | None, offset: Floats) -> None:
        node, tile = found.node, found.tile
        kind = node.text("class") or node.text("type")
        named = self._names.role("object names", node.text("name"))
        role = self._names.role("classes", node.text("class"), node.text("type")) or layer_role or named
        role = IGNORED if layer_role == IGNORED else role or self._heeded(found.solid)
        by_tileset = False
        if tile and role in (None, "item") and found.solid is None:
            inherited = None if kind else self._names.role("classes", *tile.classes)
            if role is None and inherited in (None, *AREAS):
                collides = tile.solid is not False and tile.shapes()
                role = self._marked(tile) or self._heeded(collides)
                by_tileset = role is not None
            elif inherited not in (None, *AREAS):
                role = inherited
        if role == "item" and named in self._names.kinds:
            role = named
        self._asked_tilesets |= bool(tile) and role != IGNORED
        if not found.whole and role in AREAS:
            advice = 'Put it back, or export the map with "Detach templates"'
            raise node.error(f"its template {shorten(node.text('template'))!r} is missing", advice)
        if not (found.whole or role):
            self._without_templates.append(node)
            return
        try:
            outlines = found.outlines(as_it_collides=by_tileset)
        except InputError:
            if role not in (None, IGNORED):
                raise
            outlines = []
        in_tiles = [(points / self._assets.grid + offset, closed) for points, closed in outlines]
        self._drawing.add_shapes(layer, role, in_tiles, node.place, by_tileset)
        names = *map(node.text, ("class", "type", "name")), layer.name, *(tile.classes if tile else ())
        if role is None and in_tiles and self._names.sounds_like_base(*names):
            self._drawing.note_base(layer, in_tiles[0][0], node.place)
        elif role is None and (name := kind or node.text("name")):
            layer.strangers.add(name)
