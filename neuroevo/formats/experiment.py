"""The settings of an experiment."""

from typing import Annotated, Any

from pydantic import AfterValidator, Field, field_validator

from arena import (
    ACTIVATIONS,
    AGGREGATIONS,
    DEFAULT_SECONDS,
    MAX_MODULES,
    MAX_SEED,
    MAX_TEAM,
    ONE_OR_MANY,
    SKILLS,
    GameRules,
    OptionalOutputs,
    Physics,
    Seconds,
    Sensors,
    Settings,
    Share,
    choice,
    format_up_to,
)
from neuroevo.formats.catalog import DEFAULT_MAP, DEFAULT_OPPONENT
from neuroevo.formats.documents import Description
from neuroevo.formats.objectives import Objective

FORMAT = 1
SELF = "self"
"""As a partner: a copy of the bot under test."""
GENERATED = "generated"
"""As a map: ever new levels from the generator."""


def _check_objective(text: str) -> str:
    Objective.parse(text)
    return text


Names = Annotated[tuple[str, ...], ONE_OR_MANY]
Activation = Annotated[str, choice("activation", ACTIVATIONS)]
Aggregation = Annotated[str, choice("aggregation", AGGREGATIONS)]
Power = Annotated[float, Field(ge=0, le=100)]


class Breeding(Settings):
    """The defaults are the paper's. Chances are for each child, unless they say otherwise."""

    recurrent: bool = True
    activations: Annotated[tuple[Activation, ...], ONE_OR_MANY, Field(min_length=1, max_length=64)] = (
        "tanh",
    )
    aggregations: Annotated[tuple[Aggregation, ...], ONE_OR_MANY, Field(min_length=1, max_length=64)] = (
        "sum",
    )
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


class Finals(Settings):
    """How the champion is chosen, and then measured."""

    finalists: Annotated[int, Field(ge=1, le=1000)] = 10
    matches: Annotated[int, Field(ge=1, le=10_000)] = 100  # for each finalist
    report_matches: Annotated[int, Field(ge=2, le=10_000)] = 400


class Experiment(Settings):
    format: Annotated[int, format_up_to(FORMAT)] = FORMAT
    description: Description = ""
    bot: str = "hybrid"
    skill: Annotated[int, Field(ge=0, lt=SKILLS)] | None = None  # in place of the bot's own
    partners: Annotated[Names, Field(min_length=1, max_length=64)] = (DEFAULT_OPPONENT,)
    team_size: Annotated[int, Field(ge=1, le=MAX_TEAM)] = 2
    opponents: Annotated[Names, Field(min_length=1, max_length=MAX_TEAM)] = (DEFAULT_OPPONENT,) * 2
    rivals: Annotated[Names, Field(max_length=64)] = ()  # each makes one more team of opponents
    maps: Annotated[Names, Field(min_length=1, max_length=256)] = (DEFAULT_MAP,)
    objectives: Annotated[
        tuple[Annotated[str, AfterValidator(_check_objective)], ...],
        ONE_OR_MANY,
        Field(min_length=1, max_length=8),
    ] = ("team_score", "damage_dealt", "damage_taken")
    population: Annotated[int, Field(ge=2, le=20_000)] = 25
    generations: Annotated[int, Field(ge=1, le=100_000)] = 60
    trials: Annotated[int, Field(ge=1, le=1000)] = 8
    racing: bool = False
    selection: Annotated[str, choice("selection", ("nsga2", "speciated"))] = "nsga2"
    start_from: str | None = None
    seconds: Seconds = DEFAULT_SECONDS
    physics: Physics = "compiled"
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)] = 0
    keep_every: Annotated[int, Field(ge=0, le=100_000)] = 1  # generations between saved leaders; 0 for none
    sensors: Sensors = Sensors()
    outputs: OptionalOutputs = ()
    breeding: Breeding = Breeding()
    finals: Finals = Finals()
    rules: GameRules = GameRules()

    def as_file(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_none=True, exclude={"rules": {"physics"}})

    @property
    def races(self) -> bool:
        """Standard NEAT keeps too few parents for their scores to be pooled."""
        return self.racing and self.selection == "nsga2"

    @property
    def survivors(self) -> int:
        return self.population * (2 if self.selection == "speciated" else 1)

    @property
    def game_rules(self) -> GameRules:
        return self.rules.model_copy(update={"physics": self.physics})

    @field_validator("rules")
    @classmethod
    def _one_place_for_physics(cls, rules: GameRules) -> GameRules:
        if "physics" in rules.model_fields_set:
            raise ValueError("in an experiment, physics is not among the rules. Set it at the top level")
        return rules

    @field_validator("objectives")
    @classmethod
    def _each_once(cls, texts: tuple[str, ...]) -> tuple[str, ...]:
        if len({Objective.parse(text).name for text in texts}) < len(texts):
            raise ValueError("has the same objective twice. Remove one")
        if Objective.parse(texts[0]).limit is not None:
            raise ValueError("starts with a limit. Put first what the champion should be best at")
        return texts
