"""The section of benchmark.py that sets the arena beside another simulator, on the same core. Linux only."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

from arena import cache_root
from arena.sim.match import play
from benchmark_engine import ROUNDS, usual_match
from measuring import table

PEER = "jaxmarl==0.2.0", "jax==0.10.2"
BATTLES = 4, 16, 64, 256, 1024


def peer() -> None:
    python, cores = _install(), os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(cores)])  # the peer inherits it
    script, pipe = Path(__file__).with_name("peer_smax.py"), subprocess.PIPE
    with subprocess.Popen([python, script], stdin=pipe, stdout=pipe, text=True) as smax:
        assert smax.stdout and "ready\n" in smax.stdout, "the peer did not start"

        def theirs(battles: int) -> float:
            assert smax.stdout
            print(battles, file=smax.stdin, flush=True)
            return float(smax.stdout.readline())

        rounds = [[_ours(), *map(theirs, BATTLES)] for _ in range(ROUNDS + 1)][1:]  # the first compiles
    os.sched_setaffinity(0, cores)
    rates = [statistics.median(each) for each in zip(*rounds, strict=True)]
    names = ["neuroevo", *(f"SMAX, {count:,} battles at once" for count in BATTLES)]
    rows = ([name, f"{rate:,.0f}", f"{rate / rates[0]:.2f}"] for name, rate in zip(names, rates, strict=True))
    table(["Simulator", "Decisions a second", "Against ours"], rows)


def _ours() -> float:
    """Only the living decide."""
    setup = usual_match()
    start = time.perf_counter()
    alive = play(setup, range(100))["agents"]["ticks_alive"].sum()
    return float(alive / setup.rules.ticks_per_decision / (time.perf_counter() - start))


def _install() -> Path:
    python = cache_root() / "peer" / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", python.parents[1]], check=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", *PEER], check=True, stdout=sys.stderr)
    return python
