"""Drawing a match, new or played already, as a page, a picture or a film."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import numpy as np
from pydantic import Field

from arena import MAX_SEED, Bot, InputError, Physics, Seconds, Setup
from neuroevo.api.matches import recorded
from neuroevo.api.values import as_bots, as_team, describe_match, of_match
from neuroevo.arguments import Argument
from neuroevo.config.bots import load_members, load_team
from neuroevo.config.calls import (
    Changes,
    Name,
    Names,
    OptionalName,
    as_path,
    check_out_path,
    checked,
    listed,
    optional_path,
)
from neuroevo.config.game import load_game
from neuroevo.config.match_spec import MatchSpec, with_player_second
from neuroevo.engines.registry import engine_named
from neuroevo.evaluation.comparison_folder import is_comparison, read_stored_match
from neuroevo.evaluation.matches import Matches
from neuroevo.levels.map_reader import load_map
from neuroevo.progress import progress, say
from neuroevo.reports.colours import SIGNATURE
from neuroevo.storage.catalog import GIF_SECONDS, is_shipped, typed_path
from neuroevo.storage.outputs import sparing_inputs, superseding
from neuroevo.storage.recording import Recording, is_recording, read_recording
from neuroevo.storage.run_folder import RunFolder
from neuroevo.study.folder import StudyFolder

if TYPE_CHECKING:
    from neuroevo.reports.replay.film import Screen

SUFFIXES = ".html", ".gif", ".mp4", ".png"
LONGEST_FILM = 300  # seconds of a GIF, or of another engine's film: all their pictures are held in memory


class Shoot(NamedTuple):
    """A match in another engine, yet to be filmed."""

    setup: Setup
    seed: int


def _check_length(path: Path, seconds: float) -> None:
    if path.suffix.lower() == ".gif" and seconds > LONGEST_FILM:
        advice = "Write an .mp4 or an .html"
        raise Argument("out", path).error(f"a GIF lasts at most {LONGEST_FILM} seconds. {advice}.")


def _filmed(shoots: Sequence[Shoot], path: Path) -> tuple["Screen", int]:
    """And its busiest frame."""
    from neuroevo.engines.film import Film
    from neuroevo.reports.replay.film import Screen, stride_for

    engine = shoots[0].setup.engine
    assert engine is not None
    title = engine.name.title()
    if path.suffix.lower() == ".html":
        raise Argument("out", path).error(f"a match in {title} is filmed. Write a .gif, an .mp4 or a .png.")
    if (seconds := max(each.setup.seconds for each in shoots)) > LONGEST_FILM:
        raise Argument("seconds").error(f"a film of {title} lasts at most {LONGEST_FILM} seconds.")
    rate = shoots[0].setup.rules.tick_rate
    tics, stride = max(round(seconds * rate), 1), stride_for(rate, path)
    with progress(f"playing in {title}", tics * len(shoots)) as meter:
        films = [Film(*shoot, stride, lambda: meter.update(1)) for shoot in shoots]
    return Screen(films, tics, rate, stride), stride * int(np.argmax(films[0].interest))


class Replay:
    """One match, or two side by side. In a notebook it shows its page."""

    def __init__(self, matches: Sequence[Recording | Shoot]) -> None:
        """Another engine's match leaves no recording, so it is played for each film."""
        self._recordings = [each for each in matches if isinstance(each, Recording)]
        self._shoots = [each for each in matches if isinstance(each, Shoot)]
        advice = "Replay them one at a time"
        if self._recordings and self._shoots:
            raise InputError(f"One match is in another engine, and the other in the arena. {advice}.")
        if len({each.tick_rate for each in self._recordings}) > 1:
            raise InputError(f"The two matches have different tick rates. {advice}.")

    @checked
    def save(self, out: Name) -> Path:
        """As an .html page, a .gif, an .mp4, or a .png of the busiest moment."""
        check_out_path(path := as_path("out", out), *SUFFIXES)
        if path.suffix.lower() == ".html" and self._recordings:
            from neuroevo.reports.replay.pages import REPLAY_MARK, write_replay

            with superseding(path, REPLAY_MARK) as draft:
                write_replay(draft, self._recordings)
        else:
            self._draw(path)
        return path

    def _draw(self, path: Path) -> None:
        from neuroevo.reports.replay import film  # matplotlib is slow to load

        if recordings := self._recordings:
            _check_length(path, max(each.frames / each.tick_rate for each in recordings))
            screen, busiest = film.painted(recordings, path), film.busiest_frame(recordings)
        else:
            screen, busiest = _filmed(self._shoots, path)
        with progress(f"drawing {path}", 1) as meter, superseding(path, SIGNATURE.encode()) as draft:
            if (kind := path.suffix.lower()) == ".png":
                film.save_png(screen.picture(busiest), draft)
            else:
                save = film.save_gif if kind == ".gif" else film.save_mp4
                save(screen, draft, lambda total: meter.update(1, total=total))

    def __repr__(self) -> str:
        names = [each.agents[0].bot for each in self._recordings]
        names += [each.setup.team[0].name for each in self._shoots]
        return f"<Replay of {' and '.join(names)}>"

    def _repr_html_(self) -> str | None:
        from neuroevo.reports.replay.pages import replay_frame

        return replay_frame(self._recordings) if self._recordings else None


