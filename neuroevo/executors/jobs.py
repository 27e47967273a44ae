"""The job interface: what tasks ask for, and what every kind of worker does about it."""

import copyreg
import gc
import hashlib
import io
import pickle
import time
import traceback
from collections.abc import Callable, Generator, Hashable, Sequence
from functools import cached_property
from typing import Any, NamedTuple, Protocol, TypeVar, cast
from weakref import WeakValueDictionary

import arena  # its maps are named late, so that a command that plays nothing never loads Numba
from arena import BotError, InputError

Result = TypeVar("Result")
Sliced = TypeVar("Sliced", bound=Sequence[Any])

MAX_WORKERS = 1024
MAX_FAILED_STARTS = 3  # of a pool, or for each CPU of a node

_held_maps = WeakValueDictionary[bytes, "arena.BakedMap"]()  # by digest: those of the shared objects


class Stage(NamedTuple):
    """A request for `function(shared, job)` of every job, in order. The function must be pure.

    `shared` goes to each worker once, however many stages use that same object.
    """

    function: Callable[[Any, Any], Any]
    shared: Any
    jobs: Sequence[Any]
    matches: int  # in each job, at most: for sizing batches and showing progress


Task = Generator[Stage, list[Any], Result]
"""Work that yields stages and is sent their results. It never knows who ran them."""

Drive = Callable[[list[Task[None]]], None]
"""What runs tasks to their ends."""


class WorkError(RuntimeError):
    """Work could not be done. Its text is the whole message for the user."""


class Packed:
    """A shared object, to travel. Maps are nearly all of its size, so a worker gets and holds each once."""

    def __init__(self, thing: Any) -> None:
        self.thing, self.maps = thing, dict[bytes, "arena.BakedMap"]()
        pickler = pickle.Pickler(stream := io.BytesIO())
        pickler.dispatch_table = copyreg.dispatch_table | {arena.BakedMap: self._by_digest}
        pickler.dump(thing)
        self.without_maps = stream.getvalue()

    @cached_property
    def with_maps(self) -> bytes:
        return pickle.dumps(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpack, (self.maps, self.without_maps)

    def _by_digest(self, level: "arena.BakedMap") -> tuple[Any, ...]:
        digest = hashlib.sha256(pickle.dumps(level)).digest()
        self.maps[digest] = level
        return _held_map, (digest,)


def _held_map(digest: bytes) -> "arena.BakedMap":
    return _held_maps[digest]


def _unpack(maps: dict[bytes, "arena.BakedMap"], without_maps: bytes) -> Any:
    for digest, level in maps.items():
        maps[digest] = _held_maps.setdefault(digest, level)  # alive until the thing has it
    return pickle.loads(without_maps)


class Batch(NamedTuple):
    function: Callable[[Any, Any], Any]
    jobs: Sequence[Any]
    key: int  # of the shared object
    shared: bytes | None  # None if this worker has it already
    keep: frozenset[int]  # the shared objects that are still in use


class Reply(NamedTuple):
    results: list[Any]
    seconds: float
    error: str = ""
    bad_input: bool = False  # the error is the user's to mend


class Executor(Protocol):
    """A changing set of workers, each of which runs one batch at a time."""

    @property
    def starting(self) -> bool:
        """Whether it has yet to show that it can work."""
        return not self.workers()

    @property
    def nodes(self) -> int | None:
        """How many machines work, if it is a cluster."""
        return None

    def ask_for(self, workers: int) -> None:
        """The work can now use so many. Only a cluster has more to give."""
        return

    def workers(self) -> list[Hashable]:
        """Those that are ready, whether busy or not."""

    def send(self, worker: Any, batch: Batch) -> None: ...

    def receive(self, timeout: float) -> list[tuple[Hashable, Reply | None]]:
        """Wait for replies. None stands for a worker that is gone. Raises WorkError if all hope is."""

    def close(self) -> None:
        return


class Worker:
    """A worker's side of the interface."""

    def __init__(self, own_process: bool = False) -> None:
        """In a process of its own, it frees what finished work leaves in cycles, as a figure does."""
        self._shared: dict[int, Any] = {}
        self._own_process = own_process
        if own_process:
            gc.freeze()  # or each sweep would walk all of Numba

    def run(self, batch: Batch) -> Reply:
        if batch.shared is not None:  # first, since it may need the maps of those that go
            self._shared[batch.key] = pickle.loads(batch.shared)  # from our own driver, never from a file
        if unused := self._shared.keys() - batch.keep - {batch.key}:
            self._shared = {key: value for key, value in self._shared.items() if key not in unused}
            if self._own_process:
                gc.collect()
        results, start = [], time.perf_counter()
        for job in batch.jobs:
            try:
                results.append(batch.function(self._shared[batch.key], job))
            except (BotError, InputError) as error:
                return Reply([], 0.0, str(error), isinstance(error, InputError))
            except Exception:
                return Reply([], 0.0, f"The job for {job} failed:\n{traceback.format_exc().rstrip()}")
        return Reply(results, time.perf_counter() - start)


def chunks(whole: Sliced, size: int) -> list[Sliced]:
    """The last may be shorter."""
    return [cast(Sliced, whole[first : first + size]) for first in range(0, len(whole), size)]
