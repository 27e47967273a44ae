"""The commands that make runs and read them: evolve, resume, status and report."""

import json
from pathlib import Path
from typing import Any

from neuroevo import api
from neuroevo.arguments import command_line
from neuroevo.cli.options import argument, changes, methods, option, several, shared
from neuroevo.cli.output import show, show_blocks, show_table
from neuroevo.reports.tables import number
from neuroevo.storage.catalog import DEFAULT_EXPERIMENT, DEFAULT_MODE, MAX_RUNS, as_typed, shipped
from neuroevo.storage.outputs import check_unlinked


@argument(
    "experiment", str, "[EXPERIMENT]", f"{', '.join(shipped('experiment'))}, or a file.", DEFAULT_EXPERIMENT
)
@option("out", Path, "RUN", "A new folder for the run.", "runs/EXPERIMENT")
@option("seed", int, "N", "The run's seed.")
@changes("settings", "Change a setting, such as trials=4.")
@option("repeats", int, "N", "Run this many seeds, under one folder.", min=1, max=MAX_RUNS)
@option("sweep", list[str], "KEY=A,B,C", "Run the repeats for each value.")
@several("maps", "MAP", "A map to train on.", "the experiment's")
@shared("mode game workers ray")
def evolve(**given: Any) -> None:
    """Evolve a bot's network and numbers, and save its champion."""
    _show_ending(api.evolve(**given).folder)


@changes("settings", "Change generations, keep_every, finals or description.")
@option("repeats", int, "N", "Add repeats to a folder of them, up to N in all.", min=1, max=MAX_RUNS)
@shared("run workers ray")
def resume(**given: Any) -> None:
    """Continue a run from its last generation, or extend a finished one."""
    _show_ending(api.resume(**given).folder)


@option("pick", list[str], "LIMIT", 'Find the best of the front with, say, "player_share >= 0.5".')
@option("out", Path, "FILE.toml", "Save the pick as a bot.")
@shared("run workers json")
def status(run: Path, pick: list[str] | None, out: Path | None, workers: int | None, as_json: bool) -> None:
    """Show how far a run has come, its front and its champion, or pick a member of the front."""
    if pick or out or workers:
        _show_pick(run, pick or [], out, workers, as_json)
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


@argument("runs", list[str], "RUN...", "Runs, folders of repeats, or NAME=RUN,RUN to pool some.")
@option("out", Path, "DIR", "Its folder.", "RUN/report, or report for several")
def report(runs: list[str], out: Path | None) -> None:
    """Write a report on how runs learned, with their champions' networks."""
    if out is None:
        home = Path(runs[0]) if methods(runs) == runs[:1] else Path()
        check_unlinked(home, out := home / "report")
    found = api.report(*methods(runs), out=out)
    show_blocks([*found.blocks(), f"Report: {found.page}"])


def _show_pick(run: Path, limits: list[str], out: Path | None, workers: int | None, as_json: bool) -> None:
    pick = api.pick(run, limits, out=out, workers=workers)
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
    where = RunFolder(run).setting_flags()
    if "runs" in summary or first["mode"] != DEFAULT_MODE:
        # A whole folder, so that the spread of its runs counts.
        judging = ["compare", as_typed("bot", path), first["baseline"]]
    else:
        judging = ["match", "--team", f"{as_typed('bot', run)},native", "--against", "veteran,veteran"]
    watching = command_line("replay", as_typed("bot", run), "--as-trained", "--out", run / "replay.gif")
    steps = watching, command_line("report", path), command_line(*judging, "--matches", "200", *where)
    suggestions = "\n  ".join(["Next:", *steps])
    show_blocks([*api.status_blocks(path, with_front=False), *plots, suggestions])
