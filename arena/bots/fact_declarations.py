"""What a fact is declared with."""

from collections.abc import Callable
from typing import Any

from arena.bots.blackboard import Blackboard
from arena.bots.observation import Observation
from arena.jit import compiled, subroutine

Fact = Callable[[Observation, Blackboard], float]


def fact(group: list[Fact]) -> Callable[[Fact], Fact]:
    """Users know it by the function's name and docstring."""

    def declare(function: Fact) -> Fact:
        group.append(function)
        return compiled(function)

    return declare


def facts(group: list[Fact], **cases: tuple[Any, str]) -> Callable[[Callable[..., float]], None]:
    """Several that differ only in a function's last argument. Each case gives that, and a meaning."""

    def variant(function: Callable[..., float], argument: Any) -> Fact:
        def one(me: Observation, board: Blackboard) -> float:
            return function(me, board, argument)

        return one

    def declare(function: Callable[..., float]) -> None:
        subroutine(function)
        for name, (argument, meaning) in cases.items():
            one = fact(group)(variant(function, argument))
            one.__name__, one.__doc__ = name, meaning

    return declare
