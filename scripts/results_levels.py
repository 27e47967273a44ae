"""The section of results.py on generated and large levels."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from arena.game_rules import GameRules
from arena.jit.code_cache import cache_root
from arena.maps.bake import bake
from arena.maps.layouts.generator import generate
from arena.sim.match import Setup, play
from measuring import table
from neuroevo.executors.scheduler import Scheduler
from neuroevo.formats.bots.load_bot import load_bot

SIDE, ROOM = 512, 16


def levels(_: Scheduler) -> None:
    teams = (load_bot("jude"), load_bot("ethan")), (load_bot("native"), load_bot("veteran"))
    worst = 0.0
    for seed in range(100):
        counts = play(Setup(bake(generate(seed), GameRules().radius), *teams), range(10))["agents"][:, :4]
        worst = max(worst, *(counts["ticks_stuck"].sum(axis=0) / counts["ticks_alive"].sum(axis=0)))
    print(f"The most that any was stuck on 100 generated maps, over 10 matches on each: {worst:.2%}\n")
    large_grids()


def large_grids() -> None:
    chance = np.random.default_rng(0)
    rooms = (np.indices((SIDE, SIDE)) % ROOM == 0).any(axis=0)
    for y, x in ROOM * np.argwhere(np.ones((SIDE // ROOM,) * 2)):
        rooms[y, x + chance.integers(1, ROOM)] = rooms[y + chance.integers(1, ROOM), x] = False
    grids = {"1,024 rooms": rooms} | {
        f"{share:.0%} random walls": chance.random(rooms.shape) < share for share in (0.1, 0.3)
    }
    table(
        ["Grid", "First time", "Cached", "Peak memory"],
        ([name, *_timed(walls)] for name, walls in grids.items()),
    )


def _timed(walls: NDArray[np.bool_]) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "engine").symlink_to(cache_root() / "engine")  # the levels' cache starts empty
        rows = "\n".join("".join(row) for row in np.where(walls, "@", "."))
        Path(folder, "big.map").write_text(f"type octile\nheight {SIDE}\nwidth {SIDE}\nmap\n{rows}\n")
        command = [
            sys.executable,
            "-m",
            "neuroevo",
            "match",
            "--team",
            "jude,ethan",
            "--map",
            f"{folder}/big.map",
        ]
        seconds, peak = [], 0
        for _ in range(2):
            process = subprocess.Popen(
                command, env=os.environ | {"NEUROEVO_CACHE": folder}, stdout=subprocess.DEVNULL
            )
            _, failure, usage = os.wait4(process.pid, 0)
            if failure:
                sys.exit("The match failed.")
            seconds.append(f"{usage.ru_utime + usage.ru_stime:.1f} s")
            peak = max(peak, usage.ru_maxrss)
        return [*seconds, f"{peak / 1000:.0f} MB"]
