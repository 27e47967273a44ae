"""How runs ended, in words and tables: their champions, their fronts, and what to beware of."""

from collections.abc import Sequence
from typing import NamedTuple

from neuroevo.formats.run.groups import distinct
from neuroevo.reports.html import TextTable, listing, number, with_margin
from neuroevo.reports.learning.menu import CHOOSING, menu_table, shown_members
from neuroevo.reports.learning.run_history import RunHistory

RUNS_NAMED = 5


class Front(NamedTuple):
    """One run's last front, as a page shows it."""

    run: str
    table: TextTable
    marked: list[int]  # the champion's row, if it has one
    notes: list[str]


def result_table(histories: Sequence[RunHistory]) -> TextTable:
    """Champions against the baseline: each metric of one run, or the `net_score` of each of several."""
    if len(histories) == 1:
        heading, rows = "metric", list(histories[0].status.against_jude.items())
    else:
        heading = "run"
        rows = [
            (name, each.status.against_jude["net_score"])
            for name, each in _by_name(histories).items()
            if each.status.finished
        ]
    return TextTable(
        [heading, "champion", histories[0].status.baseline, "difference"],
        [
            [
                first,
                number(each.champion, "z.2f"),
                number(each.jude, "z.2f"),
                with_margin(dict(each.difference)),
            ]
            for first, each in rows
        ],
    )


def fronts_of(histories: Sequence[RunHistory]) -> list[Front]:
    return [_front(name, each) for name, each in _by_name(histories).items() if each.status.front]


def cautions_of(method: str, histories: Sequence[RunHistory]) -> list[str]:
    """Those that `status` gives."""
    states = {name: each.status for name, each in _by_name(histories).items()}
    found = {
        "Not finished, and so without a champion: {}.": [
            name for name, state in states.items() if not state.finished
        ],
        f"Not all of the front is within the constraints in {{}}. {CHOOSING}": [
            name for name, state in states.items() if not state.within_limits
        ],
        "The front has an undefined score in {}. That divides by zero or needs a metric that had no value, "
        "and it ranks last.": [
            name
            for name, state in states.items()
            if any(None in member.objectives.values() for member in state.front)
        ],
    }
    return [
        text.format(method if len(states) == 1 else f"{_some_of(names)} of {method}")
        for text, names in found.items()
        if names
    ] + [text for each in histories for text in each.cautions][:RUNS_NAMED]


def _front(name: str, history: RunHistory) -> Front:
    state, notes = history.status, []
    (headings, rows), ids = menu_table(state), [member.id for member in shown_members(state)]
    if more := len(state.front) - len(ids):
        notes.append(f"The front has {more:,} more, which status --json lists.")
    if (champion := history.champion) and champion.id not in ids:
        rows = [
            *rows,
            ["champion, off the front", str(champion.id), *map(number, champion.objectives.values())],
        ]
        ids.append(champion.id)
    elif state.champion is not None and not champion:
        notes.append(f"The champion, {state.champion}, is off the front, and its checkpoint cannot be read.")
    marked = [place for place, member in enumerate(ids) if member == state.champion]
    return Front(name, TextTable(headings, rows), marked, notes)


def _by_name(histories: Sequence[RunHistory]) -> dict[str, RunHistory]:
    """Pooled runs may all be called seed-0, and then their paths tell them apart."""
    names = [each.run.path.absolute().name for each in histories]
    if len(set(names)) < len(names):
        names = distinct([str(each.run.path) for each in histories])
    return dict(zip(names, histories, strict=True))


def _some_of(names: Sequence[str]) -> str:
    more = len(names) - RUNS_NAMED
    return listing([*names[:RUNS_NAMED], *[f"{more:,} more"] * (more > 0)])
