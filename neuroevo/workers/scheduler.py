"""Driving tasks on a crew: sizing batches, and running again what is lost or late."""

import itertools
import logging
import math
import pickle
import time
from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any

from neuroevo.workers.jobs import Batch, Crew, Reply, Stage, Task, WorkError

BATCH_SECONDS = 0.25  # long enough to hide the cost of sending it, and short enough to lose
LATE_FACTOR, LATE_SECONDS = 3.0, 0.25  # a batch is late after this many times its due time, and this long
MOST_LOSSES = 4  # of one job, before it is taken to be what kills the workers
POLL_SECONDS = 0.05

log = logging.getLogger(__name__)

_keys = itertools.count()  # never reused, since a crew's workers outlive one `drive`


@dataclass(eq=False)
class _Work:
    """One task's present stage."""

    task: Task[Any]
    stage: Stage
    key: int
    shared: bytes
    waiting: deque[int]
    results: dict[int, Any] = field(default_factory=dict)
    losses: Counter[int] = field(default_factory=Counter)


@dataclass
class _Flight:
    work: _Work
    places: list[int]
    sent_at: float
    copied: bool = False


def drive(crew: Crew, tasks: Iterable[Task[Any]], on_done: Callable[[Any], None] = lambda job: None) -> None:
    """Run the tasks to their ends, side by side. `on_done` is called with each job that finishes."""
    _Scheduler(crew, tasks, on_done).run()


class _Scheduler:
    def __init__(self, crew: Crew, tasks: Iterable[Task[Any]], on_done: Callable[[Any], None]) -> None:
        self._crew, self._unstarted, self._on_done = crew, iter(tasks), on_done
        self._works: list[_Work] = []
        self._flights: dict[Hashable, _Flight] = {}
        self._known: dict[Hashable, set[int]] = {}
        self._paces: dict[Hashable, dict[Any, float]] = {}  # seconds a job, by worker and kind of job

    def run(self) -> None:
        try:
            while self._works or self._start_task():
                self._dispatch()
                for worker, reply in self._crew.receive(POLL_SECONDS):
                    self._collect(worker, reply)
        finally:
            for work in self._works:
                work.task.close()

    def _start_task(self) -> bool:
        for task in self._unstarted:
            if self._advance(task, None):
                return True
        return False

    def _advance(self, task: Task[Any], done: _Work | None) -> bool:
        """Move a task on to its next stage that has jobs. False if it has ended."""
        try:
            stage = task.send([done.results[place] for place in sorted(done.results)]) if done else next(task)
            while not stage.jobs:
                stage = task.send([])
        except StopIteration:
            return False
        same = done and done.stage.shared is stage.shared
        key, shared = (done.key, done.shared) if done and same else (next(_keys), pickle.dumps(stage.shared))
        self._works.append(_Work(task, stage, key, shared, deque(range(len(stage.jobs)))))
        return True

    def _dispatch(self) -> None:
        workers = self._crew.workers()
        for worker in workers:
            if worker in self._flights:
                continue
            # A further task starts only when a worker would otherwise be idle, which bounds memory.
            if any(work.waiting for work in self._works) or self._start_task():
                work = next(work for work in self._works if work.waiting)
                size = self._batch_size(worker, work, len(workers))
                self._send(worker, work, [work.waiting.popleft() for _ in range(size)])
            elif late := self._late_flight(worker):
                late.copied = True
                self._send(worker, late.work, late.places)

    def _batch_size(self, worker: Hashable, work: _Work, crew_size: int) -> int:
        """One job until the worker's pace is known. Batches shrink toward the end, so all finish together."""
        pace = self._pace(worker, work) or BATCH_SECONDS
        share = len(work.waiting) if crew_size == 1 else math.ceil(len(work.waiting) / (2 * crew_size))
        return max(min(int(BATCH_SECONDS / pace), share), 1)

    def _pace(self, worker: Hashable, work: _Work) -> float | None:
        return self._paces.get(worker, {}).get(work.stage.function)

    def _late_flight(self, idle: Hashable) -> _Flight | None:
        """A batch that this idle worker would have finished long ago."""
        now = time.monotonic()
        for flight in self._flights.values():
            pace = self._pace(idle, flight.work)
            open_for_help = pace and not flight.copied and flight.work in self._works
            if (
                pace
                and open_for_help
                and now - flight.sent_at > LATE_FACTOR * pace * len(flight.places) + LATE_SECONDS
            ):
                return flight
        return None

    def _send(self, worker: Hashable, work: _Work, places: list[int]) -> None:
        keep = frozenset(each.key for each in self._works)
        known = self._known.get(worker, set()) & keep
        jobs = [work.stage.jobs[place] for place in places]
        self._known[worker] = known | {work.key}
        self._flights[worker] = _Flight(work, places, time.monotonic())
        shared = None if work.key in known else work.shared
        self._crew.send(worker, Batch(work.stage.function, jobs, work.key, shared, keep))

    def _collect(self, worker: Hashable, reply: Reply | None) -> None:
        flight = self._flights.pop(worker, None)
        if reply is None:
            self._known.pop(worker, None)
            self._paces.pop(worker, None)
        if flight is None or flight.work not in self._works:
            return
        if reply is None:
            self._put_back(flight)
            return
        if reply.error:
            raise WorkError(reply.error)
        work = flight.work
        self._paces.setdefault(worker, {})[work.stage.function] = reply.seconds / len(flight.places)
        for place, result in zip(flight.places, reply.results, strict=True):
            if place not in work.results:
                work.results[place] = result
                self._on_done(work.stage.jobs[place])
        if len(work.results) == len(work.stage.jobs):
            self._works.remove(work)
            self._advance(work.task, work)

    def _put_back(self, flight: _Flight) -> None:
        work = flight.work
        lost = [place for place in flight.places if place not in work.results and place not in work.waiting]
        log.warning("A worker was lost. Its unfinished jobs (%d) will run again.", len(lost))
        work.losses.update(lost)
        for place in lost:
            if work.losses[place] >= MOST_LOSSES:
                job = work.stage.jobs[place]
                raise WorkError(
                    f"{MOST_LOSSES} workers died on the job for {job}. They may be out of memory."
                )
        work.waiting.extendleft(reversed(lost))
