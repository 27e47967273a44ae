"""Walking a Tiled map's layers and objects, to find what is solid and where the sites are."""

import logging
import os
from pathlib import Path
from typing import NamedTuple

import numpy as np

from arena import CELL, Floats, InputError, shorten
from neuroevo.levels.editor import AREAS, MAX_DEPTH, SQUARE, Drawing, Layer, Node
from neuroevo.levels.layout import lay_out
from neuroevo.levels.limits import check_grid
from neuroevo.levels.map_file import MapSettings
from neuroevo.levels.names import IGNORED, Names
from neuroevo.levels.notes import Doubt, Reading
from neuroevo.levels.tiled.files import TILE_BITS, chunks_of, file_named, read_tiles, read_tree
from neuroevo.levels.tiled.tilesets import TRANSPOSED, Outline, Tile, Tilesets, is_solid, outline_of, placed

MAX_TEMPLATES = 256
MAX_TEMPLATE_BYTES = 1_000_000


class Object(NamedTuple):
    node: Node
    tile: Tile | None
    solid: bool | None  # by its own properties, or its template's
    whole: bool = True  # its template, if it has one, was found

    def outlines(self, tile_size: Floats, as_it_collides: bool = False) -> list[Outline]:
        """In pixels. A tile is a rectangle, or else its collision shapes."""
        if not self.tile:
            return [outline_of(self.node)]
        size = np.array([self.node.number("width"), self.node.number("height")])
        size = np.where(size, size, self.tile.size(tile_size))
        shapes = (as_it_collides and self.tile.shapes(tile_size)) or [Outline(SQUARE, True)]
        corner = self.tile.offset(tile_size) - self.tile.anchor
        return [Outline(placed((points + corner) * size, self.node), closed) for points, closed in shapes]


class Objects:
    def __init__(self, folder: Path, tilesets: Tilesets) -> None:
        self._folder, self._tilesets = folder, tilesets
        self._templates: dict[Path, Node | None] = {}

    def read(self, node: Node) -> Object:
        tile = self._tilesets.tile(int(node.number("gid"))) if "gid" in node.values else None
        if not node.text("template"):
            return Object(node, tile, is_solid(node))
        path = file_named(node.text("template"), self._folder)
        if (template := self._template(path, node)) is None:
            return Object(node, tile, is_solid(node), whole=False)
        if not isinstance(template.values.get("object"), dict):
            raise template.error("is not a Tiled template")
        inherited = template.child("object")
        if not tile and "gid" in inherited.values:
            tile = self._tilesets.template_tile(int(inherited.number("gid")), template, path.parent)
        solid = is_solid(inherited) if (own := is_solid(node)) is None else own
        return Object(Node(inherited.values | node.values, node.place), tile, solid)

    def _template(self, path: Path, user: Node) -> Node | None:
        if path not in self._templates:
            if len(self._templates) == MAX_TEMPLATES:
                raise user.error(
                    f"the map uses more than {MAX_TEMPLATES} templates, which is the limit", "Detach some"
                )
            found = os.path.isfile(path)  # noqa: PTH113 (unlike `Path.is_file`, it takes any name)
            self._templates[path] = read_tree(path, MAX_TEMPLATE_BYTES) if found else None
        return self._templates[path]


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
    size, cell = None, settings.cell_among(tiles=1, px=width) or CELL
    if tree.text("infinite").lower() not in ("1", "true"):
        size = tree.count("width"), tree.count("height")
        check_grid(tree.place, *size, cell, settings.units)
    drawing = Drawing(tree, Names(settings), settings.units, size)
    _Walk(drawing, path.parent, settings).read()
    reading = lay_out(drawing, cell).check_scale(settings, "tile", cell, "tiles", "px")
    if width != height and settings.units.name == "px" and not settings.cell:
        reading.stretch(height / width)
    return reading


