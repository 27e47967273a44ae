"""Objectives: something to maximize, to minimize, to bring near a target, or to keep within a limit."""

import itertools
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import AfterValidator

from arena import (
    BESIDE,
    MAX_NUMBER,
    METRICS,
    NAMED_MODES,
    Bot,
    Direction,
    Mode,
    Op,
    Step,
    Tallies,
    averages_in,
    averages_named,
    clamp,
    metric_named,
    operate,
    parse_expression,
    unknown,
)
from neuroevo.genomes.population import UNDEFINED

EACH = "each partner"
MAX_OBJECTIVES = 32
SHARE_ADVICE = "a share lies between 0 and 1. For 60%, write 0.6"
_NUMBER = r"(-?(?:\d{1,12}\.?\d*|\.\d+)(?:e-\d{1,2})?)"  # Python writes a small one as 1e-05


def _tidy_metric(text: str) -> str:
    metric_named(name := " ".join(text.lower().split()))
    return name


def _within_limit(metrics: tuple[str, ...]) -> tuple[str, ...]:
    averages_in(metrics)
    return tuple(dict.fromkeys(metrics))


MetricNames = Annotated[
    tuple[Annotated[str, AfterValidator(_tidy_metric)], ...], AfterValidator(_within_limit)
]


@dataclass(frozen=True)
class Objective:
    name: str
    direction: Direction
    steps: tuple[Step, ...]
    names: tuple[str, ...]  # what the steps count among
    limit: float | None = None  # a score this good is enough, and a worse one is not acceptable

    @classmethod
    def parse(cls, text: str) -> "Objective":
        """Raises ValueError with advice."""
        text = " ".join(text.lower().split())
        if re.search(r"\d ?%( beside .*)?$", text):
            raise ValueError(SHARE_ADVICE)
        if BESIDE in text:
            plain, _, partner = text.partition(BESIDE)
            goal = cls.parse(plain)
            return replace(
                goal,
                name=goal.name + BESIDE + partner,
                names=tuple(each + BESIDE + partner for each in goal.names),
            )
        if directed := re.fullmatch(r"(max|min)imi[sz]e\b:? ?(.*)", text):
            return cls(directed[2], "max" if directed[1] == "max" else "min", *_parsed(directed[2]))
        if (limited := re.fullmatch(rf"(.+?) ?([<>])(=?) ?{_NUMBER}", text)) and not _compares(limited[1]):
            if not limited[3]:
                raise ValueError(f"a limit is kept by a score that equals it. Write {limited[2]}=")
            return cls(text, "max" if limited[2] == ">" else "min", *_parsed(limited[1]), float(limited[4]))
        if aimed := re.fullmatch(rf"(.+) near {_NUMBER}", text):
            return cls(text, "min", *_parsed(f"abs(({aimed[1]}) - {aimed[2]})"))
        steps, names = _parsed(text)
        if _compares(text):
            advice = 'Give each bound on its own, as in "together >= 0.4", "together <= 0.6"'
            raise ValueError(f'a constraint has one bound, at its end. {advice}. Or write "maximize {text}"')
        if len(steps) > 1 or steps[0][0] != Op.NAME:
            raise ValueError(f'an expression needs a direction. Write "maximize {text}" or "minimize {text}"')
        return cls(text, metric_named(names[int(steps[0][1])]).direction, steps, names)

    @property
    def looks_like_a_constraint(self) -> bool:
        """But is a comparison, whose truth is maximized or minimized."""
        return self.limit is None and self.steps[-1][0] in (Op.AT_MOST, Op.AT_LEAST)

    @property
    def takes_a_share_for_a_percentage(self) -> bool:
        """Its limit could then never be met, or never be missed."""
        only = self.metrics[0].partition(BESIDE)[0] if len(self.steps) == len(self.metrics) == 1 else ""
        return only in METRICS and METRICS[only].is_share and (self.limit or 0) > 1

    @property
    def sign(self) -> int:
        return 1 if self.direction == "max" else -1

    @property
    def floor(self) -> float:
        """The least fitness that is acceptable."""
        return -math.inf if self.limit is None else self.sign * self.limit

    @property
    def metrics(self) -> list[str]:
        return [self.names[int(value)] for op, value in self.steps if op == Op.NAME]

    def score(self, tallies: Tallies) -> float | None:
        return self.value({name: metric_named(name).mean(tallies) for name in self.metrics})

    def fitness(self, means: Mapping[str, float | None]) -> float:
        """The score, turned so that more is better."""
        score = self.value(means)
        # Adding zero turns -0.0 into 0.0, so that equal scores have equal bytes.
        return UNDEFINED if score is None else self.sign * score + 0.0

    def score_of(self, fitness: float) -> float | None:
        return None if fitness == UNDEFINED else self.sign * float(fitness) + 0.0

    def value(self, means: Mapping[str, float | None]) -> float | None:
        """None is undefined: it divides by zero, or needs a metric that has no value."""
        stack: list[float | None] = []
        for op, value in self.steps:
            if op == Op.NUMBER:
                stack.append(value)
            elif op == Op.NAME:
                stack.append(means[self.names[int(value)]])
            else:
                stack[-2:] = [_combined(op, stack[-2], stack[-1])]
        return stack[0]


