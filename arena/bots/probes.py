"""Asking the compiled code of bots one question from Python."""

from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from arena.bots.blackboard import Blackboard
from arena.bots.brain import MAX_NEURONS, Brain, Senses
from arena.bots.facts import FACTS
from arena.bots.generator import ALL_FACTS, LIBRARY, code_of_action, code_of_inputs
from arena.bots.knowledge import sees_point
from arena.bots.neurons import activate_each
from arena.bots.observation import Observation
from arena.bots.sensor_choice import Sensors
from arena.bots.sensors import sense
from arena.game_rules import MAX_AGENTS
from arena.jit import Code, blank, entry, point, run
from arena.jit.library import Generated


def read_sensors(me: Observation, board: Blackboard, sensors: Sensors) -> NDArray[np.float64]:
    """What these sensors would tell an agent now, whether or not its bot has them."""
    senses, _ = _senses(sensors)
    inputs = np.zeros(senses.count)
    _sense.unchecked(_alone(me), _alone(board), _alone(senses), inputs)
    return inputs


def read_facts(me: Observation, board: Blackboard) -> list[float]:
    """In the order of `FACTS`."""
    values = np.zeros(len(FACTS))
    _run.unchecked(_code_of_facts(), _alone(me), _alone(board), values)
    return list(values.tolist())


def sees(me: Observation, x: float, y: float) -> bool:
    """Whether a point is in an agent's field of view, with no wall between."""
    return bool(_sees.unchecked(_alone(me), float(x), float(y)))


def perform(me: Observation, board: Blackboard, action: int, arguments: Sequence[float]) -> bool:
    """Let one of `ACTIONS` set the blackboard's command. Returns whether it could act."""
    values = np.array([0.0, *arguments])
    _run.unchecked(_code_of_action(action), _alone(me), _alone(board), values)
    return bool(values[0])


def activate_in_float64(brain: Brain, activity: NDArray[np.float64]) -> None:
    """As neat-python would. A match runs dense layers in float32."""
    _activate(brain, activity, np.zeros(MAX_NEURONS))


def _alone(record: object) -> NDArray[np.void]:
    """An array over the same memory. To pass a record itself, NumPy would spell out all its fields."""
    return np.asarray(record).reshape(1)


@entry()
def _activate(brain: Brain, activity: list[float], scratch: list[float]) -> None:
    activate_each(brain, activity, scratch)


@entry()
def _sense(me: list[Observation], board: list[Blackboard], senses: list[Senses], inputs: list[float]) -> None:
    sense(me[0], board[0], senses[0], inputs)


@entry()
def _run(code: Code, me: list[Observation], board: list[Blackboard], values: list[float]) -> None:
    run(code, me[0], board[0], values)


@entry()
def _sees(me: list[Observation], x: float, y: float) -> bool:
    return sees_point(me[0], x, y)


ENTRIES = _sense, _run, _sees


@cache
def _code_of_facts() -> Code:
    return _code(ALL_FACTS)


@cache
def _code_of_action(action: int) -> Code:
    return _code(code_of_action(action))


def _code(generated: Generated) -> Code:
    code = blank(Code)
    code.address = LIBRARY.address_of(generated)
    return code


@lru_cache(maxsize=2 * MAX_AGENTS)
def _senses(sensors: Sensors) -> tuple[Senses, object]:
    """The record, and the arrays that it points at."""
    senses, tables = blank(Senses), sensors.tables()
    senses.count = len(sensors.names)
    if formulas := sensors.parsed_formulas():
        senses.formulas.address = LIBRARY.address_of(code_of_inputs(formulas))
    for name, array in tables.items():
        point(getattr(senses, name), array)
    return senses, tables
