"""The commands for people who watch and play: replay, play and study."""

import json
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from arena import DEFAULT_SECONDS
from neuroevo import api
from neuroevo.cli import options
from neuroevo.cli.output import show, show_blocks, show_table
from neuroevo.progress import say
from neuroevo.storage.catalog import GIF_SECONDS


def replay(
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
        str | None, typer.Option(metavar="BOT", help="Its teammate.", show_default="the mode's usual one")
    ] = None,
    companions: options.Companions = None,
    against: options.Against = None,
    scenario: options.Scenario = None,
    map: options.MapName = None,
    seconds: Annotated[
        float | None,
        typer.Option(
            metavar="S",
            help="The length of the match.",
            show_default=f"{DEFAULT_SECONDS}; {GIF_SECONDS} for a GIF",
        ),
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="The match's seed.", show_default="0")] = None,
    mode: options.Mode = None,
    game: options.Game = None,
    engine: options.Engine = None,
    rules: options.RuleChanges = None,
    physics: options.Physics = None,
    as_trained: Annotated[
        bool, typer.Option("--as-trained", help="With the run's own map, partner, opponents and rules.")
    ] = False,
) -> None:
    """Watch a bot play, and see what it sees."""
    given = options.arguments(locals(), "subjects", "out")
    from neuroevo.reports.replay.pages import open_page

    path = out or Path("replay.html" if (engine or "arena").strip().lower() == "arena" else "replay.gif")
    api.replay(*subjects, out=path, **given)
    show(str(path))
    if out is None:
        open_page(path.resolve().as_uri())


def play(
    bot: Annotated[str, typer.Argument(metavar="BOT", help="Your companion.")],
    companions: options.Companions = None,
    against: options.Against = None,
    scenario: options.Scenario = None,
    map: options.MapName = None,
    seconds: options.Seconds = None,
    seed: options.Seed = 0,
    mode: options.Mode = None,
    game: options.Game = None,
    rules: options.RuleChanges = None,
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
    given = options.arguments(locals())
    api.play(**given, on_ready=announce, on_match=partial(show_table, ["metric", "value"], numbers_from=1))


def announce(link: str) -> None:
    from neuroevo.reports.replay.pages import open_page

    say("Open this link in a browser on this machine. Ctrl-C stops the server.")
    show(link)
    open_page(link)


def run(
    bots: Annotated[tuple[str, str], typer.Argument(metavar="BOT BOT", help="The two companions.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The study's folder. Name it again to go on.")],
    consent: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your consent text.", show_default="none: a pilot")
    ] = None,
    protocol: Annotated[
        str | None, typer.Option(metavar="FILE", help="The questions and durations.", show_default="paper")
    ] = None,
    mode: options.Mode = None,
    game: options.Game = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Change the protocol, as in round_seconds=300."),
    ] = None,
    port: options.Port = None,
) -> None:
    """Have one participant after another play beside two bots, and rate them."""
    api.run_study(**options.arguments(locals()), on_ready=announce)


def analyse(
    source: Annotated[
        Path, typer.Argument(metavar="DIR|FILE.csv", help="A study's folder, or its answers as a CSV file.")
    ],
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help="The folder for the report, the figure and a CSV.",
            show_default="DIR/report, or FILE-report",
        ),
    ] = None,
    as_json: options.Json = False,
    encoding: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="The CSV file's encoding, such as cp1250.",
            show_default="UTF-8, or else Windows-1252",
        ),
    ] = None,
) -> None:
    """Find how people rated two bots, which they preferred, and how sure that is."""
    found, report = api.analyse_study(source, encoding=encoding, out=out, save=bool(out) or not as_json)
    if as_json:
        print(json.dumps(found, allow_nan=False), flush=True)
    elif report:
        show_blocks(report.blocks())
    if report:
        (say if as_json else show)(f"Report: {report.page}")
