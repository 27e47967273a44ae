"""The sections of benchmark.py on whole generations and on start-up."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from typing import Any
from unittest import mock

import numpy as np

import arena.sim.match
from benchmark_engine import plain_matches, seconds_each, usual_match
from benchmark_workers import evolve, ready_workers
from measuring import table


def generations() -> None:
    plain = seconds_each({"plain": plain_matches(usual_match())})["plain"]
    whole, rest = _generation(10, 100)
    growth = statistics.median(_generation(100, 6)[0] / _generation(10, 6)[0] for _ in range(3))
    rows = {
        "A generation of `paper`": f"{whole * 1e3:.0f} ms",
        "Of that, outside its matches": f"{rest * 1e3:.0f} ms, or {rest / plain:.2f} of a plain match",
        "Ten times the population": f"{growth:.1f} times the cost",
    }
    table(["Measure", "Figure"], rows.items())


def _generation(population: int, count: int) -> tuple[float, float]:
    """The mean time of a generation on one worker, and of all in it but the compiled call, with saving."""
    playing, advance = [0.0], vars(arena.sim.match)["advance"]

    def timed(*arguments: Any) -> None:
        start = time.perf_counter()
        advance(*arguments)
        playing[0] += time.perf_counter() - start

    with ready_workers(1) as scheduler, mock.patch.object(arena.sim.match, "advance", timed):
        changes = [f"population={population}", f"generations={count}"]
        clocks = evolve(scheduler, changes, lambda _: (time.perf_counter(), playing[0]), "paper")
    whole, played = np.diff(clocks, axis=0).mean(axis=0)
    return whole, whole - played


def start_up() -> None:
    with tempfile.TemporaryDirectory() as folder:
        run, match = f"{folder}/run", ["match", "--team", "ethan,ethan"]
        _seconds(["evolve", "--set", "generations=1", "--workers", "1", "--out", run])
        commands = {"`--help`": ["--help"], "`status`": ["status", run], "`match`, of one match": match}
        times = {name: statistics.median(map(_seconds, [command] * 5)) for name, command in commands.items()}
        times["The same, with the first compile"] = _seconds(match, NEUROEVO_CACHE=f"{folder}/cache")
    table(["Command", "Seconds"], ([name, f"{taken:.2g}"] for name, taken in times.items()))


def _seconds(arguments: list[str], **environment: str) -> float:
    command = partial(subprocess.run, check=True, capture_output=True, env=os.environ | environment)
    start = time.perf_counter()
    command([sys.executable, "-m", "neuroevo", *arguments])
    return time.perf_counter() - start
