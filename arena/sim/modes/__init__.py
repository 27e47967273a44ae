"""The modes of the game. To add one, write a `Mode` in a file here, and list it in `MODES`."""

from typing import Annotated

from arena.jit import switch
from arena.settings import choice
from arena.sim.metrics.definitions import COMMON_METRICS
from arena.sim.modes.capture_the_flag import CaptureTheFlag
from arena.sim.modes.coop import Coop
from arena.sim.modes.deathmatch import Deathmatch
from arena.sim.modes.king_of_the_hill import KingOfTheHill
from arena.sim.modes.mode import Mode, metrics_of
from arena.sim.modes.scenario import Scenario

MODES: tuple[type[Mode], ...] = (Deathmatch, Scenario, CaptureTheFlag, KingOfTheHill, Coop)

NAMED_MODES = {
    mode.name: mode() for mode in MODES if not any(each.is_required() for each in mode.model_fields.values())
}
"""Those that `--mode` offers. The others need a file of settings."""

ModeName = Annotated[str, choice("mode", NAMED_MODES)]
METRICS = COMMON_METRICS | metrics_of(MODES)

spawn = switch([mode.spawn for mode in MODES], "world, agent")
score = switch([mode.score for mode in MODES], "world, killer, victim")
referee = switch([mode.referee for mode in MODES], "world")
brief = switch([mode.brief for mode in MODES], "world, agent")


def usual_metrics(mode: str = Deathmatch.name, orders: bool = False) -> list[str]:
    """For the mode of that name, with or without a teammate that gives orders."""
    (played,) = (each for each in MODES if each.name == mode)
    common = {name: each.usual for name, each in COMMON_METRICS.items()}
    always = [name for name, usual in common.items() if usual == "always"]
    of_orders = [name for name, usual in common.items() if usual == "orders" and orders]
    return [*always, *played.metrics, *played.also_reports, *of_orders]
