"""Serving a page on which people play. `on_ready` gets its link."""

from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from arena import ModeName, load_engine
from neuroevo.api.values import as_settings, describe_match
from neuroevo.arguments import Argument, command_line
from neuroevo.config.bots import load_team
from neuroevo.config.calls import check_recording_path, checked
from neuroevo.live.person import PERSON
from neuroevo.live.play import Play, metric_rows
from neuroevo.live.server import Server
from neuroevo.live.visits import Visits, setup_for
from neuroevo.progress import say
from neuroevo.reports.replay.recorder import check_recordable
from neuroevo.storage.outputs import check_writable, unused_path, write_text
from neuroevo.storage.recording import Recording, write_recording
from neuroevo.study.folder import StudyFolder
from neuroevo.study.setup import opened, read_study


def play(
    bot: str,
    *,
    seed: int,
    record: Path,
    port: int | None,
    point_to_teammate: bool,
    on_ready: Callable[[str], None],
    on_match: Callable[[list[Sequence[str]]], None],
    **setting: Any,
) -> None:
    """`on_match` gets each metric and its value, once the match is saved. `setting` is as for `match`."""
    check_recording_path(record)
    check_writable(record.parent)
    team = (*load_team("bot", [bot]), PERSON)
    config = describe_match(team, **setting)
    setup = config.checked_setup(team + team[:1] * (config.companions - 1), "bot")
    check_recordable(setup, Argument("seconds"))

    def keep(recording: Recording) -> str:
        write_recording(path := unused_path(record), recording)
        on_match([row[:2] for row in metric_rows(recording)])
        say(advice := f"Watch it again with: {command_line('replay', path)}")
        return advice

    with closing(Server(port)) as server:
        load_engine()
        flow = Play(setup, config.maps[0], seed, keep, point_to_teammate)
        try:
            server.serve(flow, on_ready)
        finally:
            flow.keep_unfinished()


@checked
def run_study(
    bots: Sequence[str],
    *,
    out: Path,
    consent: Path | None,
    protocol: str | None,
    settings: Sequence[str] | None,
    game: str | None,
    mode: ModeName | None,
    port: int | None,
    on_ready: Callable[[str], None],
) -> None:
    folder, address_file, former = StudyFolder(out), out / ".address", ""
    study = read_study(folder, bots, protocol, as_settings(settings, game, mode), consent)
    for bot in study.bots:
        check_recordable(setup_for(study, bot.name), "round_seconds")
    check_recordable(setup_for(study, None), "tutorial_seconds")
    with suppress(OSError, ValueError):
        former = address_file.read_text()
    with closing(Server(port, former)) as server, opened(folder, study):
        write_text(address_file, server.link)
        address_file.chmod(0o600)
        load_engine()
        visits = Visits(folder, study, say)
        try:
            server.serve(visits, on_ready)
        finally:
            say(f"The answers so far are saved. See them with: {command_line('study', 'analyse', out)}")
