"""The engines that can play a match in the arena's place. To add one, list it in `ENGINES`."""

from arena import Engine, unknown
from neuroevo.arguments import Argument
from neuroevo.engines.doom.engine import Doom
from neuroevo.levels.wad_writer import check_installed

ARENA = "arena"

ENGINES: dict[str, Engine] = {engine.name: engine for engine in [Doom()]}


def engine_named(name: str | None) -> Engine | None:
    """None is the arena."""
    if (plain := (name or ARENA).strip().lower()) == ARENA:
        return None
    if plain not in ENGINES:
        raise Argument("engine").error(unknown("engine", plain, [ARENA, *ENGINES]))
    check_installed(Argument("engine", plain), *ENGINES[plain].packages)
    return ENGINES[plain]
