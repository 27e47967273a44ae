"""`neuroevo explain`"""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from neuroevo import api
from neuroevo.api.progress import say
from neuroevo.cli import options
from neuroevo.cli.output import show, show_table
from neuroevo.formats.catalog import EXPLAIN_MATCHES

if TYPE_CHECKING:
    from neuroevo.reports.explanation.findings import Findings


def explain(
    bot: Annotated[str, typer.Argument(metavar="BOT", help="A bot or a run.")],
    partners: Annotated[
        list[str] | None, options.several("--partner", "BOT", "A partner.", "those that are not held out")
    ] = None,
    against: options.Against = None,
    maps: Annotated[
        list[str] | None, options.several("--map", "MAP", "A map.", "those that are not held out")
    ] = None,
    matches: Annotated[
        int, typer.Option(metavar="N", help="For the bot, and again for each part taken away.")
    ] = EXPLAIN_MATCHES,
    seconds: options.Seconds = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Another seed gives other matches.")] = 0,
    mode: options.Mode = None,
    game: options.Game = None,
    changes: options.RuleChanges = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A new folder for a page, with plots and replays.")
    ] = None,
    workers: options.Workers = None,
    ray: options.Ray = None,
    as_json: options.Json = False,
) -> None:
    """Find which of a bot's rules act, what its network adds, and what that chooses."""

    def present(findings: "Findings", page: Path | None) -> None:
        if as_json:
            print(json.dumps(findings.to_json(), allow_nan=False), flush=True)
        else:
            _show(findings)
        if page:
            (say if as_json else show)(f"Report: {page}")

    api.explain_and_save(
        bot,
        api.MatchOptions(against, seconds=seconds, rules=changes or [], game=game, mode=mode),
        out=out,
        workers=workers,
        ray=ray,
        on_results=present,
        matches=matches,
        seed=seed,
        partners=options.split_names(partners or []),
        maps=options.split_names(maps or []),
    )


def _show(findings: "Findings") -> None:
    from neuroevo.reports.explanation.findings import LOSSES_LEGEND

    show(f"{findings.bot.name}: {findings.heading}\n")
    show_table(*findings.rules_table(), numbers_from=3)
    show("\n".join(["", *(list(map(findings.why_never, findings.never_fired)) or ["Every rule fired."]), ""]))
    if findings.losses:
        show_table(*findings.losses_table())
        show(f"\n{LOSSES_LEGEND}\n")
    if findings.tree:
        show_table(*findings.tree_table(), numbers_from=2)
        show(f"\n{findings.tree_verdict()}")
