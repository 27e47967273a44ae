"""Clearing up after a game of Doom, which would outlive a killed worker, and keep its shared memory.

This file runs as a process of its own. It waits until its input closes, as it does however the worker ends.
"""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_ID_FLAG = "+viz_instance_id"
_CLOSED = "closed"


@contextmanager
def tended_folder() -> Iterator[tuple[Path, Callable[[str], object]]]:
    """A folder to start Doom in, and a function to call with that game's id."""
    folder = Path(tempfile.mkdtemp(prefix="neuroevo-doom-")).resolve()
    command = [sys.executable, "-P", __file__, str(folder)]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True, start_new_session=True
    ) as janitor:

        def tell(word: str) -> None:
            print(word, file=janitor.stdin, flush=True)

        yield folder, tell
        tell(_CLOSED)


def _clear_up(folder: Path, told: list[str]) -> None:
    if _CLOSED not in told:
        import psutil

        for process in psutil.process_iter(["cwd", "cmdline"]):
            if process.info["cwd"] == str(folder) and _ID_FLAG in (words := process.info["cmdline"] or ()):
                told.append(words[words.index(_ID_FLAG) + 1])
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        for instance in told:
            for path in Path("/dev/shm").glob(f"ViZDoom*{instance}"):
                path.unlink(missing_ok=True)
    shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    _clear_up(Path(sys.argv[1]), sys.stdin.read().split())
