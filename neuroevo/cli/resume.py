"""`neuroevo resume`, whose closing words are also those of `evolve`."""

from pathlib import Path
from typing import Annotated

import typer

from neuroevo import api
from neuroevo.arguments import command_line
from neuroevo.cli import options
from neuroevo.cli.output import show
from neuroevo.cli.status import show_champion, show_curve, show_group
from neuroevo.formats.catalog import DEFAULT_MAP, DEFAULT_MODE, as_typed
from neuroevo.formats.run.groups import MAX_RUNS
from neuroevo.formats.run.run_folder import RunFolder


def resume(
    run: options.Run,
    changes: Annotated[
        list[str] | None,
        typer.Option(
            "--set", metavar="KEY=VALUE", help="Change generations, keep_every, finals or description."
        ),
    ] = None,
    repeats: Annotated[
        int | None,
        typer.Option(
            min=1, max=MAX_RUNS, metavar="N", help="Add repeats to a folder of them, up to N in all."
        ),
    ] = None,
    workers: options.Workers = None,
    ray: options.Ray = None,
) -> None:
    """Continue a run from its last generation, or extend a finished one."""
    api.continue_runs(run, settings=changes or [], repeats=repeats, workers=workers, ray=ray)
    show_ending(run)


def show_ending(path: Path) -> None:
    summary = api.status(path)
    if "runs" in summary:
        run = path / summary["runs"][0]["name"]
        show_group(summary)
    else:
        run = path
        show_champion(summary)
        show()
        show_curve(summary)
        show(f"Plots: {run / 'learning.png'} and {run / 'front.png'}")
    name = as_typed("bot", run)
    own = sorted(run.glob("maps/[!.]*.toml"))
    where = ["--map", str(own[0])] if own and DEFAULT_MAP not in [each.stem for each in own] else []
    if scenarios := RunFolder(run).scenario_files():
        where = ["--scenario", str(scenarios[0])]
    judging: tuple[str, ...]
    if "runs" in summary:  # the whole folder, so that the spread between runs counts
        judging = "compare", as_typed("bot", path), summary["runs"][0]["baseline"], "--matches", "200"
    elif summary["mode"] != DEFAULT_MODE:
        judging = "compare", name, summary["baseline"], "--matches", "200"
    else:
        judging = "match", "--team", f"{name},native", "--against", "veteran,veteran", "--matches", "200"
    show(f"\nNext:\n  {command_line('replay', name, '--as-trained', '--out', run / 'replay.gif')}")
    show(f"  {command_line(*judging, *where)}")
