"""Maps from the Tiled editor. Their pictures are never read, and their tilesets need not be present."""

from neuroevo.formats.levels.tiled.tiled_level import read_tiled

__all__ = ["read_tiled"]
