"""Maps from the Tiled editor. Only their geometry is read, so tilesets need not be present."""

from arena.levels.tiled.level import read_tiled

__all__ = ["read_tiled"]
