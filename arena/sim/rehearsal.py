"""Playing matches in which the companion explores, and keeping its steps."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.bots.blackboard import Practice
from arena.bots.bot import Bot
from arena.bots.exploration import BLOCKS
from arena.jit import layout, point
from arena.sim.match import Match, Setup
from arena.sim.metrics.definitions import Tallies
from arena.sim.practice import SECRETS
from arena.sim.tally import COMPANION, Tally


class Columns(NamedTuple):
    """Of a step: the inputs, the `SECRETS`, some for the caller, the blocks of outputs, and more for it."""

    inputs: int
    outputs: int
    before: int
    after: int

    @classmethod
    def of(cls, bot: Bot, before: int = 0, after: int = 0) -> "Columns":
        return cls(int(bot.brain.senses.count), int(bot.brain.output_count), before, after)

    @property
    def first_block(self) -> int:
        return self.inputs + SECRETS + self.before

    @property
    def width(self) -> int:
        return self.first_block + BLOCKS * self.outputs + self.after


def most_steps(setup: Setup) -> int:
    """With room for the one that is being written."""
    return round(setup.seconds * setup.rules.tick_rate) // setup.rules.ticks_per_decision + 3


def rehearse(
    setup: Setup, seed: int, noise: float, temperature: float, columns: Columns, steps: NDArray[np.float32]
) -> Tallies:
    """It writes the first of `steps`. Returns the tally as at each, and then as at the end."""
    match, practice = Match(setup, seed), np.zeros(1, layout(Practice))
    tallies = np.empty(most_steps(setup), layout(Tally))
    assert len(steps) >= len(tallies) and steps.shape[1] == columns.width
    steps[0] = 0
    practice["noise"], practice["temperature"] = noise, temperature
    for name in "width", "first_block", "outputs":
        practice[name] = getattr(columns, name)
    point(practice["steps"], steps)
    point(match.world.past_tallies, tallies)
    point(match.state["agents"]["blackboard"]["practice"][0, COMPANION : COMPANION + 1], practice)
    match.step(match.world.last_tick)
    count = int(practice["count"][0])
    tallies[count] = match.tallies[0]
    return tallies[: count + 1]
