"""A bot whose weights and tuned numbers are rewritten in place, which is far quicker than making another."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.bots.bot import Bot
from arena.bots.network import Network

_WEIGHTS = ("neurons", "bias"), ("synapses", "weight"), ("bundles", "biases"), ("feeds", "weights")


class VectorBot:
    """`marked` has 1, 2, ... in place of the vector's weights, and the tuned numbers follow those.

    `bot` plays as the last vector written, but only in this process: a copy of it would play the marks.
    """

    def __init__(self, bot: Bot, marked: Network | None, weights: int, tuned: bool) -> None:
        self.bot = replace(bot, network=marked)
        tables = self.bot.tables
        unused = ("neurons", "synapses") if "bundles" in tables else ()
        columns = [tables[name][field] for name, field in _WEIGHTS if name in tables and name not in unused]
        marks = [(column, column.astype(int)) for column in columns]
        if tuned:
            marks.append((tables["numbers"], _mark_numbers(bot, weights + 1)))
        self._slots = [(column, places := np.nonzero(found), found[places] - 1) for column, found in marks]

    def write(self, vector: NDArray[np.float64]) -> None:
        for column, places, sources in self._slots:
            column[places] = vector[sources]


def _mark_numbers(bot: Bot, first: int) -> NDArray[Any]:
    slots, marks = {each.name: each.slots for each in bot.settable()}, np.zeros(len(bot.program.numbers), int)
    for place, each in enumerate(bot.ranges):
        marks[slots[each.name]] = first + place
    return marks
