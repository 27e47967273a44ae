"""What a node must share with the driver, for its results to be the driver's."""

from importlib.metadata import version
from pathlib import Path

import arena
from arena import hash_of_sources

_PACKAGES = Path(arena.__file__).parent, Path(__file__).parents[1]


def identity() -> dict[str, str]:
    """In the order in which a difference is worth reporting."""
    import shapely

    return {
        "neuroevo": version("neuroevo"),
        "rules version": str(arena.RULES_VERSION),
        **{library: version(library) for library in ("neat-python", "shapely", "pymunk", "scikit-learn")},
        "GEOS": shapely.geos_version_string,  # workers bake generated levels
        "source code": "-".join(hash_of_sources(each)[:6] for each in _PACKAGES),
    }
