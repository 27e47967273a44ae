"""The driver's side: finding the cluster that `--ray` names, and putting a limit on every wait."""

import logging
import os
import pickle
import shutil
import signal
import socket
import sys
import tempfile
import time
from collections.abc import Hashable
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from arena import InputError, cache_root, shorten
from neuroevo.arguments import Argument
from neuroevo.executors.cluster.bridge import CLOSING_SECONDS, serve
from neuroevo.executors.cluster.wire import AUTO, LOCAL, Message, News, Pulse
from neuroevo.executors.jobs import Batch, Executor, Reply, WorkError
from neuroevo.executors.processes import spawn

KNOCK_SECONDS = 5
_ON_A_NODE = "Run the command on one of its nodes with `--ray auto`, or send it there with `ray job submit`"
_SCHEMES = {
    "ray": f"that is for Ray Client, which ends a job when its connection drops. {_ON_A_NODE}",
    "http": f"that is a cluster's dashboard. {_ON_A_NODE}",
}

CONNECT_SECONDS = 45
SILENCE_SECONDS = 30
QUEUED_SECONDS = 8  # without an offer of a CPU, after which it says that it waits
VACANCY_SECONDS = 1800  # a cloud can take ten minutes to make a node, which then compiles
LINGER_SECONDS = 60  # for which it keeps workers that the work no longer needs: they are slow to start
_NAMES = {LOCAL: "the local Ray", AUTO: "this machine's Ray cluster"}
_LONGEST_FOLDER = 20  # Ray's sockets live deep below its folder, and their paths must fit in 103 bytes

log = logging.getLogger(__name__)


def resolve(typed: str) -> str:
    """`LOCAL`, a HOST:PORT that answers, or `AUTO` for the cluster that this machine has joined."""
    address = typed.strip().lower()
    named = os.environ.get("RAY_ADDRESS", "").strip().lower() if address == AUTO else ""
    address = named or address
    if address in (LOCAL, AUTO):
        return address
    if problem := _problem(address):
        if named:
            raise InputError(f"RAY_ADDRESS is {shorten(named)}: {problem}. Change or unset it.")
        raise Argument("ray", shorten(address)).error(f"{problem}.")
    _knock(address)
    return address


def _problem(address: str) -> str:
    if (scheme := address.partition("://")[0].removesuffix("s")) in _SCHEMES and "://" in address:
        return _SCHEMES[scheme]
    try:
        parts = urlsplit(f"//{address}")
        if parts.hostname and parts.port and parts.netloc == address:
            return ""
    except ValueError:
        pass
    return "write `local`, `auto`, or the head's HOST:PORT as `ray start --head` printed it"


def _knock(address: str) -> None:
    """Fail at once where nothing listens. Ray itself would keep trying for many minutes."""
    parts = urlsplit(f"//{address}")
    try:
        socket.create_connection((parts.hostname, parts.port or 0), KNOCK_SECONDS).close()
    except (OSError, UnicodeError) as error:
        advice = "Check the address that `ray start --head` printed, and that the head is running"
        cause = getattr(error, "strerror", None) or error
        raise WorkError(f"Nothing answers at {address} ({cause}). {advice}.") from None


class RayExecutor(Executor):
    def __init__(self, address: str, most_workers: int | None) -> None:
        """A local Ray has `most_workers`. A cluster is asked for what the work can use, up to that."""
        self._name = _NAMES.get(address, f"the Ray cluster at {address}")
        self._most_workers = most_workers or sys.maxsize
        self._shared = address != LOCAL
        too_deep = len(tempfile.gettempdir()) > _LONGEST_FOLDER and os.name == "posix"
        self._folder = Path(tempfile.mkdtemp(prefix="ne", dir="/tmp" if too_deep else None))
        self._bridge, self._pipe = spawn(serve, address, most_workers, self._folder, cache_root())
        self._ready: list[Hashable] = []
        self._stored: set[int] = set()  # the keys of the shared objects that the bridge has
        self._connected = self._queued = False
        self._pulse, self._asked = Pulse(), 0
        self._heard_at = self._working_at = self._offered_at = self._needed_at = time.monotonic()
        log.info("Starting a local Ray." if address == LOCAL else f"Joining {self._name}.")
        self.ask_for(1)

    @property
    def starting(self) -> bool:
        """Only the work can say how much a cluster should grow, so it begins even if no CPU is free."""
        return not (self._ready or self._queued)

    @property
    def nodes(self) -> int:
        return max(self._pulse.nodes, 1)

    def ask_for(self, workers: int) -> None:
        now = time.monotonic()
        demand = min(workers, self._most_workers) if self._shared else self._most_workers
        if demand >= self._asked or now - self._needed_at > LINGER_SECONDS:
            if demand != self._asked:
                self._tell(Message(News.DEMAND, body=demand))
            self._asked, self._needed_at = demand, now

    def workers(self) -> list[Hashable]:
        return list(self._ready)

    def send(self, worker: Any, batch: Batch) -> None:
        if batch.shared is not None and batch.key not in self._stored:
            self._stored = self._stored & batch.keep | {batch.key}
            self._tell(Message(News.SHARED, body=(batch.key, batch.shared, self._stored)))
        lacks = None if batch.shared is None else batch.key
        self._tell(Message(News.BATCH, worker, (pickle.dumps(batch._replace(shared=None)), lacks)))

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

    def _tell(self, message: Message) -> None:
        with suppress(OSError):  # `receive` will find that the bridge is gone
            self._pipe.send(message)

    def _hear(self, message: Message) -> list[tuple[Hashable, Reply | None]]:
        match message.news:
            case News.PULSE:
                self._heard_at, self._connected, self._pulse = time.monotonic(), True, message.body
            case News.READY:
                self._ready.append(message.worker)
            case News.REPLY:
                return [(message.worker, pickle.loads(message.body))]
            case News.LEAVING:
                self._ready.remove(message.worker)
                self._tell(Message(News.BATCH, message.worker, None))
            case News.GONE:
                self._ready = [worker for worker in self._ready if worker != message.worker]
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
        self._watch_queue(now)

    def _watch_queue(self, now: float) -> None:
        if self._ready or not self._connected:
            self._working_at, self._queued = now, False
        if self._ready or not self._connected or self._pulse.starting:
            self._offered_at = now
        if self._shared and not self._queued and now - self._offered_at > QUEUED_SECONDS:
            self._queued = True
            until = "a node joins, an autoscaler adds one, or another job frees one"
            log.info(f"Waiting for a CPU of {self._name}, until {until}.")
        if now - self._working_at > VACANCY_SECONDS:
            advice = "Add a node with `ray start --address`, or try again when other jobs have freed its CPUs"
            raise WorkError(f"No workers on {self._name} for {VACANCY_SECONDS / 60:.0f} minutes. {advice}.")
