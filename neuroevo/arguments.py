"""Naming an argument in the caller's own terms: `partners` in Python, and `--partner` on the command line."""

import os
import re
import shlex
import sys
from pathlib import Path
from typing import NamedTuple

from arena import InputError

_IRREGULAR = {
    "bot": "BOT",
    "bots": "BOT",
    "run": "RUN",
    "runs": "RUN",
    "partners": "--partner",
    "maps": "--map",
    "metrics": "--metric",
    "rules": "--set",
    "settings": "--set",
    "as_json": "--json",
}
_MENTION = re.compile(r"`([a-z_]+)=([^`\n]*)`")


class Argument(NamedTuple):
    name: str  # in Python
    value: object = ""

    def __str__(self) -> str:
        """For a message, in which `as_flags` can find it."""
        return f"`{self.name}={self.value}`"

    def error(self, problem: str) -> "ArgumentError":
        error = ArgumentError(f"{self.name} {self.value}".removesuffix(" ") + f": {problem}")
        error.argument = self.name
        return error


class ArgumentError(InputError):
    """The fault is in an argument, and not in a file. The message starts with its name."""

    argument = ""


def flag_of(name: str) -> str:
    return _IRREGULAR.get(name, f"--{name.replace('_', '-')}")


def as_flags(message: str | Exception) -> str:
    """A message in the terms of the command line."""
    text = _MENTION.sub(lambda found: f"{flag_of(found[1])} {found[2]}".removesuffix(" "), str(message))
    name = message.argument if isinstance(message, ArgumentError) else ""
    return flag_of(name) + text.removeprefix(name) if name else text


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
