"""A user's own metrics: `average(EXPRESSION)`, the mean of an expression over the companion's decisions."""

import hashlib
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.bots import brain
from arena.bots.expressions import calculate, folded
from arena.bots.program import parse_facts
from arena.errors import shorten, unknown
from arena.expressions import MAX_NUMBER, Step, averaged
from arena.jit import array_of, clamp, compiled, point, rows
from arena.sim.metrics.definitions import METRICS, Metric, Tallies, total
from arena.sim.tally import COMPANION, MAX_AVERAGES
from arena.sim.world import World, observation_of

_LESS_IS_BETTER = re.compile("^minimi[sz]e ")


class Average(NamedTuple):
    key: int  # marks its sum in a tally, so that a tally can be read without its match's setup
    steps: tuple[Step, ...]

    def means(self, tallies: Tallies) -> NDArray[Any]:
        own = tallies["average_keys"] == self.key
        assert own.any(axis=-1).all(), "name it in the setup's averages"
        return np.asarray(total(tallies["average_sums"] * own) / np.maximum(tallies["decisions"], 1))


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
    above, *below = _expressions_in(name)
    return Metric(
        "min" if _LESS_IS_BETTER.match(name) else "max",
        f"The mean of {', over that of '.join([above, *below])}, at the companion's decisions.",
        _average(above).means,
        _average(below[0]).means if below else lambda tallies: tallies["decisions"] > 0,
        pooled=bool(below),
    )


def averages_in(metrics: Iterable[str]) -> tuple[Average, ...]:
    """What a match must count for these metrics. Raises ValueError with advice."""
    own = (name for name in metrics if name not in METRICS)
    found = tuple(dict.fromkeys(_average(each) for name in own for each in _expressions_in(name)))
    if len(found) > MAX_AVERAGES:
        raise ValueError(f"has {len(found)} averages, and the limit is {MAX_AVERAGES}")
    return found


def attach_averages(world: World, averages: tuple[Average, ...]) -> object:
    """Returns the arrays that the world now points at, which the caller must keep alive."""
    if not averages:
        return None
    spans, steps = [], list[Any]()
    for place, each in enumerate(averages):
        world.tally.average_keys[place] = each.key
        first = len(steps)
        steps += folded(each.steps)
        spans.append((first, len(steps)))
    arrays = array_of(brain.Span, spans), array_of(brain.Step, steps)
    point(world.averages, arrays[0])
    point(world.average_steps, arrays[1])
    return arrays


@compiled
def measure_averages(world: World) -> None:
    """Just before the companion decides, so the facts are those that its rules read."""
    companion, spans = world.agents[COMPANION], rows(world.averages)
    world.tally.decisions += 1
    for place in range(len(spans)):
        value = calculate(observation_of(companion), companion.blackboard, world.average_steps, spans[place])
        world.tally.average_sums[place] += clamp(value, -MAX_NUMBER, MAX_NUMBER)
