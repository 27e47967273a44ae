"""`neuroevo replay`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arena.inputs import InputError
from neuroevo.catalog import DEFAULT_MAP, DEFAULT_OPPONENT, is_shipped, typed_path
from neuroevo.cli import options
from neuroevo.cli.output import show
from neuroevo.progress import progress
from neuroevo.store.files import drafting

if TYPE_CHECKING:
    from arena.replay.recording import Recording

SUFFIXES = ".html", ".gif", ".mp4", ".png"
GIF_SECONDS, LONGEST_GIF = 30, 300  # all its pictures are held in memory
_MATCH_OPTIONS = "partner", "against", "map_name", "seconds", "seed", "changes"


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
            show_default="replay.html, which is opened",
        ),
    ] = None,
    partner: Annotated[str, typer.Option(metavar="BOT", help="Its teammate.")] = DEFAULT_OPPONENT,
    against: options.Against = f"{DEFAULT_OPPONENT},{DEFAULT_OPPONENT}",
    map_name: options.MapName = DEFAULT_MAP,
    seconds: Annotated[
        float | None,
        typer.Option(
            metavar="S", help="The length of the match.", show_default=f"120; {GIF_SECONDS} for a GIF"
        ),
    ] = None,
    seed: options.Seed = 0,
    changes: options.RuleChanges = None,
) -> None:
    """Watch a bot play, and see what it sees."""
    from arena.replay.recording import read_recording
    from arena.rules import MAX_TEAM
    from neuroevo.bots import load_team
    from neuroevo.cli.setups import read_setup, read_team, recorded
    from neuroevo.comparing.cast import is_comparison, read_match
    from neuroevo.store.recordings import is_recording
    from neuroevo.web.browser import open_page

    path = out or Path("replay.html")
    options.check_picture_path(path, *SUFFIXES)
    if len(subjects) > 2:
        raise InputError(f"A replay shows one match, or two side by side, not {len(subjects)}.")
    if seconds is None:
        seconds = GIF_SECONDS if path.suffix.lower() == ".gif" else 120

    def recording_of(subject: str) -> "Recording":
        folder, _, number = subject.rpartition("#") if "#" in subject else (subject, "", "")
        if not is_shipped("bot", subject):
            if is_recording(typed_path(subject)):
                _check_nothing_to_set(context, subjects)
                return read_recording(typed_path(subject))
            if is_comparison(typed_path(folder)):
                _check_nothing_to_set(context, subjects)
                return recorded(*read_match(typed_path(folder), number))
        team = load_team("BOT", [subject]) + read_team("--partner", partner)
        if len(team) > MAX_TEAM:
            raise InputError(f"--partner: a team has at most {MAX_TEAM} bots, the companion included.")
        return recorded(*read_setup(team, against, map_name, seconds, changes), seed)

    _save([recording_of(subject) for subject in subjects], path)
    show(str(path))
    if out is None:
        open_page(path.resolve().as_uri())


def _check_nothing_to_set(context: typer.Context, subjects: list[str]) -> None:
    for option in context.command.params:
        given = option.name in _MATCH_OPTIONS and context.get_parameter_source(option.name)
        if given and given.name != "DEFAULT" and len(subjects) == 1:
            raise InputError(
                f"{option.opts[0]}: {subjects[0]} is a match that was played already. Leave it out."
            )


def _save(recordings: "list[Recording]", path: Path) -> None:
    kind = path.suffix.lower()
    if len({each.tick_rate for each in recordings}) > 1:
        raise InputError("The two matches have different tick rates. Replay them one at a time.")
    if kind == ".html":
        from neuroevo.web.pages import write_replay

        write_replay(path, recordings)
        return
    from arena.replay.film import save_gif, save_mp4, save_png

    if kind == ".gif" and max(each.frames / each.tick_rate for each in recordings) > LONGEST_GIF:
        raise InputError(
            f"--out {path}: a GIF lasts at most {LONGEST_GIF} seconds. Write an .mp4 or an .html."
        )
    with progress(f"drawing {path}", 1) as meter, drafting(path) as draft:
        if kind == ".png":
            save_png(recordings, draft)
        else:
            save = save_gif if kind == ".gif" else save_mp4
            save(recordings, draft, lambda total: meter.update(1, total=total))
