"""A map's objects, with what they inherit from their templates and their tiles."""

import os
from pathlib import Path
from typing import NamedTuple

import numpy as np

from arena import Floats
from neuroevo.formats.levels.drawing import SQUARE
from neuroevo.formats.levels.nodes import Node
from neuroevo.formats.levels.tiled.parsing import file_named, read_tree
from neuroevo.formats.levels.tiled.shapes import Outline, outline_of, placed
from neuroevo.formats.levels.tiled.tilesets import Tile, Tilesets, is_solid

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
