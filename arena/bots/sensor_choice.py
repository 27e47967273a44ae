"""Which inputs a network has. The choice is stored with the network."""

from functools import lru_cache
from itertools import chain, pairwise
from typing import Annotated, Any

from numpy.typing import NDArray
from pydantic import Field, field_validator

from arena.bots.brain import MAX_RAYS, SensorGroup
from arena.bots.sensors import GROUPS, STANDARD_GROUPS
from arena.jit import RADIANS_PER_DEGREE, array_of, cos, sin
from arena.jit.lanes import WIDTH
from arena.settings import Settings, choice, split_values

GroupName = Annotated[str, choice("sensor group", GROUPS)]


class Sensors(Settings):
    groups: Annotated[tuple[GroupName, ...], Field(min_length=1, max_length=len(GROUPS))] = STANDARD_GROUPS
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

    @field_validator("groups")
    @classmethod
    def _each_once(cls, groups: tuple[str, ...]) -> tuple[str, ...]:
        if len(set(groups)) < len(groups):
            raise ValueError("names a group twice. Name each once")
        return groups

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

    def names_in(self, group: str) -> list[str]:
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
            groups.append((list(GROUPS).index(group), (start, end)))
            start = end
        rays = [angle * RADIANS_PER_DEGREE for angle in self.ray_angles] + [0.0] * (-self.rays % WIDTH)
        # An edge at 180 degrees must take in what is straight behind, however its cosine rounds.
        edges = [cos(edge * RADIANS_PER_DEGREE) if edge < 180 else -2.0 for edge in self.slice_edges[1:]]
        return {
            "groups": array_of(SensorGroup, groups),
            "ray_cosines": array_of(float, map(cos, rays)),
            "ray_sines": array_of(float, map(sin, rays)),
            "slice_edges": array_of(float, edges),
        }


@lru_cache(maxsize=64)
def _names(sensors: Sensors) -> tuple[str, ...]:
    return tuple(name for group in sensors.groups for name in sensors.names_in(group))
