"""`neuroevo status`"""

from pathlib import Path
from typing import Annotated

import typer

from neuroevo.cli import options
from neuroevo.cli.output import show, show_table
from neuroevo.store.folder import RunFolder, Status

MEMBERS_SHOWN = 20


def status(
    run: Annotated[Path, typer.Argument(metavar="RUN", help="A run folder.")], as_json: options.Json = False
) -> None:
    """Show how far a run has come, its Pareto front and its champion."""
    state = RunFolder.open(run).status()
    if as_json:
        print(state.model_dump_json())
        return
    stage = "finished" if state.finished else "not finished"
    generations = f"{state.generations_done} of {state.generations} generations"
    show(f"{run}: {stage}, {generations}, {state.matches_played:,} matches")
    if state.front:
        show(
            f"Digest: {state.digest}\n\nThe front, by its last training scores. Play a member as {run}#ID.\n"
        )
        rows = [
            [str(each.id), *map(_number, each.objectives.values())] for each in state.front[:MEMBERS_SHOWN]
        ]
        show_table(["id", *state.front[0].objectives], rows, numbers_from=0)
        if len(state.front) > MEMBERS_SHOWN:
            show(f"and {len(state.front) - MEMBERS_SHOWN} more, which --json lists")
    if state.finished:
        show()
        show_champion(state)


def show_champion(state: Status) -> None:
    show(f"The champion is genome {state.champion}. Set against Jude in its place, on fresh seeds:\n")
    rows = [
        (
            name,
            f"{each.champion:.2f}",
            f"{each.jude:.2f}",
            f"{gap.mean:+.2f}",
            f"{gap.low:+.2f} to {gap.high:+.2f}",
        )
        for name, each in state.against_jude.items()
        for gap in [each.difference]
    ]
    show_table(["metric", "champion", "jude", "difference", "95% interval"], rows, numbers_from=1)


def _number(value: float) -> str:
    return f"{value:.0f}" if abs(value) >= 100 else f"{value:.2f}" if abs(value) >= 1 else f"{value:.3f}"
