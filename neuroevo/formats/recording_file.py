"""Saving recordings, and telling them from bots."""

import gzip
import os
import re
from pathlib import Path

from neuroevo.formats.bots.network_file import MAX_NETWORK_BYTES
from neuroevo.formats.compression import GZIP_MARK
from neuroevo.formats.recording import Recording
from neuroevo.formats.writing import write_bytes


def write_recording(path: Path, recording: Recording) -> None:
    data = recording.model_dump_json().encode()
    write_bytes(path, gzip.compress(data, 6, mtime=0) if path.suffix.lower() == ".gz" else data)


def is_recording(path: Path) -> bool:
    """A recording can have any name, so its contents tell. A network is JSON too, and is a bot."""
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):  # noqa: PTH113 (it takes any typed name)
        return False
    with path.open("rb") as file:
        start = file.read(MAX_NETWORK_BYTES).replace(b"\0", b"")
    is_json = re.match(rb"[^\w#\[]*\{", start) is not None
    return start.startswith(GZIP_MARK) or (is_json and b'"network_type"' not in start)
