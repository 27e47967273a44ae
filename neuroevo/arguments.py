"""Naming an argument in the caller's own terms: `partners` in Python, and `--partner` on the command line."""

import os
import shlex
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
    return f"{os.environ.get('NEUROEVO_COMMAND', 'neuroevo')} {shlex.join(map(str, words))}"
