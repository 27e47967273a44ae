"""`neuroevo play`"""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from neuroevo import api
from neuroevo.api.progress import say
from neuroevo.cli import options
from neuroevo.cli.output import show, show_table


def play(
    bot: Annotated[str, typer.Argument(metavar="BOT", help="Your companion.")],
    against: options.Against = None,
    scenario: options.Scenario = None,
    map_name: options.MapName = None,
    seconds: options.Seconds = None,
    seed: options.Seed = 0,
    mode: options.Mode = None,
    game: options.Game = None,
    changes: options.RuleChanges = None,
    physics: options.Physics = None,
    record: Annotated[
        Path, typer.Option(metavar="FILE", help="For the recording. If the name is taken, it gets a number.")
    ] = Path("play.json.gz"),
    port: options.Port = None,
    point_to_teammate: Annotated[
        bool, typer.Option("--point-to-teammate", help="Show where your companion is when you cannot see it.")
    ] = False,
) -> None:
    """Play beside a bot, in your browser."""
    given = api.MatchOptions(
        against, scenario, map_name, seconds, options.rule_changes(changes, physics), game, mode=mode
    )
    on_match = partial(show_table, ["metric", "value"], numbers_from=1)
    api.play(
        bot,
        given,
        seed=seed,
        record=record,
        port=port,
        point_to_teammate=point_to_teammate,
        on_ready=announce,
        on_match=on_match,
    )


def announce(link: str) -> None:
    from neuroevo.web.browser import open_page

    say("Open this link in a browser on this machine. Ctrl-C stops the server.")
    show(link)
    open_page(link)
