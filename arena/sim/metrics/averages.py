"""A user's own metrics: `average(EXPRESSION)`, the mean of an expression over the companion's decisions."""

import hashlib
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from numpy.typing import NDArray

from arena.bots import brain
from arena.bots.calculating import calculate
from arena.bots.program import parse_facts
from arena.errors import unknown
from arena.expressions import MAX_NUMBER, Step, averaged
from arena.jit import array_of, clamp, compiled, point, rows
from arena.sim.agent import observation_of
from arena.sim.metrics.definitions import METRICS, Metric, Tallies, total
from arena.sim.tally import COMPANION, MAX_AVERAGES
from arena.sim.world import World


class Average(NamedTuple):
    key: int  # marks its sum in a tally, so that a tally can be read without its match's setup
    steps: tuple[Step, ...]

    def sums(self, tallies: Tallies) -> NDArray[Any]:
        own = tallies["average_keys"] == self.key
        assert own.any(axis=-1).all(), "name it in the setup's averages"
        return total(tallies["average_sums"] * own)


@lru_cache(maxsize=256)
def _average(expression: str) -> Average:
    steps = parse_facts(expression, ())
    return Average(int.from_bytes(hashlib.blake2b(repr(steps).encode(), digest_size=7).digest()), steps)


def metric_named(name: str) -> Metric:
    """One of `METRICS`, or an average. Raises ValueError with advice."""
    if name in METRICS:
        return METRICS[name]
    if (expression := averaged(name)) is None:
        advice = " Your own is written average(EXPRESSION)." if "(" in name else ""
        raise ValueError(unknown("metric", name, METRICS) + advice)
    meaning = f"The mean of {expression} over the companion's decisions."
    return Metric("max", meaning, _average(expression).sums, lambda tallies: tallies["decisions"])


def averages_in(metrics: Iterable[str]) -> tuple[Average, ...]:
    """What a match must count for these metrics. Raises ValueError with advice."""
    expressions = (averaged(name) for name in metrics if name not in METRICS)
    found = tuple(dict.fromkeys(map(_average, filter(None, expressions))))
    if len(found) > MAX_AVERAGES:
        raise ValueError(f"has {len(found)} averages, and the limit is {MAX_AVERAGES}")
    return found


def attach_averages(world: World, averages: tuple[Average, ...]) -> object:
    """Returns the arrays that the world now points at, which the caller must keep alive."""
    if not averages:
        return None
    spans, steps = [], list[Step]()
    for place, each in enumerate(averages):
        world.tally.average_keys[place] = each.key
        spans.append((len(steps), len(steps) + len(each.steps)))
        steps += each.steps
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
