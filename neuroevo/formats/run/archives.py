"""Opening an archive of genomes as plain arrays, which does not load the engine."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena import InputError
from neuroevo.formats import migrations

FORMAT = 2
MAX_BYTES = 2_000_000_000


class DamagedError(InputError):
    pass


@contextmanager
def opened(path: Path) -> Iterator[dict[str, Any]]:
    """An array that is missing or malformed raises DamagedError, also where the caller comes upon it."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise ValueError(f"it unpacks to more than the limit of {MAX_BYTES // 10**9} GB")
        with np.load(path, allow_pickle=False) as arrays:
            if arrays["format"] > FORMAT:
                raise InputError(f"{path}: was written by a newer neuroevo. Upgrade to open it.")
            yield migrations.archive(dict(arrays))
    except (
        OSError,
        EOFError,
        ValueError,
        LookupError,
        TypeError,
        MemoryError,
        RuntimeError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise DamagedError(f"{path}: is damaged ({str(error).splitlines()[0]}).") from None


def by_genome(arrays: dict[str, Any]) -> Iterator[tuple[int, NDArray[Any], NDArray[Any], list[float]]]:
    """Each genome's id, nodes, links and tuned numbers."""
    node_ends, link_ends = np.cumsum(arrays["sizes"][:-1], axis=0).T
    nodes, links = np.split(arrays["nodes"], node_ends), np.split(arrays["links"], link_ends)
    return zip(arrays["ids"].tolist(), nodes, links, arrays["numbers"].tolist(), strict=True)
