"""A run's last front as characters to choose from: their scores, their replays and their commands."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from arena import InputError
from neuroevo.arguments import as_flags, command_line
from neuroevo.reports.run_history import RunHistory
from neuroevo.reports.run_status import menu_table, more_members, shown_members
from neuroevo.reports.tables import number
from neuroevo.storage.archives import newest_population
from neuroevo.storage.run_folder import RunFolder

REPLAY = "character-{}.html"

Watch = Callable[[RunFolder, Mapping[int, Path]], object]
"""Saves a replay of each of those members of a run, as it trained."""


class Character(NamedTuple):
    id: int
    cells: list[str]
    is_champion: bool
    commands: list[str]
    replay: str = ""  # its address


class Front(NamedTuple):
    run: str
    headings: list[str]
    characters: list[Character]
    notes: list[str]
    picture: str = ""  # in SVG, with a link from each character to its replay


def front_of(name: str, history: RunHistory) -> Front:
    state, notes = history.status, more_members(history.status)
    (headings, rows, _), ids = menu_table(state), [member.id for member in shown_members(state)]
    if (champion := history.champion) and champion.id not in ids:
        scores = map(number, champion.objectives.values())
        rows = [*rows, ["champion, off the front", str(champion.id), *scores]]
        ids.append(champion.id)
    elif state.champion is not None and not champion:
        notes.append(f"The champion, {state.champion}, is off the front, and its checkpoint cannot be read.")
    path, where = history.run.path, history.run.setting_flags()
    characters = [
        Character(member, list(row), member == state.champion, _commands(path, member, where))
        for member, row in zip(ids, rows, strict=True)
    ]
    return Front(name, list(headings), characters, notes)


def _commands(run: Path, member: int, where: list[str]) -> list[str]:
    bot = f"{run}#{member}"
    exporting = command_line("export", bot, "--native", "--out", f"bot-{member}")
    return [command_line("play", bot, *where), exporting]


def with_replays(front: Front, history: RunHistory, watch: Watch, folder: Path) -> Front:
    """All play one seed. A run that can no longer be played, or not yet be trusted, still gets its report."""
    from neuroevo.reports.run_plots import linked_front  # Matplotlib is slow to load

    links = {each.id: REPLAY.format(each.id) for each in front.characters}
    try:
        watch(history.run, {member: folder / link for member, link in links.items()})
        picture = linked_front(history, newest_population(history.run), links)
    except InputError as error:
        return front._replace(notes=[*front.notes, f"There are no replays. {as_flags(error)}"])
    characters = [each._replace(replay=links[each.id]) for each in front.characters]
    return front._replace(characters=characters, picture=picture)
