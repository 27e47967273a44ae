"""What a user waits for: a generation, a bot that beats a script, and a large level."""

import json
import math
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

import arena.sim.match
import neuroevo
from arena import cache_root, load_engine
from neuroevo import Run
from neuroevo.executors.processes import collect_seldom
from neuroevo.levels.limits import MAX_GRID_SIDE
from neuroevo.reports.statistics import plain_mean
from scripts.benchmarks.engine import plain_matches, seconds_each, usual_match
from scripts.benchmarks.workers import BRIEF_FINALS
from scripts.results.lab import BOTS, EXPERIMENTS, Floats, net_scores
from scripts.results.learning import MUTATION
from scripts.sections import FRESH, table

NEUROEVO = sys.executable, "-m", "neuroevo"
LOOKS = 2, 4, 7, 10, 15, 20, 25, 30, 40, 50, 60, 90  # seconds
MATCHES_PER_LOOK = 200
ENDLESS = ["generations=2000", "curve.every=0", "keep_every=0"]
ROOM = 16  # cells


def generations(trial: bool) -> None:
    plain = seconds_each({"plain": plain_matches(usual_match())}, trial)["plain"]
    whole, rest = _generation(10, 2 if trial else 100)
    counts = [2] if trial else [6, 6, 6]
    growth = statistics.median(_generation(100, count)[0] / _generation(10, count)[0] for count in counts)
    rows = {
        "A generation of `paper`": f"{whole * 1e3:.0f} ms",
        "Of that, outside its matches": f"{rest * 1e3:.0f} ms, or {rest / plain:.2f} of a plain match",
        "Ten times the population": f"{growth:.1f} times the cost",
    }
    table(["Measure", "Figure"], rows.items())


def _generation(population: int, count: int) -> tuple[float, float]:
    """The mean time of a generation on one worker, and of all in it but the compiled call, with saving."""
    playing, advance = [0.0], vars(arena.sim.match)["advance"]

    def timed(*arguments: Any) -> Any:
        start = time.perf_counter()
        halted = advance(*arguments)
        playing[0] += time.perf_counter() - start
        return halted

    vars(timed)["load"] = advance.load  # which starting the workers calls
    clocks: list[tuple[float, float]] = []
    with mock.patch.object(arena.sim.match, "advance", timed):
        changes = [f"population={population}", f"generations={count}"]
        _evolve("paper", changes, lambda _: clocks.append((time.perf_counter(), playing[0])))
    whole, played = np.diff(clocks, axis=0).mean(axis=0)
    return whole, whole - played


def _evolve(experiment: str | Path, changes: Sequence[str], on_generation: Callable[[Run], object]) -> None:
    collect_seldom()  # as the command does
    with tempfile.TemporaryDirectory() as folder:
        settings = [*changes, *BRIEF_FINALS]
        neuroevo.evolve(experiment, out=folder, settings=settings, workers=1, on_generation=on_generation)


