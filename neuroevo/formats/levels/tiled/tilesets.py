"""What a map's tilesets say of their tiles: which are solid, and where they are drawn."""

import bisect
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from arena import Floats, InputError, shorten
from neuroevo.formats.levels.names import solidity
from neuroevo.formats.levels.nodes import Node
from neuroevo.formats.levels.tiled.parsing import file_named, read_tree
from neuroevo.formats.levels.tiled.shapes import Outline, outline_of
from neuroevo.formats.levels.tiled.tiles import TILE_BITS

MAX_FILES = 256
FLIPPED_ACROSS, FLIPPED_DOWN, TRANSPOSED = 1 << 31, 1 << 30, 1 << 29


def is_solid(node: Node) -> bool | None:
    """By its properties. None if they do not say."""
    given = node.values.get("properties")
    if isinstance(given, dict):  # before Tiled 1.2
        return solidity(given)
    return solidity({each.text("name"): each.values.get("value") for each in node.children("properties")})


class Tile(NamedTuple):
    node: Node
    tileset: Node
    flips: int

    @property
    def classes(self) -> tuple[str, str]:
        return self.node.text("class"), self.node.text("type")

    @property
    def solid(self) -> bool | None:
        return is_solid(self.tileset) if (own := is_solid(self.node)) is None else own

    def size(self, default: Floats) -> Floats:
        """In pixels. In a collection of images, each tile has its own."""
        sizes = (
            [node.number(f"{kind}{side}") for side in ("width", "height")]
            for node, kind in ((self.node, ""), (self.node, "image"), (self.tileset, "tile"))
        )
        return np.array(next(filter(all, sizes), default))

    def offset(self, default_size: Floats) -> Floats:
        """As shares of its size."""
        offset = self.tileset.child("tileoffset")
        return np.asarray(np.divide([offset.number("x"), offset.number("y")], self.size(default_size)))

    @property
    def anchor(self) -> tuple[float, float]:
        """Which point of a tile object its position gives: the bottom left, unless its tileset says."""
        if (name := self.tileset.text("objectalignment")) in ("", "unspecified"):
            return 0, 1
        across = 0 if "left" in name else 1 if "right" in name else 0.5
        return across, 0 if "top" in name else 1 if "bottom" in name else 0.5

    def shapes(self, default_size: Floats) -> list[Outline]:
        """Its collision shapes as it is flipped, in shares of its size."""
        shapes = []
        for points, closed in map(outline_of, self.node.child("objectgroup").children("objects")):
            shares = (points / self.size(default_size))[:, :: -1 if self.flips & TRANSPOSED else 1]
            mirrored = [bool(self.flips & FLIPPED_ACROSS), bool(self.flips & FLIPPED_DOWN)]
            shapes.append(Outline(np.where(mirrored, 1 - shares, shares), closed))
        return [each for each in shapes if len(each.points) > 1]


class Tileset:
    def __init__(self, node: Node) -> None:
        self.node = node

    @cached_property
    def tiles(self) -> dict[int, Node]:
        given = self.node.values.get("tiles")
        older = self.node.values.get("tileproperties")
        if not (isinstance(given, dict) or isinstance(older, dict)):
            return {int(each.number("id")): each for each in self.node.children("tiles")}
        # Before Tiled 1.2, its JSON had them by id, and their properties apart.
        tiles, properties = self.node.child("tiles"), self.node.child("tileproperties")
        return {
            int(key): Node(
                tiles.child(key).values | {"properties": properties.child(key).values}, self.node.place
            )
            for key in tiles.values | properties.values
            if key.isdecimal() and len(key) < 10
        }

    def tile(self, number: int, flips: int) -> Tile:
        return Tile(self.tiles.get(number) or Node({}, self.node.place), self.node, flips)


class Tilesets:
    """Those of a map, and of its templates. One that cannot be read says nothing, and is noted."""

    def __init__(self, tree: Node, folder: Path) -> None:
        self.unknown: list[str] = []
        self._files: dict[Path, Tileset] = {}
        entries = sorted(tree.children("tilesets"), key=lambda each: each.number("firstgid"))
        self._firsts = [int(each.number("firstgid")) for each in entries]
        self._entries, self._folder, self._opened = entries, folder, dict[int, Tileset]()

    def tile(self, gid: int) -> Tile:
        place = bisect.bisect_right(self._firsts, gid & TILE_BITS) - 1
        if place < 0:
            return Tileset(Node({}, "")).tile(0, 0)
        if place not in self._opened:  # only now, since one that is not used may be missing
            self._opened[place] = self._open(self._entries[place], self._folder)
        return self._opened[place].tile((gid & TILE_BITS) - self._firsts[place], gid & ~TILE_BITS)

    def template_tile(self, gid: int, template: Node, folder: Path) -> Tile:
        """A template counts from a tileset of its own."""
        entry = template.child("tileset")
        first = int(entry.number("firstgid", 1))
        return self._open(entry, folder).tile((gid & TILE_BITS) - first, gid & ~TILE_BITS)

    def _open(self, entry: Node, folder: Path) -> Tileset:
        if not (name := entry.text("source")):
            return Tileset(entry)
        if (path := file_named(name, folder)) not in self._files:
            if len(self._files) == MAX_FILES:
                raise entry.error(
                    f"the map uses more than {MAX_FILES} tilesets, which is the limit", "Remove some"
                )
            try:
                self._files[path] = Tileset(read_tree(path))
            except InputError:
                self._files[path] = Tileset(entry)
                self.unknown.append(shorten(name))
        return self._files[path]
