"""A game's own unit of length. The engine works in arena units, and converts at its edge."""

import math
from collections.abc import Callable
from functools import cache
from types import UnionType
from typing import Annotated, Any, NamedTuple, Self, Union, get_args, get_origin, get_type_hints

from pydantic import BaseModel, BeforeValidator, TypeAdapter, ValidationError

from arena.settings import choice

UNITS = ("m", "cm", "ft", "px", "tiles", "mu")  # mu stands for any engine's own map units
ARENA_UNITS = "units"
_SPELT_OUT = {
    **dict.fromkeys(["metre", "metres", "meter", "meters"], "m"),
    **dict.fromkeys(["centimetres", "centimeters"], "cm"),
    "feet": "ft",
    "pixels": "px",
}
_NUMBER = TypeAdapter(float)
_PLACES = 6  # a length is rounded to these in arena units, so that 8.8 m at 50 is exactly 440

Unit = Annotated[
    str,
    choice("unit", (ARENA_UNITS, *UNITS)),
    BeforeValidator(lambda given: _SPELT_OUT.get(str(given).strip().lower(), given)),
]

LENGTH = object()
"""For `Annotated[float, ...]`: a length, a speed or an acceleration, which a file gives in its own unit."""


class Units(NamedTuple):
    name: str = ARENA_UNITS
    scale: float = 1.0  # arena units to one of these

    def to_arena(self, length: float) -> float:
        return length if self.scale == 1 else Converted(length, self)

    def from_arena(self, length: float) -> float:
        """The shortest number that reads back as `length`."""
        own = length / self.scale
        shorter = (float(f"{own:.{digits}g}") for digits in range(1, 17) if self.scale != 1)
        return next((each for each in shorter if self.to_arena(each) == length), own)

    def number(self, length: float) -> str:
        """For a message."""
        return f"{length if self.scale == 1 else float(f'{length / self.scale:.4g}'):g}"

    def show(self, length: float) -> str:
        return f"{float(self.number(length)):,g} {self.name}"

    def point(self, x: float, y: float) -> str:
        return f"[{self.number(x)}, {self.number(y)}]"


ARENA = Units()


class Converted(float):
    """A length in arena units that remembers how it was written, so that a refusal can speak in that unit."""

    written: float
    units: Units

    def __new__(cls, written: float, units: Units) -> Self:
        try:
            length = round(written * units.scale, _PLACES)
        except OverflowError:
            length = math.inf
        self = super().__new__(cls, length)
        self.written, self.units = written, units
        return self


def with_lengths(hint: Any, data: Any, convert: Callable[[float], float]) -> Any:
    """`data` with each number converted that `hint` marks as a `LENGTH`. What does not fit is left alone."""
    origin, inner = get_origin(hint), get_args(hint)
    if origin is Annotated and LENGTH in inner[1:]:
        return data if (number := _unconverted(data)) is None else convert(number)
    if origin in (Annotated, Union, UnionType):
        return with_lengths(inner[0], data, convert)
    if origin is tuple and isinstance(data, list | tuple):
        return type(data)(with_lengths(inner[0], each, convert) for each in data)
    if origin is dict and isinstance(data, dict):
        return {key: with_lengths(inner[1], each, convert) for key, each in data.items()}
    if origin is None and isinstance(hint, type) and issubclass(hint, BaseModel) and isinstance(data, dict):
        return {key: with_lengths(_hints(hint).get(key), each, convert) for key, each in data.items()}
    return data


def _unconverted(data: Any) -> float | None:
    """The number that validation would take it for, as it does "0.4"."""
    try:
        return None if isinstance(data, Converted | bool) else _NUMBER.validate_python(data)
    except ValidationError:
        return None


@cache
def _hints(model: type[BaseModel]) -> dict[str, Any]:
    return get_type_hints(model, include_extras=True)
