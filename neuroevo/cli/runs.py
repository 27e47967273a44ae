"""The commands that make runs and read them: evolve, resume, status and report."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from neuroevo import api
from neuroevo.arguments import command_line
from neuroevo.cli import options
from neuroevo.cli.output import show, show_table
from neuroevo.reports.run_status import (
    CHOOSING,
    baseline_name,
    curve_table,
    gain_sentence,
    gain_table,
    menu_table,
)
from neuroevo.reports.tables import number, with_margin
from neuroevo.storage.catalog import DEFAULT_EXPERIMENT, DEFAULT_MAP, DEFAULT_MODE, as_typed, shipped
from neuroevo.storage.run_folder import Curve, RunFolder, Status
from neuroevo.storage.run_groups import MAX_RUNS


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
        _show_pick(run, api.pick(run, limits or [], out=out), out, as_json)
        return
    summary = api.status(run)
    if as_json:
        print(json.dumps(summary))
        return
    stage = "finished" if summary["finished"] else "running" if summary["running"] else "stopped"
    if "runs" in summary:
        show(f"{run}: {stage}, {len(summary['runs'])} runs, {summary['matches_played']:,} matches\n")
        show_group(summary)
    else:
        generations = f"{summary['generations_done']} of {summary['generations']} generations"
        show(f"{run}: {stage}, {generations}, {summary['matches_played']:,} matches")
        show("\n".join([*RunFolder(run).manifest().history(), ""]))
        if summary["finished"]:
            show_champion(summary)
            show()
        show_curve(summary)
        _show_run(run, _status_in(summary))
    if stage == "stopped":
        show(f"\nContinue with: {command_line('resume', run)}")


def show_curve(run: Mapping[str, Any]) -> None:
    if run["curve"]:
        show("The leader on seeds that selection never sees, and other bots in its place:\n")
        curve = Curve(objective=run["curve_objective"], points=run["curve"], baselines=run["baselines"])
        show_table(*curve_table(curve), numbers_from=1)
        show()


def show_champion(run: Mapping[str, Any]) -> None:
    state = _status_in(run)
    for name, gain in list(state.gain.items())[:1]:
        show(f"Evolution {gain_sentence(name, gain.difference, state.better.get(name, 'max'))}:\n")
        show_table(*gain_table(state.gain), numbers_from=1)
        show()
    against = f"Set against {baseline_name([state.baseline])} in its place, on fresh seeds"
    show(f"The champion is genome {state.champion}. {against}. This counts its hand-written rules too:\n")
    rows = [
        [name, f"{each.champion:.2f}", f"{each.jude:.2f}", with_margin(dict(each.difference))]
        for name, each in state.against_jude.items()
    ]
    show_table(["metric", "champion", state.baseline, "difference"], rows, numbers_from=1)


def show_group(group: Mapping[str, Any]) -> None:
    """The champions' scores are those of the closing report, on fresh seeds."""
    states = {run["name"]: _status_in(run) for run in group["runs"]}
    goals = list(dict.fromkeys(name for state in states.values() for name in list(state.better)[:1]))
    rows = []
    for name, state in states.items():
        net, over = state.gain.get("net_score"), state.against_jude.get("net_score")
        gains = [state.gain[goal].difference if goal in state.gain else None for goal in goals]
        scores = [*gains, net and net.champion, over and over.difference]
        cells = [with_margin(dict(each)) if each else "" for each in scores]
        rows.append([name, f"{state.generations_done}/{state.generations}", *cells])
    baseline = baseline_name(state.baseline for state in states.values() if state.generations_done)
    headings = [*(f"change in {goal}" for goal in goals), "champion's net_score", f"over {baseline}'s"]
    show_table(["run", "generations", *headings], rows, numbers_from=1)
    show(
        "\nA change is from the untrained bot. Each 95% interval is over one run's matches, and another seed "
        "gives another champion. To judge settings, `compare` the folder."
    )
    if outside := [name for name, state in states.items() if not state.within_limits]:
        show(f"Not all of the front is within the constraints in {', '.join(outside)}.")


def _status_in(summary: Mapping[str, Any]) -> Status:
    return Status(**{key: summary[key] for key in Status.model_fields})


def _show_pick(run: Path, pick: "api.Pick", out: Path | None, as_json: bool) -> None:
    if as_json:
        print(json.dumps({"id": pick.id, "objectives": pick.scores}))
        return
    show(f"The pick is {run}#{pick.id}. On further fresh seeds it has:\n")
    rows = [[name, number(score)] for name, score in pick.scores.items()]
    show_table(["objective", "value"], rows, numbers_from=1)
    if out:
        show(f"\nSaved as {out}")


def _show_run(path: Path, state: Status) -> None:
    if state.front:
        show(
            f"Digest: {state.digest}\n\nThe front, by its last training scores. Play a member as {path}#ID.\n"
        )
        menu = menu_table(state)
        show_table(*menu, numbers_from=1)
        if len(state.front) > len(menu.rows):
            show(f"and {len(state.front) - len(menu.rows)} more, which --json lists")
        if any(None in member.objectives.values() for member in state.front):
            show("An undefined score divides by zero or needs a metric that had no value. It ranks last.")
        if not state.within_limits:
            show(f"Not all of the front is within the constraints. {CHOOSING}")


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
    summary, page = api.report_and_save(runs, out=out)
    show_table(*summary)
    show(f"\nReport: {page}")
