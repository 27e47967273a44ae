"""x"""

from arena import (
    Map,
    Setup,
    load_engine,
)
from neuroevo.api.progress import progress
from neuroevo.formats.recording import Recording
from neuroevo.reports.replay.recorder import check_recordable, record


def recorded(setup: Setup, level_map: Map, seed: int) -> Recording:
    check_recordable(setup, "--seconds")
    load_engine()
    with progress("recording", round(setup.seconds * setup.rules.tick_rate)) as meter:
        return record(setup, level_map, seed, lambda: meter.update(1))
