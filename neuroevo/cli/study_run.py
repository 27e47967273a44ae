"""`neuroevo study run`"""

from pathlib import Path
from typing import Annotated

import typer

from neuroevo import api
from neuroevo.cli import options
from neuroevo.cli.play import announce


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
    changes: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Change the protocol, as in round_seconds=300."),
    ] = None,
    port: options.Port = None,
) -> None:
    """Have one participant after another play beside two bots, and rate them."""
    api.run_study(
        bots,
        out=out,
        consent=consent,
        protocol=protocol,
        settings=changes or [],
        game=game,
        mode=mode,
        port=port,
        on_ready=announce,
    )
