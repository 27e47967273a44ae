"""Where the companion went and died, and when the player was under pressure, counted over many matches."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.jit import clamp, compiled, point, rows
from arena.maps.baked import BakedMap
from arena.sim.tally import COMPANION, PLAYER
from arena.sim.world import Happening, Heat, World

SIDE = 48  # cells along the map's longer side
WENT, DIED, INTENSITY, TICKS = range(4)
INTENSITY_UNIT = 1e-6

HeatCounts = NDArray[Any]
"""Shape (4, SIDE, SIDE). Ticks alive and deaths go by line and column; the player's summed intensity, and the
ticks that it is summed over, by the second of the match."""


def no_heat() -> HeatCounts:
    return np.zeros((4, SIDE, SIDE), np.int64)


def intensity_by_second(counts: HeatCounts) -> tuple[NDArray[Any], NDArray[Any]]:
    """The player's mean intensity, and the share of the matches that were still going."""
    sums, ticks = (counts[layer].reshape(-1)[counts[TICKS].reshape(-1) > 0] for layer in (INTENSITY, TICKS))
    return INTENSITY_UNIT * sums / ticks, ticks / ticks.max(initial=1)


def heat_square(level: BakedMap) -> tuple[float, float, float]:
    """The left, top and side of the square that the grid covers."""
    left, top, right, bottom = level.bounds
    return left, top, max(right - left, bottom - top)


def attach_heat(heat: Heat, level: BakedMap, counts: HeatCounts) -> None:
    if counts.shape != (4, SIDE, SIDE):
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
    second = int(world.time)
    if world.tally.team_size > PLAYER and second < SIDE * SIDE:
        counts = rows(world.heat.counts)
        counts[INTENSITY * SIDE * SIDE + second] += int(world.agents[PLAYER].intensity / INTENSITY_UNIT)
        counts[TICKS * SIDE * SIDE + second] += 1
    for event in world.events[: world.event_count]:
        if event.what == Happening.DEATH and event.victim == COMPANION:
            _count(world.heat, DIED, event.x, event.y)


@compiled
def _count(heat: Heat, layer: int, x: float, y: float) -> None:
    column = int(clamp((x - heat.left) / heat.side * SIDE, 0.0, SIDE - 1.0))
    line = int(clamp((y - heat.top) / heat.side * SIDE, 0.0, SIDE - 1.0))
    rows(heat.counts)[(layer * SIDE + line) * SIDE + column] += 1
