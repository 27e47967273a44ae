"""How offspring learn, and how their networks grow."""

from typing import Annotated

from pydantic import Field

from arena import Settings, Share

Seconds = Annotated[float, Field(ge=0.1, le=3600)]


class Learning(Settings):
    rounds: Annotated[int, Field(ge=1, le=1000)] = 8  # in a generation; each has `trials` matches
    batches: Annotated[int, Field(ge=1, le=1000)] = 8  # the steps of Adam in each round
    rate: Annotated[float, Field(gt=0, le=1)] = 0.003
    halving: Annotated[int, Field(ge=1, le=1_000_000)] = 15  # the generations that halve rate and curiosity
    noise: Annotated[float, Field(ge=0.01, le=2)] = 0.7  # in its steering, as a standard deviation
    temperature: Annotated[float, Field(ge=0.05, le=2)] = 0.15  # of its choices
    curiosity: Annotated[float, Field(ge=0, le=1)] = 0.04  # the worth of their entropy
    horizon: Seconds = 40  # over which a reward fades
    steering_trace: Seconds = 0.8  # after so long, the critic's word stands for what happened
    choice_trace: Seconds = 3
    sharing: Share = 1  # how far a weight moves toward its relatives' after each round
    hidden_nodes: Annotated[int, Field(ge=0, le=100)] = 48  # at most
    new_nodes: Annotated[int, Field(ge=1, le=100)] = 4  # on offer in each generation
    pruning: Share = 0.01  # of its links, that a child drops
    selection: bool = True  # without it, each genome has one child, which only grows and learns

    @property
    def children(self) -> int:
        return 2 if self.selection else 1
