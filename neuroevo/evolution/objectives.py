"""Objectives: a metric in its usual direction, or "maximize" or "minimize" and an expression."""

import re
from dataclasses import dataclass

from arena.compiled.maths import clamp
from arena.compiled.operators import operate
from arena.expressions import MAX_NUMBER, Op, Step, parse_expression
from arena.metrics.table import METRICS, Direction, Tallies

_NAMES = list(METRICS)


@dataclass(frozen=True)
class Objective:
    name: str
    direction: Direction
    steps: tuple[Step, ...]

    @classmethod
    def parse(cls, text: str) -> "Objective":
        """Raises ValueError with advice."""
        text = " ".join(text.lower().split())
        directed = re.fullmatch(r"(max|min)imi[sz]e\b:? ?(.*)", text)
        name = directed[2] if directed else text
        steps = parse_expression(name, _NAMES, "metric")
        if directed:
            return cls(name, "max" if directed[1] == "max" else "min", steps)
        if name not in METRICS:
            raise ValueError(f'an expression needs a direction. Write "maximize {name}" or "minimize {name}"')
        return cls(name, METRICS[name].direction, steps)

    @property
    def sign(self) -> int:
        return 1 if self.direction == "max" else -1

    @property
    def metrics(self) -> list[str]:
        return [_NAMES[int(value)] for op, value in self.steps if op == Op.NAME]

    def score(self, tallies: Tallies) -> float:
        """The expression over the metrics' means. A metric that has no value counts as 0."""
        stack: list[float] = []
        for op, value in self.steps:
            if op == Op.NUMBER:
                stack.append(value)
            elif op == Op.NAME:
                stack.append(METRICS[_NAMES[int(value)]].mean(tallies) or 0.0)
            else:
                stack[-2:] = [clamp(operate(op, *stack[-2:]), -MAX_NUMBER, MAX_NUMBER)]
        return stack[0]
