"""Settings from TOML, JSON or options, with messages that name the place of a mistake."""

import json
import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Annotated, Any, TypeVar, get_args

from pydantic import BaseModel, Field, ValidationError

from arena import (
    ARENA,
    Converted,
    GameRules,
    InputError,
    Unit,
    flattened,
    merged,
    shorten,
    split_values,
    unknown,
    with_lengths,
)
from neuroevo.arguments import Argument
from neuroevo.storage.text import CONFIG_ADVICE, MAX_FILE_BYTES, is_config, read_bytes, text_of
from neuroevo.storage.toml_keys import MAX_DEPTH, TOO_DEEP, Place, check_keys, first_lines

_BOUNDS = {"greater_than_equal": "at least", "less_than_equal": "at most"}


Model = TypeVar("Model", bound=BaseModel)

Description = Annotated[str, Field(max_length=2000)]


def _parsed(path: Path, text: str, language: str, parse: Callable[[str], Any]) -> Any:
    if not text.strip():
        raise InputError(f"{path}: is empty. Check that it was saved.")
    try:
        return parse(text)
    except RecursionError:
        raise InputError(f"{path}: is not valid {language}, or {TOO_DEEP}.") from None
    except ValueError as error:
        advice = (
            " Use straight quotes, not curly ones." if re.search("[\u2018\u2019\u201c\u201d]", text) else ""
        )
        advice += " Remove the ``` lines around it." if "```" in text else ""
        problem = CONFIG_ADVICE if is_config(text) else f"is not valid {language}: {error}.{advice}"
        raise InputError(f"{path}: {problem}") from None


@dataclass(frozen=True)
class Document:
    """Parsed settings that remember where they came from, so that a message can point there."""

    source: str
    data: dict[str, Any]
    text: str = ""
    overrides: Mapping[Place, "Argument | Document"] = field(default_factory=dict)  # and what set each
    unchanged: dict[str, Any] | None = None  # `data` before any overrides

    @classmethod
    def from_toml(cls, path: Path) -> "Document":
        with text_of(path, read_bytes(path, of_settings=True)) as text:
            check_keys(text, str(path))
            return cls(str(path), _tidy(_parsed(path, text, "TOML", tomllib.loads), str(path)), text)

    @classmethod
    def from_json(cls, path: Path, limit: int = MAX_FILE_BYTES) -> "Document":
        with text_of(path, read_bytes(path, limit, of_settings=True)) as text:
            if _is_too_deep(data := _parsed(path, text, "JSON", json.loads)):
                raise InputError(f"{path}: {TOO_DEEP}.")
            if not isinstance(data, dict):
                raise InputError(f"{path}: should hold one JSON object.")
            return cls(str(path), data)

    @classmethod
    def of_arguments(cls, data: dict[str, Any], **names: str) -> "Document":
        """A message names the argument: the key itself, unless `names` has another for it."""
        return cls("", data, overrides={(key,): Argument(names.get(key, key)) for key in data}, unchanged={})

    def with_settings(
        self, assignments: Iterable[str], argument: str = "settings", under: str = ""
    ) -> "Document":
        """A copy changed by `KEY=VALUE` texts, with dots for deeper keys and TOML values.

        They may all be `under` one table, whose name they may then leave out.
        """
        data, overrides = self.data, dict(self.overrides)
        for assignment in assignments:
            key, equals, text = assignment.partition("=")
            place = tuple(part.strip().lower() for part in key.split("."))
            if under and place[0] != under:
                place = under, *place
            given = Argument(argument, shorten(assignment))
            if len(place) > MAX_DEPTH:
                raise given.error(f"{TOO_DEEP}.")
            if not equals or not all(place):
                raise given.error("write KEY=VALUE, such as generations=20.")
            value = _tidy(parse_value(text, str(given)), str(given))
            for part in reversed(place):
                value = {part: value}
            data = merged(data, value)
            overrides[place] = given
        return replace(self, data=data, overrides=overrides, unchanged=self.written)

    def overridden_by(self, other: "Document") -> "Document":
        """A fault in one of the other's values is placed in the other."""
        places: list[Place] = [tuple(key.split(".")) for key in flattened(other.data)]
        overrides = {**self.overrides, **dict.fromkeys(places, other)}
        return replace(self, data=merged(self.data, other.data), overrides=overrides, unchanged=self.written)

    def without(self, key: str) -> "Document":
        return replace(self, data={name: value for name, value in self.data.items() if name != key})

    @property
    def written(self) -> dict[str, Any]:
        """What the file itself says."""
        return self.data if self.unchanged is None else self.unchanged

    @property
    def typed_keys(self) -> set[str]:
        """The top-level keys at or under which something was overridden."""
        return {str(place[0]) for place in self.overrides}

    def validate(self, model: type[Model]) -> Model:
        try:
            return model.model_validate(self.data)
        except ValidationError as failure:
            first = min(failure.errors(), key=_causes_first)
            raise self.error(first["loc"], _explain(first, model)) from None

    def error(self, place: Place, problem: str) -> InputError:
        if isinstance(given := self._override_at(place), Document):
            return given.error(place, problem)
        problem = _sentence(problem)
        return given.error(problem) if given else InputError(f"{self.where(place)}: {problem}")

    def blaming(self, place: Place) -> AbstractContextManager[None]:
        return refusing(partial(self.error, place))

    def where(self, place: Place, lines_below: int = 0) -> str:
        """The file, line and key of a value, or the option that set it."""
        if given := self._override_at(place):
            return given.where(place) if isinstance(given, Document) else str(given)
        line = self._line_of(place)
        key = "".join(
            f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in place if part != "[key]"
        )[1:]
        return ", ".join(
            filter(None, [self.source, f"line {line + lines_below}" if line else "", shorten(key)])
        )

    def _override_at(self, place: Place) -> "Argument | Document | None":
        for changed, given in reversed(list(self.overrides.items())):
            if place and place[: len(changed)] == changed[: len(place)]:
                return given
        return None

    def _line_of(self, place: Place) -> int | None:
        while place and place not in self._lines:
            place = place[:-1]
        return self._lines.get(place)

    @cached_property
    def _lines(self) -> dict[Place, int]:
        return first_lines(self.text)


