"""What facts are declared with, and the shapes that many of them have."""

from collections.abc import Callable
from inspect import signature
from typing import TypeVar

from arena.bots.blackboard import Blackboard
from arena.bots.observation import NEVER, NOBODY, Contact, Observation, contacts
from arena.jit import compiled

Fact = Callable[[Observation, Blackboard], float]
Whom = Callable[[Observation, Blackboard], int]  # an agent, or NOBODY
Reading = Callable[[Observation, Contact], float]
Argument = TypeVar("Argument")


def facts(**declared: tuple[str, Fact]) -> list[Fact]:
    """Each name has its meaning, for users, and a function of its own, which is compiled here."""
    for name, (meaning, fact) in declared.items():
        fact.__name__, fact.__doc__ = name, meaning
        # The library compiles a function for its annotations, and a lambda has none.
        fact.__annotations__ = dict(zip(signature(fact).parameters, (Observation, Blackboard), strict=True))
    return [compiled(fact) for _, fact in declared.values()]


def given(function: Callable[[Observation, Blackboard, Argument], float], argument: Argument) -> Fact:
    return lambda me, board: function(me, board, argument)


def about(whom: Whom, read: Reading, otherwise: float = 0.0) -> Fact:
    """Something of an agent, who may be nobody."""
    compiled(read)

    def fact(me: Observation, board: Blackboard) -> float:
        other = whom(me, board)
        return otherwise if other == NOBODY else read(me, me.contacts[other])

    return fact


def since(whom: Whom, read: Reading) -> Fact:
    """The seconds since a time that it knows of an agent."""
    when = compiled(about(whom, read, NEVER))
    return lambda me, board: me.time - when(me, board)


def count_of(holds: Callable[[Contact], bool]) -> Fact:
    compiled(holds)

    def fact(me: Observation, board: Blackboard) -> float:
        count = 0.0
        for other in contacts(me):
            count += holds(other)
        return count

    return fact


@compiled
def closest_enemy(me: Observation, board: Blackboard) -> int:
    return me.enemy
