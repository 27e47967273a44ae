"""A Tiled map's solids and sites. Its pictures are never read, and its tilesets need not be present."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from arena import Floats, InputError, shorten
from neuroevo.levels.drawing import AREAS, COVERED, MAX_DEPTH, SQUARE, Drawing, Layer, Node, Outline, Shape
from neuroevo.levels.map_file import MapSettings
from neuroevo.levels.names import IGNORED, OPEN, Names, Properties, listed, mark_of, sounds_solid
from neuroevo.levels.notes import Doubt, Reading
from neuroevo.levels.tiled_files import TILE_BITS, Assets, Object, Tile, chunks_of, read_tiles, read_tree

_CELL = set(map(tuple, SQUARE))
_BY_SHAPES = "wall", "pit"  # the roles that a tile has only in its collision shapes
_UNSETTLED = None, OPEN, "wall"  # the roles that a thing's own mark can change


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
    _Walk(drawing, path.parent).read()
    reading = drawing.lay_out()
    if width != height and settings.units.name == "px" and not settings.cell:
        reading.stretch(height / width)
    return reading


def _mark_beside(role_of_class: str | None, properties: Properties, is_ground: bool = False) -> str | None:
    """Lava that says that it is not solid is still lava."""
    mark = mark_of(properties, is_ground)
    return None if mark == OPEN and role_of_class == "pit" else mark


class _Walk:
    """Hidden layers count too, as a collision layer usually is hidden."""

    def __init__(self, drawing: Drawing, folder: Path) -> None:
        self._drawing, self._tree, self._names = drawing, drawing.tree, drawing.names
        self._choice, self._assets = drawing.settings.solid_tiles, Assets(self._tree, folder)
        # Whoever named the walls has said what is solid.
        walls_named = {"wall", "floor"} & drawing.settings.layers.keys()
        self._heeds_marks = not walls_named if self._choice is None else self._choice
        self._overruled = False
        self._lacks_template = False
        self._asked_tilesets = False  # about something that may be solid, or misplaced, for all we know

    def read(self) -> None:
        self._walk(self._tree, None, np.zeros(2), np.ones(2), 0)
        doubts = self._drawing.doubts
        if self._overruled and self._choice is None:
            what = "the walls are named, so what the map or its tilesets mark as solid is left open"
            doubts.append(Doubt(what, "solid_tiles=true"))
        if self._assets.unknown and self._asked_tilesets:
            what = f"the tileset {listed(self._assets.unknown)} is missing, unreadable or isometric"
            doubts.append(Doubt(f"{what}, so nothing says which of its tiles are solid, or where they lie"))

    def _walk(self, group: Node, inherited: str | None, offset: Floats, speed: Floats, depth: int) -> None:
        self._tree.check_limit(depth, MAX_DEPTH, "nested groups", "Ungroup some layers")
        for child in group.children("layers", named_by="name"):
            self._drawing.count("layers", 1)
            node = Node(child.values, self._tree.place + child.place.removeprefix(group.place))
            name, kind = node.text("name"), node.text("type").lower()
            if kind == "imagelayer":
                self._drawing.add_layer(name, "picture", node.place)
                continue
            named = self._names.role("layers", name)
            role = self._names.role("classes", node.text("class")) or named or inherited
            if IGNORED in (named, inherited):
                role = IGNORED
            elif role in _UNSETTLED:
                role = self._heeded(mark_of(self._assets.properties(node)), role) or role
            moved = offset + node.pair("x", "y") + node.pair("offsetx", "offsety") / self._assets.grid
            own_speed = speed * node.pair("parallaxx", "parallaxy", 1)
            if kind == "group":
                self._walk(node, role, moved, own_speed, depth + 1)
            elif kind in ("objectgroup", "tilelayer"):
                holds = "tile" if kind == "tilelayer" else "object"
                layer = self._drawing.add_layer(name, holds, node.place, not np.allclose(own_speed, 1))
                if kind == "tilelayer":
                    self._add_tile_layer(layer, node, role, moved)
                for each in node.children("objects"):
                    self._drawing.count("objects", 1)
                    self._add_object(layer, self._assets.object(each), role, moved)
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
                self._add_tiles(layer, read_tiles(node, chunk), role, offset + chunk.pair("x", "y"))
        except InputError as error:
            if role not in (None, OPEN) or infinite:
                raise
            self._doubt(error, "a layer is left out")

    def _doubt(self, error: InputError, outcome: str) -> None:
        cause = str(error).removeprefix(f"{self._tree.place}, ").removesuffix(".")
        self._drawing.doubts.append(Doubt(f"{outcome} ({cause})"))

    def _add_tiles(self, layer: Layer, gids: np.ndarray, role: str | None, corner: Floats) -> None:
        plain = gids & TILE_BITS != 0
        by_mark = defaultdict(list)
        if role not in ("pit", IGNORED):
            self._asked_tilesets |= bool(self._heeds_marks and role != "wall" and plain.any())
            for gid in np.unique(gids[plain]).tolist():
                tile = self._assets.tile(gid)
                if not (marked := self._marked(tile, role, is_ground=True)):
                    continue
                outlines = tile.in_cell()
                fits = any(closed and set(map(tuple, points)) == _CELL for points, closed in outlines)
                if marked in _BY_SHAPES and role != "wall" and not fits:
                    if tile.shapes:
                        corners = np.argwhere(gids == gid)[:, ::-1] + corner
                        self._drawing.stamp(layer, Shape(marked, outlines, layer.place, True), corners)
                        marked = role if role == "floor" else COVERED
                    else:
                        self._drawing.misfits.add(layer.name)
                by_mark[marked].append(gid)
        for marked, numbers in by_mark.items():
            cells = np.isin(gids, numbers)
            layer.add_tiles(None if marked == OPEN else marked, cells, corner, by_tileset=marked != role)
            plain &= ~cells
        layer.add_tiles(None if role == OPEN else role, plain, corner)

    def _marked(self, tile: Tile, role: str | None, is_ground: bool = False) -> str | None:
        """What its class, its properties or its collision shapes make of it, in a layer with that role."""
        named = self._names.role("classes", *tile.classes)
        if self._names.chose(*tile.classes):
            return named
        # An item's or a spawn's shapes are where it is touched.
        collides = sounds_solid(*tile.classes) or (tile.shapes and not named and role in (None, "floor"))
        by_name = named if named in AREAS else "wall" if collides else None
        return self._heeded(_mark_beside(named, tile.properties, is_ground) or by_name, role)

    def _heeded(self, mark: str | None, role: str | None) -> str | None:
        """The mark, if it counts against that role. What is deadly stays so when the walls are named."""
        if mark == "pit":
            return None if self._choice is False else mark
        if mark == "wall" and role not in ("wall", OPEN):
            self._overruled |= not self._heeds_marks
            self._drawing.heeds_marks |= self._heeds_marks
            return mark if self._heeds_marks else None
        return mark if mark == OPEN and role in _UNSETTLED and self._heeds_marks else None

    def _add_object(self, layer: Layer, found: Object, layer_role: str | None, offset: Floats) -> None:
        node, tile = found.node, found.tile
        classes = node.text("class"), node.text("type")
        named = self._names.role("object names", node.text("name"))
        role = self._names.role("classes", *classes) or (layer_role != OPEN and layer_role) or named
        of_tile, by_tileset = None, False
        if layer_role == IGNORED:
            role = IGNORED
        elif tile and role in (None, "item") and not any(classes):
            of_tile = self._names.role("classes", *tile.classes)
        if of_tile not in (None, *AREAS):
            role = of_tile
        elif role in _UNSETTLED and (mark := _mark_beside(of_tile, found.properties)):
            role = self._heeded(mark, role) or role
        elif tile and role is None:
            role = self._marked(tile, layer_role)
            by_tileset = role in _BY_SHAPES
        if role == "item" and named in self._names.kinds:
            role = named
        self._asked_tilesets |= bool(tile) and role != IGNORED
        if not found.whole and role in AREAS:
            raise found.missing_template()
        if not (found.whole or role == IGNORED or self._lacks_template):
            self._lacks_template = True
            self._doubt(found.missing_template(), "an object lacks its class and shape")
        try:
            outlines = found.outlines(as_it_collides=by_tileset)
        except InputError:
            if role not in (None, OPEN, IGNORED):
                raise
            outlines = []
        in_tiles = [Outline(points / self._assets.grid + offset, closed) for points, closed in outlines]
        names = *filter(None, (*classes, node.text("name"), *(tile.classes if tile else ()))), layer.name
        shape = Shape(None if role == OPEN else role, in_tiles, node.place, by_tileset, names)
        self._drawing.add_shape(layer, shape)
