"""Keeping the warnings that a terminal shows, for a page whose reader never saw that terminal."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class _Listener(logging.Handler):
    def __init__(self, logger: logging.Logger) -> None:
        super().__init__(logging.WARNING)
        self.heard: list[str] = []
        self._thread = threading.get_ident()
        # Where logging is not set up, Python prints a warning only if it finds no handler, and this is one.
        self._printer = None if logger.hasHandlers() else logging.lastResort

    def emit(self, record: logging.LogRecord) -> None:
        if threading.get_ident() == self._thread and record.getMessage() not in self.heard:
            self.heard.append(record.getMessage())
        if self._printer:
            self._printer.handle(record)


@contextmanager
def noting_cautions() -> Iterator[list[str]]:
    """Fills the list with each warning that is logged meanwhile, once. All are still shown as usual."""
    logger = logging.getLogger("neuroevo")
    logger.addHandler(listener := _Listener(logger))
    try:
        yield listener.heard
    finally:
        logger.removeHandler(listener)
