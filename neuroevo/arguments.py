"""Naming an argument in the caller's own terms: `partners` in Python, and `--partner` on the command line."""

import os
import re
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

from arena import InputError

_IRREGULAR = {
    "bot": "BOT",
    "partners": "--partner",
    "maps": "--map",
    "metrics": "--metric",
    "rules": "--set",
    "settings": "--set",
}
_as_flags = ContextVar("as_flags", default=False)
_typed_game = ContextVar("typed_game", default="")


class Argument(NamedTuple):
    name: str  # in Python
    value: object = ""

    def __str__(self) -> str:
        name = _IRREGULAR.get(self.name, f"--{self.name.replace('_', '-')}") if _as_flags.get() else self.name
        return f"{name} {self.value}".removesuffix(" ")

    def error(self, problem: str) -> "ArgumentError":
        error = ArgumentError(f"{self}: {problem}")
        error.argument = self.name
        return error


class ArgumentError(InputError):
    """The fault is in an argument, and not in a file."""

    argument: str


@contextmanager
def naming_flags() -> Iterator[None]:
    token = _as_flags.set(True)
    try:
        yield
    finally:
        _as_flags.reset(token)
        _typed_game.set("")


def names_flags() -> bool:
    """Whether the caller is the command line."""
    return _as_flags.get()


def note_game(name: str | None) -> str | None:
    """As it was typed, for the commands that a message suggests."""
    _typed_game.set(name or "")
    return name


def typed_game() -> str:
    return _typed_game.get()


def command_line(*words: str | Path) -> str:
    """A command that the user can paste, begun as they began this one."""
    script = os.environ.get("NEUROEVO_COMMAND")
    interpreter = ["python"] if script and sys.platform == "win32" else []  # it ignores a script's #! line
    return quoted(*interpreter, script or "neuroevo", *words)


def quoted(*words: str | Path) -> str:
    """Part of a command, as this system's shell reads it."""
    quote = _quote_for_windows if sys.platform == "win32" else shlex.quote
    return " ".join(quote(str(word)) for word in words)


def _quote_for_windows(word: str) -> str:
    """`subprocess.list2cmdline` is not for a shell: it leaves & and > bare."""
    if re.fullmatch(r"[\w+=:./\\-]+", word):
        return word
    # A quote is doubled, which keeps cmd.exe inside the string. So are the backslashes before any quote.
    return '"' + re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""') + '"'
