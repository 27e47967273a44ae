"""The section of results.py on generated and large levels."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from arena.game_rules import GameRules
from arena.jit.code_cache import cache_root
from arena.maps.bake import bake
from arena.maps.generator import generate
from arena.sim.match import Setup, play
from measuring import table
from neuroevo.config.bots import load_bot
from neuroevo.executors.scheduler import Scheduler
from neuroevo.levels.limits import MAX_GRID_SIDE

ROOM = 16


def levels(_: Scheduler) -> None:
    teams = (load_bot("jude"), load_bot("ethan")), (load_bot("native"), load_bot("veteran"))
    worst = 0.0
    for seed in range(100):
        counts = play(Setup(bake(generate(seed), GameRules().radius), *teams), range(10))["agents"][:, :4]
        worst = max(worst, *(counts["ticks_stuck"].sum(axis=0) / counts["ticks_alive"].sum(axis=0)))
    print(f"The most that any was stuck on 100 generated maps, over 10 matches on each: {worst:.2%}\n")


def large_grids(_: Scheduler) -> None:
    """The sizes are those of a middling benchmark map, and of the largest that can be read."""
    middling, largest = (481, 530), (MAX_GRID_SIDE, MAX_GRID_SIDE)
    grids = [
        (kind, draw(shape))
        for shape in (middling, largest)
        for kind, draw in (("Rooms", _rooms), ("Caves", _caves))
    ]
    grids.append(("30% random walls", np.random.default_rng(0).random(middling) < 0.3))
    rows = ([f"{walls.shape[1]} x {len(walls)}", kind, *_timed(walls)] for kind, walls in grids)
    table(["Cells", "Kind", "First time", "Cached", "Peak memory", "Most `stuck`"], rows)


def _rooms(shape: tuple[int, int]) -> NDArray[np.bool_]:
    chance, walls = np.random.default_rng(0), (np.indices(shape) % ROOM == 0).any(axis=0)
    for y, x in ROOM * np.argwhere(np.ones(np.floor_divide(shape, ROOM))):
        walls[y, x + chance.integers(1, ROOM)] = walls[y + chance.integers(1, ROOM), x] = False
    return np.asarray(walls)


def _caves(shape: tuple[int, int]) -> NDArray[np.bool_]:
    """With ragged outlines, as the maps of games have."""
    noise = ndimage.gaussian_filter(np.random.default_rng(0).normal(size=shape), 5)
    return np.asarray(noise > np.quantile(noise, 0.65))


def _timed(walls: NDArray[np.bool_]) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "engine").symlink_to(cache_root() / "engine")  # the levels' cache starts empty
        rows = "\n".join("".join(row) for row in np.where(walls, "@", "."))
        path = Path(folder, "big.map")
        path.write_text(f"type octile\nheight {len(walls)}\nwidth {walls.shape[1]}\nmap\n{rows}\n")
        command = [
            sys.executable,
            "-m",
            "neuroevo",
            "match",
            "--team",
            "jude,ethan",
            "--map",
            str(path),
            "--json",
        ]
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
