"""The modes of the game. To add one, write a `Mode` and list it in `MODES`."""

from typing import Annotated

from arena.jit import switch
from arena.settings import choice
from arena.sim.modes.capture_the_flag import CaptureTheFlag
from arena.sim.modes.deathmatch import Deathmatch
from arena.sim.modes.first_to_five import FirstToFive
from arena.sim.modes.mode import Mode
from arena.sim.modes.scenario import Scenario

MODES: tuple[type[Mode], ...] = (Deathmatch, Scenario, FirstToFive, CaptureTheFlag)
NAMED_MODES = {mode.name: mode for mode in (Deathmatch(), CaptureTheFlag())}
ModeName = Annotated[str, choice("mode", NAMED_MODES)]

spawn = switch([mode.spawn for mode in MODES], "world, agent")
score = switch([mode.score for mode in MODES], "world, killer, victim")
referee = switch([mode.referee for mode in MODES], "world")
brief = switch([mode.brief for mode in MODES], "world, agent")
