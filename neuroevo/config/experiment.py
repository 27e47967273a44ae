"""The settings that every experiment has. Each optimizer adds its own."""

from typing import Annotated, Any

from pydantic import AfterValidator, Field, field_validator

from arena import (
    MAX_SEED,
    ONE_OR_MANY,
    SKILLS,
    GameRules,
    OptionalOutputs,
    Sensors,
    Settings,
    averages_in,
    format_up_to,
)
from neuroevo.config.match_settings import MatchSettings, Names
from neuroevo.config.objectives import MAX_OBJECTIVES, Objective
from neuroevo.config.variation import Variation
from neuroevo.genomes.breeding_settings import Breeding
from neuroevo.storage.documents import Description

FORMAT = 3


def _check_objective(text: str) -> str:
    Objective.parse(text)
    return text


class Finals(Settings):
    """How the champion is chosen, and then measured."""

    finalists: Annotated[int, Field(ge=1, le=1000)] = 10
    matches: Annotated[int, Field(ge=1, le=10_000)] = 100  # for each finalist
    report_matches: Annotated[int, Field(ge=2, le=10_000)] = 400


class HallOfFame(Settings):
    """The run's own earlier leaders, as opponents, and perhaps as partners too."""

    size: Annotated[int, Field(ge=0, le=64)] = 0  # the latest are kept
    every: Annotated[int, Field(ge=1, le=100_000)] = 20  # generations
    partners: bool = False


class CurveSettings(Settings):
    """How the leader is measured during the run. Left out, it costs a twentieth of the training."""

    every: Annotated[int, Field(ge=0, le=100_000)] | None = None  # generations; 0 for never
    matches: Annotated[int, Field(ge=2, le=10_000)] | None = None


class CommonSettings(MatchSettings):
    format: Annotated[int, format_up_to(FORMAT)] = FORMAT
    description: Description = ""
    bot: str = "hybrid"
    skill: Annotated[int, Field(ge=0, lt=SKILLS)] | None = None  # in place of the bot's own
    objectives: Annotated[
        tuple[Annotated[str, AfterValidator(_check_objective)], ...],
        ONE_OR_MANY,
        Field(min_length=1, max_length=MAX_OBJECTIVES),
    ] = ("team_score", "damage_dealt", "damage_taken")
    population: Annotated[int, Field(ge=1, le=20_000)] = 25
    generations: Annotated[int, Field(ge=1, le=100_000)] = 60
    trials: Annotated[int, Field(ge=1, le=1000)] = 8
    start_from: str | None = None
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)] = 0
    keep_every: Annotated[int, Field(ge=0, le=100_000)] = 1  # generations between saved leaders; 0 for none
    sensors: Sensors = Sensors()
    outputs: OptionalOutputs = ()
    breeding: Breeding = Breeding()
    hall_of_fame: HallOfFame = HallOfFame()
    vary: Variation = Variation()  # in training alone
    curve: CurveSettings = CurveSettings()
    baselines: Annotated[Names, Field(max_length=8)] = ()  # the lines beside the curve; by default the mode's
    finals: Finals = Finals()
    rules: GameRules = GameRules()

    def as_file(self) -> dict[str, Any]:
        """Every setting, so that no later default can change what it means."""
        file = self.model_dump(mode="json", exclude_none=True, exclude={"format": True, "rules": {"physics"}})
        return {"format": FORMAT} | file

    @field_validator("rules")
    @classmethod
    def _one_place_for_physics(cls, rules: GameRules) -> GameRules:
        if "physics" in rules.model_fields_set:
            raise ValueError("in an experiment, physics is not among the rules. Set it at the top level")
        return rules

    @field_validator("objectives")
    @classmethod
    def _each_once(cls, texts: tuple[str, ...]) -> tuple[str, ...]:
        goals = list(map(Objective.parse, texts))
        if len({goal.name for goal in goals}) < len(goals):
            raise ValueError("has the same objective twice. Remove one")
        if goals[0].limit is not None:
            raise ValueError("starts with a constraint. Put first what the champion should be best at")
        averages_in(name for goal in goals for name in goal.metrics)
        return texts
