"""A bot whose weights and tuned numbers are rewritten in place, which is far quicker than making another."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.bots.bot import Bot
from arena.bots.network import Network

_WEIGHTS = ("neurons", "bias"), ("synapses", "weight"), ("bundles", "biases"), ("feeds", "weights")
_NUMBERS = ("steps", "value"), ("gates", "low"), ("gates", "high"), ("rules", "arguments")


class VectorBot:
    """`marked` has 1, 2, ... in place of the vector's weights, and the tuned numbers follow those.

    `bot` plays as the last vector written, but only in this process: a copy of it would play the marks.
    """

    def __init__(self, bot: Bot, marked: Network | None, weights: int, tuned: bool) -> None:
        self.bot = replace(bot, network=marked)
        tables = self.bot.tables
        tables |= {name: table.copy() for name, table in tables.items()}  # the rules' tables are shared
        marks = {field: tables[field[0]][field[1]].astype(int) for field in _WEIGHTS if field[0] in tables}
        if tuned:
            marks |= _mark_numbers(bot, weights + 1)
        self._slots = [
            (tables[name][field], places := np.nonzero(found), found[places] - 1)
            for (name, field), found in marks.items()
            if found.any() and not (name in ("neurons", "synapses") and "bundles" in tables)
        ]

    def write(self, vector: NDArray[np.float64]) -> None:
        for column, places, sources in self._slots:
            column[places] = vector[sources]


def _mark_numbers(bot: Bot, first: int) -> dict[tuple[str, str], NDArray[Any]]:
    """A number lies wherever the compiled rules change with it."""
    lows = [each.low for each in bot.ranges]
    lowest = bot.with_numbers(lows).program.tables
    marks = {(name, field): np.zeros(lowest[name][field].shape, int) for name, field in _NUMBERS}
    for place, each in enumerate(bot.ranges):
        raised = bot.with_numbers([*lows[:place], each.high, *lows[place + 1 :]]).program.tables
        for (name, field), found in marks.items():
            found[raised[name][field] != lowest[name][field]] = first + place
    return marks
