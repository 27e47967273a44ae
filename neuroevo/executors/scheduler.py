"""Driving tasks on an executor: sizing batches, and running again what is lost or late."""

import itertools
import logging
import math
import pickle
import time
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from arena import InputError
from neuroevo.executors.jobs import Batch, Executor, Reply, Result, Stage, Task, WorkError

BATCH_SECONDS = 0.25  # long enough to hide the cost of sending it, and short enough to lose
LATE_FACTOR, LATE_SECONDS = 2.0, 0.1  # a batch is late after this many times its due time, and this long
UNTIMED_SECONDS = 2.0  # the due time of a kind of job that nobody has finished yet
# A job is taken to be what kills its workers only after this many losses over this long: when a large
# node goes, an innocent job can meet several of its dead workers in a moment.
MAX_LOSSES, LOSING_SECONDS = 4, 30.0
POLL_SECONDS = 0.05

log = logging.getLogger(__name__)


@dataclass(eq=False)
class _Work:
    """One task's present stage."""

    task: Task[Any]
    stage: Stage
    key: int
    shared: bytes
    waiting: deque[int]
    results: dict[int, Any] = field(default_factory=dict)
    losses: dict[int, list[float]] = field(default_factory=dict)  # when each job's workers died


@dataclass
class _Flight:
    work: _Work
    places: list[int]
    sent_at: float
    copied: bool = False


@dataclass
class _Record:
    """What is known of one worker."""

    keys: set[int] = field(default_factory=set)  # of the shared objects that it holds
    paces: dict[Any, float] = field(default_factory=dict)  # seconds a match, for each job function

    def seconds_per_job(self, stage: Stage) -> float | None:
        pace = self.paces.get(stage.function)
        return pace and pace * max(stage.matches, 1)


class Scheduler:
    def __init__(self, executor: Executor) -> None:
        self.executor = executor
        self._keys = itertools.count()
        self._records: dict[Hashable, _Record] = {}
        self._flights: dict[Hashable, _Flight] = {}  # a late one can outlast its task
        self._works: list[_Work] = []
        self._unstarted: Iterator[Task[Any]] = iter(())
        self._newest: _Work | None = None  # the next task may share what this one did

    def drive(self, tasks: Iterable[Task[Any]], on_matches: Callable[[int], None] = lambda _: None) -> None:
        """Run the tasks to their ends, side by side. `on_matches` is told of each job's matches."""
        self._unstarted = iter(tasks)
        try:
            while self._works or self._start_task():
                self._dispatch()
                for worker, reply in self.executor.receive(POLL_SECONDS):
                    if reply is None:
                        self._lose(worker)
                    else:
                        self._collect(worker, reply, on_matches)
        finally:
            while self._works:
                self._works.pop().task.close()

    def result_of(self, task: Task[Result], on_matches: Callable[[int], None] = lambda _: None) -> Result:
        results = []

        def keeping() -> Task[None]:
            results.append((yield from task))

        self.drive([keeping()], on_matches)
        return results[0]

    def _start_task(self) -> bool:
        return any(self._advance(task, None) for task in self._unstarted)

    def _advance(self, task: Task[Any], done: _Work | None) -> bool:
        """Move a task on to its next stage that has jobs. False if it has ended."""
        try:
            stage = task.send([done.results[place] for place in sorted(done.results)]) if done else next(task)
            while not stage.jobs:
                stage = task.send([])
        except StopIteration:
            return False
        if (earlier := done or self._newest) and earlier.stage.shared is stage.shared:
            key, shared = earlier.key, earlier.shared
        else:
            key, shared = next(self._keys), pickle.dumps(stage.shared)
        self._newest = _Work(task, stage, key, shared, deque(range(len(stage.jobs))))
        self._works.append(self._newest)
        return True

    def _dispatch(self) -> None:
        workers = self.executor.workers()
        for worker in workers:
            if worker in self._flights:
                continue
            record = self._records.setdefault(worker, _Record())
            # A further task starts only when a worker would otherwise be idle, which bounds memory.
            if any(work.waiting for work in self._works) or self._start_task():
                work = next(work for work in self._works if work.waiting)
                size = _batch_size(record, work, len(workers))
                self._send(worker, work, [work.waiting.popleft() for _ in range(size)])
            elif late := self._late_flight(record):
                late.copied = True
                self._send(worker, late.work, late.places)

    def _late_flight(self, idle: _Record) -> _Flight | None:
        """A batch that this idle worker would have finished long ago."""
        now = time.monotonic()
        for flight in self._flights.values():
            due = (idle.seconds_per_job(flight.work.stage) or UNTIMED_SECONDS) * len(flight.places)
            late = not flight.copied and now - flight.sent_at > LATE_FACTOR * due + LATE_SECONDS
            if late and self._unfinished(flight):
                return flight
        return None

    def _unfinished(self, flight: _Flight) -> list[int]:
        work = flight.work
        return [place for place in flight.places if place not in work.results] if work in self._works else []

    def _send(self, worker: Hashable, work: _Work, places: list[int]) -> None:
        record, keep = self._records[worker], frozenset(each.key for each in self._works)
        shared = None if work.key in record.keys else work.shared
        record.keys = record.keys & keep | {work.key}
        self._flights[worker] = _Flight(work, places, time.monotonic())
        jobs = [work.stage.jobs[place] for place in places]
        self.executor.send(worker, Batch(work.stage.function, jobs, work.key, shared, keep))

    def _collect(self, worker: Hashable, reply: Reply, on_matches: Callable[[int], None]) -> None:
        flight = self._flights.pop(worker)
        work, stage = flight.work, flight.work.stage
        if work not in self._works:
            return
        if reply.error:
            raise (InputError if reply.bad_input else WorkError)(reply.error)
        self._records[worker].paces[stage.function] = (
            reply.seconds / len(flight.places) / max(stage.matches, 1)
        )
        on_matches(len(self._unfinished(flight)) * stage.matches)
        work.results.update(zip(flight.places, reply.results, strict=True))
        if len(work.results) == len(stage.jobs):
            self._works.remove(work)
            self._advance(work.task, work)

    def _lose(self, worker: Hashable) -> None:
        self._records.pop(worker, None)
        flight = self._flights.pop(worker, None)
        if flight is None or not (lost := self._unfinished(flight)):
            return
        log.warning("A worker was lost. Its unfinished jobs (%d) will run again.", len(lost))
        work = flight.work
        for place in lost:
            times = work.losses.setdefault(place, [])
            times.append(time.monotonic())
            if len(times) >= MAX_LOSSES and times[-1] - times[0] > LOSING_SECONDS:
                job = work.stage.jobs[place]
                raise WorkError(f"{len(times)} workers died on the job for {job}. They may be out of memory.")
        work.waiting.extendleft(reversed(lost))


def _batch_size(record: _Record, work: _Work, workers: int) -> int:
    """One job until the worker's pace is known. Batches shrink toward the end, so all finish together."""
    if work.waiting[0] in work.losses:  # it goes alone, so that the right job gets any blame
        return 1
    fitting = int(BATCH_SECONDS / (record.seconds_per_job(work.stage) or BATCH_SECONDS))
    share = len(work.waiting) if workers == 1 else math.ceil(len(work.waiting) / (2 * workers))
    return max(min(fitting, share), 1)
