"""`neuroevo ladder`"""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from neuroevo import api
from neuroevo.api.progress import say
from neuroevo.cli import options
from neuroevo.cli.output import show, show_table
from neuroevo.formats.catalog import LADDER_MATCHES

if TYPE_CHECKING:
    from neuroevo.reports.ladder.standing import Standings


def ladder(
    bots: Annotated[list[str], typer.Argument(metavar="BOT BOT...", help="Bots or runs.")],
    maps: options.Maps = None,
    matches: Annotated[int, typer.Option(metavar="N", help="For each pair, over all maps.")] = LADDER_MATCHES,
    seconds: options.Seconds = None,
    seed: Annotated[int, typer.Option(metavar="N", help="Another seed gives other matches.")] = 0,
    mode: options.Mode = None,
    game: options.Game = None,
    changes: options.RuleChanges = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A new folder for a report and a CSV.")
    ] = None,
    workers: options.Workers = None,
    ray: options.Ray = None,
    as_json: options.Json = False,
) -> None:
    """Rate bots as fighters: two copies of each play two of each other."""

    def present(standings: "Standings", page: Path | None) -> None:
        if as_json:
            print(json.dumps(standings.to_json(), allow_nan=False), flush=True)
        else:
            show(f"{standings.heading}\n")
            show_table(*standings.table(), numbers_from=1)
            show("\n".join(["", *standings.remarks()]))
        if page:
            (say if as_json else show)(f"Report: {page}")

    given = api.MatchOptions(seconds=seconds, rules=changes or [], game=game, mode=mode)
    amounts = {"matches": matches, "seed": seed, "maps": options.split_names(maps or [])}
    api.ladder_and_save(bots, given, out=out, workers=workers, ray=ray, on_results=present, **amounts)
