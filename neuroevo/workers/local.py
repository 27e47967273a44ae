"""Crews on this machine: this process alone, or a pool of processes."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Hashable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing import connection, resource_tracker
from multiprocessing.process import BaseProcess
from typing import Any

from arena.match import load_engine
from neuroevo.workers.jobs import Batch, Desk, Reply, WorkError

MOST_FAILED_STARTS = 3


class Solo:
    """Runs each batch in the driver's own process."""

    def __init__(self) -> None:
        self._desk = Desk()
        self._replies: list[tuple[Hashable, Reply | None]] = []

    def workers(self) -> list[Hashable]:
        return ["driver"]

    def send(self, worker: Hashable, batch: Batch) -> None:
        self._replies.append((worker, self._desk.run(batch)))

    def receive(self, timeout: float) -> list[tuple[Hashable, Reply | None]]:
        replies, self._replies = self._replies, []
        return replies


class Pool:
    """Worker processes, each on a pipe of its own, which also stands for it.

    `ProcessPoolExecutor` would give up every job when one process dies. Here that one is replaced.
    """

    def __init__(self, size: int) -> None:
        self._processes: dict[Any, BaseProcess] = {}
        self._ready: list[Hashable] = []
        self._failed_starts = 0
        for _ in range(size):
            self._hire()

    def workers(self) -> list[Hashable]:
        return list(self._ready)

    def send(self, worker: Any, batch: Batch) -> None:
        with suppress(OSError):  # `receive` will find that it is gone
            worker.send(batch)

    def receive(self, timeout: float) -> list[tuple[Hashable, Reply | None]]:
        replies: list[tuple[Hashable, Reply | None]] = []
        pipe: Any
        for pipe in connection.wait(list(self._processes), timeout):
            try:
                message = pipe.recv()
            except (EOFError, OSError):
                self._replace(pipe)
                replies.append((pipe, None))
                continue
            if pipe in self._ready:
                replies.append((pipe, message))
            else:
                self._ready.append(pipe)
                self._failed_starts = 0
        return replies

    def close(self) -> None:
        for pipe in list(self._processes):
            self._dismiss(pipe)

    def _hire(self) -> None:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(theirs,), daemon=True)
        with _ctrl_c_held():
            process.start()
            self._processes[ours] = process
        theirs.close()

    def _dismiss(self, pipe: Any) -> None:
        process = self._processes.pop(pipe)
        process.kill()
        process.join()
        pipe.close()

    def _replace(self, pipe: Any) -> None:
        self._dismiss(pipe)
        if pipe in self._ready:
            self._ready.remove(pipe)
        else:
            self._failed_starts += 1
        if self._failed_starts >= MOST_FAILED_STARTS:
            raise WorkError("Worker processes keep dying as they start. Try --workers 1 to see why.")
        self._hire()


@contextmanager
def _ctrl_c_held() -> Iterator[None]:
    """A process that starts inside this never hears Ctrl-C, which is for the driver to handle."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    resource_tracker.ensure_running()  # starting it would lift the hold
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_driver, daemon=True).start()
    load_engine()
    desk = Desk()
    with suppress(EOFError, OSError):
        pipe.send("ready")
        while True:
            pipe.send(desk.run(pipe.recv()))


def _exit_with_driver() -> None:
    """Even a driver that was killed outright leaves no worker behind."""
    driver = multiprocessing.parent_process()
    assert driver is not None
    driver.join()
    os._exit(1)
