"""Asking the compiled code of bots one question from Python."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from arena.bots.actions import act
from arena.bots.blackboard import Blackboard
from arena.bots.brain import MAX_ARGUMENTS, Senses
from arena.bots.expressions import read_fact
from arena.bots.facts import FACTS
from arena.bots.knowledge import sees_point
from arena.bots.observation import Observation
from arena.bots.sensor_choice import Sensors
from arena.bots.sensors import sense
from arena.game_rules import MAX_AGENTS
from arena.jit import blank, entry, point
from arena.maps.segments import Segment


def read_sensors(me: Observation, board: Blackboard, sensors: Sensors) -> NDArray[np.float64]:
    """What these sensors would tell an agent now, whether or not its bot has them."""
    senses, _ = _senses(sensors)
    inputs = np.zeros(senses.count)
    _sense(me, board, senses, inputs)
    return inputs


def read_facts(me: Observation, board: Blackboard) -> list[float]:
    """In the order of `FACTS`."""
    values = np.zeros(len(FACTS))
    _read_facts(me, board, values)
    return list(values.tolist())


def sees(me: Observation, x: float, y: float) -> bool:
    """Whether a point is in an agent's field of view, with no wall between."""
    return bool(_sees(me, float(x), float(y), blank(Segment)))


def perform(me: Observation, board: Blackboard, action: int, arguments: Sequence[float]) -> bool:
    """Let one of `ACTIONS` set the blackboard's command. Returns whether it could act."""
    return bool(_act(me, board, action, np.array([*arguments, *[0.0] * MAX_ARGUMENTS], float)))


@entry()
def _sense(me: Observation, board: Blackboard, senses: Senses, inputs: list[float]) -> None:
    sense(me, board, senses, inputs)


@entry()
def _read_facts(me: Observation, board: Blackboard, values: list[float]) -> None:
    for index in range(len(values)):
        values[index] = read_fact(index, me, board)


@entry()
def _sees(me: Observation, x: float, y: float, blocker: Segment) -> bool:
    return sees_point(me, x, y, blocker)


@entry()
def _act(me: Observation, board: Blackboard, action: int, arguments: list[float]) -> bool:
    return bool(act(action, me, board, arguments))


ENTRIES = _sense, _read_facts, _sees, _act


@lru_cache(maxsize=2 * MAX_AGENTS)
def _senses(sensors: Sensors) -> tuple[Senses, object]:
    """The record, and the arrays that it points at."""
    senses, tables = blank(Senses), sensors.tables()
    senses.count = len(sensors.names)
    for name, array in tables.items():
        point(getattr(senses, name), array)
    return senses, tables
