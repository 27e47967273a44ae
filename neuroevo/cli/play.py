"""`neuroevo play`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from neuroevo.api.progress import say
from neuroevo.cli import options
from neuroevo.cli.output import command_line, show, show_table
from neuroevo.formats.writing import check_writable, unused_path

if TYPE_CHECKING:
    from neuroevo.formats.recording import Recording


def play(
    bot: Annotated[str, typer.Argument(metavar="BOT", help="Your companion.")],
    against: options.Against = None,
    scenario: options.Scenario = None,
    map_name: options.MapName = None,
    seconds: options.Seconds = None,
    seed: options.Seed = 0,
    changes: options.RuleChanges = None,
    physics: options.Physics = None,
    record: Annotated[
        Path, typer.Option(metavar="FILE", help="For the recording. If the name is taken, it gets a number.")
    ] = Path("play.json.gz"),
    port: options.Port = None,
) -> None:
    """Play beside a bot, in your browser."""
    from arena import load_engine
    from neuroevo.formats.bots.load_bot import load_team
    from neuroevo.formats.match_options import read_config
    from neuroevo.formats.recording_file import write_recording
    from neuroevo.reports.replay.recorder import check_recordable
    from neuroevo.web.person import PERSON
    from neuroevo.web.play_flow import Play, metric_rows
    from neuroevo.web.server import listen, serve

    options.check_recording_path(record)
    check_writable(record.parent)
    team = *load_team("BOT", [bot]), PERSON
    config = read_config(scenario, against, [map_name], seconds, options.rule_changes(changes, physics))
    setup = config.checked_setup(team, "BOT")
    check_recordable(setup, "--seconds")
    listener, address = listen(port)

    def keep(recording: "Recording") -> str:
        write_recording(path := unused_path(record), recording)
        show_table(["metric", "value"], [row[:2] for row in metric_rows(recording)], numbers_from=1)
        say(advice := f"Watch it again with: {command_line('replay', path)}")
        return advice

    with listener:
        load_engine()
        flow = Play(setup, config.maps[0], seed, keep)
        try:
            serve(flow, listener, address, lambda: announce(address.link))
        finally:
            flow.keep_unfinished()


def announce(link: str) -> None:
    from neuroevo.web.browser import open_page

    say("Open this link in a browser on this machine. Ctrl-C stops the server.")
    show(link)
    open_page(link)
