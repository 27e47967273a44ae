"""The section of benchmark.py on the work that only the driver can do, which limits a large cluster."""

import operator
import pickle
import time
from collections import Counter, deque
from collections.abc import Hashable
from typing import Any
from unittest import mock

import psutil

from benchmark_workers import evolve, ready_workers
from measuring import table
from neuroevo.executors import scheduler
from neuroevo.executors.jobs import Batch, Executor, Reply

CORES = 256
SIZES = {
    "`ace`, 4,096 pairs": ("ace", ["strategy.pairs=4096", "curve.every=0"]),
    "`ace`, 4,096 pairs and 4 trials": ("ace", ["strategy.pairs=4096", "trials=4", "curve.every=0"]),
    "`quick`, population 1,000 and 8 trials": ("quick", ["population=1000", "trials=8"]),
}


class Crowd(Executor):
    """Passes a few workers off as `CORES`, so that the driver makes the batches that it would for those."""

    def __init__(self, real: Executor) -> None:
        self.real, self.counts = real, Counter[str]()
        self.seconds = {"waiting": 0.0, "working": 0.0}
        self.sample: list[tuple[bytes, bytes]] = []  # each batch of the last generation, and its reply
        self._names: list[Hashable] = list(range(CORES))
        self._queue: deque[tuple[Hashable, Batch]] = deque()
        self._serving: dict[Hashable, tuple[Hashable, Batch]] = {}

    def workers(self) -> list[Hashable]:
        return list(self._names)

    def send(self, worker: Hashable, batch: Batch) -> None:
        self._queue.append((worker, batch))

    def receive(self, timeout: float) -> list[tuple[Hashable, Reply | None]]:
        """Waits for one reply: with so many workers, the driver would never reach its time-out."""
        replies: list[tuple[Hashable, Reply | None]] = []
        start = time.perf_counter()
        while not replies:
            for worker in self.real.workers():
                if self._queue and worker not in self._serving:
                    self._serving[worker] = self._queue.popleft()
                    self.real.send(worker, self._serving[worker][1])
            replies = self.real.receive(timeout)
        answers: list[tuple[Hashable, Reply | None]] = []
        for worker, reply in replies:
            assert reply
            name, batch = self._serving.pop(worker)
            self.seconds["working"] += reply.seconds
            self.sample.append((pickle.dumps(batch), pickle.dumps(reply)))
            answers.append((name, reply))
        self.seconds["waiting"] += time.perf_counter() - start
        return answers

    def close(self) -> None:
        pass


def serial() -> None:
    """Of the second generation. Messages are timed apart, where Ray's idling cannot be mistaken for them."""
    rows = []
    for name, (experiment, changes) in SIZES.items():
        with ready_workers(2) as pool, mock.patch.object(scheduler, "LATE_SECONDS", float("inf")):
            crowd = Crowd(pool.executor)

            def observe(run: Any, crowd: Crowd = crowd) -> tuple[float, float, int, list[Any]]:
                sample, crowd.sample = crowd.sample, []
                clocks = time.perf_counter() - crowd.seconds["waiting"], crowd.seconds["working"]
                return *clocks, run.status().matches_played, sample

            first, second = evolve(
                scheduler.Scheduler(crowd), [*changes, "generations=2"], observe, experiment
            )
        driver, working, matches = (after - before for before, after in zip(first[:3], second, strict=False))
        sending, bridge = _message_seconds(second[3])
        shares = [each / (each + working) for each in (driver + sending, driver + sending + bridge)]
        size = sum(len(batch) + len(reply) for batch, reply in second[3]) / matches
        speeds = (f"{1 / (share + (1 - share) / CORES):.0f}" for share in shares)
        rows.append([name, f"{matches:,}", *(f"{each:.2%}" for each in shares), f"{size:.0f}", *speeds])
        print(
            f"{name}: {len(second[3])} batches; {working=:.1f} {driver=:.3f} {sending=:.3f} {bridge=:.3f} s"
        )
    headings = (
        "Matches",
        "Serial share",
        "With the bridge",
        "Bytes a match",
        "Projected gain",
        "With the bridge",
    )
    table(["A generation of", *headings], rows)


def _message_seconds(sample: list[tuple[bytes, bytes]]) -> tuple[float, float]:
    """The processor time that these batches and replies cost the driver, and its bridge to Ray."""
    waiting = deque((pickle.loads(batch), reply) for batch, reply in sample)
    with ready_workers(2, "local") as ray:
        (bridge,) = (each for each in psutil.Process().children() if each.children())
        idle, unanswered = ray.executor.workers(), len(sample)
        before = time.process_time(), sum(bridge.cpu_times()[:2])
        while unanswered:
            while idle and waiting:
                batch, reply = waiting.pop()
                pickle.loads(reply)
                echo = Batch(operator.add, [pickle.dumps(batch) + reply], 0, pickle.dumps(b""), frozenset())
                ray.executor.send(idle.pop(), echo)
            for worker, _ in ray.executor.receive(1):
                idle.append(worker)
                unanswered -= 1
        return time.process_time() - before[0], sum(bridge.cpu_times()[:2]) - before[1]
