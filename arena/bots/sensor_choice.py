"""Which inputs a network has. The choice is stored with the network."""

from functools import lru_cache
from itertools import chain, pairwise
from typing import Annotated, Any, Self

from numpy.typing import NDArray
from pydantic import AfterValidator, Field, ValidationInfo, field_validator, model_validator

from arena.bots.brain import MAX_RAYS, Formula, SensorGroup, Step
from arena.bots.calculating import folded
from arena.bots.fact_groups import FACT_GROUPS
from arena.bots.facts import FACT_NAMES
from arena.bots.sensors import GROUPS, STANDARD_GROUPS
from arena.expressions import parse_expression
from arena.jit import RADIANS_PER_DEGREE, array_of, cos, sin
from arena.jit.lanes import WIDTH
from arena.settings import ONE_OR_MANY, Settings, choice, split_values

MAX_EXPRESSIONS = 64
MAX_INPUTS = 223  # with MAX_NODES, they fit a brain
ALL_GROUPS = (*GROUPS, *FACT_GROUPS)


def _checked(expression: str) -> str:
    parse_expression(expression, FACT_NAMES, "fact")
    return " ".join(expression.lower().split())


GroupName = Annotated[str, choice("sensor group", ALL_GROUPS)]
Expressions = Annotated[tuple[Annotated[str, AfterValidator(_checked)], ...], ONE_OR_MANY]


class Sensors(Settings):
    groups: Annotated[tuple[GroupName, ...], Field(max_length=len(ALL_GROUPS))] = STANDARD_GROUPS
    expressions: Expressions = Field((), max_length=MAX_EXPRESSIONS)
    rays: Annotated[int, Field(ge=1, le=MAX_RAYS)] = 12
    slice_edges: Annotated[tuple[float, ...], Field(min_length=2, max_length=19)] = (
        0,
        1.41,
        5.63,
        45,
        90,
        180,
    )

    @field_validator("groups", mode="before")
    @classmethod
    def _spell_out(cls, groups: Any) -> Any:
        """`standard` stands for the groups of the paper's 60 inputs."""
        groups = split_values(groups) if isinstance(groups, str) else groups
        if not isinstance(groups, list | tuple):
            return groups
        spelt = (STANDARD_GROUPS if str(name).strip().lower() == "standard" else [name] for name in groups)
        return list(chain.from_iterable(spelt))

    @field_validator("groups", "expressions")
    @classmethod
    def _each_once(cls, given: tuple[str, ...], info: ValidationInfo) -> tuple[str, ...]:
        if len(set(given)) < len(given):
            what = "a group" if info.field_name == "groups" else "an expression"
            raise ValueError(f"names {what} twice. Name each once")
        return given

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if not 1 <= len(self.names) <= MAX_INPUTS:
            raise ValueError(f"has {len(self.names)} inputs. Choose from 1 to {MAX_INPUTS}")
        return self

    @field_validator("slice_edges")
    @classmethod
    def _rising(cls, edges: tuple[float, ...]) -> tuple[float, ...]:
        if edges[0] != 0 or edges[-1] > 180 or any(outer - inner < 0.01 for inner, outer in pairwise(edges)):
            raise ValueError("should be degrees that rise from 0 to at most 180 in steps of 0.01 or more")
        return edges

    @property
    def ray_angles(self) -> list[float]:
        """Degrees to the right of straight ahead."""
        return [360 * index / self.rays for index in range(self.rays)]

    @property
    def names(self) -> list[str]:
        return list(_names(self))

    @property
    def formulas(self) -> dict[str, str]:
        """The inputs that are expressions over facts, by name. A user's own is named by its text."""
        grouped = (FACT_GROUPS[group].inputs.items() for group in self.groups if group in FACT_GROUPS)
        return dict(chain.from_iterable(grouped)) | {f"({text})": text for text in self.expressions}

    def names_in(self, group: str) -> list[str]:
        if group in FACT_GROUPS:
            return list(FACT_GROUPS[group].inputs)
        spans = [f"{inner:g}_{outer:g}" for inner, outer in pairwise(self.slice_edges)]
        fillers: dict[str, list[str]] = {
            "{ray}": [f"{angle:.4g}" for angle in self.ray_angles],
            "{slice}": spans,
        }
        names = []
        for pattern in GROUPS[group].names.split():
            mark = next((mark for mark in fillers if mark in pattern), None)
            names += [pattern.replace(mark, filler) for filler in fillers[mark]] if mark else [pattern]
        return names

    @lru_cache(maxsize=64)  # noqa: B019 (all the candidates of a run share them)
    def tables(self) -> dict[str, NDArray[Any]]:
        """The arrays of a `Senses` record."""
        groups, start = [], 0
        for group in self.groups:
            end = start + len(self.names_in(group))
            if group in GROUPS:
                groups.append((list(GROUPS).index(group), (start, end)))
            start = end
        formulas: list[Any] = []
        steps: list[Any] = []
        for name, text in self.formulas.items():
            first = len(steps)
            steps += folded(parse_expression(text, FACT_NAMES, "fact"))
            formulas.append(((first, len(steps)), self.names.index(name)))
        rays = [angle * RADIANS_PER_DEGREE for angle in self.ray_angles] + [0.0] * (-self.rays % WIDTH)
        # An edge at 180 degrees must take in what is straight behind, however its cosine rounds.
        edges = [cos(edge * RADIANS_PER_DEGREE) if edge < 180 else -2.0 for edge in self.slice_edges[1:]]
        return {
            "groups": array_of(SensorGroup, groups),
            "formulas": array_of(Formula, formulas),
            "formula_steps": array_of(Step, steps),
            "ray_cosines": array_of(float, map(cos, rays)),
            "ray_sines": array_of(float, map(sin, rays)),
            "slice_edges": array_of(float, edges),
        }


@lru_cache(maxsize=64)
def _names(sensors: Sensors) -> tuple[str, ...]:
    grouped = (name for group in sensors.groups for name in sensors.names_in(group))
    return (*grouped, *(f"({text})" for text in sensors.expressions))
