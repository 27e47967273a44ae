"""`neuroevo evolve`"""

from pathlib import Path
from typing import Annotated

import typer

from neuroevo.api.progress import say
from neuroevo.cli import options
from neuroevo.cli.resume import advising_resume, show_ending, work_through
from neuroevo.formats.catalog import DEFAULT_EXPERIMENT, shipped
from neuroevo.formats.run.groups import MAX_RUNS
from neuroevo.formats.writing import unused_path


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
    from neuroevo.executors.factory import start_workers
    from neuroevo.runs.backlog import open_backlog
    from neuroevo.runs.creating import check_unused, found
    from neuroevo.runs.run_plans import read_plans

    changes = [*(changes or []), *([] if seed is None else [f"seed={seed}"])]
    if out:
        check_unused(out)
    plans = read_plans(experiment, changes, sweeps or [], repeats or 1)
    if held_out := sorted({name for plan in plans for name in plan.held_out()}):
        say(f"This trains with {', '.join(held_out)}, which `compare` will still report as held out.")
    with start_workers(workers, ray) as scheduler:
        out = out or unused_path(Path("runs", plans[0].name))
        found(out, plans, repeats)
        with advising_resume(out, ray), open_backlog(out) as backlog:
            work_through(backlog, scheduler)
    show_ending(out)
