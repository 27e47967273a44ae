"""Results go to standard output, and progress and messages to standard error."""

import logging
import os
import shlex
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.table import Table

LOG_SECONDS = 5.0  # between lines of progress, where there is no terminal to redraw

# Markup is off, so that brackets in a user's text stay as they are.
_results = Console(markup=False, highlight=False, emoji=False)
_messages = Console(stderr=True, markup=False, highlight=False, emoji=False)


def show(text: str = "") -> None:
    _results.print(text, soft_wrap=True)


def say(text: str) -> None:
    _messages.print(text, soft_wrap=True)


def show_table(
    headings: Sequence[str], rows: Iterable[Sequence[str]], numbers_from: int | None = None
) -> None:
    """The columns from `numbers_from` on are set to the right."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for place, heading in enumerate(headings):
        numeric = numbers_from is not None and place >= numbers_from
        table.add_column(heading, justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*row)
    _results.print(table)


def command_line(*words: str | Path) -> str:
    """A command that the user can paste, begun as they began this one."""
    return f"{os.environ.get('NEUROEVO_COMMAND', 'neuroevo')} {shlex.join(map(str, words))}"


class MessageHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


class Meter:
    """A bar on a terminal, and a line now and then in a log."""

    def __init__(self, bar: Progress, label: str, total: int, done: int) -> None:
        self._bar, self._id = bar, bar.add_task(label, total=total, completed=done)
        self._logged_at = time.monotonic()

    def update(self, advance: int = 0, label: str | None = None, total: int | None = None) -> None:
        self._bar.update(self._id, advance=advance, description=label, total=total)
        if self._bar.disable and time.monotonic() - self._logged_at > LOG_SECONDS:
            task, self._logged_at = self._bar.tasks[0], time.monotonic()
            say(f"{task.percentage:3.0f}%  {task.description}")


@contextmanager
def progress(label: str, total: int, done: int = 0) -> Iterator[Meter]:
    columns = (
        BarColumn(20),
        TaskProgressColumn(),
        TimeRemainingColumn(),
        TextColumn("{task.description}", markup=False),
    )
    quiet = not _messages.is_terminal
    with Progress(
        *columns,
        console=_messages,
        transient=True,
        disable=quiet,
        refresh_per_second=4,
        redirect_stdout=_results.is_terminal,
    ) as bar:
        yield Meter(bar, label, total, done)
