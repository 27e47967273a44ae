"""How work spreads over workers, and what they and the driver cost."""

import itertools
import math
import multiprocessing
import operator
import pickle
import statistics
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from threading import Semaphore
from typing import Any
from unittest import mock

import psutil

import neuroevo
from neuroevo.api.values import describe_match
from neuroevo.config.bots import load_bot
from neuroevo.evaluation.matches import Matches
from neuroevo.executors.factory import start_workers
from neuroevo.executors.jobs import Batch, Executor, Reply
from neuroevo.executors.processes import collect_seldom
from neuroevo.executors.scheduler import Scheduler
from neuroevo.genomes.population import Population
from neuroevo.search import loop
from neuroevo.search.new_run import create_runs
from neuroevo.search.plan import read_plans
from neuroevo.storage.run_folder import RunFolder, Status
from scripts.results.lab import BOTS, EXPERIMENTS
from scripts.sections import table

OLD_ACE = str(EXPERIMENTS / "old-ace.toml")
ROUNDS = 3
BRIEF_FINALS = ["finals.finalists=1", "finals.matches=1", "finals.report_matches=2"]
TINY = ["generations=2", "population=4", "trials=2", "seconds=5"]
CORES = 256
SIZES = {
    "`old-ace`, 4,096 pairs": (OLD_ACE, ["strategy.pairs=4096", "curve.every=0"]),
    "`old-ace`, 4,096 pairs and 4 trials": (OLD_ACE, ["strategy.pairs=4096", "trials=4", "curve.every=0"]),
    "`quick`, population 1,000 and 8 trials": ("quick", ["population=1000", "trials=8"]),
}


class _Crowd(Executor):
    """Passes a few workers off as `CORES`, so that the driver makes the batches that it would for those."""

    def __init__(self, real: Executor) -> None:
        self.real = real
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


@contextmanager
def _ready_workers(count: int, ray: str | None = None) -> Iterator[Scheduler]:
    collect_seldom()  # as the command does
    with start_workers(count, ray) as scheduler:
        while len(scheduler.executor.workers()) < count:
            scheduler.executor.receive(0.05)
        yield scheduler


def _evolve(
    scheduler: Scheduler,
    changes: list[str],
    observe: Callable[[RunFolder], Any],
    experiment: str = "quick",
    repeats: int | None = None,
) -> list[Any]:
    """What `observe` saw of each generation. Unlike `neuroevo.evolve`, it takes workers that are ready."""
    seen = []

    def report(run: RunFolder, _: Status) -> None:
        seen.append(observe(run))

    with tempfile.TemporaryDirectory() as folder:
        runs = create_runs(Path(folder), read_plans(experiment, [*changes, *BRIEF_FINALS]), repeats)
        scheduler.drive(
            loop.evolve(run, plan, Population(), partial(report, run)) for run, plan in runs.items()
        )
    return seen


def _matches_per_second(changes: list[str], workers: int, together: Any = None) -> float:
    """From the end of the first generation, which leaves start-up out."""
    with _ready_workers(workers) as scheduler:
        if together:
            together.wait()
        ends = _evolve(scheduler, changes, lambda run: (time.perf_counter(), run.status()))
    (start, first), (end, last) = ends[0], ends[-1]
    return float((last.matches_played - first.matches_played) / (end - start))