@checked
def replay(
    *bots: Names | Replay,
    out: OptionalName = None,
    partner: Names = None,
    against: Names = None,
    map: OptionalName = None,
    scenario: OptionalName = None,
    seconds: Seconds | None = None,
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)] | None = None,
    rules: Changes = None,
    physics: Physics | None = None,
    game: OptionalName = None,
    mode: str | None = None,
    engine: str | None = None,
    as_trained: bool = False,
    companions: int | None = None,
) -> Replay:
    """Watch a bot play, or two side by side. A recording can stand for a bot."""
    setting = of_match(locals())
    del setting["seconds"]  # it goes with `as_trained` too, and a GIF has a default of its own
    subjects: list[str | Bot | Recording | Shoot] = []
    for each in listed(bots):
        subjects += (
            [*each._recordings, *each._shoots] if isinstance(each, Replay) else as_bots("bots", [each])
        )
    path = optional_path("out", out)
    if path:
        check_out_path(path, *SUFFIXES)
    if not 1 <= len(subjects) <= 2:
        raise InputError(f"A replay shows one match, or two side by side, not {len(subjects)}.")
    given = [name for name, value in ({"partner": partner} | setting).items() if value is not None]
    if as_trained and given:
        raise Argument(given[0]).error(f"{Argument('as_trained')} takes the run's own. Give one of the two.")
    timing = {"seconds": seconds, "seed": seed, "as_trained": as_trained or None}
    given += [name for name, value in timing.items() if value is not None]
    if seconds is None and scenario is None and path and path.suffix.lower() == ".gif":
        seconds = GIF_SECONDS
    with sparing_inputs("out", path):
        found = [(_played_already(each) or each) if isinstance(each, str) else each for each in subjects]
        named = [each for each in found if isinstance(each, str | Bot)]
        if given and not named:
            first = subjects[0] if isinstance(subjects[0], str) else "that replay"
            raise Argument(given[0]).error(f"{first} is a match that was played already. Leave it out.")
        watched = [load_team("bot", [each])[0] for each in named]
        mates = () if partner is None else as_team("partner", partner)
        if as_trained:
            spec = _as_trained(_matches_of(_first_run(named)), watched[0], seed or 0, seconds)
        elif watched:
            spec = describe_match([*watched, *mates], seconds=seconds, **setting)

        def play(bot: Bot) -> Recording | Shoot:
            team = (
                with_player_second((bot, *mates, *[bot] * (spec.companions - 1))) if mates else spec.team(bot)
            )
            setup = spec.checked_setup(team, "partner")
            if path:
                _check_length(path, setup.seconds)
            return Shoot(setup, seed or 0) if setup.engine else recorded(setup, spec.maps[0], seed or 0)

        result = Replay([play(watched.pop(0)) if isinstance(each, str | Bot) else each for each in found])
    if path:
        result.save(path)
    return result


def replay_members(run: RunFolder, pages: Mapping[int, Path]) -> None:
    """Save a replay of each of those genomes, as it trained. All play one seed."""
    matches = _matches_of(run)
    for bot, page in zip(load_members(run, list(map(str, pages))), pages.values(), strict=True):
        spec = _as_trained(matches, bot, 0, None)
        setup = spec.checked_setup(spec.team(bot), "partner")
        Replay([Shoot(setup, 0) if setup.engine else recorded(setup, spec.maps[0], 0)]).save(page)


def _first_run(subjects: Sequence[object]) -> RunFolder:
    """It may be named with a genome's id."""
    names = [each for each in subjects if isinstance(each, str) and not is_shipped("bot", each)]
    folders = (each for name in names for each in (name, name.rpartition("#")[0], name.rpartition("@")[0]))
    if not (run := next((each for each in folders if each and RunFolder(typed_path(each)).exists), None)):
        raise Argument("as_trained").error("needs a run to take the match from. Name a run's folder.")
    return RunFolder.open(typed_path(run))


def _matches_of(run: RunFolder) -> Matches:
    from neuroevo.search.plan import stored_plan  # others should not wait for neat-python

    return stored_plan(run).training.matches


def _as_trained(matches: Matches, bot: Bot, seed: int, seconds: float | None) -> MatchSpec:
    """The match that this seed stands for."""
    setup = matches.setup(bot, line_up := matches.line_up(seed))
    spec = matches.specs[line_up.spec]
    level = (
        spec.maps[line_up.map] if line_up.map in spec.baked else load_map(setup.map.name, rules=spec.rules)
    )
    cast = replace(spec, partners=spec.partners[line_up.partner :], opponents=setup.against, rivals=())
    return replace(cast, maps=(level,), seconds=seconds or spec.seconds)


def _played_already(subject: str) -> Recording | Shoot | None:
    """None if it names a bot."""
    name, _, number = subject.rpartition("#") if "#" in subject else (subject, "", "")
    path, folder = typed_path(subject), typed_path(name.removesuffix("matches.csv"))
    if is_shipped("bot", subject):
        return None
    if is_recording(path) or path.suffix.lower() == ".gz":
        return read_recording(path)
    if is_comparison(folder):
        return _play_again(folder, number)
    if StudyFolder(path).exists or path.suffix == ".orders":
        raise InputError(
            f"{path}: is not a finished match. Name a .json.gz file in the study's recordings folder."
        )
    if number and not (os.path.lexists(folder) or os.path.lexists(path)):
        raise InputError(f"{subject}: there is no run or comparison at {folder}. Check the path.")
    return None


def _play_again(folder: Path, number: str) -> Recording | Shoot:
    spec, bot, seed, engine_name, note = read_stored_match(folder, number)
    if note:
        say(note)
    if not (engine := engine_named(engine_name)):
        return recorded(spec.setup(spec.team(bot)), spec.maps[0], seed).model_copy(update={"note": note})
    if spec.rules != load_game(engine.game):
        advice = "Put back the files that `compare` wrote"
        raise InputError(f"{folder}: does not have the rules of {engine.game}. {advice}.")
    engine.check(setup := replace(spec, engine=engine).setup(spec.team(bot)))
    return Shoot(setup, seed)
