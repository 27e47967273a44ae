"""The arena beside other simulators, on the same core. Linux only.

Each peer is fetched into the cache folder, and runs as a program of its own. It says "ready", then
answers each line of input, a number of games to play at once, with its agents' decisions a second.
"""

import hashlib
import os
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from arena import cache_root, play
from scripts.benchmarks.engine import ROUNDS, usual_match
from scripts.sections import table

HERE = Path(__file__).resolve().parent
PACKAGES = "jaxmarl==0.2.0", "jax==0.10.2", "pip==25.2"  # download_source.py needs this pip
SMAX_BATCHES = 4, 16, 64, 256, 1024
PUFFERLIB_VERSION = "3.0.0"
PUFFERLIB_SHA256 = "7df3a3e3f5f894d78d2a1f5374097890aec01473183e748abefe4f3faa10eaa9"
# Its combat games, but for `tactical` and `robocode`, which are unfinished, and `impulse_wars`, which
# calls functions that Box2D 3.1 lacks.
PUFFERLIB_BATCHES: dict[str, Sequence[int]] = {
    "moba": (1, 4, 16, 128),
    "nmmo3": (1, 2),
    "school": (1, 2),
    "blastar": (1, 4, 16, 256, 4096),
}


def peer(trial: bool) -> None:
    python = _install_packages()
    source = _fetch_pufferlib(python)
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        peers: list[tuple[str, list[Path], Sequence[int]]] = [
            ("SMAX", [python, HERE / "smax.py"], SMAX_BATCHES)
        ]
        for game, batches in PUFFERLIB_BATCHES.items():
            peers.append((f"PufferLib's `{game}`", [_compile(game, source, scratch)], batches))
        stack.enter_context(_one_core())
        timers: dict[tuple[str, int], Callable[[], float]] = {("neuroevo", 1): _our_decisions}
        for name, command, batches in peers:
            ask = stack.enter_context(_running(name, command, source / "pufferlib"))
            timers |= {(name, batch): partial(ask, batch) for batch in batches}
        rounds = [{key: timer() for key, timer in timers.items()} for _ in range(2 if trial else ROUNDS + 1)]
    rates = {key: statistics.median(each[key] for each in rounds[1:]) for key in timers}  # the first compiles
    ours = rates["neuroevo", 1]

    def row(name: str) -> list[str]:
        rate, batch = max((rate, batch) for (whose, batch), rate in rates.items() if whose == name)
        return [name, f"{batch:,}", f"{rate:,.0f}", f"{rate / ours:.2f}"]

    headings = ["Simulator", "Best number of games at once", "Decisions a second", "Against ours"]
    table(headings, map(row, dict.fromkeys(name for name, _ in rates)))


def _our_decisions() -> float:
    """Only the living decide."""
    setup = usual_match()
    start = time.perf_counter()
    alive = play(setup, range(100))["agents"]["ticks_alive"].sum()
    return float(alive / setup.rules.ticks_per_decision / (time.perf_counter() - start))


@contextmanager
def _one_core() -> Iterator[None]:
    """Programs started meanwhile inherit it."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(cores)])
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


@contextmanager
def _running(name: str, command: list[Path], folder: Path) -> Iterator[Callable[[int], float]]:
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, cwd=folder) as program:
        assert program.stdout and "ready\n" in program.stdout, f"{name} did not start"

        def ask(batch: int) -> float:
            assert program.stdout
            print(batch, file=program.stdin, flush=True)
            answer = program.stdout.readline()
            assert answer, f"{name} stopped while it played {batch} games at once"
            return float(answer)

        yield ask


def _install_packages() -> Path:
    python = cache_root().absolute() / "peer" / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", python.parents[1]], check=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", *PACKAGES], check=True, stdout=sys.stderr)
    return python


def _fetch_pufferlib(python: Path) -> Path:
    source = python.parents[1] / f"pufferlib-{PUFFERLIB_VERSION}"
    if source.exists():
        return source
    with tempfile.TemporaryDirectory(dir=source.parent) as scratch:  # so that half of it is never kept
        download = [str(python), str(HERE / "download_source.py"), "pufferlib", PUFFERLIB_VERSION, scratch]
        archive = Path(subprocess.check_output(download, text=True).strip())
        if hashlib.sha256(archive.read_bytes()).hexdigest() != PUFFERLIB_SHA256:
            sys.exit(f"{archive.name} is not the one on PyPI. Check pip's index with `pip config list`.")
        with tarfile.open(archive) as files:
            files.extractall(scratch, filter="data")
        Path(scratch, source.name).rename(source)
    return source


def _compile(game: str, source: Path, folder: Path) -> Path:
    """The linker drops the renderer, which nothing calls, so raylib's headers are enough."""
    speed = ["-O3", "-march=native", "-flto", "-DNDEBUG"]
    renderer = ["-DPLATFORM_DESKTOP", "-DRAYMATH_STATIC_INLINE", f"-I{source}/raylib-5.5_linux_amd64/include"]
    files = [f"-I{source}/pufferlib/ocean", str(HERE / "puffer.c"), "-lm", "-o", str(folder / game)]
    subprocess.run(["cc", "-w", f"-DGAME_{game}", *speed, *renderer, *files], check=True)
    return folder / game


SECTIONS = [peer]
