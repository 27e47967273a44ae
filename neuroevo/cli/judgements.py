"""The commands that play matches and judge bots: match, compare, ladder and explain."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from neuroevo import api
from neuroevo.cli import options
from neuroevo.cli.output import show, show_blocks
from neuroevo.progress import say
from neuroevo.storage.catalog import DEFAULT_MATCHES, EXPLAIN_MATCHES, LADDER_MATCHES, MAX_MATCHES

_Seed = Annotated[int, typer.Option(metavar="N", help="Another seed gives other matches.")]


def match(
    team: Annotated[
        str, typer.Option(metavar="BOT,BOT", help="The companion, the player, and any more companions.")
    ],
    against: options.Against = None,
    scenario: options.Scenario = None,
    map: options.MapName = None,
    seconds: options.Seconds = None,
    matches: Annotated[int, typer.Option(min=1, max=MAX_MATCHES, metavar="N", help="How many.")] = 1,
    seed: options.Seed = 0,
    mode: options.Mode = None,
    game: options.Game = None,
    engine: options.Engine = None,
    rules: options.RuleChanges = None,
    physics: options.Physics = None,
    workers: options.Workers = None,
    ray: options.Ray = None,
    record: options.Record = None,
    as_json: options.Json = False,
) -> None:
    """Play matches between two teams of bots."""

    call = partial(api.match, **options.arguments(locals(), "as_json"))
    if as_json:
        call(on_round=lambda results: print("\n".join(json.dumps(each) for each in results), flush=True))
    else:
        _present(call, as_json=False)


def compare(
    bots: Annotated[
        list[str],
        typer.Argument(
            metavar="BOT BOT...", help="Bots, runs, folders of repeats, or NAME=RUN,RUN to pool some."
        ),
    ],
    partners: options.Partners = None,
    companions: options.Companions = None,
    against: options.Against = None,
    scenario: options.Scenario = None,
    maps: options.Maps = None,
    metrics: Annotated[
        list[str] | None,
        options.several("--metric", "NAME", "A metric, or average(EXPRESSION).", "the usual"),
    ] = None,
    matches: Annotated[
        int, typer.Option(metavar="N", help="For each bot, over all partners and maps.")
    ] = DEFAULT_MATCHES,
    seconds: options.Seconds = None,
    seed: _Seed = 0,
    mode: options.Mode = None,
    game: options.Game = None,
    engine: options.Engine = None,
    rules: options.RuleChanges = None,
    physics: options.Physics = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A new folder for a report, figures and a CSV.")
    ] = None,
    workers: options.Workers = None,
    ray: options.Ray = None,
    as_json: options.Json = False,
) -> None:
    """Find which is the better teammate, in what way, and how sure that is."""
    given = options.arguments(locals(), "bots", "as_json")
    _present(partial(api.compare, *options.methods(bots), **given), as_json)


def ladder(
    bots: Annotated[list[str], typer.Argument(metavar="BOT BOT...", help="Bots or runs.")],
    maps: options.Maps = None,
    matches: Annotated[int, typer.Option(metavar="N", help="For each pair, over all maps.")] = LADDER_MATCHES,
    seconds: options.Seconds = None,
    seed: _Seed = 0,
    mode: options.Mode = None,
    game: options.Game = None,
    rules: options.RuleChanges = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A new folder for a report and a CSV.")
    ] = None,
    workers: options.Workers = None,
    ray: options.Ray = None,
    as_json: options.Json = False,
) -> None:
    """Rate bots as fighters: two copies of each play two of each other."""
    _present(partial(api.ladder, *bots, **options.arguments(locals(), "bots", "as_json")), as_json)


def explain(
    bot: Annotated[str, typer.Argument(metavar="BOT", help="A bot or a run.")],
    partners: Annotated[
        list[str] | None, options.several("--partner", "BOT", "A partner.", "those that are not held out")
    ] = None,
    companions: options.Companions = None,
    against: options.Against = None,
    scenario: options.Scenario = None,
    maps: Annotated[
        list[str] | None, options.several("--map", "MAP", "A map.", "those that are not held out")
    ] = None,
    matches: Annotated[
        int, typer.Option(metavar="N", help="For the bot, and again for each part taken away.")
    ] = EXPLAIN_MATCHES,
    seconds: options.Seconds = None,
    seed: _Seed = 0,
    mode: options.Mode = None,
    game: options.Game = None,
    rules: options.RuleChanges = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A new folder for a page, with plots and replays.")
    ] = None,
    workers: options.Workers = None,
    ray: options.Ray = None,
    as_json: options.Json = False,
) -> None:
    """Find which of a bot's rules act, what its network adds, and what that chooses."""
    _present(partial(api.explain, **options.arguments(locals(), "as_json")), as_json)


def _present(call: Callable[[], Any], as_json: bool) -> None:
    """Show what it returns, or what it had finished when it was stopped."""
    results = None
    try:
        results = call()
    except BaseException as stop:
        results = getattr(stop, "finished", None)
        raise
    finally:
        if results and as_json:
            print(json.dumps(results.to_json(), allow_nan=False), flush=True)
        elif results:
            show_blocks(results.blocks())
        if page := getattr(results, "page", None):
            (say if as_json else show)(f"Report: {page}")