@contextmanager
def refusing(error: Callable[[str], InputError]) -> Iterator[None]:
    """For code that raises a ValueError or a LookupError with advice. `error` adds the place."""
    try:
        yield
    except (ValueError, LookupError) as advice:
        raise error(_sentence(str(advice))) from None


def _sentence(problem: str) -> str:
    return problem if problem.endswith((".", "?")) else f"{problem}."


def first_key(assignment: str) -> str:
    """Of a `KEY=VALUE` text, which may have dots."""
    return re.split("[.=]", assignment)[0].strip().lower()


class _Unit(BaseModel):
    unit: Unit = ARENA.name


def in_arena_units(document: Document, model: type[BaseModel], rules: GameRules) -> Document:
    """What was typed is in the game's unit. The file's own lengths are so only if it names that unit."""
    unit = document.validate(_Unit).unit
    if unit not in (ARENA.name, rules.unit):
        problem = f"is {unit}, and the game's is {rules.unit}. Name a game in {unit}, with {Argument('game')}"
        raise document.error(("unit",), problem)
    converted = with_lengths(model, document.data, rules.lengths.to_arena)
    keys = document.typed_keys if unit == ARENA.name else converted
    return replace(document, data=document.data | {key: converted[key] for key in keys if key in converted})


def parse_value(text: str, source: str = "the value") -> Any:
    """A TOML value. Shells eat quotes, so a bare word is text, also inside a list."""
    text = text.strip()
    if "{" in text or "\n" in text:  # nothing else can hold a key
        check_keys(text, source)
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except RecursionError:
        raise InputError(f"{source}: {TOO_DEEP}.") from None
    except ValueError:
        if re.fullmatch(r"\[[^\[\]]*\]", text):
            return [parse_value(part, source) for part in split_values(text[1:-1])]
        return text


def _is_too_deep(data: Any) -> bool:
    level = [data] if isinstance(data, dict | list) else []
    for _ in range(MAX_DEPTH):
        entries = (each.values() if type(each) is dict else each for each in level)
        level = [inner for each in entries for inner in each if type(inner) in (dict, list)]
    return any(level)


def _tidy(value: Any, source: str, depth: int = 0) -> Any:
    """The value with its keys in lower case."""
    if depth > MAX_DEPTH:
        raise InputError(f"{source}: {TOO_DEEP}.")
    if isinstance(value, list):
        return [_tidy(item, source, depth + 1) for item in value]
    if not isinstance(value, dict):
        return value
    table = {}
    for key, item in value.items():
        if key.strip().lower() in table:
            raise InputError(f"{source}: the key {key!r} is given twice, in different letter case. Keep one.")
        table[key.strip().lower()] = _tidy(item, source, depth + 1)
    return table


def _causes_first(error: Any) -> tuple[bool, bool]:
    """A newer format brings unknown keys, and a misspelt key leaves the right one missing."""
    is_newer = error["loc"][-1:] == ("format",) and error["type"] == "value_error"
    return not is_newer, error["type"] != "extra_forbidden"


def _explain(error: Any, model: type[BaseModel]) -> str:
    kind, place, given = error["type"], error["loc"], shorten(repr(error["input"]))
    if isinstance(length := error["input"], Converted) and kind in _BOUNDS:
        limit = length.units.show(*error["ctx"].values())
        return f"should be {_BOUNDS[kind]} {limit}, not {shorten(str(length.written))}"
    if kind == "extra_forbidden":
        keys = _keys_at(place[:-1], model)
        deeper = [f"{key}.{place[-1]}" for key in keys if place[-1] in _keys_at((*place[:-1], key), model)]
        return unknown("key", str(place[-1]), deeper or keys)
    if kind == "missing":
        return "is missing. Add it"
    if kind == "value_error":
        return str(error["ctx"]["error"])
    if kind in ("model_type", "dict_type"):
        return f"should be a table of settings, not {given}"
    if kind in ("tuple_type", "list_type"):
        return f"should be a list in square brackets, not {given}"
    if kind == "too_long":
        return f"has more than {error['ctx']['max_length']} entries, which is the limit"
    if kind == "too_short":
        return f"needs {error['ctx']['min_length']} or more entries"
    return f"{error['msg'].replace('Input should', 'should')}, not {given}"


def _keys_at(place: Place, model: type[BaseModel]) -> list[str]:
    for part in place:
        if isinstance(part, str) and part in model.model_fields:
            model = _model_in(model.model_fields[part].annotation) or model
    return list(model.model_fields)


def _model_in(hint: Any) -> type[BaseModel] | None:
    if isinstance(hint, type) and issubclass(hint, BaseModel):
        return hint
    return next(filter(None, map(_model_in, get_args(hint))), None)
