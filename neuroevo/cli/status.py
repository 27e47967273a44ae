"""`neuroevo status`"""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from arena import InputError
from neuroevo.api.progress import progress
from neuroevo.cli import options
from neuroevo.cli.output import command_line, show, show_table
from neuroevo.formats.locks import in_use
from neuroevo.formats.run.fronts import without_clones
from neuroevo.formats.run.groups import runs_in
from neuroevo.formats.run.run_folder import RunFolder, Status
from neuroevo.formats.writing import check_new
from neuroevo.reports.html import number
from neuroevo.reports.learning.menu import menu_table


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
    runs = runs_in(run)
    if limits or out:
        _pick(run, runs, limits or [], out, as_json)
        return
    summary = _summary(runs[0]) if runs[0].path == run else _group_summary(run, runs)
    if as_json:
        print(json.dumps(summary))
        return
    stage = "finished" if summary["finished"] else "running" if summary["running"] else "stopped"
    if "runs" in summary:
        show(f"{run}: {stage}, {len(runs)} runs, {summary['matches_played']:,} matches\n")
        show_group(run, runs)
    else:
        generations = f"{summary['generations_done']} of {summary['generations']} generations"
        show(f"{run}: {stage}, {generations}, {summary['matches_played']:,} matches")
        _show_run(run, without_clones(runs[0], runs[0].status()))
    if stage == "stopped":
        show(f"\nContinue with: {command_line('resume', run)}")


def show_champion(state: Status) -> None:
    show(f"The champion is genome {state.champion}. Set against Jude in its place, on fresh seeds:\n")
    rows = []
    for name, each in state.against_jude.items():
        gap = each.difference
        rows.append(
            (
                name,
                f"{each.champion:.2f}",
                f"{each.jude:.2f}",
                f"{gap.mean:+.2f}",
                f"{gap.low:+.2f} to {gap.high:+.2f}",
            )
        )
    show_table(["metric", "champion", "jude", "difference", "95% interval"], rows, numbers_from=1)


def show_group(path: Path, runs: list[RunFolder]) -> None:
    """The champions' scores are those of the closing report, on fresh seeds."""
    rows = []
    for run in runs:
        state = run.status()
        net = state.against_jude.get("net_score")
        scores = [f"{net.champion:+.2f}", f"{net.difference.mean:+.2f}"] if net else ["", ""]
        rows.append(
            [str(run.path.relative_to(path)), f"{state.generations_done}/{state.generations}", *scores]
        )
    show_table(["run", "generations", "champion's net_score", "over Jude's"], rows, numbers_from=1)


def _pick(path: Path, runs: list[RunFolder], limits: list[str], out: Path | None, as_json: bool) -> None:
    if runs[0].path != path:
        raise InputError(f"{path}: holds several runs. Pick from one, such as {runs[0].path}.")
    if not limits:
        raise InputError('--out: saves what --pick finds. Add a limit, such as --pick "player_share >= 0.5".')
    if out:
        options.check_out_path(out, ".toml")
        for each in out, out.with_suffix(".json"):
            check_new("--out", each)

    from neuroevo.executors.factory import start_workers
    from neuroevo.formats.bots.family import write_bot
    from neuroevo.runs.picking import Picking

    picking = Picking(runs[0], limits)
    with start_workers() as scheduler, progress("measuring the front", picking.matches) as meter:
        scheduler.drive([picking.choose()], meter.update)
    assert picking.picked is not None
    bot, scores = picking.picked
    genome = int(bot.name.rpartition("#")[2])
    if out:
        write_bot(out, bot)
    if as_json:
        print(json.dumps({"id": genome, "objectives": scores}))
        return
    show(f"The pick is {path}#{genome}. On further fresh seeds it has:\n")
    show_table(
        ["objective", "value"], [[name, number(score)] for name, score in scores.items()], numbers_from=1
    )
    if out:
        show(f"\nSaved as {out}")


def _summary(run: RunFolder) -> dict[str, Any]:
    return without_clones(run, run.status()).model_dump(mode="json") | {"running": in_use(run.path)}


def _group_summary(path: Path, runs: list[RunFolder]) -> dict[str, Any]:
    members = [{"name": run.path.relative_to(path).as_posix()} | _summary(run) for run in runs]
    return {
        "generations_done": min(member["generations_done"] for member in members),
        "finished": all(member["finished"] for member in members),
        "running": in_use(path) or any(member["running"] for member in members),
        "matches_played": sum(member["matches_played"] for member in members),
        "runs": members,
    }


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
            show("Nobody is within the limits yet. This comes closest.")
    if state.finished:
        show()
        show_champion(state)
