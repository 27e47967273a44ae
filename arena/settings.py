"""The parts from which settings are declared."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict

from arena.errors import unknown


class Settings(BaseModel):
    """The base of everything that is read from a user's file."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


def choice(what: str, options: Iterable[str]) -> BeforeValidator:
    """For `Annotated[str, ...]`: one of `options`, in any letter case."""

    def check(value: object) -> str:
        name = str(value).strip().lower()
        if name not in options:
            raise ValueError(unknown(what, str(value), options))
        return name

    return BeforeValidator(check)


def split_values(text: str) -> list[str]:
    """Split at commas, except those inside brackets or quotes."""
    values: list[list[str]] = [[]]
    depth = 0
    for token in re.findall(r""""[^"]*"|'[^']*'|.""", text, re.DOTALL):
        depth += (token in "[({") - (token in "])}")
        if token == "," and not depth:
            values.append([])
        else:
            values[-1].append(token)
    return [value for tokens in values if (value := "".join(tokens).strip())]


ONE_OR_MANY = BeforeValidator(lambda given: split_values(given) if isinstance(given, str) else given)
"""For `Annotated[tuple[str, ...], ...]`: a text with commas counts as a list."""


def merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """`base` with `changes` laid over it, table by table."""
    result = dict(base)
    for key, value in changes.items():
        both_tables = isinstance(value, dict) and isinstance(result.get(key), dict)
        result[key] = merged(result[key], value) if both_tables else value
    return result


def flattened(table: Mapping[str, Any]) -> dict[str, Any]:
    """Nested tables as one, with dotted keys."""
    flat: dict[str, Any] = {}
    for key, value in table.items():
        inner = flattened(value) if isinstance(value, dict) else {"": value}
        flat |= {f"{key}.{rest}".rstrip("."): leaf for rest, leaf in inner.items()}
    return flat


def nested(flat: Mapping[str, Any]) -> dict[str, Any]:
    """The reverse of `flattened`."""
    table: dict[str, Any] = {}
    for path, value in flat.items():
        for key in reversed(path.split(".")):
            value = {key: value}
        table = merged(table, value)
    return table


def format_up_to(newest: int) -> AfterValidator:
    """For `Annotated[int, ...]`: the version of a file format."""

    def check(version: int) -> int:
        if not 1 <= version <= newest:
            raise ValueError(
                f"this neuroevo reads format {newest}, not {version}. Upgrade it to open this file"
            )
        return version

    return AfterValidator(check)