def evaluator(trial: bool) -> None:
    """1,920 matches of `old-ace` as `match` plays them, and through `Evaluator` in calls of three sizes."""
    file = str(BOTS / "old-ace.toml")
    count, ace = 384 if trial else 1920, load_bot(file)
    series = Matches([describe_match([ace], partners=[ace], against=["duellist", "duellist"])])
    public = neuroevo.Evaluator(EXPERIMENTS / "methods.toml", settings={"start_from": file}, workers=2)

    def seconds(work: Callable[[], object]) -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    with _ready_workers(2) as scheduler, public:

        def in_calls(vectors: int, matches: int) -> None:
            for call in range(count // (vectors * matches)):
                public.evaluate([public.initial] * vectors, matches, call * matches)

        works: dict[str, Callable[[], object]] = {
            "`match`": lambda: scheduler.result_of(series.tallies([ace], range(count)))
        }
        for vectors, matches in (128, 3), (16, 8), (32, 1):
            works[f"{vectors} vectors x {matches}"] = partial(in_calls, vectors, matches)
        in_calls(64, 10)  # until both its workers are ready
        rounds = [[seconds(work) for work in works.values()] for _ in range(1 if trial else ROUNDS)]
    times = list(map(statistics.median, zip(*rounds, strict=True)))
    rows = (
        [name, f"{count / each:.0f}", f"{times[0] / each:.0%}"]
        for name, each in zip(works, times, strict=True)
    )
    table(["Each call", "Matches a second", "Of `match`'s"], rows)


def throughput(trial: bool) -> None:
    """Each round times both ways, so that a drift in the machine's speed meets them alike."""
    context, ratios = multiprocessing.get_context("spawn"), []
    rate = partial(_matches_per_second, TINY if trial else ["generations=6"])
    with context.Manager() as manager, ProcessPoolExecutor(2, context) as separate:
        for _ in range(1 if trial else ROUNDS):
            apart = sum(separate.map(rate, [1, 1], [manager.Barrier(2)] * 2))
            ratios.append(rate(2) / apart)
    spread = f"from {min(ratios):.0%} to {max(ratios):.0%}"
    print(f"pool / two separate runs: {statistics.median(ratios):.0%}, {spread}")


def memory(trial: bool) -> None:
    """The driver's."""
    generations, population = (4, 20) if trial else (1000, 10_000)

    def observe(run: RunFolder) -> tuple[float, int]:
        kept = [*run.path.glob("*.csv"), *run.path.glob("leaders/*")]
        return psutil.Process().memory_info().rss / 1e6, sum(path.stat().st_size for path in kept)

    with _ready_workers(2) as scheduler:
        seen = _evolve(
            scheduler, [f"generations={generations}", "population=10", "trials=1", "seconds=20"], observe
        )
        marks = [at for at in (10, 100, 500) if at < generations] + [generations]
        print("driver's memory:", ", ".join(f"{seen[at - 1][0]:.1f} MB at generation {at}" for at in marks))
        print(f"disk: {seen[-1][1] / len(seen) / 1e3:.1f} kB a generation, with keep_every=1", flush=True)
        changes = ["generations=3", f"population={population}", "trials=1", "seconds=1"]
        sizes = _evolve(scheduler, changes, lambda run: run.checkpoint_files()[0].stat().st_size)
    peak, checkpoint = _peak_megabytes(), sizes[-1] / 1e6
    print(f"population {population:,}: driver's peak {peak:.0f} MB, checkpoint {checkpoint:.0f} MB")


def worker_memory(trial: bool) -> None:
    """Of the largest worker, in the experiment `old-ace`, whose maps are most of what workers are sent."""
    brief = ["strategy.pairs=16", "seconds=2", "curve.every=2", "curve.matches=2", "baselines=[]"]
    cases = {
        "50 changes of the hall of fame": (["generations=55", "hall_of_fame.every=1"], None),
        "10 repeats": (["generations=5", "hall_of_fame.every=2"], 10),
    }
    pools: dict[str, tuple[int, str | None]] = {
        "this process": (1, None),
        "4 processes": (4, None),
        "2 on Ray": (2, "local"),
    }
    if trial:
        cases, pools = {"A trial": (["generations=2", "hall_of_fame.every=1"], 2)}, {"2 processes": (2, None)}
    rows = []
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as afresh:
        for case, pool in itertools.product(cases, pools):
            changes, repeats = cases[case]
            sizes = afresh.submit(_worker_sizes, *pools[pool], [*brief, *changes], repeats).result()
            first, most = max(sizes[:5]), max(sizes)
            rows.append([case, pool, f"{first:.0f}", f"{most:.0f}", f"{most / first - 1:.0%}"])
    table(["Over", "Workers", "Most MB in the first 5 generations", "Most MB", "Growth"], rows)


def _worker_sizes(workers: int, ray: str | None, changes: list[str], repeats: int | None) -> list[float]:
    """After each generation: resident memory, less that of libraries and of Ray's store."""

    def largest(_: RunFolder) -> float:
        found = psutil.Process().children(recursive=True) if workers > 1 else [psutil.Process()]
        working = [each for each in found if not ray or each.name().startswith("ray::Actor")]
        sizes = [each.memory_info() for each in working]
        return float(max(size.rss - getattr(size, "shared", 0) for size in sizes) / 1e6)

    with _ready_workers(workers, ray) as scheduler:
        # The driver loads its plotting library when a run ends.
        _evolve(scheduler, ["generations=1", "population=2", "trials=1", "seconds=2"], largest)
        return _evolve(scheduler, changes, largest, OLD_ACE, repeats)


def _peak_megabytes() -> float:
    import resource  # not on Windows

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        1e6 if sys.platform == "darwin" else 1e6 / 1024
    )


def ray(trial: bool) -> None:
    """They take turns at the same generations, since a machine's speed can drift by more than they differ."""
    generations = 4 if trial else 120
    with _ready_workers(2, "local") as cluster:
        rays_own = psutil.Process().children(recursive=True)
        with _ready_workers(2) as pool, ThreadPoolExecutor(2) as threads:
            turns = Semaphore(1), Semaphore(0)

            def take_turns(place: int, scheduler: Scheduler) -> list[float]:
                def begin() -> float:
                    turns[place].acquire()
                    # Ray is never quite idle, and the pool must not pay for that.
                    for process in filter(psutil.Process.is_running, rays_own):
                        process.suspend() if scheduler is pool else process.resume()
                    return time.perf_counter()

                start = begin()

                def hand_over(_: object) -> float:
                    nonlocal start
                    seconds = time.perf_counter() - start
                    turns[1 - place].release()
                    start = begin()
                    return seconds

                try:
                    return _evolve(
                        scheduler, [*(TINY if trial else []), f"generations={generations}"], hand_over
                    )[1:]
                finally:
                    turns[1 - place].release(generations)

            pooled, on_ray = threads.map(take_turns, [0, 1], [pool, cluster])
    logs = [math.log(one / other) for one, other in zip(pooled, on_ray, strict=True)]
    margin = 2 * statistics.stdev(logs) / math.sqrt(len(logs))
    print(f"Ray / pool: {sum(pooled) / sum(on_ray):.1%} ±{margin:.1%}")


def serial(trial: bool) -> None:
    """Of the second generation. Messages are timed apart, where Ray's idling cannot be mistaken for them."""
    rows = []
    for name, (experiment, changes) in ({"A trial": ("quick", TINY)} if trial else SIZES).items():
        with _ready_workers(2) as pool, mock.patch("neuroevo.executors.scheduler.LATE_SECONDS", math.inf):
            crowd = _Crowd(pool.executor)

            def observe(run: Any, crowd: _Crowd = crowd) -> tuple[float, float, int, list[Any]]:
                sample, crowd.sample = crowd.sample, []
                clocks = time.perf_counter() - crowd.seconds["waiting"], crowd.seconds["working"]
                return *clocks, run.status().matches_played, sample

            first, second = _evolve(Scheduler(crowd), [*changes, "generations=2"], observe, experiment)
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
    with _ready_workers(2, "local") as ray:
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


SECTIONS = [evaluator, throughput, ray, serial, memory, worker_memory]
