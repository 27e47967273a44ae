"""How genomes are made and changed."""

from typing import Annotated

from pydantic import Field

from arena import ACTIVATIONS, AGGREGATIONS, MAX_MODULES, ONE_OR_MANY, Settings, Share, choice

Activation = Annotated[str, choice("activation", ACTIVATIONS)]
Aggregation = Annotated[str, choice("aggregation", AGGREGATIONS)]
Power = Annotated[float, Field(ge=0, le=100)]
_SOME = Field(min_length=1, max_length=64)


class Breeding(Settings):
    """The defaults are the paper's. Chances are for each child, unless they say otherwise."""

    recurrent: bool = True
    activations: Annotated[tuple[Activation, ...], ONE_OR_MANY, _SOME] = ("tanh",)
    aggregations: Annotated[tuple[Aggregation, ...], ONE_OR_MANY, _SOME] = ("sum",)
    initial_weight: Annotated[float, Field(gt=0, le=30)] = 1
    initial_links: Share = 1  # of all that could join an input to an output
    crossover: Share = 0.5
    add_link: Share = 0.4
    add_node: Share = 0.2
    remove_link: Share = 0
    remove_node: Share = 0
    weight_rate: Share = 0.05  # for each weight
    weight_power: Power = 1  # the standard deviation of its step
    bias_rate: Share = 0.05  # for each node
    function_rate: Share = 0.05  # for each node, of drawing its activation and its aggregation again
    modules: Annotated[int, Field(ge=1, le=MAX_MODULES)] = 1  # at most
    add_module: Share = 0.1
    tune: bool = True  # the numbers that the bot's file marks
    number_rate: Share = 0.2  # for each of those
    number_power: Share = 0.15  # the standard deviation of its step, as a share of its range
