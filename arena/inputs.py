"""Reading what users write, and saying clearly what is wrong with it."""

import codecs
import difflib
import json
import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, TypeVar, get_args

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from arena.compression import GZIP_MARK, inflate

MAX_FILE_BYTES = 4_000_000
MAX_DEPTH = 24

Place = tuple[str | int, ...]
"""The keys and list positions that lead to a value."""


class InputError(Exception):
    """Bad input. Its text is the whole message for the user: the file, the place and the fix."""


class BotError(RuntimeError):
    """A user's Python bot failed in a match. Its text is the whole message."""


class Settings(BaseModel):
    """The base of everything that is read from a user's file."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


Model = TypeVar("Model", bound=BaseModel)

Description = Annotated[str, Field(max_length=2000)]


def choice(what: str, options: Iterable[str]) -> BeforeValidator:
    """For `Annotated[str, ...]`: one of `options`, in any letter case."""

    def check(value: object) -> str:
        name = str(value).strip().lower()
        if name not in options:
            raise ValueError(unknown(what, str(value), options))
        return name

    return BeforeValidator(check)


def format_up_to(newest: int) -> AfterValidator:
    """For `Annotated[int, ...]`: the version of a file format."""

    def check(version: int) -> int:
        if not 1 <= version <= newest:
            raise ValueError(
                f"this neuroevo reads format {newest}, not {version}. Upgrade it to open this file"
            )
        return version

    return AfterValidator(check)


def unknown(what: str, name: str, options: Iterable[str]) -> str:
    """The sentence for a name that does not exist, with the nearest one that does."""
    options = list(options)
    nearest = difflib.get_close_matches(name[:80].lower(), options, n=1, cutoff=0.5)
    advice = f"Did you mean {nearest[0]!r}?" if nearest else f"Choose from: {', '.join(options)}."
    return f"unknown {what} {shorten(name)!r}. {advice}"


def shorten(text: str) -> str:
    return text if len(text) <= 60 else text[:57] + "..."


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """A file's contents, unpacked if it is gzipped."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
        if data.startswith(GZIP_MARK) and len(data) <= limit:
            data = inflate(data, limit + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None
    except ValueError as error:
        raise InputError(f"{path}: {error}. Copy it again from the original.") from None
    if len(data) > limit:
        raise InputError(f"{path}: is larger than the limit of {limit // 1_000_000} MB.")
    return data


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    """A file's text, whichever way an editor encoded it and ended its lines."""
    data = read_bytes(path, limit)
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: is not UTF-8 text. Save it with that encoding.") from None
    if "\0" in text:
        raise InputError(f"{path}: is not plain text. Save it as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\N{NO-BREAK SPACE}", " ")


@dataclass(frozen=True)
class Document:
    """Parsed settings that remember where they came from, so that a message can point there."""

    source: str
    data: dict[str, Any]
    text: str = ""
    overrides: Mapping[Place, str] = field(default_factory=dict)

    @classmethod
    def from_toml(cls, path: Path) -> "Document":
        text = read_text(path)
        if not text.strip():
            raise InputError(f"{path}: is empty. Check that it was saved.")
        try:
            return cls(str(path), _tidy(tomllib.loads(text), str(path)), text)
        except (ValueError, RecursionError) as error:
            curly = re.search("[\u2018\u2019\u201c\u201d]", text)
            advice = " Use straight quotes, not curly ones." if curly else ""
            advice += " Remove the ``` lines around it." if "```" in text else ""
            raise InputError(f"{path}: is not valid TOML: {error}.{advice}") from None

    @classmethod
    def from_json(cls, path: Path, limit: int = MAX_FILE_BYTES) -> "Document":
        try:
            data = json.loads(read_text(path, limit))
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path}: is not valid JSON: {error}.") from None
        if not isinstance(data, dict):
            raise InputError(f"{path}: should hold one JSON object.")
        return cls(str(path), data)

    def with_settings(self, assignments: Iterable[str], option: str = "--set") -> "Document":
        """A copy changed by `KEY=VALUE` texts, with dots for deeper keys and TOML values."""
        data, overrides = self.data, dict(self.overrides)
        for assignment in assignments:
            key, equals, text = assignment.partition("=")
            place = tuple(part.strip().lower() for part in key.split("."))
            source = f"{option} {shorten(assignment)}"
            if not equals or not all(place) or len(place) > MAX_DEPTH:
                raise InputError(f"{source}: write KEY=VALUE, such as generations=20.")
            value = _tidy(parse_value(text), source)
            for part in reversed(place):
                value = {part: value}
            data = merged(data, value)
            overrides[place] = source
        return replace(self, data=data, overrides=overrides)

    def validate(self, model: type[Model]) -> Model:
        try:
            return model.model_validate(self.data)
        except ValidationError as failure:
            first = min(failure.errors(), key=_causes_first)
            raise self.error(first["loc"], _explain(first, model)) from None

    def error(self, place: Place, problem: str) -> InputError:
        return InputError(f"{self.where(place)}: {problem}{'' if problem.endswith(('.', '?')) else '.'}")

    def where(self, place: Place, lines_below: int = 0) -> str:
        """The file, line and key of a value, or the option that set it."""
        for changed, source in reversed(list(self.overrides.items())):
            if place and place[: len(changed)] == changed[: len(place)]:
                return source
        line = self._line_of(place)
        key = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in place)[1:]
        return ", ".join(
            filter(None, [self.source, f"line {line + lines_below}" if line else "", shorten(key)])
        )

    def _line_of(self, place: Place) -> int | None:
        while place and place not in self._lines:
            place = place[:-1]
        return self._lines.get(place)

    @cached_property
    def _lines(self) -> dict[Place, int]:
        return _first_lines(self.text)


