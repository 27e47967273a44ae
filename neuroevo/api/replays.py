"""Drawing a match: a new one, or one that was played already."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated

from pydantic import Field

from arena import MAX_SEED, Bot, InputError, Physics
from neuroevo.api.checks import check_out_path
from neuroevo.api.matches import recorded
from neuroevo.api.progress import progress
from neuroevo.api.values import (
    Changes,
    Name,
    Names,
    OptionalName,
    as_bots,
    as_path,
    checked,
    listed,
    match_options,
    optional_path,
)
from neuroevo.arguments import Argument
from neuroevo.evaluation.cast import is_comparison, read_match
from neuroevo.formats.bots.load_bot import load_team
from neuroevo.formats.catalog import GIF_SECONDS, is_shipped, typed_path
from neuroevo.formats.match_options import MatchOptions, read_config, read_team
from neuroevo.formats.overwriting import sparing_inputs, superseding
from neuroevo.formats.recording import Recording, read_recording
from neuroevo.formats.recording_file import is_recording
from neuroevo.reports.colours import SIGNATURE
from neuroevo.study.study_folder import StudyFolder

SUFFIXES = ".html", ".gif", ".mp4", ".png"
LONGEST_GIF = 300  # all its pictures are held in memory


class Replay:
    """One match, or two side by side. In a notebook it shows its page."""

    def __init__(self, recordings: list[Recording]) -> None:
        self._recordings = recordings

    @checked
    def save(self, out: Name) -> Path:
        """As an .html page, a .gif, an .mp4, or a .png of the busiest moment."""
        check_out_path(path := as_path("out", out), *SUFFIXES)
        _save(self._recordings, path)
        return path

    def __repr__(self) -> str:
        return f"<Replay of {' and '.join(each.agents[0].bot for each in self._recordings)}>"

    def _repr_html_(self) -> str:
        from neuroevo.web.pages import replay_frame

        return replay_frame(self._recordings)


@checked
def replay(
    *bots: Names | Replay,
    out: OptionalName = None,
    partner: Names = None,
    against: Names = None,
    map: OptionalName = None,
    scenario: OptionalName = None,
    seconds: float | None = None,
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)] | None = None,
    rules: Changes = None,
    physics: Physics | None = None,
    game: OptionalName = None,
) -> Replay:
    """Watch a bot play, or two side by side, as `neuroevo replay` does. A recording can stand for a bot."""
    subjects: list[str | Bot | Recording] = []
    for each in listed(bots):
        subjects += each._recordings if isinstance(each, Replay) else as_bots("bots", [each])
    asked = {"partner": partner, "against": against, "map": map, "scenario": scenario, "seconds": seconds}
    asked |= {"seed": seed, "rules": rules, "physics": physics, "game": game}
    return record_and_draw(
        subjects,
        match_options(against, scenario, map, seconds, rules, physics, game),
        out=optional_path("out", out),
        partner=None if partner is None else as_bots("partner", partner),
        seed=seed or 0,
        given=[name for name, value in asked.items() if value is not None],
    )


def record_and_draw(
    subjects: Sequence[str | Bot | Recording],
    options: MatchOptions,
    *,
    out: Path | None,
    partner: str | Sequence[str | Bot] | None,
    seed: int,
    given: Sequence[str],
) -> Replay:
    """`given` names the arguments about the match that the caller did not leave to their defaults."""
    if out:
        check_out_path(out, *SUFFIXES)
    if not 1 <= len(subjects) <= 2:
        raise InputError(f"A replay shows one match, or two side by side, not {len(subjects)}.")
    if options.seconds is None and options.scenario is None and out and out.suffix.lower() == ".gif":
        options = options._replace(seconds=GIF_SECONDS)
    played = [_find_played(subject) for subject in subjects]
    if given and all(played):
        first = subjects[0] if isinstance(subjects[0], str) else "that replay"
        raise Argument(given[0]).error(f"{first} is a match that was played already. Leave it out.")

    def play(subject: str | Bot | Recording) -> Recording:
        assert not isinstance(subject, Recording)
        companion, config = load_team("bot", [subject]), read_config(options)
        partners = config.usual_partner if partner is None else read_team("partner", partner)
        return recorded(config.checked_setup(companion + partners, "partner"), config.maps[0], seed)

    with sparing_inputs("out", out):
        recordings = [load() if load else play(each) for each, load in zip(subjects, played, strict=True)]
    if len({each.tick_rate for each in recordings}) > 1:
        raise InputError("The two matches have different tick rates. Replay them one at a time.")
    if out:
        _save(recordings, out)
    return Replay(recordings)


def _find_played(subject: str | Bot | Recording) -> Callable[[], Recording] | None:
    """What loads the match that was played already, if the subject names one and not a bot."""
    if not isinstance(subject, str):
        return (lambda: subject) if isinstance(subject, Recording) else None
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


def _save(recordings: list[Recording], path: Path) -> None:
    kind = path.suffix.lower()
    if kind == ".html":
        from neuroevo.web.pages import REPLAY_MARK, write_replay

        with superseding(path, REPLAY_MARK) as draft:
            write_replay(draft, recordings)
        return
    from neuroevo.reports.replay.film import save_gif, save_mp4, save_png  # matplotlib is slow to load

    if kind == ".gif" and max(each.frames / each.tick_rate for each in recordings) > LONGEST_GIF:
        raise Argument("out", path).error(
            f"a GIF lasts at most {LONGEST_GIF} seconds. Write an .mp4 or an .html."
        )
    with progress(f"drawing {path}", 1) as meter, superseding(path, SIGNATURE.encode()) as draft:
        if kind == ".png":
            save_png(recordings, draft)
        else:
            save = save_gif if kind == ".gif" else save_mp4
            save(recordings, draft, lambda total: meter.update(1, total=total))
