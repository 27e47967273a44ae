"""Asking the compiled rules one question from Python."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numba import types
from numpy.typing import NDArray

from arena.bots.actions import act
from arena.bots.brain import MAX_ARGUMENTS, Senses
from arena.bots.facts import FACTS, read_fact
from arena.bots.sensor_choice import Sensors
from arena.bots.sensors import sense
from arena.jit.decorators import entry
from arena.jit.records import blank, numba_type, point
from arena.maps.segments import Segment
from arena.sim.phases.sight import sees_point
from arena.sim.tally import MAX_AGENTS
from arena.sim.world import World

_AGENT = numba_type(World), types.int64


def read_sensors(world: World, agent: int, sensors: Sensors) -> NDArray[np.float64]:
    """What these sensors would tell an agent now, whether or not its bot has them."""
    senses, count, _ = _senses(sensors)
    inputs = np.zeros(count)
    _sense(world, agent, senses, inputs)
    return inputs


def read_facts(world: World, agent: int) -> list[float]:
    """In the order of `FACTS`."""
    values = np.zeros(len(FACTS))
    _read_facts(world, agent, values)
    return list(values.tolist())


def sees(world: World, agent: int, x: float, y: float) -> bool:
    """Whether a point is in an agent's field of view, with no wall between."""
    return bool(_sees(world, agent, float(x), float(y), blank(Segment)))


def perform(world: World, agent: int, action: int, arguments: Sequence[float]) -> bool:
    """Let one of `ACTIONS` set an agent's command. Returns whether it could act."""
    return bool(_act(world, agent, action, np.array([*arguments, *[0.0] * MAX_ARGUMENTS], float)))


@entry(*_AGENT, numba_type(Senses), types.float64[::1])
def _sense(world: World, agent: int, senses: Senses, inputs: list[float]) -> None:
    sense(world, world.agents[agent], senses, inputs)


@entry(*_AGENT, types.float64[::1])
def _read_facts(world: World, agent: int, values: list[float]) -> None:
    for index in range(len(values)):
        values[index] = read_fact(index, world, world.agents[agent])


@entry(*_AGENT, types.float64, types.float64, numba_type(Segment))
def _sees(world: World, agent: int, x: float, y: float, blocker: Segment) -> bool:
    return sees_point(world, world.agents[agent], x, y, blocker)


@entry(*_AGENT, types.int64, types.float64[::1])
def _act(world: World, agent: int, action: int, arguments: list[float]) -> bool:
    return bool(act(action, world, world.agents[agent], arguments))


ENTRIES = _sense, _read_facts, _sees, _act


@lru_cache(maxsize=2 * MAX_AGENTS)
def _senses(sensors: Sensors) -> tuple[Senses, int, object]:
    """The record, its number of inputs, and the arrays that it points at."""
    senses, tables = blank(Senses), sensors.tables()
    for name, array in tables.items():
        point(getattr(senses, name), array)
    return senses, len(sensors.names), tables