def parse_value(text: str) -> Any:
    """A TOML value. Shells eat quotes, so a bare word is text, also inside a list."""
    text = text.strip()
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        if re.fullmatch(r"\[[^\[\]]*\]", text):
            return [parse_value(part) for part in split_values(text[1:-1])]
        return text


def split_values(text: str) -> list[str]:
    """Split at commas, except those inside brackets or quotes."""
    values, depth = [""], 0
    for token in re.findall(r""""[^"]*"|'[^']*'|.""", text):
        depth += (token in "[({") - (token in "])}")
        if token == "," and not depth:
            values.append("")
        else:
            values[-1] += token
    return [value.strip() for value in values if value.strip()]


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


def _tidy(value: Any, source: str, depth: int = 0) -> Any:
    """The value with its keys in lower case."""
    if depth > MAX_DEPTH:
        raise InputError(f"{source}: is nested more than {MAX_DEPTH} deep.")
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
    return error["loc"][-1:] != ("format",) or error["type"] != "value_error", error[
        "type"
    ] != "extra_forbidden"


def _explain(error: Any, model: type[BaseModel]) -> str:
    kind, place, given = error["type"], error["loc"], shorten(repr(error["input"]))
    if kind == "extra_forbidden":
        return unknown("key", str(place[-1]), _keys_at(place[:-1], model))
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


def _first_lines(text: str) -> dict[Place, int]:
    """The line on which each table and key of a TOML text begins. The parser does not keep positions."""
    lines: dict[Place, int] = {}
    table: Place = ()
    counts: dict[Place, int] = {}
    for number, line in enumerate(text.lower().split("\n"), start=1):
        if header := re.match(r"\s*(\[\[?)\s*([a-z_][\w.-]*)\s*\]", line):
            table = ()
            names = header[2].split(".")[:MAX_DEPTH]
            for depth, name in enumerate(names, start=1):
                table += (name,)
                if header[1] == "[[" and depth == len(names):
                    counts[table] = counts.get(table, -1) + 1
                if table in counts:
                    table += (counts[table],)
            here = table
        elif assignment := re.match(r"\s*([\w.-]+)\s*=", line):
            here = (*table, *assignment[1].split(".")[:MAX_DEPTH])
        else:
            continue
        for depth in range(1, len(here) + 1):
            lines.setdefault(here[:depth], number)
    return lines
