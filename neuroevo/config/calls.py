"""Checking the values that a public function is called with."""

import inspect
import json
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, wraps
from pathlib import Path
from typing import Annotated, Any, ParamSpec, TypeVar

from pydantic import BaseModel, Field, SkipValidation, create_model

from arena import flattened, shorten, unknown
from neuroevo.arguments import Argument, ArgumentError
from neuroevo.storage.catalog import MAX_FIRST_SEED, MAX_MATCHES
from neuroevo.storage.documents import Document
from neuroevo.storage.toml_keys import MAX_DEPTH

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

# Those that skip validation are checked as they are converted, by the functions below.
Name = Annotated[str | os.PathLike[str], SkipValidation]
Names = Annotated[str | os.PathLike[str] | Iterable[Any] | None, SkipValidation]
OptionalName = Annotated[str | os.PathLike[str] | None, SkipValidation]
Changes = Annotated[Mapping[str, Any] | Sequence[str] | None, SkipValidation]
Matches = Annotated[int, Field(ge=1, le=MAX_MATCHES)]
Seed = Annotated[int, Field(ge=0, le=MAX_FIRST_SEED)]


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
            hint = " A setting goes in settings={...}." if "settings" in named else ""
            called = function.__qualname__.removesuffix(".__init__")
            raise _CallError(f"{called}: {strange[0] + hint if strange else f'{error}.'}") from None
        given = {name: value for name, value in call.arguments.items() if name in named}
        valid = Document.of_arguments(given).validate(model())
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


def listed(names: object, depth: int = 0) -> list[Any]:
    """None, one name, or any nesting of lists of them."""
    if isinstance(names, str | bytes | Mapping) or not isinstance(names, Iterable) or depth > MAX_DEPTH:
        return [] if names is None and not depth else [names]
    return [name for each in names for name in listed(each, depth + 1)]


def as_changes(argument: str, changes: object) -> list[str]:
    """As `KEY=VALUE` texts."""
    if _are_texts(changes):
        return as_texts(argument, changes)
    return [f"{key}={_as_toml(argument, key, value)}" for key, value in _as_keys(argument, changes).items()]


def as_sweeps(sweep: object) -> list[str]:
    """As `KEY=A,B` texts."""
    if _are_texts(sweep):
        return as_texts("sweep", sweep)
    texts = []
    for key, values in _as_keys("sweep", sweep).items():
        if isinstance(values, str) or not isinstance(values, Iterable):
            raise Argument("sweep", key).error(f"should be a list of values, not {shorten(repr(values))}.")
        texts.append(f"{key}={','.join(_as_toml('sweep', key, each) for each in values)}")
    return texts


def _are_texts(changes: object) -> bool:
    return isinstance(changes, list | tuple) and all(isinstance(each, str) for each in changes)


def _as_keys(argument: str, changes: object) -> dict[str, Any]:
    """Nested dictionaries as one, with dotted keys."""
    if changes is None:
        return {}
    if not isinstance(changes, Mapping):
        raise Argument(argument).error(f"should be a dictionary, not {shorten(repr(changes))}.")
    return flattened(changes)


def _as_toml(argument: str, key: str, value: object) -> str:
    def plain(other: object) -> object:
        if hasattr(other, "tolist"):  # NumPy's
            return other.tolist()
        if isinstance(other, os.PathLike):
            return os.fspath(other)
        if isinstance(other, range):
            return list(other)
        raise Argument(argument, key).error(
            f"should be a number, a text or a list, not {shorten(repr(other))}."
        )

    value = plain(value) if value is None else value  # TOML has no null
    return json.dumps(value, default=plain, ensure_ascii=False, separators=(", ", " = "))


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