def beside_partners(texts: Sequence[str], partners: Sequence[str]) -> tuple[str, ...]:
    """One that is to hold beside each partner becomes one for each. Raises ValueError with advice."""
    names, spelt = [" ".join(name.lower().split()) for name in partners], list[str]()
    for text in texts:
        plain, beside, partner = " ".join(text.lower().split()).partition(BESIDE)
        if beside and len(set(names)) < len(names):
            raise ValueError(
                "two partners have the same name, so `beside` cannot tell them apart. Rename one"
            )
        if beside and partner not in [*names, *[EACH] * bool(names)]:
            raise ValueError(unknown("partner", partner, [*names, EACH]) if names else "there is no partner")
        spelt += [plain + BESIDE + name for name in names] if partner == EACH else [text]
    if len(unique := tuple(dict.fromkeys(spelt))) > MAX_OBJECTIVES:
        raise ValueError(
            f"with one for each partner there are {len(unique)}, and the limit is {MAX_OBJECTIVES}"
        )
    return unique


def why_undefined(
    metric: str, mode: Mode, team_size: int, partners: Sequence[Bot], judged: Sequence[Bot]
) -> str:
    """With the fix. Empty if that metric can have a value."""
    if not METRICS[metric].can_have_value(2, mode.name):
        usual = METRICS[metric].usual
        return (
            f"{metric} has a value only {f'in the mode {usual}' if usual in NAMED_MODES else 'in scenarios'}"
        )
    if not METRICS[metric].can_have_value(team_size, mode.name):
        return f"{metric} needs a teammate. Raise team_size, or give the scenario a player"
    if METRICS[metric].usual == "orders" and not any(each.may_give_orders for each in partners):
        return f"{metric} has a value only beside a partner that gives orders. Add captain"
    deaf = ", ".join(dict.fromkeys(bot.name for bot in judged if not bot.heeded_orders))
    if METRICS[metric].usual == "orders" and deaf:
        return (
            f"{metric} has no value for a bot that takes no orders. Put orders = true in the file of {deaf}"
        )
    return ""


def _combined(op: Op, a: float | None, b: float | None) -> float | None:
    """Unlike a bot's rule, which must act on some number, a score may be undefined."""
    if a is None or b is None:  # one side can settle `and` and `or`, as in `kills > 0 and deaths / kills < 1`
        known = b if a is None else a
        return 0.0 if op == Op.AND and known == 0 else 1.0 if op == Op.OR and known else None
    if op in (Op.DIVIDE, Op.REMAINDER) and b == 0:
        return None
    return clamp(operate(op, a, b), -MAX_NUMBER, MAX_NUMBER)


def _parsed(expression: str) -> tuple[tuple[Step, ...], tuple[str, ...]]:
    names = *METRICS, *averages_named(expression)
    averages_in(names)
    return parse_expression(expression, names, "metric"), names


def _compares(expression: str) -> bool:
    """Outside brackets, where a bound after it would not be a bound of the whole."""
    depths = itertools.accumulate((letter == "(") - (letter == ")") for letter in expression)
    return any(letter in "<>" and not depth for letter, depth in zip(expression, depths, strict=True))
