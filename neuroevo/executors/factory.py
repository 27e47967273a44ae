"""Choosing where jobs run."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from arena import load_engine
from neuroevo.executors.cluster.ray_executor import RayExecutor, resolve
from neuroevo.executors.cluster.wire import LOCAL
from neuroevo.executors.jobs import Drive, Executor
from neuroevo.executors.local import InProcess, ProcessPool
from neuroevo.executors.scheduler import POLL_SECONDS, Scheduler
from neuroevo.progress import progress


def usable_cores() -> int:
    """Within the process's affinity and a container's quota."""
    import joblib  # slow to load, and not needed where the workers are counted out

    return int(joblib.cpu_count())


@contextmanager
def start_workers(workers: int | None = None, ray: str | None = None) -> Iterator[Scheduler]:
    """Workers for the length of the block: by default one for each core, or what a cluster can give.

    It waits for the first, so that an executor which cannot work fails before anything is begun.
    """
    with closing(_executor(workers, ray if ray is None else resolve(ray))) as executor:
        while executor.starting:
            executor.receive(POLL_SECONDS)
        yield Scheduler(executor)


@contextmanager
def playing(matches: int, workers: int | None, ray: str | None) -> Iterator[Drive]:
    """Workers for so many matches, whose progress is shown."""
    with (
        start_workers(workers, ray) as scheduler,
        progress(f"playing {matches:,} matches", matches, scheduler.activity) as meter,
    ):
        yield lambda tasks: scheduler.drive(tasks, meter.update)


def _executor(workers: int | None, ray: str | None) -> Executor:
    if ray not in (None, LOCAL):
        return RayExecutor(ray, workers)
    load_engine()  # if it has to compile, it does so here, where it can say so
    size = workers or usable_cores()
    return RayExecutor(LOCAL, size) if ray else ProcessPool(size) if size > 1 else InProcess()
