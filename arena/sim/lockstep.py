"""Many matches that take each decision together, for learners outside them."""

import mmap
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.bots.blackboard import Blackboard
from arena.bots.bot import Bot
from arena.bots.network import Network, Node
from arena.bots.outputs import NAMES
from arena.bots.sensor_choice import Sensors
from arena.jit import Table, array_of, layout, point
from arena.sim.match import Match, Setup
from arena.sim.metrics.definitions import Tallies
from arena.sim.tally import Tally
from arena.sim.tick import advance
from arena.sim.world import Learner, Output, World

_BLOCK = 64  # worlds to a mapping, of which only what is in use takes memory
_STAGGER = 17 * 64  # bytes, or the same field of every world would fight for one line of the cache


def as_learner(bot: Bot, sensors: Sensors, outputs: Sequence[str]) -> Bot:
    """It keeps its rules and its numbers."""
    nodes = tuple(Node(key, "identity", "sum", 0.0, 1.0, ()) for key in range(len(outputs)))
    return replace(bot, network=Network(sensors, False, nodes, outputs=tuple(outputs)), is_learner=True)


class Lockstep:
    """The arrays have a row for each learner of each match, and are written over at every step."""

    def __init__(self, count: int, bot: Bot, agents: Sequence[int], actions: Sequence[str]) -> None:
        assert bot.network
        size, self._agents = count * len(agents), len(agents)
        self.observations = np.zeros((size, len(bot.network.sensors.names)), np.float32)
        self.actions, self.masks = np.zeros((size, len(actions))), np.zeros((size, len(actions)), bool)
        self.learners = learners = np.zeros(size, layout(Learner))
        self.outputs, self._trials = _outputs(bot, actions), np.zeros(count * bot.decides, layout(Blackboard))
        learners["agent"], learners["steers"] = list(agents) * count, bot.thinks_to_move
        learners["longest_menu"] = self.outputs["turn"].max() + 1
        point(learners["outputs"], self.outputs)
        for row in range(size):
            own = learners[row : row + 1]
            point(own["observation"], self.observations[row])
            point(own["action"], self.actions[row])
            point(own["mask"], self.masks[row].view(np.uint8))
            point(own["trial"], self._trials[row // len(agents) :][:1])
        stride = layout(World).itemsize + -layout(World).itemsize % mmap.PAGESIZE + _STAGGER
        sizes = [min(_BLOCK, count - first) for first in range(0, count, _BLOCK)]
        blocks = [np.ndarray((each, stride), np.uint8, mmap.mmap(-1, each * stride)) for each in sizes]
        self._memory = [row[: layout(World).itemsize] for block in blocks for row in block]
        self._tallies = [np.ndarray(len(each), layout(World), each, 0, (stride,))["tally"] for each in blocks]
        self._worlds = np.zeros(count, layout(Table[World]))
        self.matches: dict[int, Match] = {}
        self._starts: dict[int, NDArray[np.uint8]] = {}

    def begin(self, place: int, setup: Setup, seed: int) -> None:
        """The setup has the learner at its agents. The same object again costs next to nothing."""
        own = self.learners[place * self._agents :][: self._agents]
        match = self.matches.get(place)
        if match and match.setup is setup and not setup.needs_python:
            match.memory[:] = self._starts[place]
            match.state["tally"]["seed"] = seed
        else:
            match = self.matches[place] = Match(setup, seed, self._memory[place])
            point(match.state["learners"], own)
            point(self._worlds[place : place + 1], match.state)
            self._starts[place] = match.memory.copy()
        own["lead"] = 0
        self.step(0, place, place + 1)

    def step(self, ticks: int, first: int, end: int) -> None:
        """Those matches go on by their `actions`. Other threads may step the others meanwhile."""
        if advance(self._worlds[first:end], ticks, True):
            for place in range(first, end):
                self.matches[place].raise_failure()

    def tallies(self) -> Tallies:
        whole = np.dtype((np.void, layout(Tally).itemsize))  # NumPy would copy records field by field
        return np.concatenate([each.view(whole) for each in self._tallies]).view(layout(Tally))


def _outputs(bot: Bot, actions: Sequence[str]) -> NDArray[Any]:
    assert bot.network and bot.program.root
    names, turns, rows = NAMES + bot.program.scores, Counter[int](), []
    scored = {
        rule.output: (group.place, rule.place) for group in bot.program.root.walk() for rule in group.children
    }
    for name in actions:
        number = names.index(name)
        menu, rule = scored[number] if number >= len(NAMES) else (0, 0)
        neuron = bot.network.slots[bot.network.outputs.index(name)]
        rows.append((number, neuron, menu, rule, turns[menu] if rule else 0))
        turns[menu] += bool(rule)
    return array_of(Output, rows)
