"""The options that several commands share."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from arena import DEFAULT_SECONDS, STANDARD_GAME, split_values
from neuroevo.executors.jobs import MAX_WORKERS
from neuroevo.storage.catalog import DEFAULT_MAP, DEFAULT_MODE, typed_path

Workers = Annotated[
    int | None,
    typer.Option(min=1, max=MAX_WORKERS, metavar="N", help="Workers to use.", show_default="every core"),
]
Ray = Annotated[
    str | None,
    typer.Option(
        metavar="local|auto|ADDRESS",
        help="Work on Ray: a private one, the cluster of this machine or of RAY_ADDRESS, or HOST:PORT.",
    ),
]
Run = Annotated[Path, typer.Argument(metavar="RUN", help="A run folder, or a folder of repeats.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON alone.")]
Seed = Annotated[
    int, typer.Option(min=0, max=2**53 - 2**20, metavar="N", help="The seed of the first match.")
]
MapName = Annotated[
    str | None,
    typer.Option("--map", metavar="MAP", help="A shipped name or a file.", show_default=DEFAULT_MAP),
]
Against = Annotated[
    str | None, typer.Option(metavar="BOT,BOT", help="The opponents.", show_default="the mode's usual ones")
]
Companions = Annotated[
    int | None,
    typer.Option(metavar="N", help="How many copies of the bot join the player.", show_default="1"),
]
Seconds = Annotated[
    float | None,
    typer.Option(
        metavar="S",
        help="The length of a match.",
        show_default=f"{DEFAULT_SECONDS}, or the scenario's or the waves'",
    ),
]
Scenario = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="In place of a deathmatch: cul-de-sac, pillars, level, survival or a file."
    ),
]
Record = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Save a recording, as JSON. With .gz it is compressed.")
]
Port = Annotated[
    int | None,
    typer.Option(min=1, max=65535, metavar="N", help="The port on 127.0.0.1.", show_default="any free one"),
]
Physics = Annotated[
    str | None,
    typer.Option(
        metavar="compiled|pymunk", help="What moves bodies and casts rays.", show_default="compiled"
    ),
]
Game = Annotated[
    str | None,
    typer.Option(
        metavar="NAME|FILE",
        help="The rules of another game: doom, a file, or a run.",
        show_default=f"the bots' own, or {STANDARD_GAME}",
    ),
]
Mode = Annotated[
    str | None,
    typer.Option(
        metavar="MODE",
        help="What scores, such as deathmatch, ctf or hill.",
        show_default=f"the bots' own, or {DEFAULT_MODE}",
    ),
]
Engine = Annotated[
    str | None,
    typer.Option(
        metavar="arena|doom",
        help="Where it is played. In Doom, the others are doombots.",
        show_default="arena",
    ),
]
RuleChanges = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change a rule, such as friendly_fire=true."),
]


def arguments(given: dict[str, Any], *but: str) -> dict[str, Any]:
    """A command's `locals()` for its public function, whose arguments have the same names."""
    parsers: dict[str, Callable[[Any], object]] = {"against": _team, "partner": _team, "metrics": _metrics}
    parsers |= dict.fromkeys(["team", "partners", "maps"], _split_names)
    return {
        name: parsers[name](value) if name in parsers else value
        for name, value in given.items()
        if name not in but
    }


def _metrics(options: list[str] | None) -> list[str]:
    return [name for listed in options or [] for name in split_values(listed)]


def _split_names(options: list[str] | str | None) -> list[str]:
    """Each may hold several, with commas between."""
    return [
        name.strip()
        for option in ([options] if isinstance(options, str) else options or [])
        for name in option.split(",")
        if name.strip()
    ]


def _team(names: str | None) -> list[str] | None:
    return None if names is None else _split_names(names) or [names]


def methods(names: list[str]) -> list[str | dict[str, list[str]]]:
    """`NAME=RUN,RUN...` pools some, unless a file or a folder has that very name."""

    def method(text: str) -> str | dict[str, list[str]]:
        name, _, listed = text.partition("=")
        pooled = name.strip() and "," in listed and not os.path.lexists(typed_path(text))
        return {name.strip(): _split_names(listed)} if pooled else text

    return list(map(method, names))


def several(flag: str, metavar: str, meaning: str, default: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=f"{meaning} Repeat it for more.", show_default=default)


Partners = Annotated[list[str] | None, several("--partner", "BOT", "A partner.", "every simulated player")]
Maps = Annotated[list[str] | None, several("--map", "MAP", "A map.", "every shipped map")]
