"""A user's own metrics: `average(EXPRESSION)`, the mean of an expression over the companion's decisions."""

import hashlib
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from arena.bots.generator import LIBRARY, code_of_values
from arena.bots.knowledge import NOWHERE
from arena.bots.program import parse_facts
from arena.errors import shorten, unknown
from arena.expressions import MAX_NUMBER, Op, Step, averaged
from arena.jit import clamp, compiled, run
from arena.sim.metrics.definitions import Metric, Tallies, Values, total
from arena.sim.modes import METRICS
from arena.sim.tally import COMPANION, MAX_AVERAGES
from arena.sim.world import World, observation_of

_LESS_IS_BETTER = re.compile("^minimi[sz]e ")
BESIDE = " beside "  # a metric, and then the one partner whose matches count
_SLIGHT = 0.5
"""A value that moves less when nobody is put farther away, as 100 / distance does, is a true one."""


class Average(NamedTuple):
    key: int  # marks its sum in a tally, so that a tally can be read without its match's setup
    steps: tuple[Step, ...]

    def means(self, tallies: Tallies) -> Values:
        return np.asarray(self.sums(tallies) / np.maximum(self.counts(tallies), 1))

    def sums(self, tallies: Tallies) -> Values:
        return self._own(tallies, "average_sums")

    def counts(self, tallies: Tallies) -> Values:
        return self._own(tallies, "average_counts")

    def _own(self, tallies: Tallies, field: str) -> Values:
        own = tallies["average_keys"] == self.key
        assert own.any(axis=-1).all(), "name it in the setup's averages"
        return total(tallies[field] * own)


@lru_cache(maxsize=256)
def _average(expression: str) -> Average:
    steps = parse_facts(expression, ())
    return Average(int.from_bytes(hashlib.blake2b(repr(steps).encode(), digest_size=7).digest()), steps)


def _expressions_in(name: str) -> list[str]:
    if "(" in name and (expressions := averaged(_LESS_IS_BETTER.sub("", name))):
        return expressions
    if name.isidentifier():
        raise ValueError(unknown("metric", name, METRICS))
    own = "average(EXPRESSION), or one average over another, perhaps after `minimize`"
    raise ValueError(f"unknown metric {shorten(name)!r}. Your own is written {own}")


def metric_named(name: str) -> Metric:
    """One of `METRICS`, or a user's own. Raises ValueError with advice."""
    if name in METRICS:
        return METRICS[name]
    if BESIDE in name:
        plain, _, partner = name.partition(BESIDE)
        return metric_named(plain).beside(partner)
    above, *below = _expressions_in(name)
    first, second = _average(above), _average(below[0]) if below else None

    def out_of(tallies: Tallies) -> Values:
        return np.where(first.counts(tallies) > 0, second.means(tallies) if second else 1, 0)

    return Metric(
        "min" if _LESS_IS_BETTER.match(name) else "max",
        f"The mean of {', over that of '.join([above, *below])}, at the companion's decisions.",
        first.means,
        out_of,
        pooled=bool(below),
        running=(first.sums, second.sums if second else first.counts),
    )


def averages_in(metrics: Iterable[str]) -> tuple[Average, ...]:
    """What a match must count for these metrics. Raises ValueError with advice."""
    own = (name for name in (each.partition(BESIDE)[0] for each in metrics) if name not in METRICS)
    found = tuple(dict.fromkeys(_average(each) for name in own for each in _expressions_in(name)))
    if len(found) > MAX_AVERAGES:
        raise ValueError(f"has {len(found)} averages, and the limit is {MAX_AVERAGES}")
    return found


def attach_averages(world: World, averages: tuple[Average, ...]) -> None:
    if averages:
        for place, each in enumerate(averages):
            world.tally.average_keys[place] = each.key
        variants = (steps for each in averages for steps in (each.steps, _with_nobody_farther(each.steps)))
        world.average_count = len(averages)
        world.averages.address = LIBRARY.address_of(code_of_values(variants))


def _with_nobody_farther(steps: tuple[Step, ...]) -> tuple[Step, ...]:
    """Each fact becomes `fact + max(fact - NOWHERE / 2, 0)`, which changes only one of nobody or never."""
    excess = (Op.NUMBER, NOWHERE / 2), (Op.SUBTRACT, 0), (Op.NUMBER, 0), (Op.MAX, 0), (Op.ADD, 0)
    changed: list[Step] = []
    for step in steps:
        changed += [step, step, *excess] if step[0] == Op.NAME else [step]
    return tuple(changed)


@compiled
def measure_averages(world: World) -> None:
    """Just before the companion decides, so the facts are those that its rules read.

    It leaves out a value that rests on the million which stands for nobody or never.
    """
    me, board = observation_of(world.agents[COMPANION]), world.agents[COMPANION].blackboard
    if world.average_count:
        run(world.averages, me, board, world.averaged)
    for place in range(world.average_count):
        value = world.averaged[2 * place]
        if abs(world.averaged[2 * place + 1] - value) < _SLIGHT:
            world.tally.average_sums[place] += clamp(value, -MAX_NUMBER, MAX_NUMBER)
            world.tally.average_counts[place] += 1
