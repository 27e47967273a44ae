"""Maps from the Tiled editor. Only their geometry is read, so tilesets need not be present."""

from neuroevo.formats.levels.tiled.tiled_level import read_tiled

__all__ = ["read_tiled"]
