"""Helper processes that never outlive the driver, and leave Ctrl-C to it."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing import resource_tracker
from multiprocessing.process import BaseProcess
from types import ModuleType
from typing import Any

Pipe = Any  # its class differs between platforms

_SAFE_PATH = "PYTHONSAFEPATH"


def spawn(serve: Callable[..., None], *arguments: Any) -> tuple[BaseProcess, Pipe]:
    """Start `serve(pipe, *arguments)` in a new interpreter, and return our end of that pipe."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_begin, args=(serve, theirs, *arguments), daemon=True)
    with _users_files_hidden(), ctrl_c_held():  # in this order, as the hold may start a process too
        process.start()
    theirs.close()
    return process, ours


def when_driver_dies(action: Callable[[], object]) -> None:
    """In a helper: act even if the driver was killed outright, and whatever the helper is busy with."""

    def watch() -> None:
        driver = multiprocessing.parent_process()
        assert driver is not None
        driver.join()
        action()

    threading.Thread(target=watch, daemon=True).start()


def collect_seldom() -> None:
    """For a process of our own. Breeding makes many short-lived genes, and each sweep walks all of Numba."""
    gc.set_threshold(50_000)


def _begin(serve: Callable[..., None], *arguments: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    del os.environ[_SAFE_PATH]  # the scripts that Ray starts need their own folders
    collect_seldom()
    serve(*arguments)


@contextmanager
def _users_files_hidden() -> Iterator[None]:
    """A helper starts as `python -c`, which would take a `socket.py` in the working folder for the module.

    It would then run the user's script again, which only a `__main__` guard makes harmless.
    """
    before, os.environ[_SAFE_PATH] = os.environ.get(_SAFE_PATH, ""), "1"
    main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        yield
    finally:
        os.environ[_SAFE_PATH] = before  # empty is the same as unset
        sys.modules["__main__"] = main


@contextmanager
def ctrl_c_held() -> Iterator[None]:
    """A process that starts inside this cannot be interrupted while it is still importing."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    resource_tracker.ensure_running()  # starting it would lift the hold
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
