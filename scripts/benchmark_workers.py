"""The sections of benchmark.py on how work spreads over workers, and on what the driver costs."""

import itertools
import multiprocessing
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import psutil
from neuroevo.config.match_options import MatchOptions, read_config
from neuroevo.evaluation.evaluator import Series
from neuroevo.search.backlog import open_backlog

import neuroevo
from measuring import table
from neuroevo.config.bots import load_bot
from neuroevo.executors.factory import start_workers
from neuroevo.executors.processes import collect_seldom
from neuroevo.executors.scheduler import Scheduler
from neuroevo.search.new_run import create_runs
from neuroevo.search.plan import read_plans
from neuroevo.storage.run_folder import RunFolder, Status

ROUNDS = 3
BRIEF_FINALS = ["finals.finalists=1", "finals.matches=1", "finals.report_matches=2"]


@contextmanager
def ready_workers(count: int, ray: str | None = None) -> Iterator[Scheduler]:
    collect_seldom()  # as the command does
    with start_workers(count, ray) as scheduler:
        while len(scheduler.executor.workers()) < count:
            scheduler.executor.receive(0.05)
        yield scheduler


def evolve(
    scheduler: Scheduler,
    changes: list[str],
    observe: Callable[[RunFolder], Any],
    experiment: str = "quick",
    repeats: int | None = None,
) -> list[Any]:
    """Run it with these changes, saving as usual, and list what `observe` saw of each generation."""
    seen = []

    def report(run: RunFolder, _: Status) -> None:
        seen.append(observe(run))

    with tempfile.TemporaryDirectory() as folder:
        create_runs(Path(folder), read_plans(experiment, [*changes, *BRIEF_FINALS]), repeats=repeats)
        with open_backlog(Path(folder)) as backlog:
            scheduler.drive(backlog.tasks(report))
    return seen


def matches_per_second(workers: int, together: Any = None) -> float:
    """From the end of the first generation, which leaves start-up out."""
    with ready_workers(workers) as scheduler:
        if together:
            together.wait()
        ends = evolve(scheduler, ["generations=6"], lambda run: (time.perf_counter(), run.status()))
    (start, first), (end, last) = ends[0], ends[-1]
    return float((last.matches_played - first.matches_played) / (end - start))


def evaluator() -> None:
    """1,920 matches of `ace` as `match` plays them, and through `Evaluator` in calls of three sizes."""
    settings, count, ace = {"start_from": "ace"}, 1920, load_bot("ace")
    series = Series(read_config(MatchOptions("duellist,duellist")).setup((ace, ace)))

    def seconds(work: Callable[[], object]) -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    with ready_workers(2) as scheduler, neuroevo.Evaluator("methods", settings=settings, workers=2) as public:

        def in_calls(vectors: int, matches: int) -> None:
            for call in range(count // (vectors * matches)):
                public.evaluate([public.initial] * vectors, matches, call * matches)

        works: dict[str, Callable[[], object]] = {
            "`match`": lambda: scheduler.result_of(series.tallies([ace], range(count)))
        }
        for vectors, matches in (128, 3), (16, 8), (32, 1):
            works[f"{vectors} vectors x {matches}"] = partial(in_calls, vectors, matches)
        in_calls(64, 10)  # until both its workers are ready
        rounds = [[seconds(work) for work in works.values()] for _ in range(ROUNDS)]
    times = list(map(statistics.median, zip(*rounds, strict=True)))
    rows = (
        [name, f"{count / each:.0f}", f"{times[0] / each:.0%}"]
        for name, each in zip(works, times, strict=True)
    )
    table(["Each call", "Matches a second", "Of `match`'s"], rows)


def throughput() -> None:
    """Each round times both ways, so that a drift in the machine's speed meets them alike."""
    context, ratios = multiprocessing.get_context("spawn"), []
    with context.Manager() as manager, ProcessPoolExecutor(2, context) as separate:
        for _ in range(ROUNDS):
            apart = sum(separate.map(matches_per_second, [1, 1], [manager.Barrier(2)] * 2))
            ratios.append(matches_per_second(2) / apart)
    spread = f"from {min(ratios):.0%} to {max(ratios):.0%}"
    print(f"pool / two separate runs: {statistics.median(ratios):.0%}, {spread}")


def memory() -> None:
    def observe(run: RunFolder) -> tuple[float, int]:
        kept = [*run.path.glob("*.csv"), *run.path.glob("leaders/*")]
        return psutil.Process().memory_info().rss / 1e6, sum(path.stat().st_size for path in kept)

    with ready_workers(2) as scheduler:
        seen = evolve(scheduler, ["generations=1000", "population=10", "trials=1", "seconds=20"], observe)
        print(
            "driver's memory:",
            ", ".join(f"{seen[at - 1][0]:.1f} MB at generation {at}" for at in (10, 100, 500, 1000)),
        )
        print(f"disk: {seen[-1][1] / len(seen) / 1e3:.1f} kB a generation, with keep_every=1", flush=True)
        changes = ["generations=3", "population=10000", "trials=1", "seconds=1"]
        sizes = evolve(scheduler, changes, lambda run: run.checkpoint_files()[0].stat().st_size)
    print(f"population 10,000: driver's peak {peak_megabytes():.0f} MB, checkpoint {sizes[-1] / 1e6:.0f} MB")


def worker_memory() -> None:
    """Of the largest worker, in the experiment `ace`, whose maps are most of what workers are sent."""
    brief = ["strategy.pairs=16", "seconds=2", "curve.every=2", "curve.matches=2", "baselines=[]"]
    cases = {
        "50 changes of the hall of fame": (["generations=55", "hall_of_fame.every=1"], None),
        "10 repeats": (["generations=5", "hall_of_fame.every=2"], 10),
    }
    pools = {"this process": (1, None), "4 processes": (4, None), "2 on Ray": (2, "local")}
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
        working = [each for each in found if not ray or each.name().startswith("ray::Worker")]
        sizes = [each.memory_info() for each in working]
        return float(max(size.rss - getattr(size, "shared", 0) for size in sizes) / 1e6)

    with ready_workers(workers, ray) as scheduler:
        # The driver loads its plotting library when a run ends.
        evolve(scheduler, ["generations=1", "population=2", "trials=1", "seconds=2"], largest)
        return evolve(scheduler, changes, largest, "ace", repeats)


def peak_megabytes() -> float:
    import resource  # not on Windows

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        1e6 if sys.platform == "darwin" else 1e6 / 1024
    )
