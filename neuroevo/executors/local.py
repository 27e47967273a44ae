"""Executors on this machine: this process alone, or a pool of processes."""

import os
from collections.abc import Hashable
from contextlib import suppress
from multiprocessing import connection
from multiprocessing.process import BaseProcess

from arena import load_engine
from neuroevo.arguments import Argument
from neuroevo.executors.jobs import MAX_FAILED_STARTS, Batch, Executor, Reply, Worker, WorkError
from neuroevo.executors.processes import Pipe, collect_seldom, spawn, when_driver_dies


class InProcess(Executor):
    """Runs each batch in the driver's own process."""

    def __init__(self) -> None:
        self._worker = Worker()
        self._replies: list[tuple[Hashable, Reply | None]] = []

    def workers(self) -> list[Hashable]:
        return ["driver"]

    def send(self, worker: Hashable, batch: Batch) -> None:
        self._replies.append((worker, self._worker.run(batch)))

    def receive(self, timeout: float) -> list[tuple[Hashable, Reply | None]]:
        replies, self._replies = self._replies, []
        return replies


class ProcessPool(Executor):
    """Worker processes, each on a pipe of its own, which also stands for it.

    `ProcessPoolExecutor` would give up every job when one process dies. Here that one is replaced.
    """

    def __init__(self, size: int) -> None:
        self._processes: dict[Pipe, BaseProcess] = {}
        self._ready: list[Hashable] = []
        self._failed_starts = 0
        for _ in range(size):
            self._spawn()

    def workers(self) -> list[Hashable]:
        return list(self._ready)

    def send(self, worker: Pipe, batch: Batch) -> None:
        with suppress(OSError):  # `receive` will find that it is gone
            worker.send(batch)

    def receive(self, timeout: float) -> list[tuple[Hashable, Reply | None]]:
        replies: list[tuple[Hashable, Reply | None]] = []
        pipe: Pipe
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

    def _spawn(self) -> None:
        process, pipe = spawn(_serve)
        self._processes[pipe] = process

    def _dismiss(self, pipe: Pipe) -> None:
        process = self._processes.pop(pipe)
        process.kill()
        process.join()
        pipe.close()

    def _replace(self, pipe: Pipe) -> None:
        self._dismiss(pipe)
        if pipe in self._ready:
            self._ready.remove(pipe)
        else:
            self._failed_starts += 1
        if self._failed_starts >= MAX_FAILED_STARTS:
            raise WorkError(
                f"Worker processes keep dying as they start. Try {Argument('workers', 1)} to see why."
            )
        self._spawn()


def start_worker() -> Worker:
    """In a process of its own."""
    collect_seldom()
    load_engine()
    return Worker(own_process=True)


def _serve(pipe: Pipe) -> None:
    when_driver_dies(lambda: os._exit(1))
    worker = start_worker()
    with suppress(EOFError, OSError):
        pipe.send("ready")
        while True:
            pipe.send(worker.run(pipe.recv()))
