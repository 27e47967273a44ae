"""The compiled side of a native library. It is the same for every bot and map, so it is kept."""

import llvmlite
import numba

from arena.bots.hosted.doors import DOORS
from arena.jit.objects import Machine, object_file, portable_code
from arena.maps.level_cache import remembered

PREFIX = "neuroevo_door_"


def guest_object(machine: Machine) -> bytes:
    doors = {PREFIX + name: door for name, door in DOORS.items()}
    versions = f"guest {numba.__version__} {llvmlite.__version__} {numba.config.BOUNDSCHECK}".encode()

    def build() -> bytes:
        return object_file(remembered(versions, lambda: portable_code(doors)), list(doors), machine)

    return remembered(versions + repr(machine).encode(), build)
