"""Where the companion went and where it died, counted on a coarse grid over many matches."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.compiled.jit import compiled
from arena.compiled.maths import clamp
from arena.compiled.records import point, rows
from arena.maps.baked import BakedMap
from arena.state.tally import COMPANION
from arena.state.world import Happening, Heat, World

SIDE = 48  # cells along the map's longer side
WENT, DIED = 0, 1

HeatCounts = NDArray[Any]
"""Shape (2, SIDE, SIDE): ticks alive, then deaths, by line and column."""


def no_heat() -> HeatCounts:
    return np.zeros((2, SIDE, SIDE), np.int64)


def heat_square(level: BakedMap) -> tuple[float, float, float]:
    """The left, top and side of the square that the grid covers."""
    left, top, right, bottom = level.bounds
    return left, top, max(right - left, bottom - top)


def attach_heat(heat: Heat, level: BakedMap, counts: HeatCounts) -> None:
    if counts.shape != (2, SIDE, SIDE):
        raise ValueError("the counts should come from `no_heat`")
    heat.left, heat.top, heat.side = heat_square(level)
    point(heat.counts, counts.reshape(-1))


@compiled
def measure_heat(world: World) -> None:
    if not world.heat.counts.length:
        return
    companion = world.agents[COMPANION]
    if companion.alive:
        _count(world.heat, WENT, companion.x, companion.y)
    for event in world.events[: world.event_count]:
        if event.what == Happening.DEATH and event.victim == COMPANION:
            _count(world.heat, DIED, event.x, event.y)


@compiled
def _count(heat: Heat, layer: int, x: float, y: float) -> None:
    column = int(clamp((x - heat.left) / heat.side * SIDE, 0.0, SIDE - 1.0))
    line = int(clamp((y - heat.top) / heat.side * SIDE, 0.0, SIDE - 1.0))
    rows(heat.counts)[(layer * SIDE + line) * SIDE + column] += 1
