"""Progress and messages, on standard error."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from arena import printable

LOG_SECONDS = 5.0  # between lines of progress, where there is no terminal to redraw
ACTIVITY_SECONDS = 1.0
_BELOW = "\n"


class _Messages(Console):
    def on_broken_pipe(self) -> None:
        """The work goes on when nobody reads of its progress."""
        os.dup2(os.open(os.devnull, os.O_WRONLY), self.file.fileno())


_messages = _Messages(stderr=True, markup=False, highlight=False, emoji=False, force_jupyter=False)


def say(text: str) -> None:
    _messages.print(printable(text), soft_wrap=True)


class Meter:
    """A bar on a terminal, and a line now and then in a log."""

    def __init__(self, bar: Progress, label: str, total: int, activity: Callable[[], str]) -> None:
        self._bar, self._id = bar, bar.add_task(printable(label), total=total, activity="")
        self._activity = activity
        self._logged_at = self._asked_at = time.monotonic()

    def update(self, advance: int = 0, label: str | None = None, total: int | None = None) -> None:
        self._bar.update(self._id, advance=advance, description=label and printable(label), total=total)
        if (now := time.monotonic()) - self._asked_at > ACTIVITY_SECONDS:
            self._asked_at, activity = now, self._activity()
            self._bar.update(
                self._id, activity=activity and f"{'; ' if self._bar.disable else _BELOW}{activity}"
            )
        if self._bar.disable and now - self._logged_at > LOG_SECONDS:
            task, self._logged_at = self._bar.tasks[0], now
            line = f"{task.percentage:3.0f}%  {task.description}{task.fields['activity']}"
            if "ipykernel" in sys.modules:  # a notebook is no terminal, but it can redraw a line
                print(line.ljust(80), end="\r", file=sys.stderr, flush=True)
            else:
                say(line)


@contextmanager
def progress(label: str, total: int, activity: Callable[[], str] = str) -> Iterator[Meter]:
    columns = (
        BarColumn(20),
        TaskProgressColumn(),
        TimeRemainingColumn(),
        TextColumn("{task.description}{task.fields[activity]}", markup=False),
    )
    quiet = not _messages.is_terminal
    with Progress(
        *columns,
        console=_messages,
        transient=True,
        disable=quiet,
        refresh_per_second=4,
        redirect_stdout=sys.stdout.isatty(),
    ) as bar:
        yield Meter(bar, label, total, activity)
