"""The commands that make runs and read them: evolve, resume, status and report."""

import json
from pathlib import Path
from typing import Annotated

import typer

from neuroevo import api
from neuroevo.arguments import command_line
from neuroevo.cli import options
from neuroevo.cli.output import show, show_blocks, show_table
from neuroevo.reports.tables import number
from neuroevo.storage.catalog import (
    DEFAULT_EXPERIMENT,
    DEFAULT_MAP,
    DEFAULT_MODE,
    MAX_RUNS,
    as_typed,
    shipped,
)
from neuroevo.storage.outputs import check_unlinked


def evolve(
    experiment: Annotated[
        str, typer.Argument(metavar="[EXPERIMENT]", help=f"{', '.join(shipped('experiment'))}, or a file.")
    ] = DEFAULT_EXPERIMENT,
    out: Annotated[
        Path | None,
        typer.Option(metavar="RUN", help="A new folder for the run.", show_default="runs/EXPERIMENT"),
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="The run's seed.")] = None,
    mode: options.Mode = None,
    game: options.Game = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Change a setting, such as trials=4."),
    ] = None,
    repeats: Annotated[
        int | None,
        typer.Option(min=1, max=MAX_RUNS, metavar="N", help="Run this many seeds, under one folder."),
    ] = None,
    sweep: Annotated[
        list[str] | None, typer.Option("--sweep", metavar="KEY=A,B,C", help="Run the repeats for each value.")
    ] = None,
    workers: options.Workers = None,
    ray: options.Ray = None,
) -> None:
    """Evolve a bot's network and numbers, and save its champion."""
    _show_ending(api.evolve(**options.arguments(locals())).folder)


def resume(
    run: options.Run,
    settings: Annotated[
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
    _show_ending(api.resume(**options.arguments(locals())).folder)


def status(
    run: options.Run,
    limits: Annotated[
        list[str] | None,
        typer.Option(
            "--pick", metavar="LIMIT", help='Find the best of the front with, say, "player_share >= 0.5".'
        ),
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE.toml", help="Save the pick as a bot.")] = None,
    as_json: options.Json = False,
) -> None:
    """Show how far a run has come, its front and its champion, or pick a member of the front."""
    if limits or out:
        _show_pick(run, limits or [], out, as_json)
        return
    summary = api.status(run)
    if as_json:
        print(json.dumps(summary))
        return
    stage = "finished" if summary["finished"] else "running" if summary["running"] else "stopped"
    if "runs" in summary:
        size = f"{len(summary['runs'])} runs"
    else:
        size = f"{summary['generations_done']} of {summary['generations']} generations"
    show_blocks([f"{run}: {stage}, {size}, {summary['matches_played']:,} matches", *api.status_blocks(run)])
    if stage == "stopped":
        show(f"\nContinue with: {command_line('resume', run)}")


def report(
    runs: Annotated[
        list[str],
        typer.Argument(metavar="RUN...", help="Runs, folders of repeats, or NAME=RUN,RUN to pool some."),
    ],
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Its folder.", show_default="RUN/report, or report for several"),
    ] = None,
) -> None:
    """Write a report on how runs learned, with their champions' networks."""
    if out is None:
        home = Path(runs[0]) if options.methods(runs) == runs[:1] else Path()
        check_unlinked(home, out := home / "report")
    found = api.report(*options.methods(runs), out=out)
    show_blocks([*found.blocks(), f"Report: {found.page}"])


def _show_pick(run: Path, limits: list[str], out: Path | None, as_json: bool) -> None:
    pick = api.pick(run, limits, out=out)
    if as_json:
        print(json.dumps({"id": pick.id, "objectives": pick.scores}))
        return
    show(f"The pick is {run}#{pick.id}. On further fresh seeds it has:\n")
    rows = [[name, number(score)] for name, score in pick.scores.items()]
    show_table(["objective", "value"], rows, numbers_from=1)
    if out:
        show(f"\nSaved as {out}")


def _show_ending(path: Path) -> None:
    from neuroevo.storage.run_folder import RunFolder  # it loads Numba, which `--help` should not wait for

    summary = api.status(path)
    first = summary["runs"][0] if "runs" in summary else summary
    run = path / first.get("name", "")
    plots = [] if "runs" in summary else [f"Plots: {run / 'learning.png'} and {run / 'front.png'}"]
    own = sorted(run.glob("maps/[!.]*.toml"))
    where = ["--map", str(own[0])] if own and DEFAULT_MAP not in [each.stem for each in own] else []
    if scenarios := RunFolder(run).scenario_files():
        where = ["--scenario", str(scenarios[0])]
    if "runs" in summary or first["mode"] != DEFAULT_MODE:
        # A whole folder, so that the spread of its runs counts.
        judging = ["compare", as_typed("bot", path), first["baseline"]]
    else:
        judging = ["match", "--team", f"{as_typed('bot', run)},native", "--against", "veteran,veteran"]
    watching = command_line("replay", as_typed("bot", run), "--as-trained", "--out", run / "replay.gif")
    suggestions = f"Next:\n  {watching}\n  {command_line(*judging, '--matches', '200', *where)}"
    show_blocks([*api.status_blocks(path, with_front=False), *plots, suggestions])
