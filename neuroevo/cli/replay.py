"""`neuroevo replay`"""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arena import DEFAULT_SECONDS, InputError
from neuroevo.api.progress import progress
from neuroevo.cli import options
from neuroevo.cli.output import show
from neuroevo.formats.catalog import DEFAULT_OPPONENT, is_shipped, typed_path
from neuroevo.formats.overwriting import sparing_inputs, superseding

if TYPE_CHECKING:
    from neuroevo.formats.recording import Recording

SUFFIXES = ".html", ".gif", ".mp4", ".png"
GIF_SECONDS, LONGEST_GIF = 30, 300  # all its pictures are held in memory
_MATCH_OPTIONS = "partner", "against", "scenario", "map_name", "seconds", "seed", "changes", "physics"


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
    partner: Annotated[
        str | None, typer.Option(metavar="BOT", help="Its teammate.", show_default=DEFAULT_OPPONENT)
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
    changes: options.RuleChanges = None,
    physics: options.Physics = None,
) -> None:
    """Watch a bot play, and see what it sees."""
    from neuroevo.api.recording_tmp import recorded
    from neuroevo.formats.bots.load_bot import load_team
    from neuroevo.formats.match_options import read_config, read_team
    from neuroevo.web.browser import open_page

    path = out or Path("replay.html")
    options.check_out_path(path, *SUFFIXES)
    if len(subjects) > 2:
        raise InputError(f"A replay shows one match, or two side by side, not {len(subjects)}.")
    if seconds is None and scenario is None and path.suffix.lower() == ".gif":
        seconds = GIF_SECONDS

    played = {subject: _find_played(subject) for subject in subjects}
    if all(played.values()):
        _check_nothing_to_set(context, subjects[0])

    def recording_of(subject: str) -> "Recording":
        if load := played[subject]:
            return load()
        companion = load_team("BOT", [subject])
        config = read_config(scenario, against, [map_name], seconds, options.rule_changes(changes, physics))
        partners = config.usual_partner if partner is None else read_team("--partner", partner)
        return recorded(config.checked_setup(companion + partners, "--partner"), config.maps[0], seed)

    with sparing_inputs("--out", path):
        recordings = [recording_of(subject) for subject in subjects]
    _save(recordings, path)
    show(str(path))
    if out is None:
        open_page(path.resolve().as_uri())


def _find_played(subject: str) -> "Callable[[], Recording] | None":
    """What loads the match that was played already, if the subject names one and not a bot."""
    from neuroevo.api.recording_tmp import recorded
    from neuroevo.evaluation.cast import is_comparison, read_match
    from neuroevo.formats.recording import read_recording
    from neuroevo.formats.recording_file import is_recording
    from neuroevo.study.study_folder import StudyFolder

    name, _, number = subject.rpartition("#") if "#" in subject else (subject, "", "")
    path, folder = typed_path(subject), typed_path(name.removesuffix("matches.csv"))
    if is_shipped("bot", subject):
        return None
    if is_recording(path) or path.suffix.lower() == ".gz":
        return lambda: read_recording(path)
    if is_comparison(folder):
        return lambda: recorded(*read_match(folder, number))
    if StudyFolder(path).exists or path.suffix == ".orders":
        raise InputError(
            f"{path}: is not a finished match. Name a .json.gz file in the study's recordings folder."
        )
    if number and not (os.path.lexists(folder) or os.path.lexists(path)):
        raise InputError(f"{subject}: there is no run or comparison at {folder}. Check the path.")
    return None


def _check_nothing_to_set(context: typer.Context, subject: str) -> None:
    for option in context.command.params:
        given = option.name in _MATCH_OPTIONS and context.get_parameter_source(option.name)
        if given and given.name != "DEFAULT":
            raise InputError(f"{option.opts[0]}: {subject} is a match that was played already. Leave it out.")


def _save(recordings: "list[Recording]", path: Path) -> None:
    kind = path.suffix.lower()
    if len({each.tick_rate for each in recordings}) > 1:
        raise InputError("The two matches have different tick rates. Replay them one at a time.")
    if kind == ".html":
        from neuroevo.web.pages import REPLAY_MARK, write_replay

        with superseding(path, REPLAY_MARK) as draft:
            write_replay(draft, recordings)
        return
    from neuroevo.reports.colours import SIGNATURE
    from neuroevo.reports.replay.film import save_gif, save_mp4, save_png

    if kind == ".gif" and max(each.frames / each.tick_rate for each in recordings) > LONGEST_GIF:
        raise InputError(
            f"--out {path}: a GIF lasts at most {LONGEST_GIF} seconds. Write an .mp4 or an .html."
        )
    with progress(f"drawing {path}", 1) as meter, superseding(path, SIGNATURE.encode()) as draft:
        if kind == ".png":
            save_png(recordings, draft)
        else:
            save = save_gif if kind == ".gif" else save_mp4
            save(recordings, draft, lambda total: meter.update(1, total=total))
