"""Declaring a command's flags and arguments, and those that several commands share.

Each is a decorator, and reaches the command under the name that its public function has for it. So a command
names only those that it uses itself, and passes on the rest as `**given`.
"""

import os
from collections.abc import Callable
from inspect import Parameter, Signature
from pathlib import Path
from typing import Any

import typer

from arena import DEFAULT_SECONDS, STANDARD_GAME, split_values
from neuroevo.arguments import flag_of
from neuroevo.executors.jobs import MAX_WORKERS
from neuroevo.storage.catalog import DEFAULT_MAP, DEFAULT_MODE, MAX_FIRST_SEED, typed_path

Command = Callable[..., None]
Declaration = Callable[[Command], Command]

REQUIRED = ...


def argument(name: str, kind: object, metavar: str, meaning: str, default: object = REQUIRED) -> Declaration:
    return _declaring(name, kind, typer.Argument(default, metavar=metavar, help=meaning))


def option(
    name: str, kind: object, metavar: str, meaning: str, usual: str = "", default: object = None, **more: Any
) -> Declaration:
    """`usual` says in words what holds without it. `more` is for Typer."""
    info = typer.Option(
        default, flag_of(name), metavar=metavar, help=meaning, show_default=usual or True, **more
    )
    return _declaring(name, kind, info)


def switch(name: str, meaning: str) -> Declaration:
    return _declaring(name, bool, typer.Option(False, flag_of(name), help=meaning))


def several(name: str, metavar: str, meaning: str, usual: str) -> Declaration:
    split = _metrics if name == "metrics" else split_names  # an expression has commas of its own
    return option(name, list[str], metavar, f"{meaning} Repeat it for more.", usual, callback=split)


def changes(name: str, meaning: str) -> Declaration:
    return option(name, list[str], "KEY=VALUE", meaning)


def shared(names: str) -> Declaration:
    """Those of `_SHARED` that are named, with spaces between."""

    def declare(command: Command) -> Command:
        for name in reversed(names.split()):
            command = _SHARED[name](command)
        return command

    return declare


def _declaring(name: str, kind: object, info: object) -> Declaration:
    """Typer reads a command's parameters from its signature."""

    def declare(command: Command) -> Command:
        first = Parameter(name, Parameter.KEYWORD_ONLY, default=info, annotation=kind)
        later = getattr(command, "__signature__", Signature()).parameters.values()
        vars(command)["__signature__"] = Signature([first, *later])
        return command

    return declare


def split_names(given: list[str] | str | None) -> list[str]:
    """Each may hold several, with commas between."""
    joined = given if isinstance(given, str) else ",".join(given or [])
    return [name.strip() for name in joined.split(",") if name.strip()]


def split_team(names: str | None) -> list[str] | None:
    return None if names is None else split_names(names) or [names]


def _metrics(given: list[str] | None) -> list[str]:
    return [name for listed in given or [] for name in split_values(listed)]


def methods(names: list[str]) -> list[str | dict[str, list[str]]]:
    """`NAME=RUN,RUN...` pools some, unless a file or a folder has that very name."""

    def method(text: str) -> str | dict[str, list[str]]:
        name, _, listed = text.partition("=")
        pooled = name.strip() and "," in listed and not os.path.lexists(typed_path(text))
        return {name.strip(): split_names(listed)} if pooled else text

    return list(map(method, names))


_SHARED = {
    "run": argument("run", Path, "RUN", "A run folder, or a folder of repeats."),
    "companions": option("companions", int, "N", "How many copies of the bot join the player.", "1"),
    "against": option(
        "against", str, "BOT,BOT", "The opponents.", "the mode's usual ones", callback=split_team
    ),
    "scenario": option(
        "scenario", str, "NAME", "In place of a deathmatch: cul-de-sac, pillars, level, survival or a file."
    ),
    "map": option("map", str, "MAP", "A shipped name or a file.", DEFAULT_MAP),
    "maps": several("maps", "MAP", "A map.", "every shipped map"),
    "seconds": option(
        "seconds", float, "S", "The length of a match.", f"{DEFAULT_SECONDS}, or the scenario's or the waves'"
    ),
    "first_seed": option(
        "seed", int, "N", "The seed of the first match.", default=0, min=0, max=MAX_FIRST_SEED
    ),
    "seed": option("seed", int, "N", "Another seed gives other matches.", default=0),
    "mode": option(
        "mode",
        str,
        "MODE",
        "What scores, such as deathmatch, ctf or hill.",
        f"the bots' own, or {DEFAULT_MODE}",
    ),
    "game": option(
        "game",
        str,
        "NAME|FILE",
        "The rules of another game: doom, a file, or a run.",
        f"the bots' own, or {STANDARD_GAME}",
    ),
    "engine": option(
        "engine", str, "arena|doom", "Where it is played. In Doom, the others are doombots.", "arena"
    ),
    "rules": changes("rules", "Change a rule, such as friendly_fire=true."),
    "physics": option("physics", str, "compiled|pymunk", "What moves bodies and casts rays.", "compiled"),
    "workers": option("workers", int, "N", "Workers to use.", "every core", min=1, max=MAX_WORKERS),
    "ray": option(
        "ray",
        str,
        "local|auto|ADDRESS",
        "Work on Ray: a private one, the cluster of this machine or of RAY_ADDRESS, or HOST:PORT.",
    ),
    "port": option("port", int, "N", "The port on 127.0.0.1.", "any free one", min=1, max=65535),
    "json": switch("as_json", "Print JSON alone."),
}
