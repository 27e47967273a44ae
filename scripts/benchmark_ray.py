"""The section of benchmark.py that sets Ray beside the process pool."""

import math
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Semaphore

import psutil

from benchmark_workers import evolve, ready_workers
from neuroevo.executors.scheduler import Scheduler

GENERATIONS = 120


def ray() -> None:
    """They take turns at the same generations, since a machine's speed can drift by more than they differ."""
    with ready_workers(2, "local") as cluster:
        rays_own = psutil.Process().children(recursive=True)
        with ready_workers(2) as pool, ThreadPoolExecutor(2) as threads:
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
                    return evolve(scheduler, [f"generations={GENERATIONS}"], hand_over)[1:]
                finally:
                    turns[1 - place].release(GENERATIONS)

            pooled, on_ray = threads.map(take_turns, [0, 1], [pool, cluster])
    logs = [math.log(one / other) for one, other in zip(pooled, on_ray, strict=True)]
    margin = 2 * statistics.stdev(logs) / math.sqrt(len(logs))
    print(f"Ray / pool: {sum(pooled) / sum(on_ray):.1%} ±{margin:.1%}")
