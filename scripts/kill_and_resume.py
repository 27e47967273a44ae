"""Kill a run with kill -9 at random moments, resuming each time, and compare it with an unbroken one.

    python scripts/kill_and_resume.py [KILLS] [SEED]

The generations are tiny, so that a good share of the kills land while files are being written.
"""

import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from neuroevo.storage.run_folder import RunFolder

GENERATIONS_PER_KILL = 25
SETTINGS = ["population=3", "trials=1", "seconds=20", "finals.matches=4", "finals.report_matches=4"]


def start(run: RunFolder, generations: int, workers: int) -> subprocess.Popen[str]:
    settings = [word for each in [*SETTINGS, f"generations={generations}"] for word in ("--set", each)]
    words = (
        ["resume", str(run.path)] if run.exists else ["evolve", "quick", "--out", str(run.path), *settings]
    )
    command = [sys.executable, "-m", "neuroevo", *words, "--workers", str(workers)]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)


def complete(process: subprocess.Popen[str]) -> None:
    _, messages = process.communicate()
    if process.returncode:
        sys.exit(messages)


def kill_at_random(run: RunFolder, process: subprocess.Popen[str], chance: random.Random) -> None:
    """Mostly in the thick of the work, and now and then during start-up."""
    assert process.stderr is not None
    if chance.random() < 0.2:
        time.sleep(chance.uniform(0, 2))
    else:
        target = (run.status().generations_done if run.exists else 0) + chance.randint(
            1, GENERATIONS_PER_KILL // 2
        )
        while process.poll() is None and not (run.exists and run.status().generations_done >= target):
            time.sleep(0.01)
        time.sleep(chance.uniform(0, 0.05))
    if process.poll() is not None:
        sys.exit(f"The command ended before it was killed:\n{process.stderr.read()}")
    helpers = psutil.Process(process.pid).children(recursive=True)
    process.kill()
    process.wait()
    process.stderr.close()
    deadline = time.monotonic() + 20
    while survivors := [helper.pid for helper in helpers if is_alive(helper)]:
        if time.monotonic() > deadline:
            sys.exit(f"These processes outlived the command: {survivors}")
        time.sleep(0.05)


def is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return bool(process.is_running() and process.status() != psutil.STATUS_ZOMBIE)
    return False


def main(kills: int = 50, seed: int = 0) -> None:
    chance, generations = random.Random(seed), GENERATIONS_PER_KILL * (kills + 2)
    with tempfile.TemporaryDirectory() as folder:
        unbroken, broken = (RunFolder(Path(folder, name)) for name in ("unbroken", "broken"))
        complete(start(unbroken, generations, workers=1))
        for kill in range(1, kills + 1):
            kill_at_random(broken, start(broken, generations, chance.choice([1, 2])), chance)
            print(
                f"kill {kill}: at generation {broken.status().generations_done if broken.exists else 0}",
                flush=True,
            )
        complete(start(broken, generations, workers=2))
        for name in "status.json", "generations.csv", "champion.json":
            if (unbroken.path / name).read_bytes() != (broken.path / name).read_bytes():
                sys.exit(f"{name} differs from the unbroken run's.")
        print(f"After {kills} kills, the digest, table and champion are the unbroken run's.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
