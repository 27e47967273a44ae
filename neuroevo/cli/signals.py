"""Ending by an exception when told to stop, so that work is saved, workers dismissed and drafts removed."""

import os
import signal
from typing import NoReturn

from neuroevo.cli.output import Terminated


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