def duellist(trial: bool) -> None:
    """The processor time until a bot beats `duellist`."""
    seeds, looks = ([1], [0]) if trial else ([1, 2, 3, 4, 5], [0, *LOOKS])
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(2) as pool:
        rules = (BOTS / "fighter.toml").read_text()
        # With no priorities, and no stock footwork, only the network says what to do and how to move.
        blank = re.sub(r"choice \+ [\d.]+", "choice", rules).replace("stock = 0.9", "stock = 0")
        Path(folder, "blank.toml").write_text(blank)
        small_ace, from_nothing = str(EXPERIMENTS / "methods.toml"), f"bot={folder}/blank.toml"
        methods = {
            "The strategy": (small_ace, [from_nothing]),
            "The paper's algorithm": (small_ace, [from_nothing, *MUTATION]),
            "`paper`, with its own bot and inputs": ("paper", ["opponents=duellist,duellist", "skill=5"]),
        }

        def row(name: str) -> list[str]:
            starts, times = zip(*pool.map(partial(_race, *methods[name], looks), seeds), strict=True)
            shown = [f"{each:.0f}" if each < math.inf else f"over {looks[-1]}" for each in sorted(times)]
            return [name, f"{statistics.mean(starts):+.1f}", shown[len(shown) // 2], ", ".join(shown)]

        headings = ["Method", "`net_score` after one generation", "Median CPU-seconds", "Each seed"]
        table(headings, map(row, methods))


def _race(experiment: str, changes: Sequence[str], looks: list[int], seed: int) -> tuple[float, float]:
    """The first leader's score, and when one wins beyond its interval twice over. Looks are not timed."""
    scores: list[float] = []
    load_engine()
    spent, since, won = 0.0, time.process_time(), False

    def look(run: Run) -> bool:
        nonlocal spent, since, won, looks
        spent += time.process_time() - since
        if spent >= looks[0]:
            found = _duel(leader := run.front[0], 2 * len(scores))
            won = _wins(found) and _wins(_duel(leader, 2 * len(scores) + 1))
            scores.append(float(found.mean()))
            looks = [each for each in looks if each > spent]
        since = time.process_time()
        return bool(looks) and not won

    _evolve(experiment, [*changes, *ENDLESS, f"seed={seed}"], look)
    return scores[0], spent if won else math.inf


def _wins(scores: Floats) -> bool:
    return (plain_mean(scores).low or 0) > 0


def _duel(bot: Any, batch: int) -> Floats:
    seed = FRESH + batch * MATCHES_PER_LOOK
    return net_scores(
        neuroevo.match([bot] * 2, ["duellist"] * 2, matches=MATCHES_PER_LOOK, seed=seed, workers=1)
    )


def large_grids(trial: bool) -> None:
    """The sizes are those of a middling benchmark map, and of the largest that can be read."""
    shapes = [(64, 64)] if trial else [(481, 530), (MAX_GRID_SIDE, MAX_GRID_SIDE)]
    grids = [(kind, draw(shape)) for shape in shapes for kind, draw in (("Rooms", rooms), ("Caves", _caves))]
    grids.append(("30% random walls", np.random.default_rng(0).random(shapes[0]) < 0.3))
    rows = ([f"{walls.shape[1]} x {len(walls)}", kind, *_grid_costs(walls)] for kind, walls in grids)
    table(["Cells", "Kind", "First time", "Cached", "Peak memory", "Most `stuck`"], rows)


def rooms(shape: tuple[int, int]) -> NDArray[np.bool_]:
    chance, walls = np.random.default_rng(0), (np.indices(shape) % ROOM == 0).any(axis=0)
    for y, x in ROOM * np.argwhere(np.ones(np.floor_divide(shape, ROOM))):
        walls[y, x + chance.integers(1, ROOM)] = walls[y + chance.integers(1, ROOM), x] = False
    return np.asarray(walls)


def _caves(shape: tuple[int, int]) -> NDArray[np.bool_]:
    """With ragged outlines, as the maps of games have."""
    noise = ndimage.gaussian_filter(np.random.default_rng(0).normal(size=shape), 5)
    return np.asarray(noise > np.quantile(noise, 0.65))


def _grid_costs(walls: NDArray[np.bool_]) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "engine").symlink_to(cache_root() / "engine")  # the levels' cache starts empty
        rows = "\n".join("".join(row) for row in np.where(walls, "@", "."))
        path = Path(folder, "big.map")
        path.write_text(f"type octile\nheight {len(walls)}\nwidth {walls.shape[1]}\nmap\n{rows}\n")
        command = [*NEUROEVO, "match", "--team", "jude,ethan", "--map", str(path), "--json"]
        seconds, peak, environment = [], 0, os.environ | {"NEUROEVO_CACHE": folder}
        for _ in range(2):
            process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL)
            _, failure, usage = os.wait4(process.pid, 0)
            if failure:
                sys.exit("The match failed.")
            seconds.append(f"{usage.ru_utime + usage.ru_stime:.1f} s")
            peak = max(peak, usage.ru_maxrss)
        played = subprocess.check_output([*command, "--matches", "20", "--workers", "1"], env=environment)
        stuck = np.mean(
            [[each["stuck"] for each in json.loads(line)["agents"]] for line in played.splitlines()], axis=0
        )
        return [*seconds, f"{peak / 1000:.0f} MB", f"{stuck.max():.2%}"]


SECTIONS = [generations, duellist, large_grids]
