"""Projects of the LDtk editor. One of their levels is a map."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from arena import CELL, Floats, InputError, Mask, shorten, unknown
from neuroevo.levels.drawing import AREAS, SQUARE, Drawing, Layer, Node, json_tree, lay_out
from neuroevo.levels.limits import check_grid
from neuroevo.levels.map_file import BASE, MapSettings
from neuroevo.levels.names import IGNORED, Names, listed
from neuroevo.levels.notes import Doubt, Reading, naming
from neuroevo.storage.catalog import typed_path
from neuroevo.storage.text import read_text

MAX_BYTES = 64_000_000
MAX_ELEMENTS = 3_000_000  # each tile has four
# Values that a layer of collisions may have.
PASSABLE = "floor", "ladder", "walkable", "path", "empty", "door"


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
            doubts.append(
                Doubt(f"its project, {shorten(own.name)!r}, is missing, so its values have no names")
            )
    return _read_level(project, level, settings, doubts)


def _read_level(project: Node, level: Node, settings: MapSettings, doubts: list[Doubt]) -> Reading:
    layers = level.children("layerInstances", "layer", "__identifier")
    if not layers:
        raise level.error("has no layers", "Draw its walls in an IntGrid layer")
    ruling = next((each for each in layers if each.text("__type") == "IntGrid"), layers[-1])
    names = Names(settings)
    ruling = next(
        (each for each in layers if names.role("layers", each.text("__identifier")) == "wall"), ruling
    )
    size = ruling.count("__cWid"), ruling.count("__cHei")
    drawing = Drawing(level, names, settings, ruling.count("__gridSize"), size, doubts=list(doubts))
    walk = _Walk(drawing, project.child("defs"))
    for node in reversed(layers):  # from the ground up, as Tiled has them
        walk.add(node)
    grids = [each.text("__identifier") for each in layers if each.text("__type") == "IntGrid"]
    if len(grids) == 1 and not (drawing.has_solids or {"wall", "floor"} & settings.layers.keys()):
        walled = settings.model_copy(update={"layers": settings.layers | {"wall": tuple(grids)}})
        reading = _read_level(project, level, walled, doubts)
        reading.doubts.append(
            Doubt(f"its one IntGrid layer, {shorten(grids[0])!r}, is taken for wall", naming("floor", grids))
        )
        return reading
    return lay_out(drawing)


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
        return levels[0], [Doubt(what, f"level={shorten(name)}") for name in names[1:2]]
    by_name = {str(number): each for number, each in enumerate(levels)}
    by_name |= {name.casefold(): each for name, each in reversed(list(zip(names, levels, strict=True)))}
    if (found := by_name.get(wanted.strip().casefold())) is None:
        raise InputError(f"{project.place}: {unknown('level', wanted, list(map(shorten, names[:100])))}")
    return found, []


class _Walk:
    def __init__(self, drawing: Drawing, definitions: Node) -> None:
        self._drawing, self._names, self._grid_size = drawing, drawing.names, drawing.tile_pixels
        self._layers = {each.text("uid"): each for each in definitions.children("layers")}
        self._solid_tiles = {
            tileset.text("uid"): self._tagged(tileset)
            for tileset in definitions.children("tilesets")
            if drawing.settings.solid_tiles is not False
        }

    def add(self, node: Node) -> None:
        self._drawing.count("layers", 1)
        name, kind = node.text("__identifier"), node.text("__type")
        role = self._names.role("layers", name)
        if kind == "Entities":
            layer = self._drawing.add_layer(name, "object", node.place)
            for entity in node.children("entityInstances", "entity", "__identifier"):
                self._add_entity(layer, entity, role, self._offset(node))
            return
        check_grid(node.place, node.count("__cWid"), node.count("__cHei"), CELL, self._drawing.settings.units)
        self._drawing.count("tiles", node.count("__cWid") * node.count("__cHei"))
        for label, own, cells in self._values(node, role) if kind == "IntGrid" else self._tiles(node, role):
            self._add_cells(self._drawing.add_layer(label, "tile", node.place), node, own, cells)

    def _values(self, node: Node, role: str | None) -> Iterator[tuple[str, str | None, Mask]]:
        """Each value of an IntGrid is a layer of its own, which is named LAYER:VALUE."""
        shape, name = (node.count("__cHei"), node.count("__cWid")), node.text("__identifier")
        try:
            grid = np.array(node.values.get("intGridCsv"), np.int64).reshape(shape)
        except (ValueError, TypeError, OverflowError):
            raise node.error(f"its intGridCsv should hold {shape[1]} x {shape[0]} whole numbers") from None
        definition = self._layers.get(node.text("layerDefUid"), node)
        defined = definition.children("intGridValues")
        named = {
            each.text("uid"): each.text("identifier") for each in definition.children("intGridValuesGroups")
        }
        groups = {int(each.number("value")): named.get(each.text("groupUid"), "") for each in defined}
        words = {int(each.number("value")): each.text("identifier") for each in defined}
        self._drawing.count("layers", len(values := np.unique(grid[grid != 0]).tolist()))
        roles = {
            value: self._names.role("values", f"{name}:{value}", *([f"{name}:{word}", word] if word else []))
            or self._names.role("groups", groups.get(value, ""))
            for value, word in (dict.fromkeys(values, "") | words).items()
        }
        # Where a value is called wall, the others in a layer of collisions are something else.
        has_walls = role == "wall" and "wall" in roles.values() and not self._names.chose("wall", name)
        rest = None if has_walls else role
        for value in values:
            word = words.get(value, "")
            own = roles[value] or ("wall" if self._names.sounds_solid(word, groups.get(value, "")) else None)
            own = own or (None if rest == "wall" and word.casefold() in PASSABLE else rest)
            yield f"{name}:{word or value}", IGNORED if role == IGNORED else own, grid == value

    def _tiles(self, node: Node, role: str | None) -> Iterator[tuple[str, str | None, Mask]]:
        cells, tagged = np.zeros((2, node.count("__cHei"), node.count("__cWid")), bool)
        solid = (
            self._solid_tiles.get(node.text("__tilesetDefUid"), set()) if role in (None, "floor") else set()
        )
        for tile in (each for key in ("gridTiles", "autoLayerTiles") for each in node.children(key, "tile")):
            x, y = _pair(tile, "px") // node.count("__gridSize")
            if 0 <= y < len(cells) and 0 <= x < cells.shape[1]:
                (tagged if str(tile.values.get("t")) in solid else cells)[int(y), int(x)] = True
        yield node.text("__identifier"), role, cells
        if tagged.any():
            yield f"{node.text('__identifier')}, its tagged tiles", "wall", tagged

    def _tagged(self, tileset: Node) -> set[str]:
        """The tiles that have a tag such as Solid."""
        tags = (
            each
            for each in tileset.children("enumTags")
            if self._names.role("tags", each.text("enumValueId")) == "wall"
            or self._names.sounds_solid(each.text("enumValueId"))
        )
        return {
            str(tile) for each in tags if isinstance(ids := each.values.get("tileIds"), list) for tile in ids
        }

    def _add_cells(self, layer: Layer, node: Node, role: str | None, cells: Mask) -> None:
        scale, offset = node.count("__gridSize") / self._grid_size, self._offset(node)
        if scale == 1:
            self._drawing.add_tiles(layer, role, cells, offset)
            return
        for at in np.argwhere(cells)[:, ::-1]:
            self._drawing.add_shapes(layer, role, [((SQUARE + at) * scale + offset, True)], layer.place)

    def _add_entity(self, layer: Layer, entity: Node, layer_role: str | None, offset: Floats) -> None:
        self._drawing.count("objects", 1)
        given, name = entity.values.get("__tags"), entity.text("__identifier")
        tags = list(map(str, given)) if isinstance(given, list) else []
        own = self._names.role("entities", name)
        tagged = self._names.role("tags", *tags)
        role = own or tagged or layer_role or ("wall" if self._names.sounds_solid(name) else None)
        size = entity.pair("width", "height")
        corners = (SQUARE - _pair(entity, "__pivot")) * size + _pair(entity, "px")
        # An entity is mostly a creature or a trigger, so one without a role is no cause for doubt.
        outline = (
            corners
            if role in (*AREAS, BASE, "spawn", "item", *self._names.kinds)
            else corners.mean(axis=0)[None]
        )
        role = IGNORED if layer_role == IGNORED else role
        self._drawing.add_shapes(
            layer, role, [(outline / self._grid_size + offset, len(outline) > 1)], entity.place
        )
        if role is None and self._names.sounds_like_base(name, layer.name, *tags):
            self._drawing.note_base(layer, corners / self._grid_size + offset, entity.place)
        layer.names.add(name)

    def _offset(self, node: Node) -> Floats:
        return node.pair("__pxTotalOffsetX", "__pxTotalOffsetY") / self._grid_size


def _pair(node: Node, key: str) -> Floats:
    if not (isinstance(given := node.values.get(key, [0, 0]), list) and len(given) == 2):
        raise node.error(f"its {key} should be two numbers")
    return np.array([replace(node, values={key: each}).number(key) for each in given])
