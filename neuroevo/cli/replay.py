"""`neuroevo replay`"""

from pathlib import Path
from typing import Annotated

import typer

from arena.inputs import InputError
from neuroevo.catalog import DEFAULT_MAP, DEFAULT_OPPONENT
from neuroevo.cli import options
from neuroevo.cli.output import show
from neuroevo.progress import progress

LONGEST_REPLAY = 300  # seconds: every frame of a GIF is held in memory


def replay(
    bot: Annotated[str, typer.Argument(metavar="BOT", help="A shipped name, a file, a run, or RUN#ID.")],
    out: Annotated[
        Path, typer.Option(metavar="FILE", help="A .gif, or a .png of the busiest moment.")
    ] = Path("replay.gif"),
    partner: Annotated[str, typer.Option(metavar="BOT", help="Its teammate.")] = DEFAULT_OPPONENT,
    against: options.Against = f"{DEFAULT_OPPONENT},{DEFAULT_OPPONENT}",
    map_name: options.MapName = DEFAULT_MAP,
    seconds: options.Seconds = 30,
    seed: options.Seed = 0,
    changes: options.RuleChanges = None,
) -> None:
    """Draw a bot playing a match, with its rays and pie slices."""
    from arena.match import load_engine
    from arena.replay.film import save_gif, save_png
    from arena.replay.recording import record
    from arena.rules import MAX_TEAM
    from neuroevo.bots import load_team
    from neuroevo.cli.setups import read_setup, read_team

    options.check_picture_path(out, ".gif", ".png")
    if seconds > LONGEST_REPLAY:
        raise InputError(f"--seconds: a replay lasts at most {LONGEST_REPLAY} seconds, not {seconds:g}.")
    team = load_team("BOT", [bot]) + read_team("--partner", partner)
    if len(team) > MAX_TEAM:
        raise InputError(f"--partner: a team has at most {MAX_TEAM} bots, the companion included.")
    setup, level_map = read_setup(team, against, map_name, seconds, changes)
    load_engine()
    with progress(f"drawing {out}", 1) as meter:
        recording = record(setup, seed)
        if out.suffix.lower() == ".png":
            save_png(recording, level_map, out)
        else:
            save_gif(recording, level_map, out, lambda total: meter.update(1, total=total))
    show(str(out))
