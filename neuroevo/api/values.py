"""Checking the values that callers give."""

import inspect
import json
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, wraps
from pathlib import Path
from typing import Annotated, Any, ParamSpec, TypeVar

import numpy as np
from pydantic import BaseModel, Field, SkipValidation, create_model

from arena import MAX_SEED, Bot, Physics, flattened, shorten, unknown
from neuroevo.arguments import Argument, ArgumentError
from neuroevo.config.bots import load_team
from neuroevo.config.match_options import MatchOptions
from neuroevo.config.objectives import MetricNames
from neuroevo.config.pools import Pool
from neuroevo.engines.registry import engine_named
from neuroevo.executors.jobs import MAX_WORKERS
from neuroevo.storage.catalog import MAX_MATCHES
from neuroevo.storage.documents import MAX_DEPTH, validated


@dataclass(frozen=True, eq=False)
class Member:
    """It goes wherever a bot does, and stays the same bot when its run goes on."""

    id: int
    objectives: dict[str, float | None]  # its last scores in training
    numbers: dict[str, float]
    _bot: Bot = field(repr=False)
    _run: Path = field(repr=False)
    _is_champion: bool = field(repr=False, default=False)

    def __fspath__(self) -> str:
        """For a setting, which can hold only its name."""
        return str(self._run) if self._is_champion else f"{self._run}#{self.id}"

    def __str__(self) -> str:
        return self.__fspath__()


def check_out_path(path: Path, *suffixes: str) -> None:
    if path.suffix.lower() not in suffixes or path.is_dir():
        raise Argument("out", path).error(f"give a file name that ends in {' or '.join(suffixes)}.")
    _check_folder_of("out", path)


def check_recording_path(path: Path) -> None:
    if path.suffix.lower() in (".toml", ".html", ".gif", ".mp4", ".png") or path.is_dir():
        advice = "Give a name such as match.json.gz, and `neuroevo replay` will draw it"
        raise Argument("record", path).error(f"a recording is a JSON file. {advice}.")
    _check_folder_of("record", path)


def _check_folder_of(argument: str, path: Path) -> None:
    if not path.parent.is_dir():
        raise Argument(argument, path).error(f"there is no folder {path.parent}. Make it first.")


Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

# Those that skip validation are checked as they are converted, by the functions below.
Name = Annotated[str | os.PathLike[str], SkipValidation]
Names = Annotated[str | os.PathLike[str] | Iterable[Any] | None, SkipValidation]
OptionalName = Annotated[str | os.PathLike[str] | None, SkipValidation]
Changes = Annotated[Mapping[str, Any] | None, SkipValidation]
Workers = Annotated[int, Field(ge=1, le=MAX_WORKERS)] | None
Matches = Annotated[int, Field(ge=1, le=MAX_MATCHES)]
Seed = Annotated[int, Field(ge=0, le=MAX_SEED - MAX_MATCHES)]


class _Metrics(BaseModel):
    metrics: MetricNames


class _CallError(ArgumentError, TypeError):
    """What Python itself would refuse."""


