"""The engine that a name stands for."""

from arena import Engine, unknown
from neuroevo.arguments import Argument
from neuroevo.levels.wad_writer import check_installed

NAMES = "arena", "doom"


def engine_named(name: str | None) -> Engine | None:
    """None is the arena."""
    if (plain := (name or "arena").strip().lower()) not in NAMES:
        raise Argument("engine").error(unknown("engine", plain, NAMES))
    if plain == "arena":
        return None
    check_installed(Argument("engine", plain), "vizdoom", "omgifol", "psutil")
    from neuroevo.engines.doom.engine import Doom

    return Doom()
