"""Maps from the Tiled editor. Their pictures are never read, and their tilesets need not be present."""

from neuroevo.levels.tiled.layers import read_tiled

__all__ = ["read_tiled"]
