"""Driving tasks on an executor: sizing batches, and running again what is lost or late."""

import itertools
import logging
import math
import operator
import time
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from arena import InputError
from neuroevo.executors.jobs import Batch, Executor, Packed, Reply, Result, Stage, Task, WorkError

WINDOW_SECONDS = 3.0

BATCH_SECONDS = 0.25  # long enough to hide the cost of sending it, and short enough to lose
SECONDS_PER_WORKER = 0.004  # but no shorter than this for each worker: one driver serves them all
ROUND_SHARE = 2 / 3  # of the waiting jobs, which each round of batches takes
LATE_FACTOR, LATE_SECONDS = 2.0, 0.1  # a batch is late after this many times its due time, and this long
UNTIMED_SECONDS = 2.0  # the due time of a kind of job that nobody has finished yet
# A job is taken to be what kills its workers only after this many losses over this long: when a large
# node goes, an innocent job can meet several of its dead workers in a moment.
MAX_LOSSES, LOSING_SECONDS = 4, 30.0
POLL_SECONDS = 0.05

log = logging.getLogger(__name__)


class Load:
    """How busy the workers are."""

    def __init__(self) -> None:
        self._seconds, self._matches = 0.0, 0
        self._marks = [(time.monotonic(), 0.0, 0)] * 2  # the totals as the last two windows began

    def add(self, seconds: float, matches: int) -> None:
        """A worker has spent so long on so many matches."""
        self._seconds += seconds
        self._matches += matches
        if (now := time.monotonic()) - self._marks[1][0] > WINDOW_SECONDS:
            self._marks = [self._marks[1], (now, self._seconds, self._matches)]

    def lately(self) -> tuple[float, float]:
        """The mean number of busy workers, and of matches a second."""
        since, seconds, matches = self._marks[0]
        span = time.monotonic() - since or WINDOW_SECONDS
        return (self._seconds - seconds) / span, (self._matches - matches) / span


class _Shared(NamedTuple):
    packed: Packed
    key: int  # and `~key` when it travels with its maps, since a cluster stores one content for each key


@dataclass(eq=False)
class _Work:
    """One task's present stage."""

    task: Task[Any]
    stage: Stage
    shared: _Shared
    former: _Shared  # workers keep it too, since a task often comes back to it
    waiting: deque[int]
    round_size: int = 0  # of the batches in the present round
    round_workers: int = 0  # that it was sized for
    round_ends: float = math.inf  # when so many jobs are still waiting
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

    held: dict[int, set[bytes]] = field(default_factory=dict)  # the maps of its shared objects, by key
    paces: dict[Any, float] = field(default_factory=dict)  # seconds a match, for each job function

    def seconds_per_job(self, stage: Stage) -> float | None:
        pace = self.paces.get(stage.function)
        return pace and pace * max(stage.matches, 1)


class Scheduler:
    def __init__(self, executor: Executor) -> None:
        self.executor = executor
        self.load = Load()
        self._keys, self._turns = itertools.count(), itertools.count()
        self._next_check = 0.0
        self._records: dict[Hashable, _Record] = defaultdict(_Record)
        self._flights: dict[Hashable, _Flight] = {}  # a late one can outlast its task
        self._works: list[_Work] = []
        self._unstarted: Iterator[Task[Any]] = iter(())
        self._newest: _Work | None = None  # a later drive may share what this one did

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

    def activity(self) -> str:
        """For a cluster: how much of it has been at work of late."""
        if not (nodes := self.executor.nodes):
            return ""
        workers, (busy, rate) = len(self.executor.workers()), self.load.lately()
        counts = f"{nodes} node{'s' * (nodes > 1)}, {min(round(busy), workers)} of {workers} workers busy"
        return f"{counts}, {rate:,.0f} matches a second"

    def _start_task(self) -> bool:
        return any(self._advance(task, None) for task in self._unstarted)

    def _advance(self, task: Task[Any], done: _Work | None) -> bool:
        """Move a task on to its next stage that has jobs. False if it has ended."""
        try:
            stage = task.send([done.results[place] for place in sorted(done.results)]) if done else next(task)
            while not stage.jobs:
                stage = task.send([])
        except StopIteration:
            if operator.length_hint(self._unstarted):
                self._newest = None  # so that its maps are freed before the next task loads its own
            return False
        self._newest = _Work(
            task, stage, *self._share(stage, done or self._newest), deque(range(len(stage.jobs)))
        )
        self._works.append(self._newest)
        # Tasks that have not started are taken to be as wide as those that have.
        width = sum(len(work.stage.jobs) for work in self._works) / len(self._works)
        self.executor.ask_for(round(width * (len(self._works) + operator.length_hint(self._unstarted))))
        return True

    def _share(self, stage: Stage, earlier: _Work | None) -> tuple[_Shared, _Shared]:
        if earlier and earlier.shared.packed.thing is stage.shared:
            return earlier.shared, earlier.former
        if earlier and earlier.former.packed.thing is stage.shared:
            return earlier.former, earlier.shared
        new = _Shared(Packed(stage.shared), next(self._keys))
        return new, earlier.shared if earlier else new

    def _dispatch(self) -> None:
        workers = self.executor.workers()
        idle = deque(itertools.filterfalse(self._flights.__contains__, workers))
        # A further task starts only when a worker would otherwise be idle, which bounds memory.
        while idle and (any(work.waiting for work in self._works) or self._start_task()):
            worker, work = idle.popleft(), next(work for work in self._works if work.waiting)
            size = _batch_size(self._records[worker], work, len(workers))
            self._send(worker, work, [work.waiting.popleft() for _ in range(size)])
        if idle and time.monotonic() >= self._next_check:
            self._repeat_late(idle)

    def _repeat_late(self, idle: deque[Hashable]) -> None:
        """Hundreds may be idle, so they look only now and then, and take turns."""
        self._next_check = time.monotonic() + POLL_SECONDS
        idle.rotate(next(self._turns))
        while idle and (late := self._late_flight(self._records[idle[0]])):
            late.copied = True
            self._send(idle.popleft(), late.work, late.places)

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
        record, (packed, key), shared = self._records[worker], work.shared, None
        if ~key in record.held or set(packed.maps).difference(*record.held.values()):
            key = ~key
        if key not in record.held:
            shared = packed.with_maps if key < 0 else packed.without_maps
        in_use = [kept.key for each in self._works for kept in (each.shared, each.former)]
        keep = frozenset([*in_use, *map(operator.invert, in_use)])
        record.held = {each: maps for each, maps in record.held.items() if each in keep}
        record.held[key] = set(packed.maps)
        self._flights[worker] = _Flight(work, places, time.monotonic())
        jobs = [work.stage.jobs[place] for place in places]
        self.executor.send(worker, Batch(work.stage.function, jobs, key, shared, keep))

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
        matches = len(self._unfinished(flight)) * stage.matches
        self.load.add(reply.seconds, matches)
        on_matches(matches)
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
    """One job until the worker's pace is known. Each round is smaller, so that all finish together."""
    pace, waiting = record.seconds_per_job(work.stage), len(work.waiting)
    if not pace or work.waiting[0] in work.losses:  # a lost one goes alone, so that the right job is blamed
        return 1
    if waiting <= work.round_ends or workers != work.round_workers:
        work.round_workers = workers
        work.round_size = waiting if workers == 1 else math.ceil(ROUND_SHARE * waiting / workers)
        work.round_ends = waiting - work.round_size * workers
    fitting = int(max(BATCH_SECONDS, SECONDS_PER_WORKER * workers) / pace)
    return max(min(fitting, work.round_size, waiting), 1)
