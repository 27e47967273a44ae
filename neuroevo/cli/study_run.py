"""`neuroevo study run`"""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from neuroevo.api.progress import say
from neuroevo.cli import options
from neuroevo.cli.output import command_line
from neuroevo.cli.play import announce
from neuroevo.formats.writing import write_text


def run(
    bots: Annotated[tuple[str, str], typer.Argument(metavar="BOT BOT", help="The two companions.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The study's folder. Name it again to go on.")],
    consent: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your consent text.", show_default="none: a pilot")
    ] = None,
    protocol: Annotated[
        str | None, typer.Option(metavar="FILE", help="The questions and durations.", show_default="paper")
    ] = None,
    changes: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Change the protocol, as in round_seconds=300."),
    ] = None,
    port: options.Port = None,
) -> None:
    """Have one participant after another play beside two bots, and rate them."""
    from arena import load_engine
    from neuroevo.reports.replay.recorder import check_recordable
    from neuroevo.study.opening import opened, read_study
    from neuroevo.study.study_folder import StudyFolder
    from neuroevo.web.server import Address, listen, serve
    from neuroevo.web.visits import Visits, setup_for

    folder, address_file, former = StudyFolder(out), out / ".address", None
    study = read_study(folder, bots, protocol, changes or [], consent)
    for bot in study.bots:
        check_recordable(setup_for(study, bot.name), "round_seconds")
    check_recordable(setup_for(study, None), "tutorial_seconds")
    with suppress(OSError, ValueError):
        former = Address.parse(address_file.read_text())
    listener, address = listen(port, former)
    with listener, opened(folder, study):
        write_text(address_file, address.link)
        address_file.chmod(0o600)
        load_engine()
        visits = Visits(folder, study, say)
        try:
            serve(visits, listener, address, lambda: announce(address.link))
        finally:
            say(f"The answers so far are saved. See them with: {command_line('study', 'analyse', out)}")
