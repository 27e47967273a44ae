"""Reading a file's bytes and text, within a limit, and past the guards that see each file first."""

import codecs
import logging
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import NamedTuple

from arena import InputError

MAX_FILE_BYTES = 4_000_000
MAX_NETWORK_BYTES = 8_000_000
GZIP_MARK = b"\x1f\x8b"
_ZLIB_OR_GZIP = 32 + zlib.MAX_WBITS
_ASSUMED_ENCODING = "windows-1252"

log = logging.getLogger(__name__)
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # `decode` refuses what it warns of


def inflate(data: bytes, most: int) -> bytes:
    """Up to `most` bytes of a zlib or gzip stream. Raises ValueError with the cause."""
    stream = zlib.decompressobj(_ZLIB_OR_GZIP)
    try:
        plain = stream.decompress(data, most)
    except zlib.error:
        raise ValueError("its compressed data is damaged") from None
    if len(plain) < most and not stream.eof:
        raise ValueError("its compressed data is cut short")
    return plain


Guard = Callable[[Path], None]
"""It raises an error to refuse the file."""

read_guards: ContextVar[tuple[Guard, ...]] = ContextVar("guards", default=())


def check_guards(path: Path) -> None:
    for guard in read_guards.get():
        guard(path)


@contextmanager
def guarding_reads(guard: Guard) -> Iterator[None]:
    token = read_guards.set((*read_guards.get(), guard))
    try:
        yield
    finally:
        read_guards.reset(token)


# Knowing neat-python's own files, which people name where one of ours belongs. None is ever unpickled.

_PICKLE = re.compile(rb"\x80[\x02-\x05]|[(\]}a-z\d\n\0]{0,20}ccopy_?reg\n_reconstructor\n")
_SECTION = re.compile(r"(?im)^[ \t]*\[(?:NEAT|DefaultGenome)\]")
_EXPORT = (
    "export the network as JSON, and name that file as a bot: from neat.export import export_network_json; "
    'export_network_json(neat.nn.FeedForwardNetwork.create(genome, config), "network.json")'
)

_PICKLE_ADVICE = (
    "is a Python pickle, such as a genome or a checkpoint of neat-python. Opening one can run code, so it is "
    f"not read. Load it in the program that saved it, {_EXPORT}"
)
CONFIG_ADVICE = (
    "is a neat-python INI configuration, which holds no network and no experiment. `neuroevo init` writes an "
    f"experiment in TOML. To use what you evolved with it, {_EXPORT}"
)


def is_config(text: str) -> bool:
    return _SECTION.search(text) is not None


def unzipped(path: Path) -> Path:
    """Its name without any `.gz`."""
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES, of_settings: bool = False) -> bytes:
    """A file's contents, unpacked if it is gzipped. One `of_settings` must be no pickle."""
    check_guards(path)
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
        if data.startswith(GZIP_MARK) and len(data) <= limit:
            data = inflate(data, limit + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None
    except ValueError as error:
        raise InputError(f"{path}: {error}. Copy it again from the original.") from None
    if of_settings and _is_pickle(data):  # before its size, since a smaller one would do no better
        raise InputError(f"{path}: {_PICKLE_ADVICE}")
    if len(data) > limit:
        raise InputError(f"{path}: is larger than the limit of {limit // 1_000_000} MB.")
    return data


def _is_pickle(data: bytes) -> bool:
    """The start of a file is enough. A checkpoint is gzipped."""
    with suppress(ValueError):
        data = inflate(data, 64) if data.startswith(GZIP_MARK) else data
    return _PICKLE.match(data) is not None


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
    with text_of(path, read_bytes(path, limit)) as text:
        return text


@contextmanager
def text_of(path: Path, data: bytes) -> Iterator[str]:
    """A doubt about the encoding is told only if the block accepts the text."""
    text, doubt = decode(path, data, "Save it as UTF-8")
    yield text.replace("\N{NO-BREAK SPACE}", " ")
    if doubt:
        _warn_once(path.absolute(), f"{doubt} If that is wrong, save it as UTF-8.")


@cache
def _warn_once(_file: Path, warning: str) -> None:
    log.warning("%s", warning)
