"""How an evolution strategy searches."""

from typing import Annotated

from pydantic import Field

from arena import Settings, Share


class StrategySettings(Settings):
    pairs: Annotated[int, Field(ge=4, le=100_000)] = 100  # of mirrored candidates, in each generation
    sigma: Annotated[float, Field(gt=0, le=10)] = 0.12  # how far a candidate's weights lie from the centre
    number_sigma: Annotated[float, Field(gt=0, le=1)] = 0.15  # and its numbers, as a share of their ranges
    rate: Annotated[float, Field(gt=0, le=1)] = 0.009  # how far each pair pulls the centre, in sigmas
    halving: Annotated[int, Field(ge=1, le=1_000_000)] = 300  # the generations that halve rate and sparsity
    sparsity: Share = 0.2  # the gradient that a link must have to grow, as a share of the noise in 100 pairs
    averaging: Share = 0.2  # the genome is the mean of the centres over about this last share of the run
    hidden_nodes: Annotated[int, Field(ge=0, le=64)] = 8  # at most
    grow_every: Annotated[int, Field(ge=1, le=100_000)] = 75  # generations

    @property
    def checks(self) -> int:
        return max(self.pairs // 4, 2)

    @property
    def pairs_of_others(self) -> int:
        """The other characters take turns, with fewer candidates than the first has."""
        return max(self.pairs // 3, 2)
