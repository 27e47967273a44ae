"""Choosing where jobs run."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from arena.match import load_engine
from neuroevo.workers.cluster.crew import RayCrew
from neuroevo.workers.cluster.protocol import LOCAL
from neuroevo.workers.jobs import Crew
from neuroevo.workers.local import Pool, Solo
from neuroevo.workers.scheduler import POLL_SECONDS, Scheduler


def usable_cores() -> int:
    """Within the process's affinity and a container's quota."""
    import joblib  # slow to load, and not needed where the workers are counted out

    return int(joblib.cpu_count())


@contextmanager
def hire(workers: int | None = None, ray: str | None = None) -> Iterator[Scheduler]:
    """Workers for the length of the block: by default one for each core, of this machine or of a cluster.

    It returns once the first is ready, so that a crew which cannot work fails before anything is begun.
    """
    with closing(_crew(workers, ray if ray is None else ray.strip().lower())) as crew:
        while not crew.workers():
            crew.receive(POLL_SECONDS)
        yield Scheduler(crew)


def _crew(workers: int | None, ray: str | None) -> Crew:
    if ray not in (None, LOCAL):
        return RayCrew(ray, workers)
    load_engine()  # if it has to compile, it does so here, where it can say so
    size = workers or usable_cores()
    return RayCrew(LOCAL, size) if ray else Pool(size) if size > 1 else Solo()
