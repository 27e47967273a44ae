"""Results on standard output, and ending by an exception when told to stop, so that work is saved."""

import json
import logging
import os
import signal
import sys
from collections.abc import Iterable, Sequence
from typing import NoReturn

from rich import box
from rich.console import Console
from rich.table import Table

from arena import printable
from neuroevo.arguments import as_flags
from neuroevo.progress import say
from neuroevo.reports.tables import Blocks

PIPE_WIDTH = 140  # a file or a pipe has no width of its own

# Markup is off, so that brackets in a user's text stay as they are.
_results = Console(
    markup=False, highlight=False, emoji=False, width=None if sys.stdout.isatty() else PIPE_WIDTH
)


class Terminated(BaseException):
    """By a signal, whose number it holds. A `SystemExit` would pass for the failure of a user's bot."""


def show(text: str = "") -> None:
    _results.print(printable(text), soft_wrap=True)


def show_json(data: object) -> None:
    print(json.dumps(data, allow_nan=False), flush=True)


def show_table(
    headings: Sequence[str], rows: Iterable[Sequence[str]], numbers_from: int | None = None
) -> None:
    """The columns from `numbers_from` on are set to the right."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for place, heading in enumerate(headings):
        numeric = numbers_from is not None and place >= numbers_from
        table.add_column(printable(heading), justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(printable, row))
    _results.print(table)


def show_blocks(blocks: Blocks) -> None:
    for place, block in enumerate(blocks):
        if place:
            show()
        if isinstance(block, str):
            show(as_flags(block))
        else:
            show_table(*block)


class MessageHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(as_flags(record.getMessage()))


def raise_on_stop_signals() -> None:
    terminals = [stream for stream in (1, 2) if os.isatty(stream)]

    def terminate(number: int, _: object) -> NoReturn:
        raise Terminated(number)

    def hang_up(number: int, _: object) -> NoReturn:
        signal.signal(number, signal.SIG_IGN)  # the shell and the terminal each send one
        for stream in terminals:  # it is gone, and a failure to print must not cut the saving short
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
        raise Terminated(number)

    signal.signal(signal.SIGTERM, terminate)
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as under `nohup`
        signal.signal(signal.SIGHUP, hang_up)
