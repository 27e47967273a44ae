"""Loading a map from whatever names it."""

from pathlib import Path

from arena.levels.reader import read_map
from arena.maps.map import Map
from neuroevo.catalog import find


def load_map(name: str, folder: Path = Path()) -> Map:
    """Paths start from `folder`."""
    return read_map(find("map", name, folder))
