"""The settings of an experiment."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, Field, field_validator, model_validator

from arena import (
    DEFAULT_SECONDS,
    MAX_SEED,
    MAX_TEAM,
    ONE_OR_MANY,
    SKILLS,
    Average,
    CaptureTheFlag,
    GameRules,
    ModeName,
    OptionalOutputs,
    Physics,
    Scenario,
    Seconds,
    Sensors,
    Settings,
    averages_in,
    choice,
    format_up_to,
)
from neuroevo.config.objectives import Objective
from neuroevo.genomes.breeding_settings import Breeding
from neuroevo.genomes.strategy_settings import StrategySettings
from neuroevo.storage import migrations
from neuroevo.storage.catalog import (
    BASELINES,
    DEFAULT_MAP,
    DEFAULT_MODE,
    DEFAULT_OPPONENT,
    USUAL_OPPONENTS,
    USUAL_PARTNER,
)
from neuroevo.storage.documents import Description, Document

FORMAT = 3
SELF = "self"
"""As a partner: a copy of the bot under test."""
GENERATED = "generated"
"""As a map: ever new levels from the generator."""


def _check_objective(text: str) -> str:
    Objective.parse(text)
    return text


def _averages_of(objectives: tuple[str, ...]) -> tuple[Average, ...]:
    return averages_in(name for text in objectives for name in Objective.parse(text).metrics)


Names = Annotated[tuple[str, ...], ONE_OR_MANY]


class Finals(Settings):
    """How the champion is chosen, and then measured."""

    finalists: Annotated[int, Field(ge=1, le=1000)] = 10
    matches: Annotated[int, Field(ge=1, le=10_000)] = 100  # for each finalist
    report_matches: Annotated[int, Field(ge=2, le=10_000)] = 400


class HallOfFame(Settings):
    """The run's own earlier leaders, as opponents."""

    size: Annotated[int, Field(ge=0, le=64)] = 0  # the latest are kept
    every: Annotated[int, Field(ge=1, le=100_000)] = 20  # generations


class CurveSettings(Settings):
    """How the leader is measured during the run. Left out, it costs a twentieth of the training."""

    every: Annotated[int, Field(ge=0, le=100_000)] | None = None  # generations; 0 for never
    matches: Annotated[int, Field(ge=2, le=10_000)] | None = None


class Experiment(Settings):
    format: Annotated[int, format_up_to(FORMAT)] = FORMAT
    description: Description = ""
    game: str | None = None  # once it is read, all of it is in `rules`
    mode: ModeName = DEFAULT_MODE
    bot: str = "hybrid"
    skill: Annotated[int, Field(ge=0, lt=SKILLS)] | None = None  # in place of the bot's own
    partners: Annotated[Names, Field(min_length=1, max_length=64)] = (DEFAULT_OPPONENT,)
    team_size: Annotated[int, Field(ge=1, le=MAX_TEAM)] = 2
    opponents: Annotated[Names, Field(min_length=1, max_length=MAX_TEAM)] = (DEFAULT_OPPONENT,) * 2
    rivals: Annotated[Names, Field(max_length=64)] = ()  # each makes one more team of opponents
    maps: Annotated[Names, Field(min_length=1, max_length=256)] = (DEFAULT_MAP,)
    scenario: Annotated[Names, Field(max_length=64)] = ()  # in place of all from `partners` to here
    objectives: Annotated[
        tuple[Annotated[str, AfterValidator(_check_objective)], ...],
        ONE_OR_MANY,
        Field(min_length=1, max_length=8),
    ] = ("team_score", "damage_dealt", "damage_taken")
    population: Annotated[int, Field(ge=1, le=20_000)] = 25
    generations: Annotated[int, Field(ge=1, le=100_000)] = 60
    trials: Annotated[int, Field(ge=1, le=1000)] = 8
    racing: bool = False
    selection: Annotated[str, AfterValidator(lambda name: name.strip().lower())] = "nsga2"  # an optimizer
    optimizer: Annotated[str, choice("optimizer", ("mutation", "strategy"))] = "mutation"  # of weights
    start_from: str | None = None
    seconds: Seconds = DEFAULT_SECONDS
    physics: Physics = "compiled"
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)] = 0
    keep_every: Annotated[int, Field(ge=0, le=100_000)] = 1  # generations between saved leaders; 0 for none
    sensors: Sensors = Sensors()
    outputs: OptionalOutputs = ()
    breeding: Breeding = Breeding()
    strategy: StrategySettings = StrategySettings()
    hall_of_fame: HallOfFame = HallOfFame()
    curve: CurveSettings = CurveSettings()
    baselines: Annotated[Names, Field(max_length=8)] = ("jude", "duellist")  # the lines beside the curve
    finals: Finals = Finals()
    rules: GameRules = GameRules()

    def as_file(self) -> dict[str, Any]:
        """Every setting, so that no later default can change what it means."""
        file = self.model_dump(mode="json", exclude_none=True, exclude={"rules": {"physics"}})
        return file | {"format": FORMAT}

    @property
    def uses_strategy(self) -> bool:
        return self.optimizer == "strategy"

    @property
    def mode_played(self) -> str:
        return Scenario.name if self.scenario else self.mode

    @property
    def game_rules(self) -> GameRules:
        same = self.rules.physics == self.physics
        return self.rules if same else self.rules.model_copy(update={"physics": self.physics})

    @model_validator(mode="before")
    @classmethod
    def _usual_cast(cls, data: Any) -> Any:
        """The defaults of the fields are bots that know only a deathmatch."""
        if not isinstance(data, dict) or str(data.get("mode")).strip().lower() != (
            mode := CaptureTheFlag.name
        ):
            return data
        usual = {
            "partners": [USUAL_PARTNER[mode]],
            "opponents": USUAL_OPPONENTS[mode],
            "baselines": [BASELINES[mode]],
        }
        return usual | data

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
            raise ValueError("starts with a constraint. Put first what the champion should be best at")
        _averages_of(texts)
        return texts


def open_experiment(path: Path) -> Document:
    return migrations.experiment(Document.from_toml(path))
