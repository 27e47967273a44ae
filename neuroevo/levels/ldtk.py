"""Projects of the LDtk editor. One of their levels is a map."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import shapely

from arena import CELL, Floats, InputError, Mask, polygons_of, shorten, snapped, unknown
from neuroevo.levels.drawing import AREAS, SQUARE, Drawing, Node, Outline, Shape, json_tree
from neuroevo.levels.limits import check_grid
from neuroevo.levels.map_file import MapSettings
from neuroevo.levels.names import IGNORED, OPEN, Names, listed, mark_of, sounds_solid
from neuroevo.levels.notes import Doubt, Reading, Rival, naming
from neuroevo.storage.catalog import typed_path
from neuroevo.storage.text import read_text

MAX_BYTES = 64_000_000
MAX_ELEMENTS = 3_000_000  # each tile has four
# Values that a layer of collisions may have.
PASSABLE = "floor", "ladder", "walkable", "path", "empty", "door"

Cells = tuple[str, str | None, Mask]  # with their name and their role


def read_ldtk(path: Path, settings: MapSettings) -> Reading:
    project = _read(path)
    level, doubts = _chosen_level(project, settings.level)
    if level.values.get("layerInstances") is None and (name := level.text("externalRelPath")):
        level = replace(_read(typed_path(name, path.parent)), place=level.place)
    if "layerInstances" in project.values:  # the file of one level, whose project names its values
        folder = path.absolute().parent
        if (own := folder.parent / f"{folder.name}.ldtk").is_file():
            project = _read(own)
        else:
            what = f"its project, {shorten(own.name)!r}, is missing, so its values have no names"
            doubts.append(Doubt(what))
    return _read_level(project, level, settings, doubts)


def _read_level(project: Node, level: Node, settings: MapSettings, doubts: list[Doubt]) -> Reading:
    layers = level.children("layerInstances", "layer", "__identifier")
    if not layers:
        raise level.error("has no layers", "Draw its walls in an IntGrid layer")
    names, grids = Names(settings), [each for each in layers if each.text("__type") == "IntGrid"]
    walls = (each for each in layers if names.role("layers", each.text("__identifier")) == "wall")
    ruling = next(walls, grids[0] if grids else layers[-1])
    size, pixels = (ruling.count("__cWid"), ruling.count("__cHei")), ruling.count("__gridSize")
    drawing = Drawing(level, names, settings, pixels, size, list(doubts))
    walk = _Walk(drawing, project.child("defs"))
    for node in reversed(layers):  # from the ground up, as Tiled has them
        walk.add(node)
    if len(grids) == 1 and not (drawing.has_solids or {"wall", "floor"} & settings.layers.keys()):
        name = grids[0].text("__identifier")
        walled = settings.model_copy(update={"layers": settings.layers | {"wall": (name,)}})
        what = f"its one IntGrid layer, {shorten(name)!r}, is taken for wall"
        return _read_level(project, level, walled, [*doubts, Rival(what, naming("floor", [name]))])
    reading = drawing.lay_out()
    if (edge := level.pair("pxWid", "pxHei")).all():  # the last cells may reach beyond it
        inside = shapely.box(0, 0, *snapped(edge / pixels * drawing.cell))
        reading.layout.walls += polygons_of(reading.frame.difference(inside))
    return reading


def _read(path: Path) -> Node:
    return json_tree(path, read_text(path, MAX_BYTES), "LDtk", MAX_ELEMENTS)


def _chosen_level(project: Node, wanted: str | None) -> tuple[Node, list[Doubt]]:
    """By its name, or its number from 0. The file of one level stands for itself."""
    levels = [
        replace(level, place=project.place + level.place.removeprefix(world.place))
        for world in (project, *project.children("worlds"))
        for level in world.children("levels", named_by="identifier")
    ] or ([project] if "layerInstances" in project.values else [])
    if not levels:
        raise project.error("is not an LDtk project, or has no levels", "Name the project's .ldtk file")
    names = [each.text("identifier") for each in levels]
    if wanted is None:
        what = f"it has the levels {listed(names)}, and the first is used"
        seconds = (1 if names.count(name) > 1 else shorten(name) for name in names[1:2])
        return levels[0], [Doubt(what, f"level={each}") for each in seconds]
    key = wanted.strip().casefold()
    found = [number for number, name in enumerate(names) if name.casefold() == key]
    if len(found) > 1:
        advice = f"Set `level` to the number of one, such as {found[0]} or {found[1]}"
        raise project.error(f"several worlds have a level called {shorten(wanted)!r}", advice)
    if not (found := found or [number for number in range(len(names)) if str(number) == key]):
        raise InputError(f"{project.place}: {unknown('level', wanted, list(map(shorten, names[:100])))}")
    return levels[found[0]], []


class _Walk:
    """Hidden layers count too."""

    def __init__(self, drawing: Drawing, definitions: Node) -> None:
        self._drawing, self._names, self._grid_size = drawing, drawing.names, drawing.tile_pixels
        self._layers = {each.text("uid"): each for each in definitions.children("layers")}
        self._tilesets = {each.text("uid"): each for each in definitions.children("tilesets")}
        self._heeds_marks = drawing.settings.solid_tiles is not False
        self._marks = {uid: self._tagged(each) for uid, each in self._tilesets.items() if self._heeds_marks}

    def add(self, node: Node) -> None:
        drawing, name, kind = self._drawing, node.text("__identifier"), node.text("__type")
        drawing.count("layers", 1)
        role, definition = self._names.role("layers", name), self._layers.get(node.text("layerDefUid"), node)
        offset = node.pair("__pxTotalOffsetX", "__pxTotalOffsetY") / self._grid_size
        scrolls = bool(definition.pair("parallaxFactorX", "parallaxFactorY").any())
        if kind == "Entities":
            layer = drawing.add_layer(name, "object", node.place, scrolls)
            for entity in node.children("entityInstances", "entity", "__identifier"):
                drawing.count("objects", 1)
                drawing.add_shape(layer, self._entity(entity, name, role, offset))
            return
        check_grid(node.place, node.count("__cWid"), node.count("__cHei"), CELL, drawing.settings.units)
        drawing.count("tiles", node.count("__cWid") * node.count("__cHei"))
        scale = node.count("__gridSize") / self._grid_size
        values = self._values(node, definition, role) if kind == "IntGrid" else ()
        for label, own, cells in itertools.chain(values, self._tiles(node, role)):
            layer = drawing.add_layer(label, "tile", node.place, scrolls)
            if scale == 1:
                layer.add_tiles(own, cells, offset)
            else:
                square = Shape(own, [Outline(SQUARE * scale, True)], node.place)
                drawing.stamp(layer, square, np.argwhere(cells)[:, ::-1] * scale + offset)

    def _values(self, node: Node, definition: Node, role: str | None) -> Iterator[Cells]:
        """Each value of an IntGrid is a layer of its own, which is named LAYER:VALUE."""
        shape, name = (node.count("__cHei"), node.count("__cWid")), node.text("__identifier")
        try:
            grid = np.array(node.values.get("intGridCsv"), np.int64).reshape(shape)
        except (ValueError, TypeError, OverflowError):
            raise node.error(f"its intGridCsv should hold {shape[1]} x {shape[0]} whole numbers") from None
        self._drawing.count("layers", len(values := np.unique(grid[grid != 0]).tolist()))
        grouping = definition.children("intGridValuesGroups")
        groups = {each.text("uid"): each.text("identifier") for each in grouping}
        words = dict.fromkeys(values, ("", "")) | {  # its own name, and its group's
            int(each.number("value")): (each.text("identifier"), groups.get(each.text("groupUid"), ""))
            for each in definition.children("intGridValues")
        }
        roles = {
            value: self._names.role("values", f"{name}:{value}", word and f"{name}:{word}", word)
            or self._names.role("groups", group)
            for value, (word, group) in words.items()
        }
        # Where a value is called wall, the others in a layer of collisions are something else.
        has_walls = role == "wall" and "wall" in roles.values() and not self._names.chose(name)
        rest = None if has_walls else role
        for value in values:
            word, group = words[value]
            own = roles[value] or ("wall" if sounds_solid(word, group) else None)
            is_open = any(each.casefold().removesuffix("s") in PASSABLE for each in (word, group))
            own = own or (None if rest == "wall" and is_open else rest)
            yield f"{name}:{word or value}", IGNORED if role == IGNORED else own, grid == value

    def _tiles(self, node: Node, role: str | None) -> Iterator[Cells]:
        """An IntGrid's rules may draw tiles too, of which only the tagged ones count."""
        name, uid, side = node.text("__identifier"), node.text("__tilesetDefUid"), node.count("__gridSize")
        tagged = self._marks.get(uid, {}) if role in (None, "floor", "wall") else {}
        marks = {tile: mark for tile, mark in tagged.items() if mark != role}
        shape, is_plain = (node.count("__cHei"), node.count("__cWid")), node.text("__type") != "IntGrid"
        if not (is_plain or marks):
            return
        cells = {mark: np.zeros(shape, bool) for mark in (None, "wall", "pit")}
        fits = self._tilesets.get(uid, node).number("tileGridSize", side) == side
        for tile in node.children("gridTiles", "tile") + node.children("autoLayerTiles", "tile"):
            at, mark = _pair(tile, "px") / side, marks.get(str(tile.values.get("t")))
            x, y = map(round, at)
            if 0 <= y < shape[0] and 0 <= x < shape[1]:
                cells[mark][y, x] = True
            if mark and (not fits or (at % 1).any()):
                self._drawing.misfits.add(name)
        if is_plain:
            yield name, role, cells[None]
        yield from ((name, mark, cells[mark]) for mark in ("wall", "pit") if cells[mark].any())

    def _tagged(self, tileset: Node) -> dict[str, str]:
        """The roles of the tiles that have a tag such as Solid or Lava, by their ids."""
        marks: dict[str, str] = {}
        for tag in tileset.children("enumTags"):
            name, ids = tag.text("enumValueId"), tag.values.get("tileIds")
            role = self._names.role("tags", name) or ("wall" if sounds_solid(name) else None)
            if role in ("wall", "pit") and isinstance(ids, list):
                marks |= dict.fromkeys(map(str, ids), role)
        return marks

    def _entity(self, entity: Node, layer: str, layer_role: str | None, offset: Floats) -> Shape:
        given, name = entity.values.get("__tags"), entity.text("__identifier")
        tags = list(map(str, given)) if isinstance(given, list) else []
        own, tagged = self._names.role("entities", name), self._names.role("tags", *tags)
        role = own or tagged or layer_role or ("wall" if sounds_solid(name, *tags) else None)
        fields = entity.children("fieldInstances")
        mark = mark_of([(each.text("__identifier"), each.values.get("__value")) for each in fields])
        if layer_role == IGNORED:
            role = IGNORED
        elif role in (None, "wall") and self._heeds_marks and mark:
            role = None if mark == OPEN else mark
        corners = (SQUARE - _pair(entity, "__pivot")) * entity.pair("width", "height") + _pair(entity, "px")
        # An entity is mostly a creature or a trigger, so one without a role has no area, to raise a doubt.
        outline = Outline(corners / self._grid_size + offset, closed=role in AREAS)
        return Shape(role, [outline], entity.place, names=(name, *tags, layer))


def _pair(node: Node, key: str) -> Floats:
    if not (isinstance(given := node.values.get(key, [0, 0]), list) and len(given) == 2):
        raise node.error(f"its {key} should be two numbers")
    return np.array([replace(node, values={key: each}).number(key) for each in given])
