"""`neuroevo replay`"""

from pathlib import Path
from typing import Annotated

import typer

from arena import DEFAULT_SECONDS
from neuroevo import api
from neuroevo.cli import options
from neuroevo.cli.output import show
from neuroevo.formats.catalog import GIF_SECONDS, USUAL_PARTNER

_MATCH_OPTIONS = (
    "partner",
    "against",
    "scenario",
    "mode",
    "map",
    "seconds",
    "seed",
    "game",
    "engine",
    "set",
    "physics",
)


def replay(
    context: typer.Context,
    subjects: Annotated[
        list[str],
        typer.Argument(
            metavar="BOT|RECORDING...",
            help="A bot, a run, RUN@GENERATION, a recording, or COMPARISON#MATCH. Two stand side by side.",
        ),
    ],
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="An .html page, a .gif, an .mp4, or a .png of the busiest moment.",
            show_default="replay.html, which is opened; replay.gif in Doom",
        ),
    ] = None,
    partner: Annotated[
        str | None,
        typer.Option(
            metavar="BOT", help="Its teammate.", show_default="; with flags, ".join(USUAL_PARTNER.values())
        ),
    ] = None,
    against: options.Against = None,
    scenario: options.Scenario = None,
    map_name: options.MapName = None,
    seconds: Annotated[
        float | None,
        typer.Option(
            metavar="S",
            help="The length of the match.",
            show_default=f"{DEFAULT_SECONDS}; {GIF_SECONDS} for a GIF",
        ),
    ] = None,
    seed: options.Seed = 0,
    mode: options.Mode = None,
    game: options.Game = None,
    engine: options.Engine = None,
    changes: options.RuleChanges = None,
    physics: options.Physics = None,
    as_trained: Annotated[
        bool, typer.Option("--as-trained", help="With the run's own map, partner, opponents and rules.")
    ] = False,
) -> None:
    """Watch a bot play, and see what it sees."""
    from neuroevo.web.browser import open_page

    asked = api.MatchOptions(
        against,
        scenario,
        map_name,
        seconds,
        options.rule_changes(changes, physics),
        game,
        api.engine_named(engine),
        mode,
    )
    path = out or Path("replay.gif" if asked.engine else "replay.html")
    sources = {
        each.opts[0][2:]: context.get_parameter_source(str(each.name)) for each in context.command.params
    }
    given = [name for name in _MATCH_OPTIONS if (source := sources[name]) and source.name != "DEFAULT"]
    api.record_and_draw(
        subjects, asked, out=path, partner=partner, seed=seed, given=given, as_trained=as_trained
    )
    show(str(path))
    if out is None:
        open_page(path.resolve().as_uri())
