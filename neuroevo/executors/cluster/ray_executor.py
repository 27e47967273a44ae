"""The driver's side of the bridge, which puts a limit on every wait."""

import logging
import os
import pickle
import shutil
import signal
import socket
import tempfile
import time
from collections.abc import Hashable
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from arena import cache_root, shorten
from neuroevo.arguments import Argument
from neuroevo.executors.cluster.bridge import CLOSING_SECONDS, serve
from neuroevo.executors.cluster.wire import LOCAL, Message, News
from neuroevo.executors.jobs import Batch, Reply, WorkError
from neuroevo.executors.processes import spawn

KNOCK_SECONDS = 5
CONNECT_SECONDS = 45
SILENCE_SECONDS = 30
VACANCY_SECONDS = 60
LOADING_SECONDS = 600  # for a worker that has answered, and may be compiling
_LONGEST_FOLDER = 20  # Ray's sockets live deep below its folder, and their paths must fit in 103 bytes

log = logging.getLogger(__name__)


class RayExecutor:
    def __init__(self, address: str, most_workers: int | None) -> None:
        self._name = "the local Ray" if address == LOCAL else f"the Ray cluster at {address}"
        if address != LOCAL:
            _knock(address)
        too_deep = len(tempfile.gettempdir()) > _LONGEST_FOLDER and os.name == "posix"
        self._folder = Path(tempfile.mkdtemp(prefix="ne", dir="/tmp" if too_deep else None))
        self._bridge, self._pipe = spawn(serve, address, most_workers, self._folder, cache_root())
        self._ready: list[Hashable] = []
        self._connected = self._loading = False
        self._heard_at = self._staffed_at = time.monotonic()
        log.info("Starting a local Ray." if address == LOCAL else f"Joining {self._name}.")

    def workers(self) -> list[Hashable]:
        return list(self._ready)

    def send(self, worker: Any, batch: Batch) -> None:
        with suppress(OSError):  # `receive` will find that the bridge is gone
            self._pipe.send((worker, pickle.dumps(batch)))

    def receive(self, timeout: float) -> list[tuple[Hashable, Reply | None]]:
        replies: list[tuple[Hashable, Reply | None]] = []
        try:
            while self._pipe.poll(timeout):
                replies += self._hear(self._pipe.recv())
                timeout = 0
        except (EOFError, OSError):
            raise WorkError(f"Lost {self._name}: its head, or this machine's node, has stopped.") from None
        self._check_clocks()
        return replies

    def close(self) -> None:
        self._pipe.close()
        answering = time.monotonic() - self._heard_at < SILENCE_SECONDS
        self._bridge.join(CLOSING_SECONDS if self._connected and answering else 0)
        if hasattr(os, "killpg") and self._bridge.pid:
            with suppress(OSError):  # the bridge leads a group that holds all that it started
                os.killpg(self._bridge.pid, signal.SIGKILL)
        self._bridge.kill()
        self._bridge.join()
        shutil.rmtree(self._folder, ignore_errors=True)

    def _hear(self, message: Message) -> list[tuple[Hashable, Reply | None]]:
        match message.news:
            case News.PULSE:
                self._heard_at = time.monotonic()
                self._staffed_at = self._staffed_at if self._connected else self._heard_at
                self._connected, self._loading = True, message.body > 0
            case News.READY:
                self._ready.append(message.worker)
            case News.REPLY:
                return [(message.worker, pickle.loads(message.body))]
            case News.GONE:
                self._ready.remove(message.worker)
                return [(message.worker, None)]
            case News.NOTE:
                log.info(message.body)
            case News.FAILURE:
                raise WorkError(f"Cannot use {self._name}: {message.body}")
        return []

    def _check_clocks(self) -> None:
        now = time.monotonic()
        if not self._connected and now - self._heard_at > CONNECT_SECONDS:
            advice = "Check that the address is the head's, and that this machine is one of its nodes"
            raise WorkError(f"No answer from {self._name} in {CONNECT_SECONDS} s. {advice}.")
        if self._connected and now - self._heard_at > SILENCE_SECONDS:
            raise WorkError(f"Lost {self._name}: its head has not answered for {SILENCE_SECONDS} s.")
        if self._ready or not self._connected:
            self._staffed_at = now
        patience = LOADING_SECONDS if self._loading else VACANCY_SECONDS
        if now - self._staffed_at > patience:
            advice = "Add a node with `ray start --address`, or wait for other jobs to free its CPUs"
            raise WorkError(f"No workers on {self._name} for {patience} s. {advice}.")


def _knock(address: str) -> None:
    """Fail at once where nothing listens. Ray itself would keep trying for many minutes."""
    try:
        parts = urlsplit(f"//{address}")
        if not (parts.hostname and parts.port) or parts.netloc != address:
            raise ValueError(address)
        socket.create_connection((parts.hostname, parts.port), KNOCK_SECONDS).close()
    except ValueError:
        advice = "write `local`, or the head's HOST:PORT as `ray start --head` printed it"
        raise Argument("ray", shorten(address)).error(f"{advice}.") from None
    except OSError as error:
        advice = "Check the address that `ray start --head` printed, and that the head is running"
        raise WorkError(f"Nothing answers at {address} ({error.strerror or error}). {advice}.") from None
