"""The commands for people who watch and play: replay, play and study."""

from functools import partial
from pathlib import Path
from typing import Any

from arena import DEFAULT_SECONDS
from neuroevo import api
from neuroevo.cli.options import REQUIRED, argument, changes, option, shared, split_team, switch
from neuroevo.cli.output import show, show_blocks, show_json, show_table
from neuroevo.progress import say
from neuroevo.storage.catalog import GIF_SECONDS


@argument(
    "subjects",
    list[str],
    "BOT|RECORDING...",
    "A bot, a run, RUN@GENERATION, a recording, or COMPARISON#MATCH. Two stand side by side.",
)
@option(
    "out",
    Path,
    "FILE",
    "An .html page, a .gif, an .mp4, or a .png of the busiest moment.",
    "replay.html, which is opened; replay.gif in Doom",
)
@option("partner", str, "BOT", "Its teammate.", "the mode's usual one", callback=split_team)
@option("seconds", float, "S", "The length of the match.", f"{DEFAULT_SECONDS}; {GIF_SECONDS} for a GIF")
@option("seed", int, "N", "The match's seed.", "0")
@switch("as_trained", "With the run's own map, partner, opponents and rules.")
@shared("companions against scenario map mode game engine rules physics")
def replay(subjects: list[str], out: Path | None, engine: str | None, **given: Any) -> None:
    """Watch a bot play, and see what it sees."""
    from neuroevo.reports.replay.pages import open_page

    path = out or Path("replay.html" if (engine or "arena").strip().lower() == "arena" else "replay.gif")
    api.replay(*subjects, out=path, engine=engine, **given)
    show(str(path))
    if out is None:
        open_page(path.resolve().as_uri())


@argument("bot", str, "BOT", "Your companion.")
@option(
    "record",
    Path,
    "FILE",
    "For the recording. If the name is taken, it gets a number.",
    default=Path("play.json.gz"),
)
@switch("point_to_teammate", "Show where your companion is when you cannot see it.")
@shared("companions against scenario map seconds first_seed mode game rules physics port")
def play(**given: Any) -> None:
    """Play beside a bot, in your browser."""
    api.play(**given, on_ready=announce, on_match=partial(show_table, ["metric", "value"], numbers_from=1))


def announce(link: str) -> None:
    from neuroevo.reports.replay.pages import open_page

    say("Open this link in a browser on this machine. Ctrl-C stops the server.")
    show(link)
    open_page(link)


@argument("bots", tuple[str, str], "BOT BOT", "The two companions.")
@option("out", Path, "DIR", "The study's folder. Name it again to go on.", default=REQUIRED)
@option("consent", Path, "FILE", "Your consent text.", "none: a pilot")
@option("protocol", str, "FILE", "The questions and durations.", "paper")
@changes("settings", "Change the protocol, as in round_seconds=300.")
@shared("mode game port")
def run(**given: Any) -> None:
    """Have one participant after another play beside two bots, and rate them."""
    api.run_study(**given, on_ready=announce)


@argument("source", Path, "DIR|FILE.csv", "A study's folder, or its answers as a CSV file.")
@option("out", Path, "DIR", "The folder for the report, the figure and a CSV.", "DIR/report, or FILE-report")
@option("encoding", str, "NAME", "The CSV file's encoding, such as cp1250.", "UTF-8, or else Windows-1252")
@shared("json")
def analyse(source: Path, out: Path | None, encoding: str | None, as_json: bool) -> None:
    """Find how people rated two bots, which they preferred, and how sure that is."""
    found, report = api.analyse_study(source, encoding=encoding, out=out, save=bool(out) or not as_json)
    if as_json:
        show_json(found)
    elif report:
        show_blocks(report.blocks())
    if report:
        (say if as_json else show)(f"Report: {report.page}")
