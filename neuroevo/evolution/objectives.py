"""Objectives: something to maximize, to minimize, to bring near a target, or to keep within a limit."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass

from arena.compiled.maths import clamp
from arena.compiled.operators import operate
from arena.expressions import MAX_NUMBER, Op, Step, parse_expression
from arena.metrics.table import METRICS, Direction, Tallies

_NAMES = list(METRICS)
_NUMBER = r"(-?\d{1,12}\.?\d*|-?\.\d+)"


@dataclass(frozen=True)
class Objective:
    name: str
    direction: Direction
    steps: tuple[Step, ...]
    limit: float | None = None  # a score this good is enough, and a worse one is not acceptable

    @classmethod
    def parse(cls, text: str) -> "Objective":
        """Raises ValueError with advice."""
        text = " ".join(text.lower().split())
        if directed := re.fullmatch(r"(max|min)imi[sz]e\b:? ?(.*)", text):
            return cls(directed[2], "max" if directed[1] == "max" else "min", _steps(directed[2]))
        if limited := re.fullmatch(rf"([^<>]+?) ?([<>])(=?) ?{_NUMBER}", text):
            if not limited[3]:
                raise ValueError(f"a limit is kept by a score that equals it. Write {limited[2]}=")
            return cls(text, "max" if limited[2] == ">" else "min", _steps(limited[1]), float(limited[4]))
        if aimed := re.fullmatch(rf"(.+) near {_NUMBER}", text):
            return cls(text, "min", _steps(f"abs(({aimed[1]}) - {aimed[2]})"))
        steps = _steps(text)
        if text not in METRICS:
            raise ValueError(f'an expression needs a direction. Write "maximize {text}" or "minimize {text}"')
        return cls(text, METRICS[text].direction, steps)

    @property
    def sign(self) -> int:
        return 1 if self.direction == "max" else -1

    @property
    def floor(self) -> float:
        """The least gain that is acceptable."""
        return -math.inf if self.limit is None else self.sign * self.limit

    @property
    def metrics(self) -> list[str]:
        return [_NAMES[int(value)] for op, value in self.steps if op == Op.NAME]

    def score(self, tallies: Tallies) -> float:
        """A metric that has no value counts as 0."""
        return self.value({name: METRICS[name].mean(tallies) or 0.0 for name in self.metrics})

    def value(self, means: Mapping[str, float]) -> float:
        stack: list[float] = []
        for op, value in self.steps:
            if op == Op.NUMBER:
                stack.append(value)
            elif op == Op.NAME:
                stack.append(means[_NAMES[int(value)]])
            else:
                stack[-2:] = [clamp(operate(op, *stack[-2:]), -MAX_NUMBER, MAX_NUMBER)]
        return stack[0]


def _steps(expression: str) -> tuple[Step, ...]:
    return parse_expression(expression, _NAMES, "metric")
