"""`neuroevo evolve`"""

from pathlib import Path
from typing import Annotated

import typer

from neuroevo import api
from neuroevo.cli import options
from neuroevo.cli.resume import show_ending
from neuroevo.formats.catalog import DEFAULT_EXPERIMENT, shipped
from neuroevo.formats.run.groups import MAX_RUNS


def evolve(
    experiment: Annotated[
        str, typer.Argument(metavar="[EXPERIMENT]", help=f"{', '.join(shipped('experiment'))}, or a file.")
    ] = DEFAULT_EXPERIMENT,
    out: Annotated[
        Path | None,
        typer.Option(metavar="RUN", help="A new folder for the run.", show_default="runs/EXPERIMENT"),
    ] = None,
    seed: Annotated[
        int | None, typer.Option(min=0, max=options.MAX_SEED, metavar="N", help="The run's seed.")
    ] = None,
    mode: options.Mode = None,
    game: options.Game = None,
    changes: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Change a setting, such as trials=4."),
    ] = None,
    repeats: Annotated[
        int | None,
        typer.Option(min=1, max=MAX_RUNS, metavar="N", help="Run this many seeds, under one folder."),
    ] = None,
    sweeps: Annotated[
        list[str] | None, typer.Option("--sweep", metavar="KEY=A,B,C", help="Run the repeats for each value.")
    ] = None,
    workers: options.Workers = None,
    ray: options.Ray = None,
) -> None:
    """Evolve a bot's network and numbers, and save its champion."""
    settings, sweep = changes or [], sweeps or []
    folder = api.start_runs(
        experiment,
        out=out,
        seed=seed,
        repeats=repeats,
        workers=workers,
        ray=ray,
        settings=settings,
        sweep=sweep,
        game=game,
        mode=mode,
    )
    show_ending(folder)