class _Walk:
    """Hidden layers count too, as a collision layer usually is hidden."""

    def __init__(self, drawing: Drawing, folder: Path, settings: MapSettings) -> None:
        self._drawing, self._tree, self._names = drawing, drawing.tree, drawing.names
        self._choice, self._tilesets = settings.solid_tiles, Tilesets(self._tree, folder)
        # Whoever named the walls has said what is solid, and such a map must keep playing as it did.
        self._heeds_marks = self._choice or (
            self._choice is None and not {"wall", "floor"} & settings.layers.keys()
        )
        self._overruled = False
        self._objects = Objects(folder, self._tilesets)
        self._tile_size = np.array([self._tree.count("tilewidth"), self._tree.count("tileheight")], float)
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
        if (unknown := self._tilesets.unknown) and self._asked_tilesets:
            more = f" (and {len(unknown) - 1} more)" if len(unknown) > 1 else ""
            what = "which of its tiles are solid, or how they are offset"
            self._drawing.doubts.append(
                Doubt(f"the tileset {unknown[0]!r}{more} is missing or unreadable, so nothing says {what}")
            )

    def _walk(self, group: Node, inherited: str | None, offset: Floats, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise self._tree.error(
                f"is nested more than {MAX_DEPTH} deep, which is the limit", "Ungroup some layers"
            )
        for child in group.children("layers", named_by="name"):
            self._drawing.count("layers", 1)
            node = Node(child.values, self._tree.place + child.place.removeprefix(group.place))
            kind = node.text("type").lower()
            if kind == "imagelayer":
                self._drawing.add_layer(node.text("name"), "picture", node.place)
                continue
            named = self._names.role("layers", node.text("name"))
            role = self._names.role("classes", node.text("class")) or named or inherited
            role = IGNORED if IGNORED in (named, inherited) else role or self._heeded(is_solid(node))
            moved = offset + np.array([node.number("offsetx"), node.number("offsety")]) / self._tile_size
            if kind == "group":
                self._walk(node, role, moved, depth + 1)
            elif kind == "objectgroup":
                layer = self._drawing.add_layer(node.text("name"), "object", node.place)
                for each in node.children("objects"):
                    self._drawing.count("objects", 1)
                    self._add_object(layer, self._objects.read(each), role, moved)
            elif kind == "tilelayer":
                self._add_tile_layer(
                    self._drawing.add_layer(node.text("name"), "tile", node.place), node, role, moved
                )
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
                corner = offset + np.array([chunk.number("x"), chunk.number("y")])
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
                tile = self._tilesets.tile(gid)
                shapes, marked = tile.shapes(self._tile_size), self._marked(tile)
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
        span = tile.size(self._tile_size) / self._tile_size
        shift = tile.offset(self._tile_size) * span
        span = span[::-1] if tile.flips & TRANSPOSED else span
        shapes = [
            (points * span + shift + (0, 1 - span[1]), closed)
            for points, closed in tile.shapes(self._tile_size)
        ]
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
        named = self._names.role("object names", node.text("name"))
        role = self._names.role("classes", node.text("class"), node.text("type")) or layer_role or named
        role = IGNORED if layer_role == IGNORED else role or self._heeded(found.solid)
        by_tileset = False
        if tile and role in (None, "item") and found.solid is None:
            inherited = (
                None
                if node.text("class") or node.text("type")
                else self._names.role("classes", *tile.classes)
            )
            if role is None and inherited in (None, *AREAS):
                collides = tile.solid is not False and tile.shapes(self._tile_size)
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
            outlines = found.outlines(self._tile_size, as_it_collides=by_tileset)
        except InputError:
            if role not in (None, IGNORED):
                raise
            outlines = []
        in_tiles = [(points / self._tile_size + offset, closed) for points, closed in outlines]
        self._drawing.add_shapes(layer, role, in_tiles, node.place, by_tileset)
        names = *map(node.text, ("class", "type", "name")), layer.name, *(tile.classes if tile else ())
        if role is None and in_tiles and self._names.sounds_like_base(*names):
            self._drawing.note_base(layer, in_tiles[0][0], node.place)
        elif role is None and (name := node.text("class") or node.text("type") or node.text("name")):
            layer.strangers.add(name)
