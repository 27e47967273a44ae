"""Reading what users write, and saying clearly what is wrong with it."""

import codecs
import difflib
import json
import logging
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TypeVar, get_args

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from arena import neat_files, toml_keys
from arena.compression import GZIP_MARK, inflate
from arena.read_guards import check_read
from arena.toml_keys import Place as Place

MAX_FILE_BYTES = 4_000_000
MAX_DEPTH = 24
MAX_KEYS = 200_000

_ASSUMED_ENCODING = "windows-1252"
_TOO_DEEP = f"is nested more than {MAX_DEPTH} deep, which is the limit"
# Control codes but tab and newline, what reverses or breaks a line, and halves of characters.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

log = logging.getLogger(__name__)
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # `decode` refuses what it warns of


class InputError(Exception):
    """Bad input. Its text is the whole message for the user: the file, the place and the fix."""

    def __str__(self) -> str:
        return printable(super().__str__())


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


def printable(text: str) -> str:
    """The text with all that a terminal would obey spelt out, as in Python."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """A file's contents, unpacked if it is gzipped."""
    return _within_limit(path, _read_past(path, limit), limit)


def _read_past(path: Path, limit: int) -> bytes:
    check_read(path)
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
        return inflate(data, limit + 1) if data.startswith(GZIP_MARK) and len(data) <= limit else data
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None
    except ValueError as error:
        raise InputError(f"{path}: {error}. Copy it again from the original.") from None


def _within_limit(path: Path, data: bytes, limit: int) -> bytes:
    if len(data) > limit:
        raise InputError(f"{path}: is larger than the limit of {limit // 1_000_000} MB.")
    return data


class Decoded(NamedTuple):
    text: str
    doubt: str | None  # a sentence for the user, if the encoding had to be assumed


def decode(path: Path, data: bytes, fix: str, encoding: str | None = None) -> Decoded:
    """The text of any file, with plain line ends. A byte-order mark overrules `encoding`."""
    from bs4.dammit import UnicodeDammit  # help should not wait for it

    wanted = [codecs.lookup(encoding).name] if encoding else ["utf-8", _ASSUMED_ENCODING]
    found = UnicodeDammit(data, user_encodings=wanted)
    if not found.markup:
        return Decoded("", None)
    text, mark = found.unicode_markup or "", found.detector.sniffed_encoding
    # When these fail it goes on to guess, and its guesses misread short texts.
    if found.original_encoding not in ([mark] if mark else wanted) or found.contains_replacement_characters:
        raise InputError(f"{path}: is not {mark or encoding or 'UTF-8'} text. {fix}.")
    if "\0" in text:
        raise InputError(f"{path}: is not plain text. {fix}.")
    text, doubt = text.replace("\r\n", "\n").replace("\r", "\n"), None
    if found.original_encoding == _ASSUMED_ENCODING and (word := re.search(r"[^\0-\x7f]\w{0,20}", text)):
        line = text.count("\n", 0, word.start()) + 1
        doubt = f"{path.name} is not UTF-8, so Windows-1252 was assumed: line {line} has {word[0]!r}."
    return Decoded(text, doubt)


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    """A file's text, whichever way an editor encoded it and ended its lines."""
    with _text_of(path, read_bytes(path, limit)) as text:
        return text


@contextmanager
def _text_of(path: Path, data: bytes) -> Iterator[str]:
    """A doubt about the encoding is told only if the block accepts the text."""
    text, doubt = decode(path, data, "Save it as UTF-8")
    yield text.replace("\N{NO-BREAK SPACE}", " ")
    if doubt:
        _warn_once(path.absolute(), f"{doubt} If that is wrong, save it as UTF-8.")


@cache
def _warn_once(_file: Path, warning: str) -> None:
    log.warning("%s", warning)


def _settings_text(path: Path, limit: int) -> AbstractContextManager[str]:
    data = _read_past(path, limit)
    if neat_files.is_pickle(data):  # before its size, since a smaller one would do no better
        raise InputError(f"{path}: {neat_files.PICKLE_ADVICE}")
    return _text_of(path, _within_limit(path, data, limit))