def checked(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """The function gets its arguments as their annotations describe them, or the caller an InputError."""
    signature = inspect.signature(function)
    named = {
        name: each
        for name, each in signature.parameters.items()
        if each.kind != each.VAR_POSITIONAL and name != "self"
    }

    @cache
    def model() -> type[BaseModel]:
        fields: dict[str, Any] = {name: (each.annotation, None) for name, each in named.items()}
        return create_model("Arguments", __config__={"arbitrary_types_allowed": True}, **fields)

    @wraps(function)
    def checking(*values: Parameters.args, **keywords: Parameters.kwargs) -> Result:
        try:
            call = signature.bind(*values, **keywords)
        except TypeError as error:
            strange = [unknown("argument", name, named) for name in keywords if name not in named]
            strange = [
                each + " A setting goes in settings={...}." * ("settings" in named) for each in strange
            ]
            called = function.__qualname__.removesuffix(".__init__")
            raise _CallError(f"{called}: {strange[0] if strange else f'{error}.'}") from None
        given = {name: value for name, value in call.arguments.items() if name in named}
        valid = validated(model(), given)
        call.arguments.update({name: getattr(valid, name) for name in given})
        return function(*call.args, **call.kwargs)

    return checking


def as_text(argument: str, name: object) -> str:
    text = os.fspath(name) if isinstance(name, os.PathLike) else name
    if not isinstance(text, str) or "\0" in text:
        raise Argument(argument).error(f"should be a name or a path, not {shorten(repr(name))}.")
    return str(text)


def as_path(argument: str, name: object) -> Path:
    return Path(os.path.expanduser(as_text(argument, name)))  # noqa: PTH111 (it never raises)


def optional_text(argument: str, name: object) -> str | None:
    return None if name is None else as_text(argument, name)


def optional_path(argument: str, name: object) -> Path | None:
    return None if name is None else as_path(argument, name)


def as_texts(argument: str, names: object) -> list[str]:
    return [as_text(argument, each) for each in listed(names)]


def as_bots(argument: str, names: object) -> list[str | Bot]:
    return [each._bot if isinstance(each, Member) else as_text(argument, each) for each in listed(names)]


def as_team(argument: str, names: object) -> tuple[Bot, ...]:
    return load_team(argument, as_bots(argument, names))


def as_metrics(names: object, besides: Sequence[str] = ()) -> tuple[str, ...]:
    """`besides` are those that the same matches count."""
    own = validated(_Metrics, {"metrics": as_texts("metrics", names)}).metrics
    validated(_Metrics, {"metrics": [*own, *besides]})
    return own


def as_methods(argument: str, given: Sequence[object]) -> list[str | Bot | Pool]:
    """A dictionary gives a name to each of its pools."""
    methods: list[str | Bot | Pool] = []
    for each in given:
        if isinstance(each, Mapping):
            methods += [Pool(str(name), as_bots(argument, members)) for name, members in each.items()]
        else:
            methods += as_bots(argument, [each])
    return methods


def listed(names: object, depth: int = 0) -> list[Any]:
    """None, one name, or any nesting of lists of them."""
    if isinstance(names, str | bytes | Mapping) or not isinstance(names, Iterable) or depth > MAX_DEPTH:
        return [] if names is None and not depth else [names]
    return [name for each in names for name in listed(each, depth + 1)]


def as_changes(argument: str, changes: object) -> list[str]:
    """As `KEY=VALUE` texts."""
    return [f"{key}={_as_toml(argument, key, value)}" for key, value in _as_keys(argument, changes).items()]


def as_sweeps(sweep: object) -> list[str]:
    """As `KEY=A,B` texts."""
    texts = []
    for key, values in _as_keys("sweep", sweep).items():
        if isinstance(values, str) or not isinstance(values, Iterable):
            raise Argument("sweep", key).error(f"should be a list of values, not {shorten(repr(values))}.")
        texts.append(f"{key}={','.join(_as_toml('sweep', key, each) for each in values)}")
    return texts


def _as_keys(argument: str, changes: object) -> dict[str, Any]:
    """Nested dictionaries as one, with dotted keys."""
    if changes is None or (isinstance(changes, Sequence) and not changes):
        return {}
    if not isinstance(changes, Mapping):
        raise Argument(argument).error(f"should be a dictionary, not {shorten(repr(changes))}.")
    return flattened(changes)


def _as_toml(argument: str, key: str, value: object) -> str:
    def plain(other: object) -> object:
        if isinstance(other, np.generic | np.ndarray):
            return other.tolist()
        if isinstance(other, os.PathLike):
            return os.fspath(other)
        if isinstance(other, range):
            return list(other)
        raise Argument(argument, key).error(
            f"should be a number, a text or a list, not {shorten(repr(other))}."
        )

    return json.dumps(plain(value) if value is None else value, default=plain, ensure_ascii=False)


def match_options(
    against: object = None,
    scenario: object = None,
    map: object = None,
    seconds: float | None = None,
    rules: object = None,
    physics: Physics | None = None,
    game: object = None,
    engine: str | None = None,
    mode: str | None = None,
) -> MatchOptions:
    opponents = as_bots("against", None if isinstance(against, str) and not against else against)
    return MatchOptions(
        opponents or None,
        optional_text("scenario", scenario),
        optional_text("map", map),
        seconds,
        as_changes("rules", rules) + [f"physics={physics}"] * bool(physics),
        optional_text("game", game),
        engine_named(engine),
        mode,
    )
