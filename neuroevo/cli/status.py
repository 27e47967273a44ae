"""`neuroevo status`"""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from neuroevo import api
from neuroevo.arguments import command_line
from neuroevo.cli import options
from neuroevo.cli.output import show, show_table
from neuroevo.formats.run.curve import Curve
from neuroevo.formats.run.run_folder import Status
from neuroevo.reports.html import number
from neuroevo.reports.learning.menu import CHOOSING, baseline_name, curve_table, menu_table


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
        show()
        show_curve(summary)
        _show_run(run, Status(**{key: summary[key] for key in Status.model_fields}))
        if summary["finished"]:
            show()
            show_champion(summary)
    if stage == "stopped":
        show(f"\nContinue with: {command_line('resume', run)}")


def show_curve(run: Mapping[str, Any]) -> None:
    if run["curve"]:
        show("The leader on seeds that selection never sees, and other bots in its place:\n")
        show_table(*curve_table(Curve(points=run["curve"], baselines=run["baselines"])), numbers_from=1)
        show()


def show_champion(run: Mapping[str, Any]) -> None:
    against = f"Set against {baseline_name([run['baseline']])} in its place, on fresh seeds"
    show(f"The champion is genome {run['champion']}. {against}:\n")
    rows = []
    for name, each in run["against_jude"].items():
        mean, low, high = (f"{each['difference'][key]:+.2f}" for key in ("mean", "low", "high"))
        rows.append((name, f"{each['champion']:.2f}", f"{each['jude']:.2f}", mean, f"{low} to {high}"))
    show_table(["metric", "champion", run["baseline"], "difference", "95% interval"], rows, numbers_from=1)


def show_group(group: Mapping[str, Any]) -> None:
    """The champions' scores are those of the closing report, on fresh seeds."""
    rows = []
    for run in group["runs"]:
        net = run["against_jude"].get("net_score")
        scores = [f"{net['champion']:+.2f}", f"{net['difference']['mean']:+.2f}"] if net else ["", ""]
        rows.append([run["name"], f"{run['generations_done']}/{run['generations']}", *scores])
    baseline = baseline_name(run["baseline"] for run in group["runs"] if run["generations_done"])
    show_table(["run", "generations", "champion's net_score", f"over {baseline}'s"], rows, numbers_from=1)
    if outside := [run["name"] for run in group["runs"] if not run["within_limits"]]:
        show(f"\nNot all of the front is within the constraints in {', '.join(outside)}.")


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