def _unreadable(path: Path, text: str, problem: str) -> InputError:
    return InputError(f"{path}: {neat_files.CONFIG_ADVICE if neat_files.is_config(text) else problem}")


@dataclass(frozen=True)
class Document:
    """Parsed settings that remember where they came from, so that a message can point there."""

    source: str
    data: dict[str, Any]
    text: str = ""
    overrides: Mapping[Place, str] = field(default_factory=dict)

    @classmethod
    def from_toml(cls, path: Path) -> "Document":
        with _settings_text(path, MAX_FILE_BYTES) as text:
            return cls._of_toml(path, text)

    @classmethod
    def _of_toml(cls, path: Path, text: str) -> "Document":
        if not text.strip():
            raise InputError(f"{path}: is empty. Check that it was saved.")
        _check_keys(text, str(path))
        try:
            return cls(str(path), _tidy(tomllib.loads(text), str(path)), text)
        except RecursionError:
            raise InputError(f"{path}: is not valid TOML, or {_TOO_DEEP}.") from None
        except ValueError as error:
            curly = re.search("[\u2018\u2019\u201c\u201d]", text)
            advice = " Use straight quotes, not curly ones." if curly else ""
            advice += " Remove the ``` lines around it." if "```" in text else ""
            raise _unreadable(path, text, f"is not valid TOML: {error}.{advice}") from None

    @classmethod
    def from_json(cls, path: Path, limit: int = MAX_FILE_BYTES) -> "Document":
        with _settings_text(path, limit) as text:
            return cls._of_json(path, text)

    @classmethod
    def _of_json(cls, path: Path, text: str) -> "Document":
        try:
            data = json.loads(text)
        except RecursionError:
            raise InputError(f"{path}: is not valid JSON, or {_TOO_DEEP}.") from None
        except ValueError as error:
            raise _unreadable(path, text, f"is not valid JSON: {error}.") from None
        if _is_too_deep(data):
            raise InputError(f"{path}: {_TOO_DEEP}.")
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
            if len(place) > MAX_DEPTH:
                raise InputError(f"{source}: {_TOO_DEEP}.")
            if not equals or not all(place):
                raise InputError(f"{source}: write KEY=VALUE, such as generations=20.")
            value = _tidy(parse_value(text, source), source)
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
        return toml_keys.first_lines(self.text)


def parse_value(text: str, source: str = "the value") -> Any:
    """A TOML value. Shells eat quotes, so a bare word is text, also inside a list."""
    text = text.strip()
    if "{" in text or "\n" in text:  # nothing else can hold a key
        _check_keys(text, source)
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except RecursionError:
        raise InputError(f"{source}: {_TOO_DEEP}.") from None
    except ValueError:
        if re.fullmatch(r"\[[^\[\]]*\]", text):
            return [parse_value(part, source) for part in split_values(text[1:-1])]
        return text


def _check_keys(text: str, source: str) -> None:
    """Before parsing, as tomllib's time and memory grow with the square of a key's parts."""
    skeleton = toml_keys.skeleton(text)
    if line := toml_keys.line_of_deep_key(skeleton, MAX_DEPTH):
        place = f"{source}, line {line}" if "\n" in text else source
        raise InputError(f"{place}: a key {_TOO_DEEP}. Remove some of its dots.")
    if toml_keys.count_keys(skeleton) > MAX_KEYS:
        raise InputError(f"{source}: has more than {MAX_KEYS:,} keys, which is the limit.")


def _is_too_deep(data: Any) -> bool:
    level = [data] if isinstance(data, dict | list) else []
    for _ in range(MAX_DEPTH):
        entries = (each.values() if type(each) is dict else each for each in level)
        level = [inner for each in entries for inner in each if type(inner) in (dict, list)]
    return any(level)


def split_values(text: str) -> list[str]:
    """Split at commas, except those inside brackets or quotes."""
    values: list[list[str]] = [[]]
    depth = 0
    for token in re.findall(r""""[^"]*"|'[^']*'|.""", text):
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


def _tidy(value: Any, source: str, depth: int = 0) -> Any:
    """The value with its keys in lower case."""
    if depth > MAX_DEPTH:
        raise InputError(f"{source}: {_TOO_DEEP}.")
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
