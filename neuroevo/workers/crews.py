"""Choosing where jobs run."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager

from arena.match import load_engine
from neuroevo.workers.jobs import Crew
from neuroevo.workers.local import Pool, Solo


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def hire(workers: int | None = None) -> Iterator[Crew]:
    """A crew of this many workers, or one for each core. They are gone when the block ends."""
    load_engine()  # if it has to compile, it does so here, where it can say so
    size = workers or usable_cores()
    if size == 1:
        yield Solo()
    else:
        with closing(Pool(size)) as pool:
            yield pool
